apiVersion: v2
name: shop
version: 1.4.0
dependencies:
  - {name: cache, version: ~2.1, condition: cache.enabled}
