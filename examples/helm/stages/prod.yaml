replicaCount: 3
debug: null
cache:
  memory: 1Gi
