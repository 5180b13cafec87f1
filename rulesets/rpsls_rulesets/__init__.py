"""The built-in gesture rulesets. Private."""

from pathlib import Path

import rpsls

# In the order that menus show them.
_NAMES = ("rpsls", "classic")


@rpsls.hookimpl
def rpsls_rulesets() -> list[Path]:
    return [Path(__file__).with_name(f"{name}.toml") for name in _NAMES]
