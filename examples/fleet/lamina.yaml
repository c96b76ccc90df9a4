# yaml-language-server: $schema=../../packaging/lamina.schema.json
hosts: hosts.yaml
layers: # lowest first
  - common.yaml
  - settings: modules/nginx/settings.yml # a module's own defaults, chosen by facts
    under: nginx
    when: {roles: web}
  - os/${fact:os_family}.yaml
  - sites/${fact:site}.yaml
  - roles/${fact:roles}.yaml # one layer for each of the host's roles
  - file: hardened.yaml
    when: {env: prod}
  - file: racks/${fact:rack}.yaml
    optional: true # cloud hosts have no rack
  - hosts/${fact:id}.yaml
