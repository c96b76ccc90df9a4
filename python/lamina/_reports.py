"""The shapes of reports, which are those of the command's `-o json`. More fields may be added."""

from typing import Any, Literal, NamedTuple, TypedDict


class Step(TypedDict, total=False):
    file: str
    line: int
    column: int
    action: Literal["set", "merge", "append", "prepend", "omit", "delete"]
    value: Any
    reason: str


class Explanation(TypedDict, total=False):
    key: str
    found: bool
    value: Any
    history: list[Step]


class Group(TypedDict, total=False):
    key: str
    value: Any
    missing: bool
    hosts: list[str]


class Side(TypedDict, total=False):
    value: Any
    missing: bool
    file: str | None
    line: int | None
    reason: str


class Difference(TypedDict):
    key: str
    kind: Literal["value", "item", "line", "order", "encrypted"]
    left: Side
    right: Side


class Comparison(TypedDict):
    hosts: list[str]
    differences: list[Difference]


class Detail(TypedDict, total=False):
    key: str
    path: str
    change: Literal["changed", "added", "removed", "moved"]
    old: Any
    new: Any
    file: str
    line: int


class Change(TypedDict, total=False):
    key: str
    old: Any
    new: Any
    hosts: list[str]
    file: str
    line: int
    details: list[Detail]


class FailingHost(TypedDict):
    host: str
    error: str


class Unloaded(TypedDict):
    file: str
    change: str
    keys: list[str]
    may_matter: bool


class _DiffAsides(TypedDict, total=False):
    unloaded: list[Unloaded]
    notices: list[dict[str, Any]]


class Diff(_DiffAsides):
    changes: list[Change]
    added_hosts: list[str]
    removed_hosts: list[str]
    fixed_hosts: list[str]
    failing: list[FailingHost]


class Violation(TypedDict, total=False):
    key: str
    keyword: str
    file: str
    line: int
    column: int
    message: str
    hint: str
    hosts: list[str]


class Edit(TypedDict):
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    text: str


class Factored(TypedDict):
    flat_files: int
    flat_lines: int
    files: int
    lines: int
    layers: list[str]


class Written(TypedDict):
    changed: list[str]
    unchanged: int
    leftovers: list[str]


class Printed(NamedTuple):
    """What the command prints."""

    status: int
    output: str
    messages: str


class Finding(TypedDict):
    rule: str
    file: str
    line: int
    column: int
    message: str


class Fixes(TypedDict):
    fixed: int
    edits: list[Edit]
    findings: list[Finding]
