"""What ten times the input costs, for each feature that could be quadratic."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import frame

Files = dict[str, str]


@dataclass(frozen=True)
class Workload:
    name: str
    count: int
    files: Callable[[int], Files]
    arguments: str
    status: int = 0


def lines(template: str, count: int) -> str:
    """The template for each number below `count`, which stands in for `#`."""
    return "".join(template.replace("#", str(i)) + "\n" for i in range(count))


def numbered(name: str, text: str, count: int) -> Files:
    return {name.replace("#", str(i)): text.replace("#", str(i)) for i in range(count)}


def pair(lower: str, higher: str, head: str = "") -> Callable[[int], Files]:
    return lambda n: {"a.yaml": head + lines(lower, n), "b.yaml": head + lines(higher, n)}


def merged_by_field(n: int) -> Files:
    return {
        "a.yaml": "users:\n" + lines("  - {name: u#, uid: #}", n),
        "b.yaml": "users: !merge:name\n" + lines("  - {name: u#, shell: sh}", n),
    }


def includes(n: int) -> Files:
    parts = numbered("parts/#.yaml", "key#: #\nlist: [item#]\n", n)
    return {"a.yaml": "<<: !include\n" + lines("  - parts/#.yaml", n), **parts}


def layers(n: int) -> Files:
    parts = numbered("parts/#.yaml", "key#: #\nlast: #\nlist: !append [item#]\n", n)
    return {"lamina.yaml": "layers:\n" + lines("  - parts/#.yaml", n), **parts}


def list_changes(change: str, project: str) -> Callable[[int], Files]:
    """A list of n items, and n files that each change one."""
    return lambda n: {
        "lamina.yaml": project,
        "base.yaml": "list:\n" + lines("  - {id: #}", n),
        "all.yaml": "<<: !include [base.yaml, parts/*.yaml]\n",
        **numbered("parts/#.yaml", f"list: {change}\n", n),
    }


def fleet(n: int, common: str = "port: 80\n") -> Files:
    """Each host repeats one value of the common file, and has one of its own."""
    return {
        "lamina.yaml": "hosts: hosts.yaml\nlayers: [common.yaml, 'hosts/${fact:id}.yaml']\n",
        "hosts.yaml": lines("h#: {}", n),
        "common.yaml": "user: www\n" + common,
        **numbered("hosts/h#.yaml", "user: www\nname: h#\n", n),
    }


def sides(old: Files, new: Files) -> Files:
    return {f"{side}/{name}": files[name] for side, files in (("old", old), ("new", new)) for name in files}


def changed_keys(n: int) -> Files:
    return sides(fleet(1, lines("key#: old#", n)), fleet(1, lines("key#: new#", n)))


def changed_list(n: int) -> Files:
    return sides(fleet(1, "list:\n" + lines("  - #0", n)), fleet(1, "list:\n" + lines("  - #", n)))


def changed_hosts(n: int) -> Files:
    return sides(fleet(n), fleet(n, 'url: !format "https://${name}"\n'))


BOTH = "render a.yaml b.yaml"
OMIT = "[!omit {id: #}, new#]"
MERGE = "!merge:id [{id: #, new: 1}]"
WORKLOADS = [
    Workload("wide mappings", 20_000, pair("key#: #", "key#: new#"), BOTH),
    Workload("deletes", 20_000, pair("key#: #", "key#: !delete"), BOTH),
    Workload("`!omit` scalars", 20_000, pair("  - item#", "  - !omit item#", "list:\n"), BOTH),
    Workload("`!omit` mappings", 10_000, pair("  - {id: #, a: b}", "  - !omit {id: #}", "list:\n"), BOTH),
    Workload("`!merge:FIELD` items", 10_000, merged_by_field, BOTH),
    Workload("references", 10_000, pair("key#: #", 'ref#: !ref key#\ntext#: !format "${ref#}!"'), BOTH),
    Workload("anchors", 10_000, pair("a#: &a# {x: #}\nb#: {<<: *a#, y: 1}\nc#: *a#", "c#: {z: 2}"), BOTH),
    Workload("includes", 2_000, includes, "render a.yaml"),
    Workload("layers", 2_000, layers, "render"),
    Workload(
        "layers with an `!omit`", 2_000, list_changes(OMIT, "layers: [base.yaml, parts/*.yaml]"), "render"
    ),
    Workload(
        "layers with a `!merge:FIELD`",
        2_000,
        list_changes(MERGE, "layers: [base.yaml, parts/*.yaml]"),
        "render",
    ),
    Workload("includes with an `!omit`", 2_000, list_changes(OMIT, "layers: [all.yaml]"), "render"),
    Workload("`explain`: layers", 2_000, layers, "explain list"),
    Workload("`explain`: includes", 2_000, includes, "explain list a.yaml"),
    Workload(
        "`explain`: keys", 10_000, pair("  key#: #", "  key#: new#", "top:\n"), "explain top a.yaml b.yaml"
    ),
    Workload("`diff`: changed keys", 10_000, changed_keys, "diff old new", status=1),
    Workload("`diff`: list items", 10_000, changed_list, "diff old new", status=1),
    Workload("`diff`: hosts", 2_000, changed_hosts, "diff old new", status=1),
    Workload("`lint`: keys", 10_000, pair("key#: #", "key#: #"), "lint a.yaml b.yaml", status=1),
    Workload("`lint`: hosts", 2_000, fleet, "lint", status=1),
]


def write(folder: Path, files: Files) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def rows(workloads: list[Workload]) -> Iterator[list[str]]:
    for workload in workloads:
        count = frame.size(workload.count)
        with frame.scratch() as folder:
            write(folder / "small", workload.files(count))
            write(folder / "large", workload.files(10 * count))
            command: frame.Command = [frame.LAMINA, *workload.arguments.split()]
            small, large = frame.measure_in_turn(
                *(frame.one_run(command, folder / size, workload.status) for size in ("small", "large"))
            )
        yield [
            workload.name,
            f"{count:,}",
            *(f"{frame.duration(each.seconds)}, {each.mebibytes:.0f} MiB" for each in (small, large)),
            frame.at_most(large.seconds / small.seconds, 15),
            frame.at_most(large.mebibytes / small.mebibytes, 15, "as much"),
        ]


def print_table(title: str, workloads: list[Workload]) -> None:
    frame.table(title, ["input", "n", "at n", "at 10n", "time", "memory"], rows(workloads))


if __name__ == "__main__":
    print_table("Ten times the input", WORKLOADS)
