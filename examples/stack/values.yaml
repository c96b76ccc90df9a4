# Defaults: lamina render values.yaml prod.yaml eu.yaml
replicaCount: 1
image:
  repository: registry.example.org/shop
  tag: "1.10"
ingress:
  enabled: false
  hosts: []
env:
  - {name: LOG_LEVEL, value: debug}
  - {name: RELEASE, value: "{{ .Release.Name }}"}
debug:
  port: 9229
