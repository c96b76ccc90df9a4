domain: test.example.org
ntp_server: pool.ntp.org
