"""One host's six files, merged by lamina and by mikefarah's yq."""

import os
from functools import partial
from pathlib import Path

import frame
import yaml


def merge_command(files: list[str]) -> frame.Command:
    program = os.environ.get("YQ", "")
    frame.require(
        Path(program).is_file(),
        "this needs mikefarah's yq. Install micromamba, with which ./dev fetches it, or set YQ to its path.",
    )
    return [program, "eval-all", ". as $i ireduce ({}; . *+ $i)", *files]


def layer_files(project: Path, host: str) -> list[str]:
    """The layers of one of make-fleet's hosts, lowest first."""
    read = frame.output([frame.LAMINA, "deps", "--host", host], project).splitlines()
    order = ["common.yaml", "os", "env", "site", "role", "host"]
    return [name for level in order for name in read if name.split("/")[0] == level]


def main() -> None:
    with frame.scratch() as folder:
        project = frame.make_fleet(folder, hosts=1, references=0)
        files = layer_files(project, "h000000")
        ours: frame.Command = [frame.LAMINA, "render", "--lists", "append", *files]
        theirs = merge_command(files)
        results = [yaml.safe_load(frame.output(command, project)) for command in (ours, theirs)]
        frame.require(results[0] == results[1], "lamina and yq disagree")
        runs = (partial(frame.measure, command, project, runs=30) for command in (ours, theirs))
        lamina, yq = (cost.seconds for cost in frame.measure_in_turn(*runs))
        kilobytes = sum((project / name).stat().st_size for name in files) / 1000
        frame.table(
            "One host, as a whole process",
            ["input", "lamina", "yq", "ratio"],
            [
                [
                    f"{len(files)} files, {kilobytes:.0f} KB",
                    frame.duration(lamina),
                    frame.duration(yq),
                    frame.at_least(yq / lamina, 30),
                ]
            ],
        )


if __name__ == "__main__":
    main()
