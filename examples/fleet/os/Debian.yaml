packages: !append [unattended-upgrades]
