# A borgmatic configuration: lamina render --dialect borgmatic home.yaml
<<: !include [common.yaml, retention.yaml]

source_directories:
  - /home
  - !omit /var/log
repositories:
  - path: ssh://borg@backup.example.org/./{hostname}
    label: offsite
checks: !retain
  - name: archives
    frequency: 1 month
keep_daily: 14
