source_directories:
  - /etc
  - /var/log
exclude_patterns: !include excludes.yaml
compression: zstd
checks:
  - name: repository
    frequency: 2 weeks
