global:
  registry: registry.example.org
replicaCount: 1
debug:
  port: 9229
cache:
  enabled: true
