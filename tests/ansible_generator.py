"""Random Ansible projects that real Ansible reads without an error."""

import ast
import json
import random
import warnings

GROUPS = ["web", "db", "eu", "prod", "Zone", "g10", "g9", "a_b", "edge-1", "x.y"]
PATTERNS = [
    "h1",
    "h2",
    "h3:2222",
    "h3",
    "h[1:4]",
    "n[08:10].example.org:22",
    "r[a:c:2]-[:1]",
    "[fe80::1]:22",
    "10.0.0.[1:2]",
    "_:1",
]
HOSTS = ["h1", "h2", "h3", "h4", "n09.example.org", "ra-0", "10.0.0.1"]
KEYS = ["a", "b", "c", "d", "role_name"]
SCALARS = """yes No on y ~ null 0644 0o644 089 0x1F 1_000 22:22 80:80 1.10 1e3 1.0e+3 text '5' "{{a}}"
2024-01-02 2024-1-2T3:04:05.50Z 2001-12-14t21:59:43-5 -0 +1 .5 1:30.5 1.2.3""".split()
INNER_KEYS = ["p", "q", "r", "80", "on", "0x10", "~", "2.50"]
TIERS = [
    f"{who}{where}"
    for who in ("all", "groups")
    for where in ("_inventory", "_plugins_inventory", "_plugins_play")
]
TOKENS = [
    *"0 1 7 00 09 10 1_0 _ . e E5 e-1 x 0x 0o 0B1 f - + , , : ( ) [ ] { }".split(),
    *"' \" ''' r b u True None true ... # = \\".split(),
    *[
        "\\n",
        "\\x41",
        "\\101",
        "\\u00e9",
        "\\8",
        "'a'",
        '"b c"',
        " ",
        "é",
        "set()",
        "[1, 'a']",
        "{'k': 1.50}",
        "{2: None}",
    ],
]


def is_plain_data(value):
    """JSON can hold it, and Python gives it in one order."""
    if isinstance(value, set | bytes | complex):
        return value == set()
    if isinstance(value, dict):
        return all(isinstance(key, str | int | float) and is_plain_data(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(is_plain_data, value))
    return value not in (float("inf"), float("-inf"))


def ini_values(chance, count):
    """Texts that are Python literals, or nearly so."""
    found = []
    while len(found) < count:
        text = "".join(chance.choices(TOKENS, k=chance.randint(1, 4)))
        text = chance.choice(["%s", "%s", "[%s]", "'%s'", "{'k': %s}", "(%s)"]) % text
        try:
            with warnings.catch_warnings(action="ignore"):
                if is_plain_data(ast.literal_eval(text.strip())):
                    found.append(text)
        except (ValueError, SyntaxError):
            found.append(text)
        except TypeError:
            pass
    return found


class Generator:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.merges = seed % 2 == 1
        self.groups = self.chance.sample(GROUPS, len(GROUPS))  # a child comes after its parents

    def some(self, items, most):
        return self.chance.sample(items, min(len(items), self.chance.randint(0, most)))

    def data(self, depth=0):
        if depth < 2 and self.chance.random() < 0.6:
            return {key: self.data(depth + 1) for key in self.some(["p", "q", "r"], 3)}
        return self.chance.choice([None, True, [1], *range(20)])

    def variables(self):
        return {key: self.data() for key in self.some(KEYS, 3)}

    def yaml_value(self, depth=0):
        if depth < 2 and self.chance.random() < 0.6:
            return (
                "{"
                + ", ".join(f"{key} : {self.yaml_value(depth + 1)}" for key in self.some(INNER_KEYS, 4))
                + " }"
            )
        return self.chance.choice(SCALARS)

    def vars_file(self):
        if self.chance.random() < 0.2:
            return self.chance.choice(["", "---\n", "[]\n", json.dumps(self.variables()), '{"a": 1e3}'])
        text = "".join(f"{key}: {self.yaml_value()}\n" for key in self.chance.choices(KEYS, k=3))
        return text + self.chance.choice(["", "", "e: &e {p: 1, q: {r: 1}}\nb: {q: {p: 2}, <<: *e}\n"])

    def children(self, group):
        return self.some(self.groups[self.groups.index(group) + 1 :] if group in self.groups else [], 2)

    def group_variables(self):
        priority = (
            {"ansible_group_priority": self.chance.choice([0, 5, "10"])} if self.chance.random() < 0.3 else {}
        )
        return self.variables() | priority

    def ini(self):
        sections = [f"[{group}]\n" for group in self.groups]
        for group in self.chance.choices([*self.groups, "all", "ungrouped"], k=9):
            hosts = "".join(
                pattern + "".join(f' {key}="{value!r}"' for key, value in self.variables().items()) + "\n"
                for pattern in self.some(PATTERNS, 2)
            )
            variables = "".join(f"{key} = {value!r}\n" for key, value in self.group_variables().items())
            children = "".join(f"{child}\n" for child in self.children(group))
            sections += [f"[{group}]\n{hosts}", f"[{group}:children]\n{children}"]
            sections.insert(0, f"[{group}:vars] # note\n{variables}")
        self.chance.shuffle(sections)
        return "loose\n" + "".join(f"[{group}]\n" for group in self.some(self.groups, 10)) + "".join(sections)

    def yaml_group(self, group):
        sections = [
            ("hosts", {pattern: self.variables() or None for pattern in self.some(PATTERNS, 2)}),
            ("vars", self.group_variables()),
            ("children", {child: self.yaml_group(child) for child in self.children(group)}),
        ]
        return dict(self.some(sections, 3)) or None

    def yaml(self):
        groups = {
            group: self.yaml_group(group)
            for group in self.chance.sample([*self.groups, "all", "ungrouped"], 6)
        }
        return "---\n" + json.dumps(groups | {"last": {"hosts": "h1"}}, indent=1)

    def vars_files(self, base):
        files = {}
        for folder, names in [
            ("group_vars", ["all", "all", "ungrouped", *self.groups]),
            ("host_vars", HOSTS),
        ]:
            for name in self.some(names, 12):
                inner = self.some(
                    ["/10.yml", "/9.json", "/a/z", "/a.yaml", "/conf.d/x.yml", "/b~", "/.c", "/d.txt"], 4
                )
                for ending in (inner or self.some([""], 1)) + self.some([".yml", ".yaml", ".json"], 2):
                    path = f"{base}{folder}/{name}{ending}"
                    if not any(
                        other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in files
                    ):
                        files[path] = self.vars_file()
        return files

    def project(self):
        files = {
            "hosts": self.ini(),
            "inv/10.ini": self.ini(),
            "inv/sub/9.yml": self.yaml(),
            "inv/skip.md": "[",
            "more/hosts": self.yaml(),
        }
        sources = self.chance.choices(
            ["hosts", "inv", "more/hosts", "inv/10.ini"], k=self.chance.randint(1, 3)
        )
        settings = {"inventory": ", ".join(sources), "hash_behaviour": "merge" if self.merges else "replace"}
        if self.chance.random() < 0.3:
            settings["playbook_dir"] = self.chance.choice(["inv", "more"])
        if self.chance.random() < 0.3:
            settings["precedence"] = ", ".join(self.chance.sample(TIERS, 5))
        files["ansible.cfg"] = "[defaults]\n" + "".join(
            f"{key} = {value} ; note\n" for key, value in settings.items()
        )
        return files | self.vars_files("") | self.vars_files("inv/") | self.vars_files("more/")
