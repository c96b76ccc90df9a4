"""Errors and warnings, which the native module makes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Problem:
    """One error or warning. Secrets are hidden in it, as they are in the command's messages."""

    title: str
    file: str | None
    line: int | None
    """From 1, like `column`. None for a file as a whole, and for data that was given as a dict."""
    column: int | None
    hint: str | None
    hosts: list[str]
    """The hosts that fail in this way."""
    text: str
    """All of it as the command prints it, with source lines."""
    errno: int | None
    """Set if a file could not be read."""


class Error(ValueError):
    """Raised for all bad input. `file`, `line` and `column` are those of the first of its `problems`.

    A failing host does not stop the others: a call for many hosts leaves their result in `partial`.
    """

    def __init__(self, problems: Sequence[Problem], partial: Any = None) -> None:
        super().__init__(problems)
        self.problems = list(problems)
        self.partial = partial
        self.file = problems[0].file
        self.line = problems[0].line
        self.column = problems[0].column

    def __str__(self) -> str:
        return "\n\n".join(problem.text for problem in self.problems)


class Cancelled(Exception):
    """Raised by a call that its `cancelled` function has stopped."""


class ConfigWarning(UserWarning):
    """What the command would print as a warning, such as a stray key in a settings file."""
