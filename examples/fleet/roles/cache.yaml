packages: !append [redis]
redis:
  max_memory: 4gb
