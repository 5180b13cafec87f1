"""Comparing and showing text that people typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Joiners, variation selectors, skin tones and other marks that do not make a different name.
_INVISIBLE = "[\xad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]"
# Only European accents: the marks of Japanese or Hindi make different letters.
_ACCENT = "[\u0300-\u036f]"
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PLAIN_MARKS = str.maketrans("’‘ʼ‐‑", "'''--")
# What could move a terminal's cursor, reorder the text around it, or make XML ill-formed.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def fold(text: str) -> str:
    """Return a form of the text for comparing, ignoring case, extra spaces and invisible marks.

    >>> fold("  Mr  SPOCK ")
    'mr spock'
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", re.sub(_INVISIBLE, "", text)).casefold()
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
    return " ".join(text.casefold().split())


def without_accents(folded: str) -> str:
    """Remove European accents from text that ``fold`` returned.

    >>> without_accents(fold("Lézard"))
    'lezard'
    """
    if folded.isascii():
        return folded
    bare = re.sub(_ACCENT, "", unicodedata.normalize("NFD", folded))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def printable(text: str) -> str:
    """Replace each control character, except tabs and newlines, with a harmless mark."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Return the text as one printable line, with single spaces between its words."""
    return printable(" ".join(text.split()))


def capitalised(text: str) -> str:
    """Capitalise the first letter, unless the first word already has a capital, as iPhone does."""
    first_word = text.partition(" ")[0]
    if first_word.islower():
        return text[0].title() + text[1:]
    return text


def quoted(value: object, most: int = 60) -> str:
    """Return a user's value in a form that is short and safe to put in a message.

    Text is put in double quotes, and anything else is shown by its ``repr``. More than ``most``
    characters are cut short with "...".
    """
    if isinstance(value, str):
        # Slicing first keeps this fast on a huge string, with room for spaces that collapse.
        return f'"{_shortened(one_line(value[: most * 4]), most)}"'
    return _shortened(one_line(repr(value)), most)


def _shortened(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 3] + "..."


def listed(items: Sequence[object], last: str = "and", most: int = 12) -> str:
    """Join the items as a list in a sentence.

    >>> listed(["rock", "paper", "scissors"], "or")
    'rock, paper or scissors'

    Args:
        items: The things to list.
        last: The word before the last item.
        most: How many to name. The rest are counted, as in "and 5 more".
    """
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(number: float, noun: str) -> str:
    """Return the number and the noun, with an "s" if needed: "1 round", "2 rounds"."""
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def figure(number: float) -> str:
    """Format a number for display: 1200.0 becomes "1,200", and 0.1 + 0.2 becomes "0.3"."""
    return f"{number:,.12g}"


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Return the name that the word is most likely a misspelling of, or None."""
    from difflib import get_close_matches

    by_form = {without_accents(fold(name)): name for name in names}
    close = get_close_matches(without_accents(fold(word[:200])), by_form, 1, cutoff)
    return by_form[close[0]] if close else None


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """Return a suggestion to add to a message, or an empty string if no name is close.

    >>> did_you_mean("spok", ["rock", "Spock"])
    ' Did you mean Spock?'
    """
    name = nearest(word, names)
    return "" if name is None else f" Did you mean {name}?"
