"""lamina as borgmatic's configuration loader."""

import logging
import os
import sys
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from typing import Any

from lamina import _native, _tags
from lamina._errors import Error
from lamina._request import Path, Request

__all__ = ["load_configuration", "main"]

logger = logging.getLogger(__name__)


def load_configuration(filename: Path, config_paths: set[Any] | None = None) -> Any:
    """Stands in for `borgmatic.config.load.load_configuration`.

    Returns the file's data, and adds the file and all that it includes to `config_paths`. Raises OSError if
    one of them cannot be read, and otherwise lamina.Error, which is a ValueError.
    """
    if config_paths is not None:
        config_paths.add(filename)
    request = Request(
        files=[filename], dialect="borgmatic", on_warning=lambda problem: logger.warning("%s", problem.text)
    )
    try:
        config, includes = _native.render_for_borgmatic(request, _construct)
    except Error as error:
        if error.problems[0].errno:
            raise OSError(error.problems[0].errno, str(error)) from None
        raise
    if config_paths is not None:
        config_paths.update(_included_paths(os.fspath(filename), includes))
    return config


def main() -> None:
    """The command `lamina-borgmatic`: borgmatic, with this loader."""
    try:
        import borgmatic.commands.borgmatic
        import borgmatic.config.load
    except ModuleNotFoundError as error:
        sys.exit(f"lamina-borgmatic: {error}; install lamina-config and borgmatic in the same environment")
    borgmatic.config.load.load_configuration = load_configuration
    borgmatic.commands.borgmatic.main()


def _construct(tag: str, value: Any) -> Any:
    if tag == "!!set":
        return set(value)
    if tag in ("!!omap", "!!pairs"):
        pairs = [pair for item in value for pair in item.items()]
        return OrderedDict(pairs) if tag == "!!omap" else pairs
    return _tags.construct(tag, value)


def _included_paths(filename: str, includes: Sequence[tuple[str, str, str]]) -> set[str]:
    """Spells each path as borgmatic does, with its `..` and its links, since it stores them in archives."""
    by_file = defaultdict(list)
    for including, name, path in includes:
        by_file[including].append((os.path.expanduser(name), path))
    working_directory = os.getcwd()
    paths = set()
    pending = [(filename, includes[0][0])] if includes else []
    while pending:
        spelled, including = pending.pop()
        folders = (working_directory, os.path.abspath(os.path.dirname(spelled)))
        for name, path in by_file[including]:
            candidates = (os.path.join(folder, name) for folder in folders)
            found = next((each for each in candidates if _is_same_file(each, path)), path)
            if found not in paths:
                paths.add(found)
                pending.append((found, path))
    return paths


def _is_same_file(candidate: str, path: str) -> bool:
    return candidate == path or (os.path.exists(candidate) and os.path.samefile(candidate, path))
