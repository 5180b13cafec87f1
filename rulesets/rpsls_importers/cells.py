"""Parses one cell as a result, a number or a list of names."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from rpsls.present.text import fold

#: What a workbook's cell holds if its formula was never calculated. It is shown in messages.
NO_VALUE = "a formula with no saved value"

_WORDS_BY_RESULT = {
    1: "win, w, wins, won, winner, victory, beats, you win, +, >, ✓, ✔, ✅",
    -1: "lose, l, loses, loss, lost, loser, loose, defeat, you lose, <, ✗, ✘, ❌",
    0: "draw, tie, t, d, ties, tied, draws, even, -, --, –, —, =",
}
_RESULT_BY_WORD = {
    word: result for result, words in _WORDS_BY_RESULT.items() for word in words.split(", ")
}
_NOBODY = {"", "-", "–", "—", "none", "nothing", "nobody", "n/a"}

# "2", "-1", ".5", "0,5", "1e3". "1,000" is left out: it is 1 in some countries.
_DIGITS = r"(?![1-9]\d{0,2},\d{3}$)(?:\d{1,15}(?:[.,]\d{0,17})?|[.,]\d{1,17})"
_DECIMAL = rf"[+-]? ?{_DIGITS}(?:e[+-]?\d\d?)?"
_FRACTION = r"[+-]?\d{1,9}/[1-9]\d{0,8}"
# Either of those, perhaps with a unit: "x2", "1/2×", "50%", "2 points"
_NUMBER = re.compile(rf"[x×*]? ?({_DECIMAL}|{_FRACTION}) ?([x×%]|points?|pts?\.?)?", re.ASCII)
# "win 2", "W: 2", "lose (2 points)"
_RESULT_WITH_POINTS = re.compile(r"([a-zA-Z]+)[ :(]{1,3}([^()]{1,30})\)?")
# "1,-1", "(-0.5; 0.5)"
_TWO_PAYOFFS = re.compile(r"[(\[]?([^,;]{1,20})[,;]([^,;]{1,20}?)[)\]]?")
# "#REF!", "#DIV/0!", "#N/A", and LibreOffice's "Err:502"
_FORMULA_ERROR = re.compile(r"#[A-Z/0_]{3,12}[!?]?|Err:\d+")


def is_formula_error(cell: str) -> bool:
    """Return whether a cell has a formula that failed, or that was never calculated."""
    return cell == NO_VALUE or bool(_FORMULA_ERROR.fullmatch(cell))


def formula_error(cell: str, place: str) -> str:
    """Return the message for such a cell."""
    return f"{place} holds {cell}. Type the cell's value in instead."


def split_names(cell: str) -> list[str]:
    """Return the names in a cell such as "moth, owl and ivy"."""
    names = [] if cell.lower() in _NOBODY else re.split(r"[,;|/\n]| and | & ", cell)
    return [name.strip() for name in names if name.strip()]


def is_value(cell: str) -> bool:
    """Return whether a cell has a result or a number, and not a name or a note."""
    return parse_number(cell) is not None or bool(parse_result(cell) or parse_payoffs(cell))


@lru_cache(maxsize=4096)
def parse_result(cell: str) -> tuple[int, float | None] | None:
    """Return 1, -1 or 0 for a cell such as "win", "lose 2" or "tie", and any points that it has."""
    word, points = cell, None
    if (match := _RESULT_WITH_POINTS.fullmatch(cell)) and (parse_number(match[2]) or 0) > 0:
        word, points = match[1], parse_number(match[2])
    result = _RESULT_BY_WORD.get(fold(word).rstrip("!."))
    return None if result is None else (result, points)


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> float | None:
    """Return the number in a cell such as "2", "0,5", "½" or "2x", or else None."""
    # NFKC turns "½" into "1⁄2". A leading apostrophe is how a spreadsheet marks text.
    # Without the space, it would turn "1½" into eleven halves.
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[¼½¾])", " ", cell[:60]))
    text = text.lower().replace("⁄", "/").lstrip("'")
    text = text.replace("−", "-").replace("–", "-").strip()
    if match := _NUMBER.fullmatch(text):
        number = Fraction(match[1].replace(" ", "").replace(",", "."))
        return float(number / 100 if match[2] == "%" else number)
    return None


def parse_payoffs(cell: str) -> tuple[float, float] | None:
    """Return both numbers of a cell such as "1,-1", in which a textbook puts the row's first."""
    match = _TWO_PAYOFFS.fullmatch(cell)
    own, other = map(parse_number, match.groups()) if match else (None, None)
    return None if own is None or other is None else (own, other)
