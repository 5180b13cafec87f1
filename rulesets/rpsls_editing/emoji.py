"""Finds an emoji by its name in Unicode."""

import unicodedata
from functools import cache

from rpsls.present.text import fold

# Animals come first, since they are offered when nothing is typed.
_BLOCKS = (range(0x1F400, 0x1FB00), range(0x1F300, 0x1F400), range(0x231A, 0x2B56))
# These are older signs, which are drawn in colour only if a selector follows them.
_NARROW = "☀☁☂☃☄☠♟⚔⚖⚙⛏⛰✂✈✉✌✏❄❤🌧🌩🌪🌶🐿🕊🕷🕸🗡🛡"


def find_emoji(words: str) -> list[str]:
    """Return the emoji whose English names have these words, best first.

    Text that is an emoji already is returned as it is.

    >>> find_emoji("cats")[:2]
    ['🐈', '🐱']
    """
    words = words.strip()
    if words and unicodedata.category(words[0]) == "So":
        return [words]
    typed = [word.removesuffix("s") or word for word in fold(words).split()]
    names = _names()
    found = [
        emoji
        for emoji, name in names.items()
        if all(any(part.startswith(word) for part in name) for word in typed)
    ]
    if typed:
        found.sort(key=lambda emoji: (not set(typed) <= set(names[emoji]), len(names[emoji])))
    return found


@cache
def _names() -> dict[str, list[str]]:
    signs = (chr(code) for block in _BLOCKS for code in block)
    wide = [
        sign
        for sign in signs
        if unicodedata.category(sign) == "So" and unicodedata.east_asian_width(sign) == "W"
    ]
    every = [*wide, *(f"{sign}\ufe0f" for sign in _NARROW)]
    return {emoji: unicodedata.name(emoji[0]).lower().split() for emoji in every}
