"""How soon input past a limit is refused. The manual promises 2 seconds and 1 GiB.

The inputs are those of the tests, which check the refusal and not its speed.
"""

import runpy
from collections.abc import Iterator

import frame
from growth import Files, write

PAST_THE_EDGE = {"NESTINGS": 501, "CHAINS": 201, "VALUES": 2_000_001}


def inputs() -> Iterator[tuple[str, Files, list[str]]]:
    own = runpy.run_path(str(frame.ROOT / "tests/test_limits.py"))
    for group, size in PAST_THE_EDGE.items():
        for way, make in own[group].items():
            yield f"{group.lower()}: {way}", make(size), ["main.yaml"]
    for name, files in own["BOMBS"].items():
        yield name, files, ["main.yaml"]
    hiera = runpy.run_path(str(frame.ROOT / "tests/test_hiera_limits.py"))
    for name, (files, _) in hiera["TOO_MUCH"].items():
        yield f"Hiera: {name}", {"hiera.yaml": hiera["CONFIG"]} | files, []


def rows() -> Iterator[list[str]]:
    for name, files, arguments in inputs():
        with frame.scratch() as folder:
            write(folder, files)
            cost = frame.measure([frame.LAMINA, "render", *arguments], folder, status=2, once=True)
        yield [
            name,
            frame.duration(cost.seconds) + " (**over 2 s**)" * (cost.seconds > 2),
            f"{cost.mebibytes:.0f} MiB" + " (**over 1 GiB**)" * (cost.mebibytes > 1024),
        ]


if __name__ == "__main__":
    frame.table("Refusing input past a limit", ["input", "time", "memory"], rows())
