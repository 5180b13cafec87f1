"""Tournaments between bots: running their files, reading class downloads, and reporting results.

This package is private. Programs use it through ``rpsls.tournament``.
"""

import os

#: The formats that a user can force, by writing ``FORMAT:FILE``.
FOREIGN_FORMATS = ("kaggle", "rpscontest", "fcc", "python2", "lines", "args")


def names_a_file(bot: str) -> bool:
    """Return whether the text is ``[FORMAT:]FILE[:FUNCTION]``, as opposed to a bot's name."""
    prefix, colon, _ = bot.partition(":")
    has_format = bool(colon) and prefix in FOREIGN_FORMATS
    is_python = bot.lower().endswith(".py") or ".py:" in bot.lower()
    is_program = "." in bot and os.path.exists(bot)  # noqa: PTH110
    return has_format or is_python or is_program or "/" in bot or os.sep in bot
