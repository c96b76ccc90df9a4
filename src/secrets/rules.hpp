#pragma once

#include "secrets/guess.hpp"

// The guess, as one table. Add a line to tests/secret_samples with each change.

namespace lamina::secret_rules {

using enum Secrecy;

// NOLINTBEGIN(*-avoid-c-arrays,cert-err58-cpp): a pattern cannot be moved, and costs nothing until it is used
// clang-format off
struct NameRule { Secrecy secrecy; SecretPattern name; SecretPattern parent; SecretPattern spelling; };
struct Pair { std::string_view name; std::string_view value; };
struct ValueRule { Secrecy up_to; SecretPattern value; };
struct PartRule {
  std::string_view needs;  ///< text without which the pattern is not tried
  SecretPattern pattern;
  Secrecy secrecy = named;       ///< of the secret's place; with a name, the least that it must say
  Secrecy only_from = harmless;  ///< the rule applies in places that are at least this secret
};

inline constexpr std::pair<std::string_view, std::string_view> words[]{
  // In names.
  {"<STEM>", R"(pass|pw|psw|secret|token|key|cred|psk|auth|salt|pepper|seed|pin|communit|cookie|licen[cs]e|jwt|bearer|hmac
    |otp|crypt|mnemonic|honeycomb|sig|hash|hook|url|uri|endpoint|dockerc|private|code|pat\b|_sk\b|id_[red]|phrase|session|kennwort|<W>md$)"},
  {"<W>", R"((?<![a-z]))"},
  {"<PASSWORD>", R"(pass_?(?:word|wd|wort|phrase|code)|kennwort|authtok|pwd|pswd?|pass|pw)"},
  {"<SECRET>", R"((?:<PASSWORD>|secret|token|credential|cred|psk|<KEY_KIND>_?key)(?:e?s)?)"},
  {"<KEY_KIND>", R"(api|app|application|access|account|admin|aes|auth|authentication|cipher|client|consumer|crypt|crypto
    |decryption|deploy|enc|encrypt|encryption|gossip|hmac|integration|jwt|licen[cs]e|master|priv|private|recovery|rndc
    |root|secret|security|server|service|session|shared|sign|signing|ssl|storage|subscription|tls|tsig|unseal|write|wpa)"},
  {"<FORM>", R"(hash|hashed|crypt|crypted|enc|encrypted|encoded|plain|plaintext|clear|b|base|hex|pem|json|raw|value|data|content
    |contents|string|str|text|material|salt|seed|md|sha|bcrypt|old|new|confirm|confirmation|override|default)"},
  {"<ABOUT>", R"(name|namespace|id|uid|arn|ref|reference|selector|label|annotation|file|filename|path|dir|directory|folder|location
    |mount|volume|url|uri|endpoint|host|hostname|server|service|address|addr|port|domain|region|bucket|ttl|timeout|expiry
    |expire|expiration|lifetime|lifespan|life|age|duration|interval|period|validity|valid|window|leeway|skew|time|date|at
    |second|sec|ms|minute|hour|day|week|length|len|size|bit|byte|count|limit|max|min|maximum|minimum|threshold|attempt
    |retry|retrie|round|iteration|cost|history|reuse|strength|complexity|score|quality|polic(?:y|ie)|rule|regex|regexp|pattern
    |type|kind|class|format|encoding|alg|algo|algorithm|method|mode|scheme|strategy|encryption|hashing|hasher|encoder|cipher|curve
    |provider|backend|store|storage|engine|driver|plugin|module|manager|operator|controller|generator|source|from|command|cmd
    |script|helper|program|exec|prompt|message|hint|description|comment|header|field|attr|attribute|param|parameter|claim|column|pillar|query|reviewer|environment
    |table|var|variable|env|prefix|suffix|separator|issuer|audience|scope|role|owner|group|perm|permission|version|image|tag
    |enable|enabled|disable|disabled|required|needed|auth|authentication|login|check|validation|validator|verification|reset
    |change|rotation|refresh|renewal|cache|lock|usage|use|ensure|manage|managed|create|template|warn|warning|fingerprint
    |thumbprint|checksum|alias|username|email|pub|public|exchange|management|mgmt|layout|binding|spec|option|flag|level|status
    |state|action|behaviou?r|char|character|package|repo|repository|chart|schedule|subject|title|link|page|filter|mapping|map)"},
  // In values.
  {"<PIECE>", R"([A-Za-z][a-z]{0,19}+(?:[A-Z][a-z]{2,15}+)*+(?!\d)|[A-Z]{1,15}+(?!\d)|\d{1,3}+|(?i:[a-z]{1,4}\d[a-z]?|oauth2|sha\d+|aes\d+
    |base64|x509|ed25519|[hrep]s\d{3}|argon2id|pbkdf2))"},
  {"<FILE_TYPE>", R"(key|pem|crt|cer|pub|asc|gpg|p12|pfx|jks|keytab|txt|json|ya?ml|conf|cfg|ini|env|sh|py|erb|epp|j2|age|enc)"},
  {"<LITERAL>", R"((?![^\n]{0,200}?(?:token|password|secret_id)=)(?:'[^'\n]*+'|"[^"\n]*+"))"},
  // In strings.
  {"<NAME>", R"((?<![\w.\x01-])(?=[\w.-]{0,80}?(?i:<STEM>|\x01))([\w.\x01-]{1,120}+))"},
  {"<QUOTED>", R"("(?:[^"\\]|\\.)*+"|'[^']*+')"},
  {"<ARGUMENT>", R"((?:<QUOTED>|[^\s"']|["'](?=\w))++)"},
  {"<CODE>", R"((?:[=>~]|(?:await[ ]|new[ ])?[A-Za-z_][A-Za-z_.:]{2,60}(?:\((?:\)|["'a-z_]{2})|\[["':])
    |(?:token|password|secret|(?:api_)?key)\)|(?:self|this|os|settings|config|var|local|request|args|process|[a-z]{2,10}\.[a-z]{2,10})\.[A-Za-z_.]+\b(?!\d)))"},
  {"<BARE_LINE>", R"((?![\w.-]++:(?:\s|$))[^\r\n]++)"},
  {"<LOGIN>", R"((?:-[ ])?["']?[\w.\x01-]++:\S[^\r\n]*+)"},
  {"<ECHO>", R"((?:echo(?:[ ]-[ne]+)?|printf(?:[ ]["']?%s(?:\\n)?["']?)?)[ ]++)"},
  {"<COMMAND>", R"(sudo|env|exec|sh|bash|psql|pg_\w+|mysql\w*|mariadb[\w-]*|mongo\w*|redis-cli|borg\w*|restic|rclone|duplicity|curl|wget
    |git|docker|aws|vault|python3?|java|node|npm|make|sshpass|rsync|\.?/[\w.]+/[\w./-]+|\./\w+)"},
  {"<THEN>", R"((?:[^\n|;&\\]{0,300}+\\\n)*?[^\n|;&]{0,300}?[ \t])"},
  {"<USUAL_STEP>", R"((?i:api|v\d+|(?:web)?hooks?|webhookb2|services|workflows|triggers?|ping|push|alerts?|alertmanager|notify|notifications?
    |events?|enqueue|health[a-z]*|actuator|live(?:ness|z)?|heartbeats?|status|ready|metrics|callback|messages?|incoming|slack|github|gitlab|oauth2?|auth|token
    |login|start|fail|realms|protocol|openid-connect|chat\.postMessage|\x01+)(?=[/?\#\s"']|$))"},
  {"<SECRET_PATH>", R"([^\s/?\#]*+(?:/<USUAL_STEP>)*+/([^\s?\#"']++)(?<!\.asc|\.gpg|\.pub|/gpg))"},
};

/// Names are matched in lower case, without digits, and with `_` between their words. The first that fits decides.
inline const NameRule names[]{
  {none, R"(^(?!.*(?:<STEM>)))"},
  // Look-alikes.
  {none, R"(<W>(?:(?:by|com|encom|sur|over|under|tres)pass(?:e[sd])?|pass(?:ive|enger|ed|ing|es|port|bolt|_?thr\w+)|passwordless\w*|tokeniz\w+|secretar\w+
    |(?:mon|don|tur|hoc|joc|whis|hot|val)keys?|key(?:cloak|stone|board|word|map|space|db)s?|credits?)$)"},
  {harmless, R"(<W>(?:(?:first|second|single|two|multi|low|high|render|fsck|must)_?pass|pass_(?:no|num|number|rate|ratio)
    |(?:max|min|num|total|input|output|prompt|completion|context|initial|server|stop|pad|eos|bos)_?(?:\w+_)?tokens|(?:pad|eos|bos|page)_token)$)"},
  {maybe, R"(<W>(?:proxy|fastcgi|uwsgi|scgi|grpc|memcached)_?pass(?:_reverse|_match)?$)"},
  {harmless, R"(^checksum_|<W>(?:cert|certificate|ca)_hash(?:es)?$|<W>(?:initial_cluster_token|to_live|passwd_chat|secret_uuid|dnskey)$)"},
  {harmless, "^passwd$", "nsswitch|<W>nss$"},
  {harmless, R"(nsswitch\w*_passwd$)"},
  // Secrets, though their names end like descriptions.
  {inherited, R"(^(?:extra_)?secret_env(?:s|_vars)?$)"},
  {maybe, R"(<PASSWORD>_?(?:command|cmd)$)"},
  // The name of a secret that is kept elsewhere, or of a chart.
  {harmless, R"(<W>(?:existing\w*|external|sealed|pull|tls|ssl|ca|certs?|certificate|env_from|extra_env\w*|from|use|create|io_auth)_?secrets?(?:_\w*keys?)?$
    |<W>(?:(?:password|user|username)(?:_secret)?|secret_ref)_key$|<W>secrets?_(?:store|manager|operator|generator|injector|csi)_)"},
  {harmless, "keys?$", R"(<W>(?:secret_keys|existing_secret|\w*_ref|tolerations|match_expressions|labels|tags|taints|items)$)"},
  {named, R"(<W>(?:secret_id|key_base)$)", "role|vault|auth"},
  {named, R"(<W>(?:vault|role|approle)_(?:\w+_)?secret_id$|<SECRET>(?:_?<FORM>)+(?:e?s)?$|<W>key_(?:data|content|material|pem|json|base)$)"},
  {maybe, R"(<W>secret_id$)"},
  {link, R"((?:hook|<W>(?:ping|push|slack|discord|teams|mattermost|notify|notification|heartbeat|healthchecks?|snitch|ntfy|secret)(?:_api)?)_?(?:url|uri|endpoint)s?$
    |web_?hooks?$)"},
  {link, R"(^(?:api_)?(?:url|uri)s?$)", R"(hook|slack|discord|teams|mattermost|heartbeat|healthchecks|cronitor|cronhub)"},
  // What describes a secret.
  {harmless, R"((?:<SECRET>\w*_|key_\w+_|<SECRET>|key_?)(?:<ABOUT>)s?$|<W>pass_(?:max|min|warn)_)"},
  {harmless, R"(<W>(?:pub|public|authorized|known|trusted|host_public|publishable|site|sort|sorting|primary|foreign|unique|partition|shard|sharding
    |range|row|cache|lookup|index|group|grouping|order|topology|label|annotation|tag|taint|selector|map|configmap|field|id|name
    |message|time|log|level|object|meta|metadata|translation|prefix|lock|dedup|idempotency|hot|short|shortcut|modifier
    |compose|escape|leader|kms|apt|repo|rpm|merge|match|parent|path|file|toleration|affinity|allowed|required|max)_?keys?$)"},
  // Secrets.
  {contents, R"(^(?:dockerconfigjson|dockercfg)$)"},
  {inherited, R"(^(?:extra_)?secrets$|<W>(?:basic_?auth|htpasswd)_users$)"},
  {named, R"(<SECRET>$|<W>(?:authorization|basic_?auth|master_?auth|http_?auth|bearer|mnemonic|pepper|keytab|hmac|honeycomb_team|id_(?:rsa|dsa|ecdsa|ed))$
    |<W>(?:snmp\w*|ro|rw|read|write|trap)_?communit(?:y|ies)(?:_string)?$|<W>community_string$|<W>(?:erlang|auth|session|secret)_cookie$
    |<W>(?:sim|hsm|so|user|card|token|pkcs|admin|unlock)_pin$|<W>(?:pin|access|auth|recovery|backup|activation|registration|unlock)_?codes?$
    |<W>(?:t?otp|mfa|wallet)_seed$|<W>(?:seed|recovery|secret)_phrase$|<W>(?:github|gitlab|gh|git|azure|devops)_pat$)"},
  {named, R"(^(?:keys?|private)$)", R"(<W>(?:(?!secret)<KEY_KIND>|oauth|oidc|webhook|ssh|wireguard|wifi|luks|dkim|cert|certificate|datadog|stripe|sendgrid|mailgun|pagerduty)$)"},
  {named, R"(^(?:communit(?:y|ies)|cookie|routing_key)$)", "snmp|erlang|pagerduty"},
  {named, "^md$", "bgp|ospf|vrrp|neighbou?r|peer|auth"},
  {named, "<W>(?:bgp|ospf|vrrp|tcp|auth)_md$"},
  {faint, "^key$", "", R"(\d$)"},
  {maybe, R"(<W>(?:routing|hash|data|project|config|registry|source|target|search)_?keys?$|^keys?$)"},
  {suspect, R"([a-z]_?keys?$|\w(?<!by)_salt$|<W>(?:<SECRET>)_|password|passwd|passphrase|secret(?!ar))"},
  {maybe, R"(<W>(?:auth|salt|seed|pin|community|cookie|licen[cs]e|jwt|t?otp|encrypt|sig|signature|pat|sk|private|keyring|key_\w+)$)"},
};

