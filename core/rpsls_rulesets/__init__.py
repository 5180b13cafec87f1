"""The built-in gesture rulesets. This package is private."""

from pathlib import Path

import rpsls

# In the order that menus show them.
_NAMES = (
    "rpsls",
    "classic",
    "well",
    "glico",
    "mushi-ken",
    "rps-7",
    "rps-9",
    "rps-11",
    "rps-15",
    "rps-25",
    "rps-101",
)


@rpsls.hookimpl
def rpsls_rulesets() -> list[Path]:
    """Offer the TOML files in this folder."""
    return [Path(__file__).with_name(f"{name}.toml") for name in _NAMES]
