packages: [!omit telnet, auditd]
ssh:
  x11_forwarding: !delete
  max_auth_tries: 3