/// Keys that name the value beside them.
inline constexpr Pair pairs[]{{"name", "value"}, {"key", "value"}, {"option", "value"}, {"setting", "value"}, {"variable", "value"},
  {"property", "value"}, {"question", "value"}, {"macro", "value"}, {"option_name", "value"}, {"parameter", "value"}, {"param", "value"},
  {"header", "value"}, {"attribute", "value"}, {"name", "values"}, {"name", "val"}, {"key", "val"}, {"Name", "Value"}, {"Key", "Value"}, {"ParameterKey", "ParameterValue"}, {"kind", "data"}};

/// Keys that only a chart's or a service's own settings have, whatever it is called.
inline constexpr std::string_view component_keys[]{"image", "replicaCount", "replicas", "resources", "chart", "installCRDs",
  "serviceAccount", "rbac", "nodeSelector", "fullnameOverride"};

/// Keys below a secret name that only describe the secret.
inline const NameRule descriptions[]{
  {harmless, R"(^(?:name|namespace|kind|type|api_version|version|enabled?|create|optional|external|ensure|state|description|comment|labels
    |annotations|metadata|file|path|mount_path|sub_path|source|target|mode|default_mode|owner|uid|gid|items|provider|backend|driver|engine
    |image|tag|repository|chart|replicas|replica_count|resources|ttl|timeout|length|algorithm|method|format|region|endpoint|url|scopes?
    |user_?name|client_id|tenant_id|access_key_id|refresh_interval|remote_ref|property|environment|audience|expiration_seconds)$)"},
  {harmless, R"(^(?:user|host|hostname|server|port|database|db_?name|email|id|role|group|domain|project|bucket)$)", R"((?:credential|cred)s?$|secret$|^key$)"},
  {harmless, R"(^(?:host|port)$|_(?:interval|timeout|period|ttl|level|policy|class|name|namespace|selector|size|length|count|version|mode|type|path)s?$)", R"(\w_secrets?(?:$|_))"},
};

