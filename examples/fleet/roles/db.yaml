packages: !append [postgresql]
postgres:
  port: 5432
  replication_password: !secret example-only
backup:
  keep_daily: 30
  paths: !append [/var/lib/postgresql]
metrics:
  <<: !include ../shared/metrics.yaml
  collectors: [postgres]
