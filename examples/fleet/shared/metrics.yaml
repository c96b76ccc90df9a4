interval: 30s
collectors: [cpu, disk]
