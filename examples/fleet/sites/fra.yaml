ntp:
  servers: [ntp1.fra.example.org, ntp2.fra.example.org]
