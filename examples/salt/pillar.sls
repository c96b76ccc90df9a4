apache:
  config:
    port: 8080
  lookup:
    - num_cpus:
        8: {workers: 16}
        default: {workers: 4}
