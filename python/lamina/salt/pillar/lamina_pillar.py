"""
Gives each minion its host's configuration from a lamina project.

.. code-block:: yaml

    ext_pillar:
      - lamina: /srv/config

A minion can claim any grain, so grains choose layers only if they are listed:

.. code-block:: yaml

    ext_pillar:
      - lamina:
          project: /srv/config
          grains: [os_family]
"""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import salt.exceptions

import lamina
from lamina import _native, _request

__virtualname__ = "lamina"

if TYPE_CHECKING:  # Salt's loader gives these
    __grains__: Mapping[str, Any] = {}
    __opts__: Mapping[str, Any] = {}

log = logging.getLogger(__name__)


def __virtual__() -> str:
    return __virtualname__


def ext_pillar(
    minion_id: str,
    pillar: Mapping[str, Any],
    project: str | Mapping[str, str],
    grains: Sequence[str] = (),
    hosts: str | None = None,
    allow: Sequence[str] = (),
    marker: str | None = None,
) -> Any:
    """
    Return the minion's configuration. Salt records an exception under the pillar's ``_errors``.
    """
    if not project:
        raise salt.exceptions.SaltInvocationError("Name the project's folder, as in `lamina: /srv/config`")
    folder = _for_environment(project)
    facts = {name: __grains__[name] for name in _request.to_list(grains, "grains") if name in __grains__}
    request = _request.Request(
        project=folder,
        inventory=_for_environment(hosts) if hosts else None,
        allowed=_request.to_list(allow, "allow"),
        usual_dialect="salt",
        fact_files=[_request.Data("<grains>", facts | {"id": minion_id})],
        on_warning=lambda problem: log.warning("%s", problem.text),
    )
    try:
        return _render(request, minion_id) | ({marker: True} if marker else {})
    except lamina.Error as error:
        log.error("Cannot render the pillar of %s:\n%s", minion_id, error)
        # The minion gets this text, and source lines or suggestions might tell it about other hosts.
        detail = "see the master's log" if __opts__.get("pillar_safe_render_error", True) else error
        raise salt.exceptions.SaltRenderError(f"Cannot render {minion_id} from {folder}: {detail}") from None


def _for_environment(path: str | Mapping[str, str]) -> str:
    environment = str(__opts__.get("pillarenv") or "base")
    if isinstance(path, Mapping):
        if environment not in path:
            raise salt.exceptions.SaltRenderError(
                f"`project` or `hosts` has no path for the pillarenv {environment}"
            )
        return path[environment]
    # The minion chooses it.
    if "__env__" in path and not re.fullmatch(r"\w[\w.+-]*", environment):
        raise salt.exceptions.SaltRenderError(f"The pillarenv {environment!r} is not a folder's name")
    return path.replace("__env__", environment)


def _render(request: _request.Request, minion_id: str) -> Any:
    listed = _native.ask(replace(request, command="hosts", host=minion_id))
    if listed is None:
        # Hiera takes the name of a host that no inventory lists from this fact.
        name = _request.Data("<minion>", {"trusted": {"certname": minion_id}})
        return _native.ask(replace(request, fact_files=[*request.fact_files, name]))
    # Runners such as state.orchestrate compile a pillar for the master itself.
    if not listed and __opts__.get("__role") == "master" and minion_id == __opts__.get("id"):
        return {}
    return _native.ask(replace(request, host=minion_id))
