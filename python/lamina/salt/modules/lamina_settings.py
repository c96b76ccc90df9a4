"""
A formula's settings: defaults < filtered defaults < pillar < filtered pillar.
"""

import functools
import logging
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import jinja2
import salt.exceptions
import salt.utils.templates
import salt.utils.url

import lamina
from lamina import _native, _request

__virtualname__ = "lamina"

if TYPE_CHECKING:  # Salt's loader gives these
    __context__: Mapping[str, Any] = {}
    __grains__: Mapping[str, Any] = {}
    __opts__: Mapping[str, Any] = {}
    __pillar__: Mapping[str, Any] = {}
    __salt__: Mapping[str, Callable[..., Any]] = {}

log = logging.getLogger(__name__)


def __virtual__() -> str:
    return __virtualname__


def _in_callers_saltenv(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes `saltenv` default to that of the calling template, which only Jinja knows in a highstate."""

    @jinja2.pass_context
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], jinja2.runtime.Context):
            kwargs.setdefault("saltenv", args[0].get("saltenv"))
            args = args[1:]
        return function(*args, **kwargs)

    return call


@_in_callers_saltenv
def settings(name: str, *, base: Mapping[Any, Any] | None = None, saltenv: str | None = None) -> Any:
    """
    Return the settings of a formula, from ``salt://NAME/settings.yml`` (or ``defaults.yml``), the pillar
    under NAME, and the grains.

    base
        Values that lie below the defaults.

    saltenv
        By default, that of the calling state.

    CLI Example:

    .. code-block:: bash

        salt '*' lamina.settings apache
    """
    with _salt_errors():
        return _native.ask(_to_request(str(name), base, saltenv, show_secrets=False))


@_in_callers_saltenv
def explain(name: str, key: str, *, saltenv: str | None = None, show_secrets: bool = False) -> Any:
    """
    Return one of a formula's settings, and each step that led to it, lowest first.

    key
        A key path, such as ``tls.ciphers[0]``.

    show_secrets
        Show true values in place of ``<hidden>``.

    CLI Example:

    .. code-block:: bash

        salt '*' lamina.explain apache tls.ciphers
    """
    with _salt_errors():
        request = _to_request(str(name), None, saltenv, show_secrets)
        return _native.ask(replace(request, command="explain", operands=[str(key)]))


@contextmanager
def _salt_errors() -> Iterator[None]:
    try:
        yield
    except lamina.Error as error:
        raise salt.exceptions.CommandExecutionError(str(error)) from None


def _to_request(
    name: str, base: Mapping[Any, Any] | None, saltenv: str | None, show_secrets: bool
) -> _request.Request:
    # Unlike pillar.get, __pillar__ is never masked.
    if "_errors" in __pillar__:
        raise salt.exceptions.CommandExecutionError("The pillar failed to render; see pillar.items")
    pillar = {name: __pillar__[name]} if name in __pillar__ else {}
    server = _FileServer(saltenv or __opts__.get("saltenv") or "base")
    return _request.Request(
        module=name,
        module_base=_request.Data("<base>", base) if base else None,
        files=[server.render_defaults(name), _request.Data("<pillar>", pillar)],
        fact_files=[_request.Data("<grains>", __grains__)],
        file_server=server,
        directory="/",
        show_secrets=show_secrets,
        on_warning=lambda problem: log.warning("%s", problem.text),
    )


def _from_top(path: str) -> str:
    """The engine takes `salt://a.yml` for a relative name, and so asks for `/foo/salt:/a.yml`."""
    return path.rpartition("/salt:/")[2].lstrip("/")


def _file_client() -> Any:
    """Under salt-ssh, `cp` would copy files to the target, and this code does not run there."""
    if "master_opts" in __context__:
        return __context__["fileclient"]
    return SimpleNamespace(
        hash_file=__salt__["cp.hash_file"],
        cache_file=__salt__["cp.cache_file"],
        file_list=__salt__["cp.list_master"],
    )


class _FileServer:
    """One environment of Salt's file server, with `/` for `salt://`."""

    def __init__(self, saltenv: str) -> None:
        self._saltenv = saltenv
        self._client = _file_client()
        self._files: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if path not in self._files:
            self._files[path] = self._fetch(_from_top(path))
        return self._files[path]

    def list(self, folder: str) -> dict[str, bool]:
        prefix = _from_top(posixpath.join(folder, ""))
        paths = self._client.file_list(self._saltenv, prefix)
        parts = (path.removeprefix(prefix).partition("/") for path in paths if path.startswith(prefix))
        return {name: bool(slash) for name, slash, _ in parts}

    def render_defaults(self, name: str) -> str:
        """Finds a formula's defaults file, which from then on reads as Jinja's output."""
        for file in ("settings.yml", "defaults.yml"):
            relative = posixpath.normpath(posixpath.join(name, file))
            if (template := self.read(f"/{relative}")) is not None:
                self._files[f"/{relative}"] = self._render(relative, template)
                return relative
        raise salt.exceptions.CommandExecutionError(
            f"Neither salt://{name}/settings.yml nor salt://{name}/defaults.yml is in saltenv {self._saltenv}"
        )

    def _fetch(self, path: str) -> bytes | None:
        url = salt.utils.url.create(path)
        # cp.cache_file logs an error for a missing file, but includes are looked for in two places.
        if not path or not self._client.hash_file(url, self._saltenv):
            return None
        cached = self._client.cache_file(url, self._saltenv)
        if not cached:
            raise salt.exceptions.CommandExecutionError(f"Cannot fetch {url} from saltenv {self._saltenv}")
        if Path(cached).stat().st_size > _native.most_file_bytes:
            limit = f"{_native.most_file_bytes >> 20} MiB"
            raise salt.exceptions.CommandExecutionError(f"{url} is larger than the limit of {limit}")
        return Path(cached).read_bytes()

    def _render(self, path: str, template: bytes) -> bytes:
        """With the variables that `import_yaml` gives to a file."""
        folder = posixpath.dirname(path)
        try:
            text = template.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise salt.exceptions.CommandExecutionError(f"salt://{path} is not UTF-8") from None
        try:
            rendered = salt.utils.templates.JINJA(
                text,
                from_str=True,
                to_str=True,
                salt=__salt__,
                grains=__grains__,
                pillar=__pillar__,
                opts=__opts__,
                saltenv=self._saltenv,
                sls=folder.replace("/", "."),
                tplfile=path,
                tpldir=folder,
                tpldot=folder.replace("/", "."),
                **{name: __context__[name] for name in ["fileclient"] if name in __context__},
            )
        except salt.exceptions.SaltRenderError as error:
            # Its own text quotes the template, secrets and all, and so do the lines after the cause.
            cause = str(error.error).partition("\n")[0]
            place = f"{path}:{error.line_num}" if error.line_num else path
            raise salt.exceptions.CommandExecutionError(f"salt://{place}: {cause}") from None
        if not rendered["result"]:
            raise salt.exceptions.CommandExecutionError(f"salt://{path}: {rendered['data']}")
        return str(rendered["data"]).encode()
