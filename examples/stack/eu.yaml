replicaCount: 5
ingress:
  hosts: !append [eu.shop.example.org]
