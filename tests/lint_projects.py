"""Seeded random projects for lint, and the edits that its findings ask for.

Few keys, values and hosts make overrides collide. A line holds at most one entry or item of each mapping
or list, so that a finding's edit is made in the text, as a person would make it.
"""

import random
from dataclasses import dataclass, field
from pathlib import Path

SCALAR_KEYS, LIST_KEYS, MAPPING_KEYS = ["a", "b", "c"], ["l", "m"], ["p", "q"]
HOSTS = ["h1", "h2", "h3"]
ROLES = ["db", "web", "mail"]
SYSTEMS = ["Debian", "RedHat", "Arch"]

PROJECT = """\
hosts: hosts.yaml
dialect: {dialect}
lists: {lists}
layers:
  - common.yaml
  - settings: module/settings.yml{under}
  - roles/${{fact:roles}}.yaml
  - file: hardened.yaml
    when: {{os: {system}}}
  - hosts/${{fact:id}}.yaml
"""


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


@dataclass
class FileWriter:
    """Writes one file's lines. `includes` are the files that it may include, by their names from it."""

    rng: random.Random
    includes: list[str]
    anchors: dict[str, list[str]] = field(default_factory=lambda: {"scalar": [], "list": [], "mapping": []})

    def chance(self, percent: float) -> bool:
        return self.rng.random() * 100 < percent

    def anchor(self, kind: str) -> str:
        self.anchors[kind].append(f"{kind}{len(self.anchors[kind])}")
        return f" &{self.anchors[kind][-1]}"

    def scalar(self, key: str) -> list[str]:
        if self.anchors["scalar"] and self.chance(20):
            return [f"{key}: *{self.rng.choice(self.anchors['scalar'])}"]
        odd = ["null", "null", "!!null", "!secret 1", "true", "True", "!ref fact:os", "!ref z", "!ref zs"]
        rare = ["", '!required "why"', '!format "${a}"', '!format "${z}"']
        choices = rare if self.chance(3) else odd if self.chance(25) else ["1", "1", "2"]
        anchor = self.anchor("scalar") if self.chance(5) else ""
        return [f"{key}:{anchor} {self.rng.choice(choices)}"]

    def items(self, key: str) -> list[str]:
        tag = self.rng.choice([""] * 6 + [" !append", " !prepend", " !retain"])
        if self.anchors["list"] and self.chance(20):
            return [f"{key}: *{self.rng.choice(self.anchors['list'])}"]
        if self.chance(20):
            return [f"{key}:{tag} [{self.rng.choice(['', '!omit x', '!omit w'])}]"]
        items = [
            f"- {'!omit ' if self.chance(30) else ''}{self.rng.choice('xxy')}"
            for _ in range(self.rng.choice([1, 1, 2]))
        ]
        return [f"{key}:{self.anchor('list') if self.chance(5) else ''}{tag}", *indented(items)]

    def records(self) -> list[str]:
        tag = self.rng.choice(["", " !merge:name", " !merge:name", " !merge:a"])
        items = []
        for _ in range(self.rng.choice([1, 2])):
            if self.chance(15):
                items.append(f"- !omit {{{self.rng.choice(['name: x', 'a: 1', 'b: 1'])}}}")
                continue
            items += ["-", f"  name: {self.rng.choice('xy')}", f"  a: {self.rng.choice('12')}"]
            if self.chance(50):
                items.append(f"  b: {self.rng.choice(['1', '2', 'null', '!delete'])}")
        return [f"r:{tag}", *indented(items)]

    def braces(self) -> str:
        return self.rng.choice(["{}", "{}", "{a: 1}", "{a: 2}", "{a: null}", "{b: !delete }"])

    def section(self, key: str, depth: int) -> list[str]:
        if self.includes and self.chance(10):
            return [f"{key}: !include {self.rng.choice(self.includes)}"]
        if self.anchors["mapping"] and self.chance(15):
            return [f"{key}: *{self.rng.choice(self.anchors['mapping'])}"]
        tag = self.rng.choice([""] * 10 + [" !retain", " !retain", " !secret"])
        if self.chance(20):
            return [f"{key}:{tag} {self.braces()}"]
        body = indented(self.mapping(depth + 1))
        return [f"{key}:{self.anchor('mapping') if self.chance(20) else ''}{tag}", *body]

    def entry(self, key: str, depth: int) -> list[str]:
        if self.chance(5):
            return [f"{key}: !delete"]
        like = self.rng.choice(["a", "l", "p"]) if self.chance(5) else key
        if like in MAPPING_KEYS and depth < 2:
            return self.section(key, depth)
        if like == "r":
            return self.records()
        return self.items(key) if like in LIST_KEYS else self.scalar(key)

    def mapping(self, depth: int = 0) -> list[str]:
        keys = SCALAR_KEYS + LIST_KEYS + (["r", *MAPPING_KEYS] if depth < 2 else [])
        lines = []
        if self.includes and self.chance(12 if depth else 45):
            names = self.rng.choices(self.includes, k=self.rng.choice([1, 1, 2]))
            lines.append(f"<<: !include [{', '.join(names)}]")
        if self.anchors["mapping"] and self.chance(30):
            lines.append(f"<<: *{self.rng.choice(self.anchors['mapping'])}")
        for key in self.rng.sample(keys, self.rng.choice([1, 1, 2, 3] if depth else [1, 3, 4, 6])):
            lines += self.entry(key, depth)
        return lines

    def table(self, fact: str, names: list[str]) -> list[str]:
        lines = []
        for name in self.rng.sample([*names, "default", f'"{names[0][0]}*"'], self.rng.choice([1, 2, 3])):
            if self.chance(35):
                lines.append(f"{name}: {self.rng.choice(['null', self.braces(), self.braces()])}")
            else:
                body = indented(self.mapping(1))
                lines += [f"{name}:{self.anchor('mapping') if self.chance(15) else ''}", *body]
        return [f"{fact}:", *indented(lines)]

    def settings(self) -> list[str]:
        config = indented(self.mapping())
        tables = self.table("os", SYSTEMS) + self.table("roles", ROLES)
        return ["config:", *config, "lookup:", *indented(tables)]


