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
    value: Any
    missing: bool
    hosts: list[str]


class Change(TypedDict, total=False):
    key: str
    old: Any
    new: Any
    hosts: list[str]
    file: str
    line: int


class FailingHost(TypedDict):
    host: str
    error: str


class Diff(TypedDict):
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
