"""Layered YAML configuration for one host or a fleet.

    config = lamina.load("base.yaml", "site.yaml", {"db": {"port": 5433}})
    web1 = lamina.Project("/srv/config").render("web1")

Every call sees its files as they are now, releases the GIL, and returns data that is the caller's own.
"""

from lamina._errors import Cancelled, ConfigWarning, Error, Problem
from lamina._load import check, explain, factor, load, load_settings
from lamina._native import version as __version__
from lamina._project import Project

__all__ = [
    "Cancelled",
    "ConfigWarning",
    "Error",
    "Problem",
    "Project",
    "__version__",
    "check",
    "explain",
    "factor",
    "load",
    "load_settings",
]
