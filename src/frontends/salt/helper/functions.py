"""`salt` and `opts`, as a template sees them. Only a trusted one gets Salt's loader."""

import copy
import functools
import importlib
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import policy
from channel import Scope, as_data, ask, ask_for_many


@dataclass(frozen=True)
class Run:
    """What holds for every template of a run."""

    is_trusted: bool
    options: dict[str, Any]  # the part of Salt's `opts` that lamina knows

    @property
    def environment(self) -> str:
        return str(self.options["saltenv"])


@functools.cache
def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="lamina-salt-")


@functools.cache
def copy_of(tree: str) -> str:
    """A folder with the `pillar` or the `states` as lamina sees them, which may be in a git revision."""
    root = Path(scratch_folder().name, tree)
    root.mkdir()
    files = ask_for_many("tree", tree)
    for name, text in zip(files[::2], files[1::2], strict=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode(errors="surrogateescape"))
    return str(root)


class Minion:
    """The host of one rendering."""

    def __init__(self, run: Run, render_file: Callable[..., Any]) -> None:
        self.run = run
        self.render_file = render_file
        self.grains = Scope("grains")
        self.pillar = Scope("pillar")

    def permit(self, what: str) -> None:
        if not self.run.is_trusted:
            raise policy.refusal(what)
        as_data(self.grains)  # It may depend on anything, so no other host shares the output.

    @functools.cached_property
    def options(self) -> Any:
        import salt.config

        scratch, run = scratch_folder().name, self.run
        return {
            **salt.config.DEFAULT_MINION_OPTS,
            **copy.deepcopy(run.options),
            "id": self.grains["id"],
            "grains": as_data(self.grains),
            "pillar": as_data(self.pillar),
            "file_client": "local",
            "pillar_roots": {run.environment: [copy_of("pillar")]},
            "file_roots": {run.environment: [copy_of("states")]},
            "module_dirs": [os.path.join(copy_of("states"), "_modules")],
            "render_dirs": [os.path.join(copy_of("states"), "_renderers")],
            "utils_dirs": [os.path.join(copy_of("states"), "_utils")],
            "root_dir": scratch,
            "cachedir": os.path.join(scratch, "cache"),
            "extension_modules": os.path.join(scratch, "modules"),
        }

    @functools.cached_property
    def all_functions(self) -> Any:
        import salt.loader

        return salt.loader.minion_mods(self.options, utils=salt.loader.utils(self.options))

    def function(self, name: str) -> Any:
        module_name, _, short = name.partition(".")
        if short not in policy.FUNCTIONS.get(module_name, "").split():
            self.permit(f"`{name}`")
            return self.all_functions[name]
        if module_name == "log":
            return lambda *_, **__: True
        if name == "slsutil.renderer":
            return lambda *arguments, **options: self.render_file(*arguments, **options)
        if module_name == "match":
            return lambda tgt: ask("match", short, tgt if isinstance(tgt, str) else ",".join(tgt)) == "true"
        if name == "grains.items":
            return lambda: as_data(self.grains)
        module = _import(f"salt.modules.{module_name}")
        vars(module).update(
            __grains__=self.grains,
            __pillar__=self.pillar,
            __opts__=self.run.options,
            __utils__=_Utils(),
            __salt__=Functions(self),
        )
        return getattr(module, short)


def _import(name: str) -> Any:
    with policy.confined(False):
        return importlib.import_module(name)


class _Utils:
    def __getitem__(self, name: str) -> Any:
        module, _, function = name.partition(".")
        return getattr(_import(f"salt.utils.{module}"), function)


class Functions:
    """Both `salt['grains.get']` and `salt.grains.get`."""

    def __init__(self, minion: Minion, prefix: str = "") -> None:
        self._minion, self._prefix = minion, prefix

    def __getitem__(self, name: str) -> Any:
        name = self._prefix + name
        return self._minion.function(name) if "." in name else Functions(self._minion, name + ".")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: str) -> bool:
        try:
            return bool(self._minion.function(name))
        except KeyError:
            return False


class Options:
    """The master's configuration, of which files tell little."""

    def __init__(self, minion: Minion) -> None:
        self._minion = minion

    def __getitem__(self, key: str) -> Any:
        if key == "id":
            return self._minion.grains["id"]
        if key in ("saltenv", "pillarenv"):
            return self._minion.run.options[key]
        self._minion.permit(f"`opts['{key}']`")
        return self._minion.options[key]

    def get(self, key: str, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __repr__(self) -> str:
        self._minion.permit("`opts`")
        return repr(self._minion.options)
