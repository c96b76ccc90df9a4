"""A stack of layers, and settings files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lamina import _native
from lamina._reports import Explanation, Factored, Violation
from lamina._request import Dialect, Layer, Lists, Path, Request, to_fact_files, to_input, to_list, to_options


def load(
    *layers: Layer,
    dialect: Dialect = "yaml",
    lists: Lists = "replace",
    facts: Layer | None = None,
    show_secrets: bool = False,
) -> Any:
    """Folds files and mappings, lowest first. Above the first layer, None deletes a key.

    `facts`, a mapping or a file, is for `!ref fact:...` and `!format`. The result always holds the true
    values; `show_secrets` is for errors.
    """
    return _native.ask(_stack(layers, dialect, lists, facts, show_secrets))


def explain(
    key: str,
    *layers: Layer,
    dialect: Dialect = "yaml",
    lists: Lists = "replace",
    facts: Layer | None = None,
    show_secrets: bool = False,
) -> Explanation:
    """The value that `load` gives to a key path, and each step that led to it, lowest first."""
    request = _stack(layers, dialect, lists, facts, show_secrets)
    explanation: Explanation = _native.ask(replace(request, command="explain", operands=[key]))
    return explanation


def check(
    *layers: Layer,
    schema: Path,
    dialect: Dialect = "yaml",
    lists: Lists = "replace",
    facts: Layer | None = None,
    show_secrets: bool = False,
) -> list[Violation]:
    """The ways in which what `load` gives breaks the JSON Schema in the file `schema`."""
    request = _stack(layers, dialect, lists, facts, show_secrets)
    violations: list[Violation] = _native.ask(
        replace(request, command="check", options=to_options({"schema": schema}))
    )
    return violations


def load_settings(
    module: str,
    defaults: Layer,
    *pillars: Layer,
    facts: Layer | None = None,
    dialect: Dialect = "salt",
    lists: Lists = "replace",
    show_secrets: bool = False,
) -> dict[Any, Any]:
    """A module's settings: defaults < filtered defaults < pillar < filtered pillar.

    `defaults` holds `config` and `lookup`, and may be a folder with a `settings.yml` or `defaults.yml`.
    Each pillar holds the same two keys under `module`.
    """
    files = [to_input(defaults, "defaults")]
    files += [to_input(pillar, f"pillar {number}") for number, pillar in enumerate(pillars, 1)]
    settings: dict[Any, Any] = _native.ask(
        Request(
            files=files,
            module=module,
            dialect=dialect,
            lists=lists,
            fact_files=to_fact_files(facts),
            show_secrets=show_secrets,
        )
    )
    return settings


def factor(
    files: Sequence[Path], out: Path, *, hosts: Path | None = None, dialect: Dialect | None = None
) -> Factored:
    """Turns flat files, one for each host, into a new project in `out`. `hosts` is an inventory."""
    options = to_options({"out": out})
    request = Request(
        command="factor", operands=to_list(files, "files"), options=options, inventory=hosts, dialect=dialect
    )
    factored: Factored = _native.ask(request)
    return factored


def _stack(
    layers: Sequence[Layer], dialect: Dialect, lists: Lists, facts: Layer | None, show_secrets: bool
) -> Request:
    return Request(
        files=[to_input(layer, f"layer {number}") for number, layer in enumerate(layers or [{}], 1)],
        dialect=dialect,
        lists=lists,
        fact_files=to_fact_files(facts),
        show_secrets=show_secrets,
    )
