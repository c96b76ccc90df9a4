"""Seeded Hiera projects: hierarchies, modules, options and data, with some of the faults that people make.

Values are built as YAML text in flow style, so that scalars keep spellings such as `0644` and `yes`.
"""

import json
import random

WORDS = ["a", "b", "c", "d", "é", "x y", "B", "10"]
SCALARS = [
    *["1", "2", "1.0", "-3", "0644", "0x1F", "1_000", "1:30", "1.10", "2.5e+20", "1.0e-5", "1e3", "0o7"],
    *["yes", "No", "true", "off", "null", "~", "y", "123456789012345678901234567890"],
    *[
        "!!str 12",
        "!!float 3",
        "!!int '12'",
        "!other no",
        "!!int abc",
        "! 12",
        "''",
        '"#{a}\\n\\"q\\"\\t\\e"',
    ],
]
VARIABLES = [
    *["role", "::role", "facts.os.family", "::facts.os.release.major", "os.release", "facts.'dotted.name'"],
    *["trusted.certname", "::trusted.hostname", "trusted.domain", "environment", "facts.environment", "nope"],
    *[
        "facts.tags.0",
        "tags.5",
        "tags",
        "facts.os.nope",
        "ratio",
        "virtual",
        "empty",
        "indirect",
        " role ",
        "::",
    ],
    *["scope('role')", 'scope("facts.tags.1")', "literal('%')", "lookup(unquoted)", "", "trusted.extensions"],
]
BAD_EXPRESSIONS = [
    "role.x",
    "tags.x",
    "empty.x",
    "a..b",
    "lookup( 'a' )",
    "upcase('a')",
    "alias('nope')",
    "loop",
]
MODULES = ["ntp", "web"]

# Each is a level's locations, with the files that they can name.
LEVELS = [
    ('path: "nodes/%{trusted.certname}.yaml"', ["nodes/n0.example.org", "nodes/n1", "nodes/n2.example.org"]),
    ('path: "role/%{::role}.yaml"', ["role/db", "role/web", "role/"]),
    ('paths: ["os/%{facts.os.family}/%{os.release.major}.yaml", "os/%{facts.os.family}.yaml"]',
     ["os/Debian/12", "os/RedHat/9", "os/Debian", "os/RedHat"]),
    ('mapped_paths: [tags, tag, "tags/%{tag}.yaml"]', ["tags/a", "tags/b", "tags/c"]),
    ('mapped_paths: [facts.role, r, "mapped/%{r}-%{::r}.yaml"]', ["mapped/db-", "mapped/web-"]),
    ('glob: "parts/*.yaml"', ["parts/10", "parts/9", "parts/B", "parts/a", "parts/.hidden"]),
    ('globs: ["deep/**/*.{yml,yaml}", "{z,%{role}}/[a-c]?.yaml"]',
     ["deep/a/x", "deep/a", "deep/b/c/d", "z/b1", "db/a1"]),
    ('path: "%{site}/site.yaml"', ["fra/site"]),
    ('paths: ["%{environment}.yaml", "%{environment}.yaml"]', ["production"]),
    ('path: "virtual/%{virtual}.json", data_hash: json_data', ["virtual/true.json", "virtual/false.json"]),
]  # fmt: skip


