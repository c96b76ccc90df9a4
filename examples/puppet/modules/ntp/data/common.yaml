ntp::servers: [pool.ntp.org]
