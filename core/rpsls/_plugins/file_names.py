"""Telling the path of a file from the name of a game or a bot."""

import os

FOREIGN_FORMATS = ("kaggle", "rpscontest", "fcc")
#: Starts the name by which a record knows a bot from a file.
FILE_MARK = "file:"


def names_a_file(bot: str) -> bool:
    """Whether it is ``[FORMAT:]FILE[:FUNCTION]``, and not a bot's name."""
    prefix, colon, _ = bot.partition(":")
    forced = bool(colon) and prefix in FOREIGN_FORMATS
    return forced or looks_like_path(bot, ".py") or ".py:" in bot.lower()


def looks_like_path(text: str, suffix: str) -> bool:
    return text.lower().endswith(suffix) or "/" in text or os.sep in text
