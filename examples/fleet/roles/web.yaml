packages: !append [nginx]
nginx:
  server_name: !ref fqdn
metrics:
  <<: !include ../shared/metrics.yaml
  collectors: [nginx]
