"""A four-file borgmatic configuration, loaded by lamina and by borgmatic, in one process."""

import statistics
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import borgmatic.config.load
import frame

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


def main() -> None:
    loaders = (lamina.borgmatic.load_configuration, borgmatic.config.load.load_configuration)
    with frame.scratch() as folder:
        (folder / "shared").mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text)
        frame.require(load(loaders[0], folder) == load(loaders[1], folder), "lamina and borgmatic disagree")
        ours, theirs = (seconds(loader, folder) for loader in loaders)
    size = f"{len(FILES)} files, {sum(map(len, FILES.values()))} bytes"
    frame.table(
        "borgmatic's `load_configuration`",
        ["input", "lamina", "borgmatic", "ratio"],
        [[size, frame.duration(ours), frame.duration(theirs), frame.at_least(theirs / ours, 15)]],
    )


if __name__ == "__main__":
    main()
