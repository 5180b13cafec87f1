"""Reads a cell for each pair of gestures: results, verbs, payoffs, points or a type chart.

For gestures a and b, the *forward* cell is a's against b, and the *backward* one is b's against a.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations

from rpsls._engine.text import nearest
from rpsls.present.text import quoted
from rpsls_importers.cells import (
    formula_error,
    is_formula_error,
    parse_number,
    parse_payoffs,
    parse_result,
)
from rpsls_importers.draft import Draft, name_key

#: The text of each cell, by the key of the gesture that it is about, and then of its opponent.
Cells = Mapping[str, Mapping[str, str]]
#: Gives the place of one gesture's cell against another, and its line.
Locate = Callable[[str, str], tuple[str, int | None]]

TYPE_CHART = "a type chart, where the side that deals more damage wins the difference"
_MAX_PLAIN_FACTOR = 5
_MAX_FACTORS = 5


class Pairs:
    """Adds the results in some cells to a draft, which already has the gestures."""

    def __init__(self, cells: Cells, locate: Locate, draft: Draft) -> None:
        self._cells = cells
        self._locate = locate
        self._draft = draft
        self._texts = Counter(
            text for a, row in cells.items() for b, text in row.items() if text and a != b
        )

    def read(self, *, needs_every_pair: bool = False) -> str:
        """Read the cells, and return what they are, in words."""
        # "0,5" is a half, unless there is a "5,0" to go with it.
        both = {parse_payoffs(text) for text in self._texts if not _is_blank(text)}
        if both and all(pair and (pair[::-1] in both or pair[1] < 0) for pair in both):
            return self._read_both_payoffs()
        numbers = self._count(lambda text: parse_number(text) is not None)
        dashes = self._count(_is_blank)
        names_winners = all(name_key(text) in self._draft.names for text in self._texts)
        if 2 * numbers > self._texts.total() - dashes and not names_winners:
            return self._read_numbers()
        has_verbs = 3 * self._count(self._is_result) < 2 * (self._texts.total() - dashes)
        for name, row in self._cells.items():
            if (parse_result(row.get(name, "")) or [0])[0] > 0:
                self._bad_cell(name, name, f"says that {name} beats itself")
        for a, b, forward, backward in self._pairs():
            if needs_every_pair and not (forward or backward or has_verbs):
                self._error(a, b, f"{a} against {b} has no result: {self._both(a, b)} are empty.")
            # Only one of the two cells needs to give the points: "win 2" agrees with "lose".
            points = [
                each[1] for each in map(parse_result, (forward, backward)) if each and each[1]
            ]
            for own, other, text in ((a, b, forward), (b, a, backward)):
                # Among verbs, a dash fills the loser's cell, and "draws" is what a pencil does.
                if has_verbs and forward != backward and _is_blank(text):
                    continue
                if has_verbs and forward != backward and text.lower() in ("draws", "ties"):
                    self._draft.add_verb(own, text, other, *self._locate(own, other))
                elif text:
                    self._read_result(own, other, text, points[0] if points else 1, has_verbs)
        return "verbs" if has_verbs else "results"

    def _count(self, is_wanted: Callable[[str], bool]) -> int:
        return sum(count for text, count in self._texts.items() if is_wanted(text))

    def _is_result(self, text: str) -> bool:
        is_name = name_key(text).removesuffix(" wins") in self._draft.names
        return not _is_blank(text) and (is_name or bool(parse_result(text)))

    def _read_result(self, a: str, b: str, text: str, points: float, has_verbs: bool) -> None:
        where, line = self._locate(a, b)
        named = {a: 1, b: -1, "0": 0, "-": -1 if "+" in self._texts else 0}.get(
            name_key(text).removesuffix(" wins")
        )
        if result := parse_result(text) if named is None else (named, None):
            self._draft.add(a, b, result[0] * (result[1] or points), where, line)
        elif is_formula_error(text) or (not has_verbs and re.search(r"^\W*\d", text)):
            self._bad_cell(a, b, 'is not a result. Write points as in "win 2"')
        elif not has_verbs and (intended := nearest(text, ("win", "lose", "draw", "tie"))):
            self._bad_cell(a, b, f"may be {intended}")
        else:
            self._draft.add_verb(a, text, b, where, line)

    def _read_both_payoffs(self) -> str:
        for a, b, forward, backward in self._pairs():
            for own, other, text in ((a, b, forward), (b, a, backward)):
                gain, loss = parse_payoffs(text) or (None, None)
                if gain is not None and loss == -gain:
                    self._draft.add(own, other, gain, *self._locate(own, other))
                elif gain is not None:
                    self._bad_cell(own, other, "has payoffs that are not opposites, as 1,-1 are")
        return "payoffs"

    def _read_numbers(self) -> str:
        pairs = [
            (a, b, self._number(a, b, forward), self._number(b, a, backward))
            for a, b, forward, backward in self._pairs()
        ]
        self._draft.raise_any()
        kind = self._kind_of_numbers({(forward, backward) for _, _, forward, backward in pairs})
        empty = 1 if kind == TYPE_CHART else 0
        for a, b, forward, backward in pairs:
            # Rounding takes off what floats add to 1.1 - 0.9.
            gain = round(_or(forward, empty) - _or(backward, empty), 12)
            if kind == "payoffs" and forward is not None and backward is not None:
                gain = forward
                if forward != -backward:
                    problem = f"disagree about {a} against {b}: one must be the other's opposite"
                    self._error(a, b, f"{self._both(a, b)} {problem}.")
            elif kind != TYPE_CHART and forward and backward:
                self._error(a, b, f"{a} and {b} both win, in {self._both(a, b)}.")
            self._draft.add(a, b, gain, *self._locate(a, b))
        return kind

    def _kind_of_numbers(self, pairs: set[tuple[float | None, float | None]]) -> str:
        """Return the one thing that the numbers can mean, or refuse them. None is an empty cell."""
        values = {value for pair in pairs for value in pair}
        numbers = {value for value in values if value is not None}
        diagonal = {parse_number(row.get(name, "")) for name, row in self._cells.items()}
        has_one_each = all(pair.count(None) == 1 for pair in pairs)
        if min(numbers) < 0 or (has_one_each and diagonal == {0} and 0 in numbers):
            return "payoffs"
        if any(re.search("[xX×*%]", text) for text in self._texts):
            return TYPE_CHART
        is_lopsided = any(pair.count(None) == 1 for pair in pairs)
        if diagonal <= {0, None} and numbers <= {0, 1} and values != {0, 1, None}:
            return "1 for a win"
        if diagonal <= {0, None} and not any(all(pair) for pair in pairs):
            if not is_lopsided or (has_one_each and min(numbers) == 1):
                return "the winners' points"
            # Double damage and 2 points for every win make the same game.
            is_chart = numbers == {2}
        elif any(number and number % 1 for number in numbers | diagonal):
            # Rates and chances have many values, and a chart has a few, around 1.
            has_few = len(numbers) <= _MAX_FACTORS or not any(number % 0.25 for number in numbers)
            is_chart = has_few and diagonal != {0} and max(_or(v, 1) for v in values) >= 1
        else:
            # Whole numbers are as often codes, such as 1 and 2 for the two players.
            has_usual = all(min(_or(value, 1) for value in pair) <= 1 for pair in pairs)
            is_chart = has_usual and (1 in diagonal or (None in values and 1 not in numbers))
        if is_chart and max(numbers) <= _MAX_PLAIN_FACTOR:
            return TYPE_CHART
        some = ", ".join(f"{number:g}" for number in sorted(numbers)[:6])
        raise self._draft.refusal(
            f"It is not clear what the numbers ({some}) mean. For results, write win, lose and "
            "draw. For points, write what the row gains, such as 2 and -2. For a type chart, "
            "write multipliers such as 2x."
        )

    def _number(self, a: str, b: str, text: str) -> float | None:
        number = parse_number(text)
        if number is None and "," in text:
            self._bad_cell(a, b, "has a comma that could mean several things. Write it without one")
        elif number is None and not _is_blank(text):
            self._bad_cell(a, b, "is not a number, but the other cells are")
        return number

    def _pairs(self) -> Iterator[tuple[str, str, str, str]]:
        rows = [(name, self._cells.get(name, {})) for name in self._draft.names]
        for (a, a_row), (b, b_row) in combinations(rows, 2):
            yield a, b, a_row.get(b, ""), b_row.get(a, "")

    def _bad_cell(self, a: str, b: str, problem: str) -> None:
        text, where = self._cells[a][b], self._locate(a, b)[0]
        if is_formula_error(text):
            self._error(a, b, formula_error(text, where))
        else:
            self._error(a, b, f"{quoted(text)} in {where} {problem}.")

    def _both(self, a: str, b: str) -> str:
        return f"{self._locate(a, b)[0]} and {self._locate(b, a)[0]}"

    def _error(self, a: str, b: str, message: str) -> None:
        self._draft.error(message, self._locate(a, b)[1])


def _is_blank(text: str) -> bool:
    return not text.strip("-–—")


def _or(value: float | None, default: float) -> float:
    return default if value is None else value
