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
    project: str,
    grains: Sequence[str] = (),
    hosts: str | None = None,
    allow: Sequence[str] = (),
) -> Any:
    """
    Return the minion's configuration. Salt records an exception under the pillar's ``_errors``.
    """
    if not project:
        raise salt.exceptions.SaltInvocationError("Name the project's folder, as in `lamina: /srv/config`")
    facts = {name: __grains__[name] for name in _request.to_list(grains, "grains") if name in __grains__}
    request = _request.Request(
        project=project,
        inventory=hosts,
        allowed=_request.to_list(allow, "allow"),
        fact_files=[_request.Data("<grains>", facts | {"id": minion_id})],
        on_warning=lambda problem: log.warning("%s", problem.text),
    )
    try:
        if _native.ask(replace(request, command="hosts")) is not None:
            return _native.ask(replace(request, host=minion_id))
        # Hiera takes the name of a host that no inventory lists from this fact.
        name = _request.Data("<minion>", {"trusted": {"certname": minion_id}})
        return _native.ask(replace(request, fact_files=[*request.fact_files, name]))
    except lamina.Error as error:
        log.error("Cannot render the pillar of %s:\n%s", minion_id, error)
        # The minion gets this text, and source lines or suggestions might tell it about other hosts.
        detail = "see the master's log" if __opts__.get("pillar_safe_render_error", True) else error
        raise salt.exceptions.SaltRenderError(f"Cannot render {minion_id} from {project}: {detail}") from None
