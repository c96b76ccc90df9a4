"""Whole fleets, beside reclass-rs, a plain writer of files, and yq."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import frame
import reclass_rs
import yq

HOSTS = frame.size(10_000)
RENDER: frame.Command = [frame.LAMINA, "render", "--all"]
JSONL: frame.Command = [*RENDER, "-o", "jsonl"]

# As make-fleet's options.
SHAPES = {
    "300 roles": {"roles": 300},
    "2,000 roles, so that few hosts share one": {"roles": 2000},
    "50 sections, each with a reference": {"sections": 50, "references": 50},
    "small hosts: 3 sections": {"sections": 3, "references": 3},
}


def reclass_seconds(project: Path) -> float:
    """The time inside reclass-rs's inventory(), whose data must equal lamina's. It is too slow to repeat."""
    peer = reclass_rs.Reclass(inventory_path=str(project.parent / "reclass"))
    start = time.perf_counter()
    inventory = peer.inventory()
    seconds = time.perf_counter() - start
    nodes = inventory.nodes
    with subprocess.Popen(JSONL, cwd=project, stdout=subprocess.PIPE) as lamina:
        for line in lamina.stdout or []:
            ours = json.loads(line)
            theirs = nodes.pop(ours["host"]).parameters
            del theirs["_reclass_"]
            frame.require(ours["config"] == theirs, f"lamina and reclass-rs disagree on {ours['host']}")
    frame.require(lamina.returncode == 0 and not nodes, "lamina left out some hosts")
    return seconds


def speed_up(measure: str, ours: float, peer: str, theirs: float, target: float) -> list[str]:
    times = [frame.duration(ours), f"{peer}: {frame.duration(theirs)}"]
    return [measure, *times, frame.at_least(theirs / ours, target)]


def output_folder_row(project: Path) -> list[str]:
    out, pack = project.parent / "out", project.parent / "pack"
    render: frame.Command = [*RENDER, "--out", out]
    frame.output(render, project)
    with pack.open("wb") as packed:
        for file in sorted(out.iterdir()):
            packed.write(file.name.encode() + b"\0" + file.read_bytes() + b"\0")
    # Without the sync, a run would pay for writing back the files of the one before.
    empty: frame.Command = ["sh", "-c", 'rm -rf "$0" && sync -f .', out]
    writers = render, [frame.LAMINA.parent / "plain_writer", pack, out]
    costs = frame.measure_in_turn(*(frame.one_run(writer, project, prepare=empty) for writer in writers))
    ours, plain = (cost.seconds for cost in costs)
    frame.output(empty, project)
    pack.unlink()
    times = [frame.duration(ours), f"a plain writer that syncs: {frame.duration(plain)}"]
    return ["`render --all --out`, into an empty folder", *times, frame.at_most(ours / plain, 1.5)]


def one_host_row(project: Path) -> list[str]:
    host = f"h{HOSTS // 2:06}"
    ours = frame.measure([frame.LAMINA, "render", "--host", host], project, runs=30).seconds
    theirs = frame.measure(yq.merge_command(yq.layer_files(project, host)), project, runs=30).seconds
    return speed_up("`render --host`, one of them", ours, "yq on its files", theirs, 5)


def ten_times_row(base: frame.Cost) -> list[str]:
    with frame.scratch() as folder:
        cost = frame.measure(JSONL, frame.make_fleet(folder, hosts=10 * HOSTS), runs=3)
    return [
        f"`render --all -o jsonl`, {10 * HOSTS:,} hosts",
        f"{frame.duration(cost.seconds)}, {cost.mebibytes:.0f} MiB"
        + " (**over 512**)" * (cost.mebibytes > 512),
        f"{HOSTS:,} hosts: {frame.duration(base.seconds)}, {base.mebibytes:.0f} MiB",
        frame.at_most(cost.seconds / base.seconds, 12),
    ]


def fleet_rows() -> Iterator[list[str]]:
    with frame.scratch() as folder:
        project = frame.make_fleet(folder, hosts=HOSTS)
        reclass = reclass_seconds(project)
        jsonl = frame.measure(JSONL, project)
        yield speed_up("`render --all -o jsonl`", jsonl.seconds, "reclass-rs", reclass, 30)
        yield speed_up(
            "`render --all`, YAML", frame.measure(RENDER, project).seconds, "reclass-rs", reclass, 30
        )
        yield output_folder_row(project)
        yield ten_times_row(jsonl)
        yield one_host_row(project)


def shape_rows(hosts: int) -> Iterator[list[str]]:
    for shape, options in SHAPES.items():
        with frame.scratch() as folder:
            project = frame.make_fleet(folder, hosts=hosts, **options)
            reclass = reclass_seconds(project)
            yield speed_up(shape, frame.measure(JSONL, project).seconds, "reclass-rs", reclass, 30)


def main() -> None:
    # With backtraces on, reclass-rs takes eight times as long, which would flatter lamina.
    os.environ["RUST_BACKTRACE"] = "0"
    frame.table(f"A fleet of {HOSTS:,} hosts", ["measure", "lamina", "against", "ratio"], fleet_rows())
    hosts = frame.size(1000)
    frame.table(
        f"Other shapes: `render --all -o jsonl`, {hosts:,} hosts",
        ["shape", "lamina", "against", "ratio"],
        shape_rows(hosts),
    )


if __name__ == "__main__":
    main()
