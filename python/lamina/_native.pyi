from collections.abc import Callable
from typing import Any

from lamina._request import Request

version: str
most_file_bytes: int

def ask(request: Request) -> Any:
    """The command's result as data. `hosts` gives None if the project has none, listed or inferred."""

def run(request: Request) -> tuple[int, str, str]:
    """The command's exit status, standard output and standard error."""

def render_for_borgmatic(
    request: Request, construct: Callable[[str, Any], Any]
) -> tuple[Any, list[tuple[str, str, str]]]:
    """The data, with keys sorted and bare dates tagged, and all includes, the given file's first.

    An include is the including file's path, the name as written, and the included file's path.
    """