def random_project(rng: random.Random) -> dict[str, list[str]]:
    """The lines of each file. Hosts may well fail."""
    files = {
        "lamina.yaml": PROJECT.format(
            dialect=rng.choice(["yaml", "yaml", "yaml", "salt", "borgmatic", "puppet"]),
            lists=rng.choice(["replace", "replace", "append"]),
            under=rng.choice(["", "\n    under: p"]),
            system=rng.choice(SYSTEMS),
        ).splitlines(),
        "hosts.yaml": [
            f"{host}: {{os: {rng.choice(SYSTEMS)}, roles: {rng.sample(ROLES, rng.choice([1, 2]))}}}"
            for host in HOSTS[: rng.choice([1, 2, 3])]
        ],
    }
    # A file includes only those before it. Some of them are layers too, or fit a layer's pattern.
    names = ["parts/one.yaml", "hosts/part.yaml", "roles/db.yaml", "parts/two.yaml", "roles/web.yaml"]
    for index, name in enumerate([*names, "hardened.yaml", *(f"hosts/{host}.yaml" for host in HOSTS)]):
        up = "../" if "/" in name else ""
        files[name] = FileWriter(rng, [up + other for other in names[:index]]).mapping()
    files["module/settings.yml"] = FileWriter(rng, [f"../{name}" for name in names[:2]]).settings()
    files["common.yaml"] = [*FileWriter(rng, names[:2]).mapping(), "z: 1", "zs: [x]"]
    return files


def save(folder: Path, files: dict[str, list[str]]) -> None:
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"{line}\n" for line in lines))


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def parent_of(lines: list[str], index: int) -> int | None:
    return next((i for i in range(index - 1, -1, -1) if indent_of(lines[i]) < indent_of(lines[index])), None)


def without(lines: list[str], index: int) -> list[str]:
    """Deletes a line with those under it, and then the parents that this leaves blank."""
    end = next(
        (i for i in range(index + 1, len(lines)) if indent_of(lines[i]) <= indent_of(lines[index])), None
    )
    rest, parent = lines[:index] + (lines[end:] if end else []), parent_of(lines, index)
    if parent is not None and not (parent + 1 < len(rest) and parent_of(rest, parent + 1) == parent):
        return without(rest, parent)
    return rest
