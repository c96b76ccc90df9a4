lookup_options:
  ntp::servers: {merge: unique}
  profile::db::login: {convert_to: Sensitive}
ntp::servers: ["ntp.%{trusted.domain}"]
profile::motd: "%{trusted.hostname} runs %{facts.os.family}"
