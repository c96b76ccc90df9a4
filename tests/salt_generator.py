"""Random pillar trees, for comparing lamina with Salt."""

import json
import random

import yaml

IDS = ["web1", "web2.example.org", "db1", "DB2", "mail"]
NAMES = ["common", "users", "users.ann", "users.bob", "roles.web", "roles.db", "roles.common", "site.fra.net"]
WORDS = [
    *"web* db? *.org [dw]* [!w]* db1 mail * L@web1,DB2 E@web\\d E@.*1$ E@b".split(),
    *"G@os:debian G@os:Red* G@roles:web G@roles:c* G@cpus:4 G@virtual:true G@release:20.1 G@gone:*".split(),
    *"G@net:eth0 G@net:eth0:10.0.* G@net:*:10.1.* G@*:fra G@disks:size:10 G@disks:0:name:sda".split(),
    *"G|@net|eth1 P@os:(deb|ubu) P@roles:^d P@mac:aa:(bb|cc) P@os:( G@os G@nothing:none G@mac:aa:b*".split(),
    *"S@10.0.0.0/16 S@10.1.0.2 S@10.0.0.1/8 S@10.0.0.0/255.255.0.0 S@fd00::/8 S@fd00::1 S@x".split(),
    *"N@fronts N@ids N@either N@nested N@pattern N@absent".split(),
]
MATCHERS = {"L@": "list", "E@": "pcre", "G@": "grain", "P@": "grain_pcre", "S@": "ipcidr", "N@": "nodegroup"}
NODEGROUPS = {
    "fronts": "G@roles:web and not db*",
    "ids": ["web1", "mail"],
    "either": "web* or mail",
    "nested": "N@either and not N@ids or N@nested",
    "pattern": "db[0-9]",
}
SCALARS = [*"1 2 1.0 0640 0x1F 1:30 1e3 yes off ~ x y '1' 2024-01-02".split(), "!!str 5", "!!float 2"]
TEMPLATES = [
    "{{ grains.id }}",
    "{{ grains['os'] | lower }}-{{ sls }}",
    "{{ salt['grains.get']('net:eth0:0', 'none') | yaml_dquote }}",
    "{{ salt.grains.filter_by({'Debian': {'a': 1}, 'default': {'b': [2]}}, grain='os') | json }}",
    "{% if 'web' in grains.get('roles', []) %}{a: 1}{% else %}2{% endif %}",
    "[{% for role in grains.roles %}{{ role }}, {% endfor %}]",
    "{{ given | default('unset') }}",
    "'{{ slspath }} {{ tplfile }} {{ tpldir }} {{ saltenv }}'",
    "{% import_yaml 'data.yaml' as data %}{{ data.get(grains.os, data) | yaml }}",
    "{% from 'macros.jinja' import twice %}{{ twice(grains.cpus) }}",
    "{{ salt['pillar.get']('a', 'empty') }}",
    "{{ grains | length }}",
    "{{ salt['match.compound']('G@roles:web or db*') }}",
]