/// One that holds a string may hold a default password, unless the string is a name or a filter's setting.
inline const SecretPattern placeholder = R"re(\{[a-z_]++\}|\{%[^%"'\n]++%\}|\(\([a-z_./-]++\)\)|\#\{[A-Za-z_.]++\}\#?|\$?\$\{(?:(?!:-)[\w.:\[\]/"\\@-])++(?::-|\?[^}\n]*+)?\}|%\{[^{}\n]{1,200}+\}|\$\([^()\n"']{1,200}+\)
  |\$?\{\{(?:\[(?:<LITERAL>)\](?:\(<LITERAL>)?|''|""|\b(?:lookup|query|q)\((?:<LITERAL>|[^(){}"'\n])*+
    |\b(?:password_hash|hash|include|template|required|get|pillar|env|index[ ][\w.$]+)[ (](?:<LITERAL>)|[^{}"'\n])++\}\})re";

/// Values that are harmless in a place that is at most so secret. Each byte of a placeholder is \x01 here and below.
inline const ValueRule values[]{
  // Nothing, a switch, or a placeholder.
  {contents, R"(^[\s\x01:/@_.,"'-]*+$|^(?i:yes|no|true|false|on|off|none|null|nil|undef|<hidden>)$)"},
  {contents, R"(^["']?(?:\$[A-Z_]+\d?|\$\d|\$[a-z_]+|\$[a-z]+(?:\.[A-Za-z]+)+|\{credential[ ][^{}]+\}|<[A-Za-z _:/\#.-]+>|%\(\w+\)s|%[A-Z_]+%|__[A-Z_]+__|@[A-Z_]+@
    |\$__(?:env|file)\{[^{}]+\}|\{(?:env|file)[.:][^{}]+\}|<%=?[^"'%]+%>)["']?$)"},
  {named, R"(^(?i:[01]|-1|[!*x]{1,2}|\*+|enabled?|disabled?|auto|always|never|on_create|required|optional|absent|present|unset|prompt|ask
    |(?:[1-9]0?|12|24|48|72)[mhd]|(?:prohibit|without)-password|forced-commands-only)$)"},
  // Where a secret is kept.
  {named, R"(^(?:file:/*|~|\.\.?|\x01+|[A-Z]:)?[/\\](?:etc|var|run|home|root|opt|srv|usr|mnt|tmp|dev|proc|data|app|config|conf|certs?|secrets?|keys?|vault|ssl|tls|\.\w+)
    (?:[/\\][\w.@%\x01-]*+)*+(?:,[a-z_]++(?:=[\w.-]++)?)*+$|^[\w.~/\\:\x01-]{1,200}\.(?:<FILE_TYPE>)$|^(?:[~.\x01]+(?:/(?:<PIECE>|[._\x01-])++)+|id_(?:rsa|ecdsa|ed25519)\w*)$)"},
  {named, R"(^(?:(?:puppet|salt|op|sdb|ref\+\w+|secretref\+\w+|gcpkms|awskms)://|arn:aws|vault:\w+/|env:[A-Z_]+$|os\.environ/|projects/[\w-]+/|alias/)\S*+$
    |^[a-z][a-z-]*-(?:tls|certs?|credentials|creds)$)"},
  // What is public, and what a part rule hides better.
  {named, R"(^(?:(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-\w+|sk-\S+\.com)[ ]AAAA|AAAA(?:B3Nza|C3Nza|E2VjZH)|age1[a-z0-9]{58}$|pk_(?:live|test)_|RW[\w+/]{54}$
    |-----BEGIN[ ](?:CERTIFICATE|[A-Z ]*PUBLIC[ ]KEY)))"},
  {named, R"(^(?:https?://\S++|/\S*+[ ]\w++://\S++|(?:Bearer|Basic|Token|Digest|ApiKey)[ ]\S*+)$)"},
  {named, R"(\A\#!/|(?m:^(?:import[ ][a-z_.]+|from[ ][a-z_.]+[ ]import[ ].+|def[ ]\w+\(.*\):)$))"},
  // The sources of a line of nsswitch.conf, and a command that fetches a secret.
  {named, R"(^(?:files|compat|sss)(?:[ ]++(?:files|compat|sss|ldap|systemd|nis|nisplus|winbind|db|cache|extrausers|altfiles|\[!?[A-Za-z]++=[a-z]++\]))++$)"},
  {maybe, R"(^(?:(?:/usr)?/bin/)?(?:cat|head|pass|gopass)[ ]|^<ECHO>)"},
  // Measures, addresses, words, and the name of a secret.
  {inherited, R"(^(?!my|super|top|very|some|change|secret)(?:[a-z]{2,12}[_-]){0,3}(?:password|token|secret|key|cert)$)"},
  {inherited, R"(^(?:(?:\d{1,5}(?:ms|[smhdwy]))+|\d{1,5}[ ]?(?:[KMGT]i?B?|%|(?:second|minute|hour|day|week)s?)|\d{1,3}(?:\.\d{1,3}){3}(?:[:/]\d+)?
    |(?:/(?:<PIECE>|[._\x01-])++){2,}/?)$)"},
  {link, R"(^(?:\d{1,3}|\d{1,4}00|1024|2048|4096|(?:0x)?(?:[0-9A-F]{8}){1,2}|[0-9A-F]{40}|localhost|[a-z][\w+]*://\S++|unix:\S++|[a-z][a-z.-]*:\d{2,5}
    |(?:<PIECE>)(?:[_-](?:<PIECE>))*+(?:[./](?:<PIECE>)(?:[_-](?:<PIECE>))*+)++)$)"},
  {maybe, R"(^(?!\d{4,8}$|[a-z]+:[^\s:/]+$)(?:[\d.:]{1,12}$|(?:(?:<PIECE>)(?![A-Za-z0-9])|[^A-Za-z0-9])++$)|^\S+[ ]\S+[ ])"},
};

/// Without this, no rule with a <NAME> is tried.
inline const SecretPattern any_name = R"((?i:<STEM>|\x01))";

/// The last group is the secret. If there is one before it, that is its name, which must be a secret's.
inline const PartRule parts[]{
  // NAME=value, by what stands before it. One that starts a line takes all of it, unless a command follows.
  {"=", R"((?m)^[ \t]*+(?:export[ ]|set[ ]|ENV[ ]|-[ ])?<NAME>[ \t]*+=[ \t]*+(?!<CODE>)
    ((?:<ARGUMENT>)(?=[ ]+(?:[\w.]+=|\\$|&&|(?:<COMMAND>)(?:\s|$)|\S+[ ]--?[a-z]))|(?:<QUOTED>)?(?:[^\r\n;]|;(?![ ]?[\w ]+=))*+(?:\n[\w+/]{8,}+=*+$)*+))", maybe},
  {"=", R"([?&]<NAME>=([^&\s"']++))", maybe},
  {"=", R"((?i)[?&](?:key|sig|code|auth|jwt|appid|u=[^&\s]++&p)=([^&\s"']++))", suspect},
  {"=", R"(;[ ]?<NAME>=(<QUOTED>|[^;\r\n]++))", maybe},
  {"=", R"("<NAME>=(?!["\\])([^"\n]++)["])", maybe},
  {"=", R"('<NAME>=([^'\n]++)')", maybe},
  {"=", R"((?<![?&;])<NAME>(?:["']\])?(?:=|[ ]+=[ ]+)(?!<CODE>)((?:<QUOTED>)(?=[,;)])|<ARGUMENT>))", maybe},
  {"${", R"(\$\{<NAME>:?[-=]([^}\n]++)\})", maybe},
  // YAML, headers, JSON, Ruby, PHP, XML, and `name value` lines.
  {":", R"((?m)^([ \t]*+)<NAME>:[ ]+[|>][+-]?\n((?:\1[ \t]++.*+\n?)++))", suspect},
  {":", R"((?m)^([ \t]*+)(?:-[ ])?<NAME>:[ \t]*+\r?\n(?=\1(?:[ \t]|-[ ]))[ \t]*+(?:-[ ])?+
    (<BARE_LINE>(?:\r?\n\1(?:[ \t]++(?:-[ ])?+|-[ ])<BARE_LINE>)*+))", suspect},
  {"kind: Secret", R"((?m)^([ \t]*+)(?:data|stringData):[ \t]*+\r?\n()((?:\1[ \t]++.*+\n?)++))", contents},
  {"chpasswd:", R"((?m)\bchpasswd:\s++(?:expire:[ ]\w++\s++)?list:[ ]*+(?:[|>][+-]?)?\s++(<LOGIN>(?:\s++<LOGIN>)*+))"},
  {":", R"((?m)^[ \t]*+(?:-[ ])?["']?<NAME>["']?:[ \t]++(?![|>][+-]?$|<CODE>|files\b|compat\b|(?:Bearer|Basic|Token)[ ]|[{\[]$)(<QUOTED>|[^\r\n]++))", maybe},
  {":", R"((?:[{,][ ]?|(?:-H|--header)[ =]?["']?)<NAME>:[ ]?(?!(?:Bearer|Basic|Token)[ ]|[:/])(<QUOTED>|[^\s,}"']++))", maybe},
  {":", R"(["']<NAME>\\?["'][ ]*+:\s*+\[?(<QUOTED>|\\"[^"]*+"|\d++))", maybe},
  {":", R"(["](?i:tokens|passwords|secrets)["]:\s*+\{((?:\s*+["][\w-]++["]:\s*+(?:<QUOTED>),?)++))"},
  {"=>", R"(<NAME>["']?[ ]*+=>\s*+(<QUOTED>))", maybe},
  {"(", R"((?:define|set\w*|put)\([ ]?["']<NAME>["'],[ ]*+(<QUOTED>))", suspect},
  {"</", R"(<(?:\w+:)?<NAME>(?:[ ][^<>]{0,200}+)?>\s*+(<!\[CDATA\[.*?\]\]>|[^<]++)\s*+</)", maybe},
  {"alue", R"((?:name|key)["']?[=:>][ ]?["']?<NAME>(?:["']|</\w+>)?,?\s*+["'<]?value["']?[=:>][ ]?(<QUOTED>|[^\r\n<]++))", suspect},
  {" ", R"((?m)^[ \t]*+(?=[a-z]|[A-Z]\w*[A-Z])<NAME>[ \t]++(?![=:{]|(?:is|for|to|reset|expired?|policy|file)\b)(<QUOTED>|[^\s;]++);?[ \t]*+$)"},
  {" ", R"((?:\b(?:login|user)[ ]\S+\s+password|\bsecret(?=[ ]")|\b(?:enable|username[ ]\S+)[ ](?:secret|password)(?:[ ]\d)?|snmp-server[ ]community
    |\b(?:tacacs|radius)-server[ ](?:host[ ]\S+[ ])?key(?:[ ]\d(?=[ ]))?
    |\br[ow]community6?|\bstats[ ]auth[ ][^\s:]+:|\binsecure-password|:[ ]PSK|(?i:identified[ ](?:with[ ]\w+[ ])?by|password)(?=[ ]'))[ ]*+(<QUOTED>|[^\s;]++))"},
  {"uthorization", R"((?i)\bauthorization["']?[ ]*[:= ][ ]*["']?(?:bearer|basic|token|apikey|digest|bot|splunk)[ ]([^\s"']++))"},
  {"SSWS ", R"(\bSSWS[ ]([^\s"']++))"},
  {"Bearer ", R"(\bBearer[ ]([^\s"']++))", maybe},
  {" ", R"(^(?:Bearer|Basic|Token|Digest|ApiKey)[ ](\S++)$)", named, maybe},
  // Command lines.
  {" ", R"((?<!\S)(?=-)(?!--?(?:no|ask|with|skip|use)-)<NAME>[ ]++(?:\\\r?\n[ \t]*+)?+(?![-<>|&\\])(<ARGUMENT>))", maybe},
  {" ", R"((?|\bset[ ]<NAME>[ ](?![=-])|[ ]/<NAME>:)(<ARGUMENT>))"},
  {"-p", R"((?<!\S)-u[ ]?[^\s-]\S*+[ ]-p[ ]?(?![\d:.]+(?:[\s/]|$)|-)(<ARGUMENT>))"},
  {"-p", R"(\b(?:mysql\w*|mariadb[\w-]*|7za?|xtrabackup)\b<THEN>-p(<ARGUMENT>))"},
  {"-p", R"(\b(?:sshpass(?=[ ]-p)|mongo\w*|login|useradd|usermod|rabbitmqadmin|cqlsh|mydumper)\b<THEN>-p[ ]?(<ARGUMENT>))"},
  {"-P", R"(\b(?:ipmitool|sqlcmd|mosquitto_\w+|zip|unzip)\b<THEN>-P[ ]?(<ARGUMENT>))"},
  {" -", R"(\b(?|(?:redis|valkey)-cli\b<THEN>-a|ldap[a-z]+\b<THEN>-w|openssl\b<THEN>-[kK]|slappasswd\b<THEN>-s)[ ](<ARGUMENT>))"},
  {"snmp", R"((?:\bsnmp[a-z]+\b|\G(?!\A))<THEN>-[cAX][ ](<ARGUMENT>))"},
  {" -", R"(\b(?:curl|lftp|smbclient|http|etcdctl)\b<THEN>(?:-[a-zA-Z]*[uU]|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:,%"']*+[:,%]([^\s"']++))"},
  {" ", R"((?:\bhtpasswd[ ]-\w*b\w*(?:[ ]\S+){1,2}|\brabbitmqctl[ ](?:add_user|change_password)[ ]\S+|\bmc[ ](?:alias[ ]set|config[ ]host[ ]add)(?:[ ]\S+){3}|\bvault[ ](?:login|operator[ ]unseal))[ ](?!-)(<ARGUMENT>)(?=[ ]*(?:$|[\n|;&>])))"},
  {"pass:", R"((?<=[ =])pass:(<ARGUMENT>))"},
  {"echo ", R"(\becho[ ](?:-n[ ])?(<ARGUMENT>)[ ]*\|[^\n|]{0,200}?(?:chpasswd|passwd|--password-stdin|--passphrase-fd|sudo[ ]-S|kinit|cryptsetup))"},
  {" ", R"(^<ECHO>(.++))", named, maybe},
  {" ", R"((?i:<PASSWORD>[_-]?(?:command|cmd))["']?[=: ][ ]?["']?<ECHO>(<ARGUMENT>))"},
  // A line of .pgpass, but no IPv6 address.
  {":", R"((?m)^(?![0-9A-Fa-f:./]++$)[\w.*/\x01-]++:(?:\d{4,5}|[*\x01]++):(?!\d)[\w*\x01-]++:(?!\d)[\w.*@\x01-]++:([^\r\n]++))"},
  // URLs and DSNs. People leave `/`, `#` and `@` in passwords unescaped.
  {"@", R"(://[^\s/:?\#\[]*+:([^\s/]+(?=@)|(?![\d\x01]+[/?\#])(?:(?!://)\S)+(?=@)))"},
  {"@", R"(https?://((?=[^\s/:@]*\d)[^\s/:@]{6,}+(?=@)|[^\s/:@]{16,}+(?=(?::[^\s/@]*)?@)))"},
  {"@", R"((?:^|[\s="'])[\w.-]++(?<!jdbc):(?!//)(\S+)@(?:(?:tcp|unix)?\(|[\w.-]+:\d|[\w.-]+/\w+(?:\?|$))(?<!@sha256:\d))"},
  {"@", R"((?:oracle:\w+:|sqlplus[ ])\w++/([^\s@]++)@)"},
  {"://", R"(\bhttps?://(?=(?:hooks?|ping|hc|hc-ping|hchk|nosnch|cronitor|cronhub|ntfy|[\w-]+\.webhook|heartbeat)\.
    |[^\s/]*+(?:/api|/v\d)*/(?:webhooks?|webhookb2|hooks|ping|push|heartbeat)/[\w/-]*\d)<SECRET_PATH>)"},
  {"://", R"(\bhttps?://[^\s?]{0,300}?/(?:key|apikey|token)/([\w-]{16,}+))", maybe},
  {"://", R"(\bhttps?://[^\s?]{0,200}?(?:hook|integration|alert|notif|trigger|heartbeat|check-?in)[^\s?]{0,100}?/(?![0-9a-f]{40}\b)
    ((?=[\w-]*?\d[A-Za-z][\w-]*?\d[A-Za-z])[\w-]{20,}+)(?!\.))"},
  {"://", R"(^https?://<SECRET_PATH>)", named, link},
  {"://", R"(\b(?:(?:slack|discord|tgram|telegram|pover|pushover|pbul|msteams|teams|pagerduty|opsgenie|twilio|ifttt|prowl|join|pushed|gchat)://
    |(?:gotify|mmost|ntfy|bark|hassio|apprise)s?://(?:[^\s/]++/)?)([^\s?"']++))"},
  // What gives itself away: private keys, password hashes, and the tokens of well-known services.
  {"PRIVATE KEY", R"((?s)(-----BEGIN[ ][A-Z0-9 ]*PRIVATE[ ]KEY(?:[^-]++|-(?!----END))*+(?:-----END[A-Z0-9 ]*+-----(?:\s++\z)?)?))", listed},
  {"-----", R"((?s)-----BEGIN[ ]OpenVPN[ ]Static[ ]key[ ]V1-----([^-]++))", listed},
  {"$", R"((\$\$?(?:[1567PHSy]|2[abxy]?|gy|apr1|sha1|md5|scrypt|argon2i?d?|pbkdf2[\w-]*)\$[\w./+=,$-]{8,}+|\b(?:pbkdf2[_:]sha\d+|SCRAM-SHA-\d+)[$:][^\s"']{8,}+))", listed},
  {"{", R"((\{(?:S?SHA\d*|S?MD5|CRYPT|PBKDF2\w*|SHA\d+-CRYPT|bcrypt|ARGON2|PLAIN)\}[^\s"']{4,}+))", listed},
  {"", R"((?<![A-Za-z0-9])(?=\S{20})((?:(?:gh[opsur]|github_pat|npm|hf|glc|glsa|do[opr]_v1|dckr_pat|shp(?:at|ca|pa|ss)|[sr]k_(?:live|test|prod)|whsec|lin_api|rubygems
    |sntry[su]|pscale_[a-z]+|sgp|ntn|fo1|fm2|ops|sbp|gsk|pnu)_|(?:gl(?:pat|rt|dt|ptt|cbt|oas|agent|ft|soat)|xox[a-z]|xapp|sk(?:-ant|-proj)?|pypi|tskey|xkeysib|pul|PMAK|NRAK
    |HRKU|claim|pplx|sq0[a-z]{3}|key)-|(?:hv[sbr]|SG|ya29|dp\.(?:pt|st)|dt0c01)\.|sha256~|AGE-SECRET-KEY-|GOCSPX-|GR1348941|AIza|AKCp|ATATT|dapi|LTAI|eyJrIjoi)
    (?=[\w.-]{0,40}?(?:[A-Za-z0-9]{16}|[A-Z]\w{0,20}[A-Z]))[\w.+/=-]{16,}+|(?:AKIA|ASIA)[A-Z0-9]{16}\b|eyJ[\w-]{10,}+\.eyJ[\w-]{6,}+\.[\w-]*+|s\.[A-Za-z0-9]{24}\b
    |(?:SK|md5)[0-9a-f]{32}\b|[0-9a-f]{32}-us\d++|\*[0-9A-F]{40}\b|\w{14}\.atlasv1\.[\w=-]++|[\w~.]{3}\dQ~[\w~.-]{31,}+|K10[0-9a-f]{64}::\S++|SWMTKN-[\w-]++
    |grub\.pbkdf2\.[\w.]++|(?:bot)?\d{8,10}:AA[\w-]{30,}+|LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI)[\w+/=]*+))", listed},
};

inline const PartRule encrypted_parts[]{
  {"ENC[", R"((ENC\[[^\]]*+\]?))", listed},
  {"DEC", R"((?s)(DEC(?:::|\().*\]!))", listed},  // plain text that `eyaml edit` left behind
  {"$ANSIBLE_VAULT", R"((\$ANSIBLE_VAULT;\S*+[\s0-9a-f]*+))", listed},
  {"-----BEGIN", R"((?s)(-----BEGIN[ ](?:PGP[ ]MESSAGE|AGE[ ]ENCRYPTED[ ]FILE)(?:[^-]++|-(?!----END))*+(?:-----END[A-Z ]*+-----(?:\s++\z)?)?))", listed},
};
// clang-format on
// NOLINTEND(*-avoid-c-arrays,cert-err58-cpp)

}  // namespace lamina::secret_rules
