"""A Hiera repository of 30 levels, most of whose files do not exist, beside Puppet in one process."""

import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import frame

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
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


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


def main() -> None:
    title = f"Hiera: {HOSTS} hosts, {len(LEVELS)} levels, {6 * CLASSES} keys"
    frame.table(title, ["measure", "lamina", "Puppet, in one process", "ratio"], rows())


if __name__ == "__main__":
    main()
