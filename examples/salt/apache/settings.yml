# A formula's defaults: lamina render --module apache apache pillar.sls --facts grains.json
config:
  port: 80
  workers: 2
  modules: [ssl, rewrite]
lookup:
  - os_family:
      Debian: {package: apache2, config_file: /etc/apache2/conf-enabled/site.conf}
      RedHat: {package: httpd, config_file: /etc/httpd/conf.d/site.conf}