class Generator:
    """`faults` is the chance, at each place where it could, that a project goes wrong or changes shape."""

    def __init__(self, seed, faults):
        self.random = random.Random(seed)
        self.faults = faults
        names = [f"{prefix}k{i}" for prefix in ["", "app::", "ntp::", "web::"] for i in range(14)]
        self.random.shuffle(names)
        self.merges = {
            name: self.random.choice(["first", "unique", "hash", "deep", "deep"]) for name in names
        }
        self.shapes = {name: self.top_shape(merge) for name, merge in self.merges.items()}
        self.keys = names

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, items, most):
        return self.random.sample(items, self.random.randint(0, min(most, len(items))))

    def top_shape(self, merge):
        if merge == "unique":
            return self.random.choice(["words", "list"])
        return self.mapping_shape(0) if merge == "hash" or self.chance(0.6) else self.shape(0)

    def shape(self, depth):
        """A name, a mapping of shapes, or a list that holds its items' shape."""
        if depth < 3 and self.chance(0.35):
            return self.mapping_shape(depth) if self.chance(0.7) else [self.mapping_shape(depth + 1)]
        return self.random.choice(["scalar", "words", "words", "list" if self.faults else "words"])

    def mapping_shape(self, depth):
        return {key: self.shape(depth + 1) for key in "pqrs"[: self.random.randint(1, 4)]}

    def value(self, shape, key):
        if self.chance(self.faults):
            shape = self.random.choice([self.shape(2), "scalar", "alias", "null", "false", "{}", "[]"])
        if isinstance(shape, dict):
            names = self.some(list(shape), 4)
            pairs = [f"{self.key(name)}: {self.value(shape[name], key)}" for name in names]
            return "{" + ", ".join(pairs) + "}"
        if isinstance(shape, list):
            return self.list_of(lambda: self.value(shape[0], key), 2)
        if shape == "words":
            return self.list_of(self.word, 5)
        if shape == "list":
            return self.list_of(lambda: self.value(self.random.choice(["scalar", "scalar", "words"]), key), 4)
        if shape == "alias":
            return json.dumps(f"%{{alias('{self.target(key)}')}}")
        return self.scalar(key) if shape == "scalar" else shape

    def list_of(self, make_item, most):
        return "[" + ", ".join(make_item() for _ in range(self.random.randint(0, most))) + "]"

    def key(self, name):
        if self.chance(self.faults / 3):
            return self.random.choice(["80", "0x50", "1.50", "on", "!!str off"])
        return self.random.choice([name] * 12 + [f"!ruby/symbol {name}", '"%{role}"'])

    def word(self):
        return json.dumps(
            self.random.choice(["", "", "", "--"]) + self.random.choice(WORDS), ensure_ascii=False
        )

    def scalar(self, key):
        if self.chance(self.faults / 4):
            return self.random.choice(
                ["!ruby/symbol s", json.dumps(f"-%{{{self.random.choice(BAD_EXPRESSIONS)}}}")]
            )
        if self.chance(0.3):
            parts = [self.expression(key) for _ in range(self.random.randint(1, 2))]
            return json.dumps("".join(self.random.choice(["", "<", "%"]) + part for part in parts))
        return self.random.choice(SCALARS) if self.chance(0.6) else self.word()

    def expression(self, key):
        if self.chance(0.5):
            return f"%{{{self.random.choice(VARIABLES)}}}"
        if self.chance(0.1):
            return "%{literal('%')}{role}"
        return f"%{{{self.random.choice(['lookup', 'hiera'])}('{self.target(key)}')}}"

    def target(self, key):
        """Mostly an earlier key, so that cycles are rare."""
        choices = self.keys if self.chance(self.faults) else self.keys[: min(self.keys.index(key), 12)]
        name = self.random.choice([*choices, "absent", "lookup_options"])
        shape = self.shapes.get(name)
        if isinstance(shape, dict) and self.chance(0.5):
            return f"{name}.p"
        return f"{name}.0" if self.chance(self.faults) else name

    def option(self, merge):
        if self.chance(self.faults / 2):
            return self.random.choice(
                ["{merge: deeper}", "deep", "null", "[]", "{merge: {}}", "{merge: reverse_deep}"]
                + [
                    "{merge: {strategy: hash, sort_merged_arrays: true}}",
                    "{merge: {strategy: deep, sorted: true}}",
                ]
                + [f"{{merge: {other}}}" for other in ["unique", "hash", "deep"]]
            )
        if merge == "deep":
            switches = ["knockout_prefix: '--'", "merge_hash_arrays: true"]
            extra = self.some(switches + ["sort_merged_arrays: true"] * (self.faults > 0), 3)
            merge = "{" + ", ".join(["strategy: deep", *extra]) + "}"
        return f"{{merge: {merge}}}"

    def options(self, keys, prefix):
        pairs = {f"'{key}'": self.option(self.merges[key]) for key in keys}
        if self.chance(0.3):
            pattern = self.random.choice([r"k1\d$", r"k[2-4]", r"k\h{2}\z", ".*"])
            merge = self.random.choice(["deep", "first", "unique"] if self.faults else ["first", "deep"])
            pairs[f"'^{prefix}{pattern}'"] = self.option(merge)
        # Only where nothing aliases them: puppet-lookup cannot show a Sensitive value inside another.
        for key in self.some(
            [key for key in self.keys[-8:] if key.startswith(prefix)], 1 - (self.faults > 0)
        ):
            pairs[f"'{key}'"] = "{convert_to: Sensitive}"
        return "".join(f"  {key}: {option}\n" for key, option in pairs.items())

    def data_file(self, name, prefix):
        keys = [key for key in self.keys if key.startswith(prefix) or self.chance(0.02)]
        if name.endswith(".json"):
            values = {"first": 1e3, "unique": ["j", "a"], "hash": {"j": None}, "deep": "%{role}"}
            return json.dumps({key: values[self.merges[key]] for key in self.some(keys, 8)})
        text = "".join(f"{key}: {self.value(self.shapes[key], key)}\n" for key in keys if self.chance(0.4))
        own = [key for key in keys if key.startswith(prefix)]
        options = self.options([key for key in own if name == "common" or self.chance(0.1)], prefix)
        return text + (f"lookup_options:\n{options}" if options else "")

    def hierarchy(self, files, folder, prefix, most):
        """Adds the levels' data to `files`, and gives their YAML."""
        levels = [*self.some(LEVELS, most), ("path: common.yaml", ["common"])]
        for _, names in levels:
            for name in names:
                if name == "common" or self.chance(0.7):
                    path = f"{folder}/{name}" + ("" if name.endswith(".json") else ".yaml")
                    files[path] = self.data_file(name, prefix)
        datadir = folder.rpartition("/")[2]
        return "".join(
            f"  - {{name: level{i}, datadir: {datadir}, {text}}}\n" for i, (text, _) in enumerate(levels)
        )

    def project(self):
        files = {"environment.conf": "modulepath = site:modules:$basemodulepath\n"}
        # No level names this file. It makes puppet-lookup ask for every key.
        files["keys.json"] = json.dumps(dict.fromkeys(self.keys))
        files["hiera.yaml"] = "version: 5\nhierarchy:\n" + self.hierarchy(files, "data", "", 8)
        for module in MODULES:
            folder = f"{self.random.choice(['site', 'modules'])}/{module}"
            text = "version: 5\nhierarchy:\n" + self.hierarchy(files, f"{folder}/data", f"{module}::", 2)
            if self.chance(0.6):
                text += "default_hierarchy:\n" + self.hierarchy(files, f"{folder}/defaults", f"{module}::", 2)
            files[f"{folder}/hiera.yaml"] = text
        hosts = {f"n{i}" + ("" if i % 2 else ".example.org"): self.facts() for i in range(8)}
        return files, hosts

    def facts(self):
        family, major = self.random.choice([("Debian", "12"), ("RedHat", 9), ("Suse", 15.10)])
        facts = {
            "os": {"family": family, "release": {"major": major, "minor": None}},
            "tags": self.some(["a", "b", "c", "unused"], 4),
            "virtual": self.chance(0.5),
            "ratio": self.random.choice([0.5, 1e16, 100.0, 1e-7]),
            "dotted.name": "dots",
            "environment": "claimed",
            "empty": None,
            "indirect": "(%{facts.os.family})",
            "loop": "%{loop}",
        }
        optional = {"role": self.random.choice(["db", "web"]), "site": "fra"}
        return facts | {name: value for name, value in optional.items() if self.chance(0.8)}


