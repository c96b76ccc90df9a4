replicaCount: 3
ingress:
  enabled: true
  hosts: [shop.example.org]
env: !merge:name
  - {name: LOG_LEVEL, value: warn}
debug: null
