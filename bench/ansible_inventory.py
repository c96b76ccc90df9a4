"""An INI inventory with `group_vars` and `host_vars`, beside `ansible-inventory --list`."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import frame
from growth import write

KINDS = {"role": 12, "site": 6, "stage": 3}


def variables(prefix: str, count: int, mark: int) -> str:
    forms = [
        "{name}: {mark}\n",
        "{name}: '{{{{ inventory_hostname }}}}-{mark}'\n",
        "{name}: [base, package{mark}]\n",
        "{name}:\n  enabled: yes\n  limit: {mark}\n",
    ]
    return "".join(forms[i % len(forms)].format(name=f"{prefix}_{i}", mark=mark) for i in range(count))


def write_repository(folder: Path, hosts: int) -> None:
    """Each host is in three groups and their parent, has some 70 variables, and has a file of its own."""
    chance = random.Random(1)
    members: dict[str, list[str]] = {f"{kind}{i}": [] for kind, count in KINDS.items() for i in range(count)}
    files = {
        "ansible.cfg": "[defaults]\ninventory = hosts\n",
        "group_vars/all.yml": variables("common", 40, 0),
    }
    for number in range(hosts):
        name = f"host{number}.example.org"
        files[f"host_vars/{name}.yml"] = variables("common", 4, number)
        for kind, count in KINDS.items():
            address = f" ansible_host=10.0.{number // 250}.{number % 250}" if kind == "site" else ""
            members[f"{kind}{chance.randrange(count)}"].append(f"{name}{address}\n")
    for mark, group in enumerate(members):
        files[f"group_vars/{group}.yml"] = variables(group.rstrip("0123456789"), 10, mark)
    files["hosts"] = "".join(f"[{group}]\n{''.join(lines)}" for group, lines in members.items())
    files["hosts"] += "[europe:children]\nsite0\nsite1\n[europe:vars]\ncommon_9=eu\n"
    write(folder, files)


def rows() -> Iterator[list[str]]:
    for hosts in (frame.size(400), frame.size(10_000)):
        with frame.scratch() as folder:
            write_repository(folder, hosts)
            listing: frame.Command = ["unshare", "-rn", "ansible-inventory", "--list"]
            render: frame.Command = [frame.LAMINA, "render", "--all", "-o", "json"]
            theirs = json.loads(frame.output(listing, folder))["_meta"]["hostvars"]
            frame.require(json.loads(frame.output(render, folder)) == theirs, "lamina and Ansible disagree")
            ours, ansible = frame.measure(render, folder), frame.measure(listing, folder, once=True)
            yield [
                f"{hosts:,}",
                f"{frame.duration(ours.seconds)}, {ours.mebibytes:.0f} MiB",
                f"{frame.duration(ansible.seconds)}, {ansible.mebibytes:.0f} MiB",
                frame.at_least(ansible.seconds / ours.seconds, 50),
            ]


if __name__ == "__main__":
    frame.table(
        "Ansible", ["hosts", "`render --all -o json`", "`ansible-inventory --list`", "lamina is"], rows()
    )
