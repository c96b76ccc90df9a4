"""What Salt's loader finds through the entry point `salt.loader`."""

from pathlib import Path


def folders() -> dict[str, list[str]]:
    """By the kind of module. As a wrapper, the execution module runs on salt-ssh's side, where lamina is."""
    here = Path(__file__).parent
    return {
        "modules": [str(here / "modules")],
        "wrapper": [str(here / "modules")],
        "pillar": [str(here / "pillar")],
    }
