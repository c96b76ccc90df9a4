ssh:
  port: 2222
users: !retain
  - {name: ops, groups: [sudo]}
