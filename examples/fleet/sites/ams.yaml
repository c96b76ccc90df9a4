ntp:
  servers: [ntp1.ams.example.org]
