domain: example.org
ntp_server: "ntp.{{ domain }}"
db_password: "{{ vault_db_password }}"
