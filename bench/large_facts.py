"""One host from an inventory whose hosts have as many facts as real ones, in each form."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import frame

HOSTS = frame.size(10_000)
HEAD = ["inventory", "size", "`render --host`", "memory", "against libyaml's scan of the file"]
SCAN = "import sys, yaml; yaml.cyaml.CParser(open(sys.argv[1], 'rb')).raw_parse()"


def rows(project: Path) -> Iterator[list[str]]:
    expected = frame.output([frame.LAMINA, "render", "--host", "h000001"], project)
    for inventory in "facts.yaml", "facts.json", "facts":
        command: frame.Command = [frame.LAMINA, "render", "--host", "h000001", "--hosts", inventory]
        frame.require(frame.output(command, project) == expected, f"{inventory} gives another result")
        cost = frame.measure(command, project, runs=3)
        files = os.scandir(project / inventory) if inventory == "facts" else [project / inventory]
        mebibytes = sum(file.stat().st_size for file in files) / 2**20
        against = ""
        if inventory == "facts.yaml":
            scan = frame.measure([sys.executable, "-c", SCAN, inventory], project, once=True)
            against = frame.at_least(scan.seconds / cost.seconds, 2)
        memory = frame.at_most(cost.mebibytes / mebibytes, float("inf") if frame.QUICK else 2, "its size")
        yield [inventory, f"{mebibytes:.0f} MiB", frame.duration(cost.seconds), memory, against]


def main() -> None:
    with frame.scratch() as folder:
        project = frame.make_fleet(folder, hosts=HOSTS)
        frame.write_large_facts(project)
        frame.table(f"One of {HOSTS:,} hosts with 25 KB of facts each", HEAD, rows(project))


if __name__ == "__main__":
    main()
