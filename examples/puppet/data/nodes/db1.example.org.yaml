ntp::servers: [gps.example.org]
profile::db::port: 5433
