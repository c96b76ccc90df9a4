"""The Python module and Salt's pillar: one host as the fleet grows, a whole fleet, and Ctrl-C."""

import importlib.util
import json
import signal
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import frame
import orjson

import lamina
import lamina.salt

HOSTS = frame.size(10_000)
FORMS = {"a JSON file": "facts.json", "a YAML file": "facts.yaml", "a folder": "facts"}


def median_time(call: Callable[[int], object], runs: int) -> float:
    times = []
    for run in range(runs):
        start = time.perf_counter()
        result = call(run)
        times.append(time.perf_counter() - start)
        del result
    return statistics.median(times)


def ext_pillar() -> Any:
    """Called as Salt's loader would, less the rest of a pillar's compilation."""
    file = Path(lamina.salt.folders()["pillar"][0], "lamina_pillar.py")
    spec = importlib.util.spec_from_file_location("lamina_pillar", file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    vars(module).update(__opts__={}, __grains__={})
    return module.ext_pillar


def one_host_times(project: Path, inventory: str) -> list[float]:
    opened, pillar = lamina.Project(project, hosts=project / inventory), ext_pillar()
    names = opened.hosts()
    calls: list[Callable[[int], object]] = [
        lambda run: opened.render(names[run % len(names)]),
        lambda run: pillar(names[run % len(names)], {}, str(project), hosts=str(project / inventory)),
    ]
    frame.require(calls[0](0) == calls[1](0), "render and the pillar disagree")
    return [median_time(call, 200) for call in calls]


def growth_rows(small: Path, large: Path) -> Iterator[list[str]]:
    for form, inventory in FORMS.items():
        times = zip(one_host_times(small, inventory), one_host_times(large, inventory), strict=True)
        for call, (few, many) in zip(["`Project.render`", "Salt's pillar"], times, strict=True):
            yield [f"{call}, {form}", frame.duration(few), frame.duration(many), frame.at_most(many / few, 2)]


def time_to_interrupt(project: lamina.Project, delay: float) -> float:
    while threading.active_count() > 1:
        time.sleep(0.1)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.perf_counter()
    signal.setitimer(signal.ITIMER_REAL, delay)
    results = []  # freeing one is no part of a call
    try:
        while True:
            results.append(project.render_all())
    except KeyboardInterrupt:
        return time.perf_counter() - start - delay


def fleet_rows(folder: Path) -> Iterator[list[str]]:
    project = lamina.Project(folder)
    text = frame.output([frame.LAMINA, "render", "--all", "-o", "json"], folder)
    compact = orjson.dumps(json.loads(text))
    frame.require(project.render_all() == orjson.loads(compact), "Python and the command disagree")
    ours = median_time(lambda _: project.render_all(), 3)
    theirs = median_time(lambda _: orjson.loads(compact), 3)
    yield ["`render_all`", frame.duration(ours), frame.at_most(ours / theirs, 1, "as long as `orjson.loads`")]
    slowest = max(time_to_interrupt(project, ours * share) for share in (0.1, 0.3, 0.6, 0.9))
    yield [
        "Ctrl-C during it, at worst",
        frame.duration(slowest),
        frame.at_most(slowest / 0.2, 1, "a fifth of a second"),
    ]


def main() -> None:
    with frame.scratch() as folder:
        small, large = (frame.make_fleet(folder / str(hosts), hosts=hosts) for hosts in (HOSTS // 10, HOSTS))
        for project in small, large:
            frame.write_large_facts(project)
        head = ["call and inventory", f"{HOSTS // 10:,} hosts", f"{HOSTS:,} hosts", "growth"]
        frame.table("One host with 25 KB of facts, from Python", head, growth_rows(small, large))
        frame.table(f"{HOSTS:,} hosts from Python", ["measure", "time", "ratio"], fleet_rows(large))


if __name__ == "__main__":
    main()
