config:
  workers: 2
  port: 443
lookup:
  - os_family:
      Debian: {user: www-data, sites: /etc/nginx/sites-enabled}
      RedHat: {user: nginx, sites: /etc/nginx/conf.d}
  - env:
      prod: {workers: 8}
