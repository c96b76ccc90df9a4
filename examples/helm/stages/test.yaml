cache:
  enabled: false
