"""`query`, `diff` and `lint` beside `render --all`, on a fleet that is committed to git."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import frame

HOSTS = frame.size(10_000)
# Loose objects are git's slowest form, and a repack in the background would disturb the timing.
GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"]
HEAD = ["measure", "time", "memory", "against `render --all -o jsonl`"]


def change_one_line(file: Path) -> None:
    file.write_text(re.sub(r"_max: \d+", "_max: 123456", file.read_text(), count=1))


def check_diff(project: Path) -> int:
    """How many hosts `diff` names, once they are found to be those whose result has the new value."""
    (change, *others) = json.loads(frame.output([frame.LAMINA, "diff", "-o", "json"], project, 1))["changes"]
    groups = json.loads(frame.output([frame.LAMINA, "query", change["key"], "-o", "json"], project))
    expected = [group["hosts"] for group in groups if group["value"] == 123456]
    frame.require(not others and [change["hosts"]] == expected, "diff and query disagree")
    return len(change["hosts"])


def rows(project: Path) -> Iterator[list[str]]:
    def row(name: str, command: str, target: float | None, status: int = 1) -> list[str]:
        cost, render = frame.measure_in_turn(
            frame.one_run([frame.LAMINA, *command.split()], project, status),
            frame.one_run([frame.LAMINA, "render", "--all", "-o", "jsonl"], project),
        )
        ratio = frame.at_most(cost.seconds / render.seconds, target or float("inf"))
        return [name, frame.duration(cost.seconds), f"{cost.mebibytes:.0f} MiB", ratio]

    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "start"]):
        frame.output([*GIT, *step], project)
    yield row("`query .`", "query .", 2, status=0)

    change_one_line(project / "site/site0.yaml")
    yield row(f"`diff`, one line of a site file, reaching {check_diff(project):,} hosts", "diff", 1)
    yield row("`lint`", "lint", 2)

    frame.output([*GIT, "checkout", "-q", "."], project)
    common = project / "common.yaml"
    common.write_text(common.read_text().replace("/status", "/health", 1))
    yield row("`diff`, one line of `common.yaml` that gives each host its own value", "diff", None)


def main() -> None:
    with frame.scratch() as folder:
        frame.table(f"Reviewing {HOSTS:,} hosts", HEAD, rows(frame.make_fleet(folder, hosts=HOSTS)))


if __name__ == "__main__":
    main()
