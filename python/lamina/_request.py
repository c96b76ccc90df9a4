"""What one call gives to the native module."""

import gc
import os
import sys
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from lamina._errors import ConfigWarning, Problem

Path = str | os.PathLike[str]
Layer = Path | Mapping[Any, Any]
Dialect = Literal["yaml", "borgmatic", "salt", "puppet"]
Lists = Literal["replace", "append"]
Option = Path | int | bool | Sequence[Path] | Mapping[str, Path] | None
T = TypeVar("T")


class Data(NamedTuple):
    """A mapping that stands in for a file. Messages and reports call it `name`."""

    name: str
    value: Mapping[Any, Any]


class FileServer(Protocol):
    """Files that are not on the disk. Paths are absolute, and there are no links."""

    def read(self, path: str) -> bytes | None: ...

    def list(self, folder: str) -> dict[str, bool]:
        """Each name in the folder, and whether it is a folder too. Empty if there is no such folder."""
        ...


def warn_caller(problem: Problem) -> None:
    """Issues a ConfigWarning at the nearest line outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(problem.text, ConfigWarning, stacklevel=level)


def discard(unfinished: dict[Any, Any], resume_collector: bool) -> None:
    """Frees an interrupted result in the background, since a fleet's would delay Ctrl-C by half a second."""

    def free() -> None:
        while unfinished:
            unfinished.popitem()
        if resume_collector:
            gc.enable()

    threading.Thread(target=free, daemon=True).start()


@dataclass(frozen=True, kw_only=True)
class Request:
    """The fields of `Request` in src/session/request.hpp, and those of its `Inputs`."""

    command: str = "render"
    operands: Sequence[Path] = ()
    options: Sequence[tuple[str, Path]] = ()
    front_end: str | None = None
    files: Sequence[Path | Data] = ()
    module: str | None = None
    module_base: Data | None = None
    dialect: Dialect | None = None
    usual_dialect: Dialect | None = None
    lists: Lists | None = None
    fact_files: Sequence[Path | Data] = ()
    project: Path | None = None
    inventory: Path | None = None
    allowed: Sequence[Path] = ()
    host: str | None = None
    file_server: FileServer | None = None
    overlay: Sequence[tuple[Path, bytes]] = ()
    cancelled: Callable[[], bool] | None = None
    directory: Path | None = None
    show_secrets: bool = False
    jobs: int = 0
    on_warning: Callable[[Problem], None] = warn_caller


def to_input(layer: Layer, name: str) -> Path | Data:
    if isinstance(layer, Mapping):
        return Data(f"<{name}>", layer)
    if isinstance(layer, str | os.PathLike):
        return layer
    raise TypeError(f"{name}: expected a path or a mapping, saw {type(layer).__name__}")


def to_fact_files(facts: Layer | None) -> list[Path | Data]:
    return [] if facts is None else [to_input(facts, "facts")]


def to_options(options: Mapping[str, Option]) -> list[tuple[str, Path]]:
    """Keyword arguments as the command would take them: once for each item, and a flag with no value."""
    pairs: list[tuple[str, Path]] = []
    for key, value in options.items():
        if value is None or isinstance(value, bool):
            pairs += [(key, "")] if value else []
        elif isinstance(value, Mapping):
            pairs += [(key, f"{name}={item}") for name, item in value.items()]
        elif isinstance(value, str | os.PathLike | int):
            pairs.append((key, str(value) if isinstance(value, int) else value))
        else:
            pairs += [(key, item) for item in value]
    return pairs


def to_list(items: Sequence[T], name: str) -> list[T]:
    # A string is a sequence too, and allow="/srv" would allow "/".
    if isinstance(items, str):
        raise TypeError(f"{name}: expected a list, saw a string")
    return list(items)
