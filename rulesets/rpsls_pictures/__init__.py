"""Reads the pictures that rulesets name. This package is private."""

from pathlib import Path

import rpsls


@rpsls.hookimpl
def rpsls_read_picture(path: Path) -> str:
    """Read a PNG or a JPEG. Pillow is imported on first use."""
    from rpsls_pictures.shrinking import data_url, small_copy

    return data_url(small_copy(path))
