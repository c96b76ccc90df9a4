from collections.abc import Callable, Sequence
from typing import Any

from lamina._reports import Diff, Explanation, Finding, Group
from lamina._request import Request

version: str
most_file_bytes: int

def render(request: Request) -> Any: ...
def hosts(request: Request) -> list[str] | None:
    """None if the project has no inventory."""

def explain(request: Request, key: str) -> Explanation: ...
def query(request: Request, key: str) -> list[Group]: ...
def diff(request: Request, old: str | None, new: str | None) -> Diff: ...
def lint(request: Request, ignored: Sequence[str]) -> list[Finding]: ...
def render_for_borgmatic(
    request: Request, construct: Callable[[str, Any], Any]
) -> tuple[Any, list[tuple[str, str, str]]]:
    """The data, with keys sorted and bare dates tagged, and all includes, the given file's first.

    An include is the including file's path, the name as written, and the included file's path.
    """
