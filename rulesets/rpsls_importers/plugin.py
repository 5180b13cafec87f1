"""Registers the readers of spreadsheets, data and prose."""

from collections.abc import Sequence

import rpsls


# These readers try any file, so other plugins' readers must be asked first.
@rpsls.hookimpl(trylast=True)
def rpsls_read_file(
    file: str, data: bytes, transpose: bool, gestures: Sequence[str]
) -> rpsls.Source:
    """Read the ruleset in a file that is not TOML."""
    from rpsls_importers.files import read_file

    return read_file(file, data, transpose=transpose, gestures=gestures)
