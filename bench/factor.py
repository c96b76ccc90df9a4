"""`factor` on a fleet that was rendered flat: how near it comes to the project, and how its cost grows."""

import json
from collections.abc import Iterator
from pathlib import Path

import frame

HOSTS = max(frame.size(1000), 20)
HEAD = ["hosts", "time", "memory", "lines, against the project that they came from", "growth"]


def count_lines(project: Path) -> int:
    """Of its layers."""
    layers = (file for file in project.rglob("*.yaml") if file.name not in ("lamina.yaml", "hosts.yaml"))
    return sum(file.read_text().count("\n") for file in layers)


def rows(folder: Path) -> Iterator[list[str]]:
    costs = []
    for hosts in HOSTS, 10 * HOSTS:
        project = frame.make_fleet(folder / str(hosts), hosts=hosts)
        flat, out = project.parent / "flat", project.parent / "out"
        frame.output([frame.LAMINA, "render", "--all", "--out", flat], project)
        script = f"exec '{frame.LAMINA}' factor *.yaml --hosts '{project}/hosts.json' --out '{out}'"
        costs.append(frame.measure(["sh", "-c", script], flat, prepare=["rm", "-rf", out], once=True))
        report = json.loads(frame.output([frame.LAMINA, "diff", project, out, "-o", "json"]))
        frame.require(not report["changes"], "the new project gives other results")
        lines = frame.at_most(count_lines(out) / count_lines(project), 1.5, "as many")
        growth = frame.at_most(costs[-1].seconds / costs[0].seconds, 15) if hosts > HOSTS else ""
        yield [
            f"{hosts:,}",
            frame.duration(costs[-1].seconds),
            f"{costs[-1].mebibytes:.0f} MiB",
            lines,
            growth,
        ]


def main() -> None:
    with frame.scratch() as folder:
        frame.table("Flat files to layers", HEAD, rows(folder))


if __name__ == "__main__":
    main()
