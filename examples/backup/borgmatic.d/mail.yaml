# A job with an absolute include, a constant and an old section.
<<: !include /etc/borgmatic/common.yaml
constants:
  server: backup.example.org
location:
  repositories: ["borg@{server}:mail"]
