memory: 64Mi
port: 6379
