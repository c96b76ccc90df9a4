"""A four-file borgmatic configuration, loaded by lamina and by borgmatic, in one process; and whole jobs."""

import json
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import borgmatic.config.load
import frame
from borgmatic.config import validate

import lamina.borgmatic

FILES = {
    "config.yaml": """\
<<: !include [shared/common.yaml, shared/retention.yaml]
source_directories:
  - !omit /home
  - /srv/www
  - /var/lib/mail
repositories:
  - {path: "ssh://backup@vault.example.org/./{hostname}", label: vault}
postgresql_databases: !include shared/databases.yaml
keep_daily: 14
""",
    "shared/common.yaml": """\
source_directories: [/etc, /home, /root]
repositories:
  - {path: /mnt/backup, label: local}
exclude_patterns: ["*.pyc", /home/*/.cache, /var/tmp]
exclude_caches: true
compression: zstd,6
encryption_passcommand: cat /etc/borgmatic/passphrase
commands:
  - before: action
    when: [create]
    run: [systemctl stop mail]
  - after: action
    when: [create]
    run: [systemctl start mail]
""",
    "shared/retention.yaml": """\
keep_daily: 7
keep_weekly: 4
keep_monthly: 6
checks:
  - {name: repository, frequency: 2 weeks}
  - {name: archives, frequency: 1 month}
""",
    "shared/databases.yaml": """\
- {name: shop, hostname: localhost, port: 5432, format: custom}
- {name: wiki, hostname: localhost, port: 5432, format: plain}
""",
}

Loader = Callable[[str, set[Any]], Any]


def load(loader: Loader, folder: Path) -> tuple[Any, set[Any]]:
    paths: set[Any] = set()
    return loader(str(folder / "config.yaml"), paths), paths


def seconds(loader: Loader, folder: Path) -> float:
    return statistics.median(timeit.repeat(lambda: load(loader, folder), number=1, repeat=frame.size(300)))


def write_files(folder: Path) -> None:
    (folder / "shared").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)


def check_row(count: int) -> list[str]:
    """Both sides read and validate each job. Only lamina's time includes the start of a process."""
    with frame.scratch() as folder:
        write_files(folder)
        jobs = [f"job{number}" for number in range(count)]
        for job in jobs:
            text = f"<<: !include config.yaml\nconstants: {{hostname: {job}}}\nhooks: {{on_error: [alert]}}\n"
            (folder / f"{job}.yaml").write_text(text)
        files = [f"{job}.yaml" for job in jobs]
        start = time.perf_counter()
        theirs = {
            job: validate.parse_configuration(
                str(folder / f"{job}.yaml"), validate.schema_filename(), {}, resolve_env=False
            )[0]
            for job in jobs
        }
        elapsed = time.perf_counter() - start
        render = frame.output(
            [frame.LAMINA, "render", "--as=borgmatic", "--all", "-o", "json", *files], folder
        )
        frame.require(json.loads(render) == theirs, "lamina and borgmatic disagree")
        ours = frame.measure([frame.LAMINA, "check", "--as=borgmatic", *files], folder).seconds
    return [str(count), frame.duration(ours), frame.duration(elapsed), frame.at_least(elapsed / ours, 15)]


def main() -> None:
    loaders = (lamina.borgmatic.load_configuration, borgmatic.config.load.load_configuration)
    with frame.scratch() as folder:
        write_files(folder)
        frame.require(load(loaders[0], folder) == load(loaders[1], folder), "lamina and borgmatic disagree")
        ours, theirs = (seconds(loader, folder) for loader in loaders)
    size = f"{len(FILES)} files, {sum(map(len, FILES.values()))} bytes"
    frame.table(
        "borgmatic's `load_configuration`",
        ["input", "lamina", "borgmatic", "ratio"],
        [[size, frame.duration(ours), frame.duration(theirs), frame.at_least(theirs / ours, 15)]],
    )
    frame.table(
        "borgmatic's jobs",
        ["jobs", "`check --as borgmatic`", "`parse_configuration`", "ratio"],
        map(check_row, (1, frame.size(20))),
    )


if __name__ == "__main__":
    main()