def deep_merge_case(chance):
    """A `merge` option, and up to eight values for it that are thick with knockouts and missing keys."""

    def shape(depth):
        if depth == 3 or chance.random() < 0.3:
            return chance.choice(["words", "words", "word"])
        mapping = {key: shape(depth + 1) for key in "pqr"[: chance.randint(1, 3)]}
        return mapping if chance.random() < 0.7 else [mapping]

    def value(form):
        if chance.random() < faults:
            form = chance.choice(["words", "word", None, False, {"p": "words"}, [{"p": "words"}]])
        if isinstance(form, dict):
            return {key: value(form[key]) for key in chance.sample(list(form), chance.randint(0, len(form)))}
        if isinstance(form, list):
            return [value(form[0]) for _ in range(chance.randint(0, 3))]
        if form == "words":
            return [value("word") for _ in range(chance.choice([0, 1, 2, 3, 5, 9]))]
        return form and chance.choices([*"abcd", "--a", "--b", "--c", "----a", "--"], [8] * 7 + [2, 1])[0]

    faults = chance.choice([0, 0, 0.05, 0.2])
    strategy = chance.choice(["deep", "deep", "reverse_deep"])
    merge = {"strategy": strategy, "merge_hash_arrays": chance.random() < 0.4}
    if chance.random() < (0.75 if strategy == "deep" else 0.4):
        merge["knockout_prefix"] = "--"
    form = shape(0)
    return merge, [value(form) for _ in range(chance.randint(2, 8))]