class Generator:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.has_templates = seed % 2 == 1

    def grains(self):
        pick = self.chance.choice
        return {
            "os": pick(["Debian", "RedHat", "Ubuntu"]),
            "roles": self.chance.sample(["web", "db", "cache"], pick([0, 1, 2])),
            "cpus": pick([2, 4]),
            "virtual": pick([True, False]),
            "release": pick([20.1, "20.10"]),
            "site": pick(["fra", "ams"]),
            "nothing": None,
            "mac": pick(["aa:bb:01", "aa:cc:02", "dd:bb:03"]),
            "net": {pick(["eth0", "eth1"]): [pick(["10.0.0.1", "10.1.0.2"])]},
            "disks": [{"name": pick(["sda", "vda"]), "size": pick([10, 20])}],
            "ipv4": ["127.0.0.1", pick(["10.0.0.1", "10.1.0.2"])],
            "ipv6": [pick(["::1", "fd00::1", "fd00::2"])],
        }

    def compound(self, depth=2):
        form = self.chance.choice(
            ["{}", "{} and {}", "{} or {}", "not {}", "( {} )", "{} not {}", "{} or {}"]
        )
        if self.chance.random() < 0.03:
            form = self.chance.choice(["{} {}", "and {}", "( {}", "{} or"])
        return form.format(*(self.compound(depth - 1) for _ in "ab")) if depth else self.chance.choice(WORDS)

    def target(self):
        if self.chance.random() < 0.5:
            return self.compound(self.chance.choice([0, 1, 2])), []
        word = self.chance.choice([word for word in WORDS if "|@" not in word])
        matcher = MATCHERS.get(word[:2])
        return (word[2:], [{"match": matcher}]) if matcher else (word, [{"match": "glob"}])

    def targets(self, count):
        targets = {}
        for _ in range(count):
            target, items = self.target()
            items += self.chance.sample([*NAMES, "users.*", "roles.[dw]*", "roles/web"], 2)
            if self.chance.random() < 0.2:
                items.append({"order": self.chance.choice([-1, 1, "2"])})
            if self.chance.random() < 0.2:
                items += ["absent", "absent.*", {"ignore_missing": True}]
            targets[target] = items
        return targets

    def value(self, depth, anchors):
        roll = self.chance.random()
        if anchors and roll < 0.15:
            alias = self.chance.choice(anchors)
            return self.chance.choice([f"*{alias} ", f"{{<<: *{alias} , c: 3}}"])
        if depth and roll < 0.6:
            keys = self.chance.sample(
                ["a", "b", "c", self.chance.choice(["on", "true"])], self.chance.randint(1, 3)
            )
            text = "{" + ", ".join(f"{key}: {self.value(depth - 1, anchors)}" for key in keys) + "}"
            if self.chance.random() < 0.8 or "on: " in text:
                return text
            anchors.append(f"x{len(anchors)}")
            return f"&{anchors[-1]} {text}"
        if depth and roll < 0.75:
            return (
                "["
                + ", ".join(self.value(depth - 1, anchors) for _ in range(self.chance.randint(0, 3)))
                + "]"
            )
        return self.chance.choice(SCALARS)

    def inclusion(self, name, is_init):
        package = name if is_init else name.rpartition(".")[0]
        near = [other[len(package) :] for other in NAMES if package and other.startswith(package + ".")]
        other = self.chance.choice([*NAMES, *near, *near, "users.*", "roles/db"])
        options = self.chance.choice(
            [None, None, {"key": "a"}, {"key": "b:c"}, {"defaults": {"given": name}}]
        )
        return {other: options} if options else other

    def sls(self, name, is_init):
        lines, anchors = [], []
        if self.chance.random() < 0.4:
            items = [self.inclusion(name, is_init) for _ in range(self.chance.randint(1, 3))]
            lines.append(f"include: {json.dumps(items)}")
        for key in self.chance.sample("abcd", self.chance.randint(0, 3)):
            is_template = self.has_templates and self.chance.random() < 0.3
            lines.append(f"{key}: {self.chance.choice(TEMPLATES) if is_template else self.value(3, anchors)}")
        if self.chance.random() < 0.8:
            lines.append(f"seen: {{{name}: [{name}]}}")
        return "".join(line + "\n" for line in lines)

    def project(self):
        top = {"base": {"*": ["common"]} | self.targets(6), "include": ["more"]}
        master = {
            "nodegroups": NODEGROUPS,
            "pillar_merge_lists": self.chance.random() < 0.4,
            "pillar_includes_override_sls": self.chance.random() < 0.2,
            "pillar_source_merging_strategy": self.chance.choice(
                ["smart", "smart", "smart", "recurse", "overwrite", "aggregate", "none"]
            ),
        }
        files = {
            "hosts.json": json.dumps({name: self.grains() for name in IDS}),
            "master": yaml.safe_dump(master),
            "pillar/top.sls": yaml.safe_dump(top, sort_keys=False),
            "pillar/more.sls": yaml.safe_dump({"base": self.targets(2)}, sort_keys=False),
            "pillar/data.yaml": "Debian: {a: 0640, b: [yes]}\n",
            "pillar/macros.jinja": "{% macro twice(x) %}[{{ x }}, {{ x }}]{% endmacro %}\n",
        }
        if self.has_templates:
            files["pillar/more.sls"] += (
                "  {{ grains.id }}*: [{{ 'users' if grains.virtual else 'roles.db' }}]\n"
            )
        for name in NAMES:
            is_init = self.chance.random() < 0.4
            files[f"pillar/{name.replace('.', '/')}{'/init' if is_init else ''}.sls"] = self.sls(
                name, is_init
            )
        return files
