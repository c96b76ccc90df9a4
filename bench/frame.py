"""What the benchmarks share. Each other script here is one group, run by `./dev bench NAME`.

A benchmark first checks that both sides give the same result, then reports their ratio in the same run.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import yaml

Command = Sequence[str | Path]

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "tests/tools"
LAMINA = Path(os.environ.get("LAMINA", ROOT / "build/release/lamina")).resolve()
QUICK = "--quick" in sys.argv


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def size(full: int) -> int:
    """Under --quick, which only shows that a script works, a hundredth."""
    return max(2, full // 100) if QUICK else full


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder, outside any git work tree."""
    with tempfile.TemporaryDirectory(prefix="lamina-bench-") as folder:
        yield Path(folder)


def output(command: Command, cwd: Path | None = None, status: int = 0) -> str:
    """A command's standard output."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    require(done.returncode == status, f"{command[0]} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


def require(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"bench: {complaint}")


def make_fleet(folder: Path, **options: int) -> Path:
    """Writes `folder`/lamina, which it returns, and `folder`/reclass. The options are make-fleet's."""
    output([sys.executable, TOOLS / "make-fleet", folder, *(f"--{k}={v}" for k, v in options.items())])
    return folder / "lamina"


def write_large_facts(project: Path) -> None:
    """Gives a fleet's hosts 25 KB of facts each, as Facter would, in facts.json, facts.yaml and facts/."""
    mounts = {
        f"/srv/volume{number}": {
            "device": f"/dev/mapper/vg-{number}",
            "size": f"{number}.50 GiB",
            "size_bytes": number << 30,
            "capacity": "41.17%",
            "filesystem": "ext4",
            "options": ["rw", "noatime", "errors=remount-ro"],
        }
        for number in range(130)
    }
    shared = textwrap.indent(yaml.safe_dump({"mountpoints": mounts}), "  ")
    hosts = json.loads((project / "hosts.json").read_text())
    (project / "facts").mkdir()
    with (project / "facts.yaml").open("w") as as_yaml, (project / "facts.json").open("w") as as_json:
        for name, facts in hosts.items():
            own = "".join(f"  {key}: {json.dumps(value)}\n" for key, value in facts.items())
            as_yaml.write(f"{name}:\n{own}{shared}")
            text = json.dumps(facts | {"mountpoints": mounts})
            as_json.write(f'{{"{name}": {text}}}\n')
            (project / f"facts/{name}.json").write_text(text)


def measure(
    command: Command,
    cwd: Path | None = None,
    *,
    status: int = 0,
    runs: int = 5,
    prepare: Command = (),
    once: bool = False,
) -> Cost:
    """The median wall time of a whole process, over at least `runs` or just `once`, and its peak memory.

    A first run warms the page cache and must exit with `status`. Standard output goes to /dev/null.
    `prepare` is run, untimed, before each run.
    """
    with scratch() as folder:
        memory, times = folder / "memory", folder / "times.json"
        if prepare:
            output(prepare, cwd)
        first = subprocess.run(
            ["time", "--quiet", "--format=%M", f"--output={memory}", *command],
            cwd=cwd,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        require(first.returncode == status, f"{command[0]} exited with {first.returncode}\n{first.stderr}")
        count = "--runs=1" if once or QUICK else f"--min-runs={runs}"
        options = [count, f"--export-json={times}"]
        if prepare:
            options += ["--prepare", shlex.join(map(str, prepare))]
        if status != 0:
            options.append("--ignore-failure")
        output(["hyperfine", "--shell=none", *options, shlex.join(map(str, command))], cwd)
        median = json.loads(times.read_text())["results"][0]["median"]
        return Cost(median, int(memory.read_text()) / 1024)


def one_run(command: Command, cwd: Path, status: int = 0, prepare: Command = ()) -> Callable[[], Cost]:
    return partial(measure, command, cwd, status=status, prepare=prepare, once=True)


def measure_in_turn(*runs: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each. The runs alternate, so that all share any slow spell."""
    rounds = [[run() for run in runs] for _ in range(1 if QUICK else 7)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def at_least(ratio: float, target: float) -> str:
    """A table's cell for a speed-up, marked if it misses its target."""
    return f"{ratio:.1f} times as fast" + ("" if ratio >= target else f" (**under {target:g}**)")


def at_most(ratio: float, target: float, what: str = "as long") -> str:
    """A table's cell for a cost, marked if it misses its target."""
    return f"{ratio:.2f} times {what}" + ("" if ratio <= target else f" (**over {target:g}**)")


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Prints Markdown, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
