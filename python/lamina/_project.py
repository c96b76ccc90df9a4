"""A project and its fleet."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from lamina import _native
from lamina._reports import Comparison, Diff, Explanation, Finding, Fixes, Group, Printed, Violation, Written
from lamina._request import Layer, Option, Path, Request, to_fact_files, to_list, to_options

Where = Mapping[str, str]


class Project:
    """A project of any kind, with its hosts. It holds no file: each call reads what is there now.

    `path` is the project file or its folder; without it or `files`, the nearest one at or above the working
    directory is used. `overlay` gives texts to read in place of files, which need not exist. Once `cancelled`
    gives true, a call raises Cancelled. The other arguments are the command's options, a front end's too.

    In the methods, `where` maps facts to globs that must all match, and `facts` overrides hosts' facts.
    Reports have the shape of the command's `-o json`, with `<hidden>` for secrets.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        as_: str | None = None,
        files: Sequence[Path] = (),
        hosts: Path | None = None,
        allow: Sequence[Path] = (),
        overlay: Mapping[str, str | bytes] | None = None,
        cancelled: Callable[[], bool] | None = None,
        show_secrets: bool = False,
        jobs: int | None = None,
        **options: Option,
    ) -> None:
        texts = (overlay or {}).items()
        self._request = Request(
            project=path,
            front_end=as_,
            files=to_list(files, "files"),
            inventory=hosts,
            allowed=to_list(allow, "allow"),
            options=to_options(options),
            overlay=[(name, text.encode() if isinstance(text, str) else text) for name, text in texts],
            cancelled=cancelled,
            show_secrets=show_secrets,
            jobs=jobs or 0,
            directory=os.getcwd(),
        )

    def hosts(self, *, where: Where | None = None, loading: Path | Sequence[Path] = ()) -> list[str]:
        """The names of the hosts, in byte order. `loading` keeps those that read one of these files."""
        return self._ask("hosts", where=where, loading=loading) or []

    def render(self, host: str | None = None, *, facts: Layer | None = None) -> dict[Any, Any]:
        """One host's configuration. Without a name, it is that of a host which has only `facts`."""
        config: dict[Any, Any] = self._ask("render", host=host, facts=facts)
        return config

    def render_all(
        self, *, where: Where | None = None, facts: Layer | None = None
    ) -> dict[str, dict[Any, Any]]:
        """Each host's configuration, by name."""
        configs: dict[str, dict[Any, Any]] = self._ask("render", where=where, all=not where, facts=facts)
        return configs

    def write(
        self,
        out: Path,
        *,
        where: Where | None = None,
        output: Literal["yaml", "json"] = "yaml",
        check: bool = False,
    ) -> Written:
        """Writes a file for each host in the folder `out`. With `check`, it only says what would change."""
        written: Written = self._ask(
            "render", out=out, where=where, all=not where, output=output, check=check
        )
        return written

    def get(self, key: str, host: str | None = None, *, facts: Layer | None = None) -> Any:
        """A key path's value on one host. It is an Error if there is none."""
        return self._ask("get", key, host=host, facts=facts)

    def explain(self, key: str, host: str | None = None, *, facts: Layer | None = None) -> Explanation:
        """A key path's value on one host, and each step that led to it, lowest first."""
        explanation: Explanation = self._ask("explain", key, host=host, facts=facts)
        return explanation

    def deps(self, host: str | None = None, *, facts: Layer | None = None) -> list[str]:
        """The files that are read for one host."""
        files: list[str] = self._ask("deps", host=host, facts=facts)
        return files

    def query(self, key: str, *, where: Where | None = None, facts: Layer | None = None) -> list[Group]:
        """Each distinct value of a key path with its hosts, commonest first, then the hosts that lack it.

        For a pattern, such as `**.*timeout*`, each group has its `key`.
        """
        groups: list[Group] = self._ask("query", key, where=where, facts=facts)
        return groups

    def compare(self, left: str, right: str, *, facts: Layer | None = None) -> Comparison:
        """How two hosts differ, with the line and the reason behind each side."""
        comparison: Comparison = self._ask("compare", left, right, facts=facts)
        return comparison

    def diff(self, old: Path | None = None, new: Path | None = None, *, where: Where | None = None) -> Diff:
        """What changes on which hosts. Each side is a git revision, else a project folder, or both are files.

        The defaults are `HEAD` and the working tree. Hosts that fail on the new side are under `failing`.
        """
        report: Diff = self._ask("diff", old or "HEAD", *([new] if new else []), where=where)
        return report

    def check(self, schema: Path | None = None, *, where: Where | None = None) -> list[Violation]:
        """The violations of the project's schemas, or of the file `schema` in their place."""
        violations: list[Violation] = self._ask("check", schema=schema, where=where)
        return violations

    def schema(self, *, where: Where | None = None) -> dict[str, Any]:
        """A strict JSON Schema with the keys and kinds that the hosts have."""
        inferred: dict[str, Any] = self._ask("schema", where=where)
        return inferred

    def lint(self, *, ignore: Sequence[str] = (), where: Where | None = None) -> list[Finding]:
        """Dead and doubtful configuration. `ignore` names rules to turn off."""
        findings: list[Finding] = self._ask("lint", ignore=to_list(ignore, "ignore"), where=where)
        return findings

    def fix(self, *, ignore: Sequence[str] = (), where: Where | None = None, dry_run: bool = False) -> Fixes:
        """Deletes the dead lines that no host could need. Gives the edits, and the findings that are left."""
        fixes: Fixes = self._ask(
            "lint", fix=True, dry_run=dry_run, ignore=to_list(ignore, "ignore"), where=where
        )
        return fixes

    def run(self, command: str, *operands: Path, facts: Layer | None = None, **options: Option) -> Printed:
        """Any command, in any of its formats: `run("diff", "origin/main", output="markdown").output`.

        Bad files give the status 2, not an Error.
        """
        return Printed(*_native.run(self._with(command, operands, facts, options)))

    def _ask(self, command: str, *operands: Path, facts: Layer | None = None, **options: Option) -> Any:
        return _native.ask(self._with(command, operands, facts, options))

    def _with(
        self, command: str, operands: Sequence[Path], facts: Layer | None, options: Mapping[str, Option]
    ) -> Request:
        return replace(
            self._request,
            command=command,
            operands=operands,
            options=[*self._request.options, *to_options(options)],
            fact_files=to_fact_files(facts),
        )
