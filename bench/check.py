"""`check` with a strict schema, beside `render` and jsonschema-rs."""

import json
import subprocess
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import frame
import jsonschema_rs

HOSTS = frame.size(10_000)
JSONL: frame.Command = [frame.LAMINA, "render", "--all", "-o", "jsonl"]
CHECK: frame.Command = [frame.LAMINA, "check", "--schema", "schema.json"]
# Each gives the hosts of one site or one environment a fault.
DAMAGE = {
    "site/site0.yaml": "timout: 60\n",
    "env/env0.yaml": "app0: {cache: {cache_max: many}}\n",
}


def peer_verdicts(project: Path) -> tuple[set[str], float]:
    """The hosts that jsonschema-rs refuses, and its time for that alone, with all parsed and compiled."""
    validator = jsonschema_rs.validator_for(json.loads((project / "schema.json").read_text()))
    invalid, seconds = set(), 0.0
    with subprocess.Popen(JSONL, cwd=project, stdout=subprocess.PIPE) as lamina:
        hosts = map(json.loads, lamina.stdout or [])
        while batch := list(islice(hosts, 100)):
            start = time.perf_counter()
            invalid |= {host["host"] for host in batch if not validator.is_valid(host["config"])}
            seconds += time.perf_counter() - start
    frame.require(lamina.returncode == 0, "lamina left out some hosts")
    return invalid, seconds


def rows(project: Path) -> Iterator[list[str]]:
    (project / "schema.json").write_text(frame.output([frame.LAMINA, "schema"], project))
    invalid, peer = peer_verdicts(project)
    frame.require(not invalid, "jsonschema-rs refuses a host")
    costs = frame.measure_in_turn(frame.one_run(CHECK, project), frame.one_run(JSONL, project))
    ours, render = (cost.seconds for cost in costs)

    for name, line in DAMAGE.items():
        (project / name).write_text((project / name).read_text() + line)
    invalid, _ = peer_verdicts(project)
    found = json.loads(frame.output([*CHECK, "-o", "json"], project, status=1 if invalid else 0))
    frame.require({host for each in found for host in each["hosts"]} == invalid, "the verdicts differ")

    yield [
        frame.duration(ours),
        f"`render --all -o jsonl`: {frame.duration(render)}",
        frame.at_most(ours / render, 1.25),
    ]
    yield [
        frame.duration(ours),
        f"jsonschema-rs, on parsed hosts: {frame.duration(peer)}",
        frame.at_least(peer / ours, 2),
    ]


def main() -> None:
    with frame.scratch() as folder:
        project = frame.make_fleet(folder, hosts=HOSTS)
        frame.table(
            f"`check`, {HOSTS:,} hosts and a strict schema", ["lamina", "against", "ratio"], rows(project)
        )


if __name__ == "__main__":
    main()
