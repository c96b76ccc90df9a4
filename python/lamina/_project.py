"""A project and its fleet."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lamina import _native
from lamina._reports import Diff, Explanation, Finding, Group
from lamina._request import Layer, Path, Request, to_fact_files, to_list

Where = Mapping[str, str]


class Project:
    """A `lamina.yaml` or `hiera.yaml` with its hosts. It holds no file: each call reads what is there now.

    `path` is the project file or its folder; without it, the nearest one at or above the working directory
    is used. The other arguments are the command's options of the same names.

    In the methods, `where` maps facts to globs that must all match, and `facts` overrides hosts' facts.
    Reports have the shape of the command's `-o json`, with `<hidden>` for secrets.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        hosts: Path | None = None,
        allow: Sequence[Path] = (),
        environment: str | None = None,
        skip_levels: Sequence[str] = (),
        show_secrets: bool = False,
        jobs: int | None = None,
    ) -> None:
        self._request = Request(
            project=path,
            inventory=hosts,
            allowed=to_list(allow, "allow"),
            environment=environment,
            skipped_levels=to_list(skip_levels, "skip_levels"),
            show_secrets=show_secrets,
            jobs=jobs or 0,
            directory=os.getcwd(),
        )

    def hosts(self, *, where: Where | None = None) -> list[str]:
        """The names of the hosts, in byte order."""
        return _native.hosts(self._pick(where=where)) or []

    def render(self, host: str | None = None, *, facts: Layer | None = None) -> dict[Any, Any]:
        """One host's configuration. Without a name, it is that of a host which has only `facts`."""
        config: dict[Any, Any] = _native.render(self._pick(host=host, facts=facts))
        return config

    def render_all(
        self, *, where: Where | None = None, facts: Layer | None = None
    ) -> dict[str, dict[Any, Any]]:
        """Each host's configuration, by name."""
        request = replace(self._pick(where=where, facts=facts), all=not where)
        configs: dict[str, dict[Any, Any]] = _native.render(request)
        return configs

    def explain(self, key: str, host: str | None = None, *, facts: Layer | None = None) -> Explanation:
        """A key path's value on one host, and each step that led to it, lowest first."""
        return _native.explain(self._pick(host=host, facts=facts), key)

    def query(self, key: str, *, where: Where | None = None, facts: Layer | None = None) -> list[Group]:
        """Each distinct value of a key path with its hosts, commonest first, then the hosts that lack it."""
        return _native.query(self._pick(where=where, facts=facts), key)

    def diff(self, old: Path | None = None, new: Path | None = None, *, where: Where | None = None) -> Diff:
        """What changes on which hosts. Each side is a git revision, else a project folder.

        The defaults are `HEAD` and the working tree. Hosts that fail on the new side are under `failing`.
        """
        old, new = (side if side is None else os.fspath(side) for side in (old, new))
        return _native.diff(self._pick(where=where), old, new)

    def lint(self, *, ignore: Sequence[str] = (), where: Where | None = None) -> list[Finding]:
        """Dead and doubtful configuration. `ignore` names rules to turn off."""
        return _native.lint(self._pick(where=where), to_list(ignore, "ignore"))

    def _pick(
        self, *, host: str | None = None, where: Where | None = None, facts: Layer | None = None
    ) -> Request:
        conditions = [f"{fact}={glob}" for fact, glob in (where or {}).items()]
        return replace(self._request, host=host, where=conditions, fact_files=to_fact_files(facts))
