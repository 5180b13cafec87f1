"""Registers Python files as opponents."""

from typing import Any

import rpsls
from rpsls_arena import names_a_file


# This treats every path as a Python file, so other plugins are asked first.
@rpsls.hookimpl(trylast=True)
def rpsls_bot_from_file(file: str, game: Any, in_tournament: bool) -> rpsls.BotSpec | None:
    if in_tournament or not names_a_file(file):
        return None
    from rpsls_arena.opponent import file_opponent

    return file_opponent(file, game)
