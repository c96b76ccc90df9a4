"""A Hiera repository of 30 levels, most of whose files do not exist, beside Puppet in one process.

Then what ten times the input costs in a Hiera project.
"""

import json
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import frame
from growth import Files, Workload, lines, numbered, print_table, write

HOSTS = frame.size(200)
CLASSES = 30
VALUES = {
    "site": [f"site{i}" for i in range(4)],
    "cluster": [f"cluster{i}" for i in range(8)],
    "role": [f"role{i}" for i in range(12)],
    "family": ["Debian", "RedHat"],
    "major": ["9", "12"],
}
SCOPES = ["site cluster role", "site cluster", "cluster role", "cluster", "site role", "role", "site", ""]
LEVELS = [f"{scope} {os}".split() for scope in SCOPES for os in ["family major", "family", ""]]
LEVELS[:0] = [["node"], *(["node", fact] for fact in VALUES)]
OPTIONS = """\
lookup_options:
  '^.*::settings$': {merge: deep}
  '^.*::users$': {merge: hash}
  '^.*::packages$': {merge: unique}
"""


def file_name(level: list[str], facts: dict[str, str]) -> str:
    return ("/".join(f"{fact}/{facts[fact]}" for fact in level) or "common") + ".yaml"


def class_data(number: int, mark: int) -> str:
    return f"""\
class{number}::enable: {"true" if mark % 2 else "false"}
class{number}::port: {1000 + mark}
class{number}::url: "https://%{{trusted.certname}}:%{{lookup('class{number}::port')}}/"
class{number}::packages: [base, package{mark}]
class{number}::users:
  user{mark}: {{uid: {mark}, shell: /bin/sh}}
class{number}::settings:
  limits: {{files: {mark}, threads: 4}}
  servers: [server{mark}.example.org]
"""


def write_repository(folder: Path) -> None:
    chance = random.Random(1)
    hosts = {
        f"node{i}": {"node": f"node{i}"} | {fact: chance.choice(values) for fact, values in VALUES.items()}
        for i in range(HOSTS)
    }
    variables = {fact: f"%{{facts.{fact}}}" for fact in ["node", *VALUES]}
    levels = [
        f"  - {{name: '{i}', path: '{file_name(level, variables)}'}}\n" for i, level in enumerate(LEVELS)
    ]
    files = {"hiera.yaml": "version: 5\nhierarchy:\n" + "".join(levels), "hosts.json": json.dumps(hosts)}
    for name in sorted({file_name(level, facts) for level in LEVELS for facts in hosts.values()}):
        if chance.random() < 0.2:
            numbers = chance.sample(range(CLASSES), 3)
            files[f"data/{name}"] = "".join(class_data(n, chance.randrange(1000)) for n in numbers)
    files["data/common.yaml"] = OPTIONS + "".join(class_data(n, n) for n in range(CLASSES))
    write(folder, files)


def rows() -> Iterator[list[str]]:
    with frame.scratch() as folder:
        write_repository(folder)
        start = time.perf_counter()
        answers = frame.output([frame.TOOLS / "puppet-lookup", folder, folder / "hosts.json"])
        puppet = time.perf_counter() - start
        theirs = {line["host"]: line["config"] for line in map(json.loads, answers.splitlines())}

        render: frame.Command = [frame.LAMINA, "render", "--all", "--hosts", "hosts.json"]
        same = json.loads(frame.output([*render, "-o", "json"], folder)) == theirs
        frame.require(same, "lamina and Puppet disagree")
        ours = frame.measure(render, folder).seconds
        yield [
            "`render --all`",
            frame.duration(ours),
            frame.duration(puppet),
            frame.at_least(puppet / ours, 100),
        ]


def project(merge: str, data: Files) -> Files:
    return {
        "hiera.yaml": "version: 5\nhierarchy: [{name: all, glob: '*.yaml'}]",
        "data/options.yaml": f"lookup_options: {{k: {{merge: {merge}}}}}",
        **data,
    }


def two_files(merge: str, higher: str, lower: str, head: str = "k:\n") -> Callable[[int], Files]:
    return lambda n: project(
        merge, {"data/a.yaml": head + lines(higher, n), "data/b.yaml": head + lines(lower, n)}
    )


def many_files(merge: str, text: str) -> Callable[[int], Files]:
    return lambda n: project(merge, numbered("data/#.yaml", text, n))


def modules(n: int) -> Files:
    options = "lookup_options:\n" + lines("  '^m#::.$': {merge: unique}", n)
    return project("first", {"data/a.yaml": options + lines("m#::k: [a]", n)}) | (
        numbered("modules/m#/hiera.yaml", "version: 5", n)
        | numbered("modules/m#/data/common.yaml", "m#::k: [b]\nlookup_options: {m#::j: {}}", n)
    )


def patterns(template: str) -> Callable[[int], Files]:
    def files(n: int) -> Files:
        options = "lookup_options:\n" + lines(f"  '{template}': {{merge: unique}}", n)
        return project("first", {"data/a.yaml": options + lines("m::k#: [a]", n)})

    return files


KNOCKOUTS = "{strategy: deep, knockout_prefix: '--'}"
BY_INDEX = "{strategy: deep, merge_hash_arrays: true}"
SORTED = "{strategy: deep, sort_merged_arrays: true}"
GROWTH = [
    Workload(name, count, files, "render")
    for name, count, files in [
        ("keys and lookups", 5_000, two_files("first", "a#: \"%{lookup('b#')}\"", "b#: #", head="")),
        ("`unique` items", 10_000, two_files("unique", "- a#", "- b#")),
        ("sorted items", 10_000, two_files(SORTED, "- a#", "- b#")),
        ("knockouts", 10_000, two_files(KNOCKOUTS, "- --a#", "- a#")),
        ("files with knockouts", 500, many_files(KNOCKOUTS, "k: {u#: {uid: #}, list: [--a#, b#]}")),
        ("files with `merge_hash_arrays`", 500, many_files(BY_INDEX, "k: [{u#: #}]")),
        ("files with `reverse_deep`", 1_000, many_files("reverse_deep", "k: {u#: {uid: #}, list: [a#]}")),
        ("keys, and patterns with no plain start", 1_000, patterns("^.*::k#$")),
        ("modules and patterns", 200, modules),
    ]
] + [Workload("`lint`: files that merge one key", 500, many_files("deep", "k: {a: [b]}"), "lint")]


def main() -> None:
    title = f"Hiera: {HOSTS} hosts, {len(LEVELS)} levels, {6 * CLASSES} keys"
    frame.table(title, ["measure", "lamina", "Puppet, in one process", "ratio"], rows())
    print_table("Hiera: ten times the input", GROWTH)


if __name__ == "__main__":
    main()
