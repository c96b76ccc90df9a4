packages: !append [dnf-automatic]
users: !merge:name
  - {name: ops, groups: [wheel]}
