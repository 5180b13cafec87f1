"""The built-in gesture rulesets. Private."""

from pathlib import Path

import rpsls

# In the order that menus show them.
_NAMES = (
    "rpsls",
    "classic",
    "well",
    "glico",
    "mushi-ken",
    *(f"rps-{n}" for n in (7, 9, 11, 15, 25, 101)),
)


@rpsls.hookimpl
def rpsls_rulesets() -> list[Path]:
    return [Path(__file__).with_name(f"{name}.toml") for name in _NAMES]
