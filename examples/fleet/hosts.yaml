# Each host's facts. Salt's grains, or a folder of fact files, would do as well.
web1: {env: prod, site: fra, os_family: Debian, roles: [web], rack: a1}
web2: {env: prod, site: fra, os_family: Debian, roles: [web], rack: b4}
web3: {env: prod, site: ams, os_family: Debian, roles: [web]}
web4: {env: prod, site: ams, os_family: RedHat, roles: [web]}
db1: {env: prod, site: fra, os_family: Debian, roles: [db], rack: a1}
db2: {env: prod, site: fra, os_family: Debian, roles: [db], rack: b4}
db3: {env: prod, site: ams, os_family: RedHat, roles: [db]}
cache1: {env: prod, site: fra, os_family: Debian, roles: [cache], rack: a1}
cache2: {env: prod, site: ams, os_family: Debian, roles: [cache]}
bastion: {env: prod, site: fra, os_family: Debian, roles: [], rack: a1}
stage1: {env: staging, site: ams, os_family: Debian, roles: [web, db]}
stage2: {env: staging, site: ams, os_family: RedHat, roles: [web, cache]}
