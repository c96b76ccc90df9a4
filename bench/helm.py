"""Releases of a chart with archived subcharts, beside `helm template` printing the values."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import frame
from growth import write

SUBCHARTS = ["cache", "database", "metrics", "proxy"]


def values(components: int, mark: int) -> str:
    return "".join(
        f"# The settings of one component.\ncomponent{i}:\n  enabled: true\n  replicas: {mark}\n"
        f"  image: {{repository: example.org/app{i}, tag: v{mark}}}\n  tolerations: []\n"
        f"  resources:\n    limits: {{cpu: {mark}00m, memory: 1Gi}}\n  priorityClassName:\n"
        for i in range(components)
    )


def write_project(folder: Path, releases: int) -> None:
    """The charts have some 2,000 values. A release has a file for its stage and one of its own."""
    listed = "".join(f"  - {{name: {name}, version: 1.x, condition: {name}.enabled}}\n" for name in SUBCHARTS)
    files = {
        "lamina.yaml": "as: helm\nchart: app\nhosts: releases.yaml\n"
        "layers:\n  - stages/${fact:stage}.yaml\n  - releases/${fact:id}.yaml\n",
        "releases.yaml": "".join(f"r{i}: {{stage: s{i % 3}}}\n" for i in range(releases)),
        "app/Chart.yaml": f"apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n{listed}",
        "app/values.yaml": f"global: {{registry: example.org}}\n{values(60, 1)}",
        "app/templates/values.yaml": "{{ .Values | toJson }}\n",
    }
    files |= {f"stages/s{i}.yaml": f"proxy: {{enabled: {i > 0}}}\n{values(10, i + 2)}" for i in range(3)}
    files |= {f"releases/r{i}.yaml": values(2, i + 5) for i in range(releases)}
    for name in SUBCHARTS:
        files[f"{name}/Chart.yaml"] = f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n"
        files[f"{name}/values.yaml"] = values(30, 1)
    write(folder, files)
    for name in SUBCHARTS:
        archive = shutil.make_archive(str(folder / name), "gztar", folder, name)
        (folder / "app/charts").mkdir(exist_ok=True)
        Path(archive).rename(folder / f"app/charts/{name}-1.0.0.tgz")


def rows() -> Iterator[list[str]]:
    program = shutil.which(os.environ.get("HELM", "helm"))
    frame.require(program is not None, "this needs Helm 4. Install micromamba, or set HELM to its path.")
    releases = frame.size(200)
    with frame.scratch() as folder:
        write_project(folder, releases)
        # Helm takes one release at a time.
        one = f"'{program}' template x app -f stages/s$((i % 3)).yaml -f releases/r$i.yaml"
        for count, picks in ((1, ["--host", "r0"]), (releases, ["--all"])):
            loop = f"for i in $(seq 0 {count - 1}); do {one} || exit; done"
            helm: frame.Command = ["unshare", "-rn", "sh", "-c", loop]
            render: frame.Command = ["unshare", "-rn", frame.LAMINA, "render", *picks, "-o", "jsonl"]
            printed = [
                json.loads(line) for line in frame.output(helm, folder).splitlines() if line[:1] == "{"
            ]
            results = map(json.loads, frame.output(render, folder).splitlines())
            frame.require(
                {line["host"]: line["config"] for line in results}
                == {f"r{i}": v for i, v in enumerate(printed)},
                "lamina and Helm disagree",
            )
            ours, theirs = frame.measure(render, folder), frame.measure(helm, folder, once=count > 1)
            yield [
                f"{count:,}",
                f"{frame.duration(ours.seconds)}, {ours.mebibytes:.0f} MiB",
                f"{frame.duration(theirs.seconds)}, {theirs.mebibytes:.0f} MiB",
                frame.at_least(theirs.seconds / ours.seconds, 50 if count > 1 else 5),
            ]


if __name__ == "__main__":
    frame.table("Helm", ["releases", "`render`", "`helm template`", "lamina is"], rows())
