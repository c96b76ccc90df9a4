fqdn: !format "${fact:id}.${fact:site}.example.org"
packages: [curl, rsync, telnet]
users: !include shared/admins.yaml
motd: !text shared/motd.txt

ntp:
  servers: !required "each site names its own time servers"

ssh:
  port: 22
  x11_forwarding: true

backup:
  keep_daily: 7
  paths: [/etc]
  repository: !format "ssh://borg@backup.example.org/./${fqdn}"
