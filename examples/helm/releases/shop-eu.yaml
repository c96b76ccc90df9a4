global:
  registry: eu.registry.example.org
