"""A pillar tree for 1,000 minions, beside Salt compiling each one's pillar."""

import json
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import frame
from growth import write

KINDS = {"role": 12, "site": 6, "stage": 3}
COMMON = 8
# One template in three names the minion, and so is rendered for each.
TEMPLATES = [
    "  url: https://{{ grains['id'] }}/\n",
    "{% if salt['grains.get']('stage') == 'stage0' %}\n  debug: true\n{% endif %}\n",
    "  mirrors:\n{% for n in range(3) %}\n    - mirror{{ n }}.{{ grains['site'] }}\n{% endfor %}\n",
]


def values(mark: int) -> str:
    forms = [
        "  {name}: {mark}\n",
        "  {name}: [base, package{mark}]\n",
        "  {name}: {{tls: yes, limit: {mark}}}\n",
    ]
    return "".join(forms[i % len(forms)].format(name=f"key{i}", mark=mark) for i in range(15))


def write_tree(folder: Path, minions: int, has_templates: bool) -> None:
    """Each minion gets twelve of 30 files, by grain and compound targets and by an include."""
    chance = random.Random(1)
    top = "base:\n  '*': [common]\n"
    files = {f"common/part{i}.sls": f"app{i}:\n" for i in range(COMMON)}
    for kind, count in KINDS.items():
        for i in range(count):
            top += f"  'G@{kind}:{kind}{i} and not test*': [{kind}.{kind}{i}]\n"
            files[f"{kind}/{kind}{i}.sls"] = f"app{i % COMMON}:\n"
    files["common/init.sls"] = f"include: [{', '.join(f'.part{i}' for i in range(COMMON))}]\nbase:\n"
    for mark, name in enumerate(files):
        files[name] += values(mark)
        if has_templates and mark % 5 == 0:
            files[name] += TEMPLATES[mark // 5 % len(TEMPLATES)]
    grains = {
        f"host{number}.example.org": {
            kind: f"{kind}{chance.randrange(count)}" for kind, count in KINDS.items()
        }
        for number in range(minions)
    }
    write(folder / "pillar", files | {"top.sls": top})
    write(folder, {"hosts.json": json.dumps(grains)})


def rows() -> Iterator[list[str]]:
    isolated = ["unshare", "-rn"]
    render: frame.Command = [
        *isolated,
        frame.LAMINA,
        "render",
        "--all",
        "--hosts",
        "hosts.json",
        "-o",
        "jsonl",
    ]
    for name, has_templates, target in (("plain", False, 100), ("a fifth are templates", True, 10)):
        with frame.scratch() as folder:
            write_tree(folder, frame.size(1000), has_templates)
            # Salt takes minutes, so the run that is timed also gives the result to compare.
            started = time.perf_counter()
            theirs = frame.output(
                [*isolated, sys.executable, frame.TOOLS / "salt-pillar", "pillar", "hosts.json"], folder
            )
            salt = time.perf_counter() - started
            same = [*map(json.loads, frame.output(render, folder).splitlines())] == [
                *map(json.loads, theirs.splitlines())
            ]
            frame.require(same, "lamina and Salt disagree")
            ours = frame.measure(render, folder).seconds
            yield [name, frame.duration(ours), frame.duration(salt), frame.at_least(salt / ours, target)]


if __name__ == "__main__":
    frame.table(
        f"Salt, {frame.size(1000):,} minions", ["files", "`render --all`", "Salt", "lamina is"], rows()
    )
