"""Random borgmatic jobs, with includes, constants, old sections and old spellings."""

import json
import random

NAMES = ["a", "host", "days", "run", "z9", "é"]
CONSTANTS = ["x", "two words", "it's", "007", "true", "", "{a}", "{z9}-{host}", "a:b", r"\{a\}"]
BARE_CONSTANTS = ["7", "0x10", "1.50", "1e3", "true", "null", "2024-01-02", '[1, "it\'s"]', "{k: v}"]
PIECES = ["{%s}", "{%s}", "{%s}", r"\{%s\}", r"\{%s}", r"{%s\}", "${%s}", "{{%s}}", "{%s:x}"]
WORDS = ["/etc", "/srv", "echo hi", "12", " 1_0 ", "-0", "False", "1.5", "{now}", "{}"]
PLACES = [
    "/mnt/",
    "ssh://u@h/./",
    "u@h:",
    "u@h:/srv/",
    "u@h:~/",
    "file:///mnt/x/../",
    "file://",
    "s3:",
    "b2:",
]
SECTIONS = ["location", "storage", "retention", "consistency", "output", "hooks"]
HOOKS = ["before_backup", "after_backup", "on_error", "before_everything", "after_actions", "after_check"]
SWITCHES = [
    "numeric_owner",
    "numeric_ids",
    "bsd_flags",
    "statistics",
    "quick_statistics",
    "store_config_files",
]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.files = {}

    def jobs(self, count):
        """Files by name. The jobs are in `jobs`, and what they include is in `shared`."""
        for number in range(count):
            entries = self.job()
            self.files[f"jobs/j{number}.yaml"] = "".join(f"{entry}\n" for entry in entries)
        return self.files

    def chance(self, share):
        return self.random.random() < share

    def some(self, items, most):
        return self.random.sample(items, self.random.randint(0, most))

    def raw_text(self):
        pick = self.random.choice
        pieces = (
            pick(PIECES) % pick(NAMES) if self.chance(0.6) else pick(WORDS) for _ in range(pick([1, 1, 2]))
        )
        return "".join(pieces)

    def text(self, start=""):
        return json.dumps(start + self.raw_text(), ensure_ascii=False)

    def texts(self):
        return f"[{', '.join(self.text() for _ in range(self.random.randint(0, 2)))}]"

    def include(self, entries):
        name = f"shared/s{len(self.files)}.yaml"
        self.files[name] = self.mapping(entries)
        return f"../{name}"

    def mapping(self, entries):
        return "{" + ", ".join(entries) + "}"

    def with_includes(self, make, depth):
        """The entries of a mapping, often with a `<<` that brings more of their kind."""
        entries = make(depth)
        if depth < 2 and self.chance(0.5):
            names = [
                self.include(self.with_includes(make, depth + 1)) for _ in range(self.random.randint(1, 2))
            ]
            entries.append(f"<<: !include {names[0] if len(names) == 1 else json.dumps(names)}")
        self.random.shuffle(entries)
        return entries

    def constants(self, _depth):
        def value():
            if self.chance(0.3):
                return self.random.choice(BARE_CONSTANTS)
            return json.dumps(self.random.choice(CONSTANTS))

        return [f"{name}: {value()}" for name in self.some(NAMES, 4)]

    def repository(self, may_be_text):
        path = self.text(self.random.choice(PLACES))
        return path if may_be_text and self.chance(0.5) else f"{{path: {path}, label: {self.text()}}}"

    def ntfy(self, depth):
        def state(_depth):
            return [f"{key}: {self.text()}" for key in self.some(["title", "message"], 2)]

        return [f"topic: {self.text()}", f"states: {self.texts()}"][: self.random.randint(0, 2)] + [
            f"{key}: {self.mapping(self.with_includes(state, depth))}"
            for key in self.some(["start", "fail"], 1)
        ]

    def plain_options(self, depth, in_section):
        pick = self.random.choice
        makers = {
            "keep_daily": lambda: pick(["7", "14", '"{days}"']),
            "archive_name_format": self.text,
            "exclude_if_present": self.text,
            "healthchecks": self.text,
            "pagerduty": self.text,
            "source_directories": self.texts,
            "remote_rate_limit": lambda: pick(["100", "null"]),
            "checks": lambda: pick(["[repository, data]", "[{name: archives}]"]),
            "commands": lambda: f"[{{before: action, run: {self.texts()}}}]",
            "influxdb_databases": lambda: f"[{{name: {self.text()}}}]",
            "bootstrap": lambda: "{store_config_files: false}",
            "ntfy": lambda: self.mapping(self.with_includes(self.ntfy, depth + 1)),
            "repositories": lambda: (
                f"[{self.repository(in_section)}, {pick(['{label: lost}', '{path: /b}'])}]"
            ),
        }
        makers |= dict.fromkeys(HOOKS, self.texts) | dict.fromkeys(
            SWITCHES, lambda: pick(["true", "false", "1"])
        )
        return [f"{key}: {makers[key]()}" for key in self.some(sorted(makers), 3 if in_section else 9)]

    def own_options(self, depth):
        entries = self.plain_options(depth, in_section=False)
        entries += [
            f"{name}: {self.mapping(self.plain_options(depth, True))}" for name in self.some(SECTIONS, 2)
        ]
        if self.chance(0.7):
            constants = self.with_includes(self.constants, depth)
            value = f"!include {self.include(constants)}" if self.chance(0.05) else self.mapping(constants)
            entries.append(f"constants: {value}")
        return entries

    def job(self):
        entries = self.with_includes(self.own_options, 0)
        if not any(entry.startswith("<<") for entry in entries):
            below = ["exclude_patterns: [a, b, {k: v}]", "patterns: [p]", "loki: {url: u, labels: {a: b}}"]
            patterns = self.some(["!omit a", "a", "c", "!omit {k: v}", "!omit d"], 3)
            first, last = self.include(["url: v", "x: 1"]), self.include(["y: 2"])
            entries += [
                f"<<: !include {self.include(below)}" if self.chance(0.7) else f"<<: {self.mapping(below)}",
                f"exclude_patterns: [{', '.join(patterns)}]",
                f"patterns: {self.random.choice(['', '!retain'])} {self.texts()}",
                f"loki: {{<<: !include {first}, <<: !include {last}}}",
            ]
        return entries
