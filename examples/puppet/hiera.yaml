version: 5
hierarchy:
  - name: node
    path: "nodes/%{trusted.certname}.yaml"
  - name: role
    path: "role/%{role}.yaml"
  - name: common
    path: common.yaml
