"""Comparing and showing text that people typed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Joiners, variation selectors, skin tones and other marks that do not make a different name.
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]")
# Only European accents: the marks of Japanese or Hindi make different letters.
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_PLAIN_MARKS = str.maketrans("’‘ʼ‐‑", "'''--")
# What could move a terminal's cursor, reorder the text around it, or make XML ill-formed.
_CONTROL = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def fold(text: str) -> str:
    """A form that is the same whatever the letter case, spacing or Unicode form."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
    return " ".join(text.casefold().split())


def without_accents(folded: str) -> str:
    if folded.isascii():
        return folded
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", folded))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def printable(text: str) -> str:
    """The text with each control character, other than a tab or a new line, made harmless."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def capitalised(text: str) -> str:
    """Text for the start of a sentence. A first word with capitals, like iPhone, stays as it is."""
    return text[0].title() + text[1:] if text.partition(" ")[0].islower() else text


def quoted(value: object, most: int = 60) -> str:
    """A user's value, short and safe enough to put in a message."""
    text = one_line(value[: most * 4] if isinstance(value, str) else repr(value))
    text = text if len(text) <= most else text[: most - 3] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def listed(items: Sequence[object], last: str = "and", most: int = 12) -> str:
    """``a, b and c``, cut short where the list is long."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: float, noun: str) -> str:
    return f"{figure(number)} {noun}{'' if number == 1 else 's'}"


def figure(number: float) -> str:
    """A score without a needless fraction or the dust of binary arithmetic."""
    return f"{number:,.12g}"


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that the word is most likely a misspelling of."""
    from difflib import get_close_matches

    by_form = {without_accents(fold(name)): name for name in names}
    close = get_close_matches(without_accents(fold(word[:200])), by_form, 1, cutoff)
    return by_form[close[0]] if close else None


def did_you_mean(word: str, names: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    name = nearest(word, names)
    return "" if name is None else f" Did you mean {name}?"
