"""Reading a ruleset's list of gestures."""

import re
from collections.abc import Mapping
from typing import Any

from rpsls._engine.source import Problems
from rpsls._engine.text import did_you_mean, fold, printable, quoted
from rpsls.gestures.gesture import Gesture

MOST_GESTURES = 1001
MOST_NAME_LENGTH = 100
# Within these, no sum of a match's points overflows or vanishes.
_LEAST_POINTS, _MOST_POINTS = 1e-100, 1e100
_KEYS = ("name", "aliases", "emoji", "points")
_EXAMPLE = 'gestures = ["rock", "paper", "scissors"]'
# A closing and an opening curly quote inside one string: two items that ran together.
_RUN_TOGETHER = re.compile(r"[”“’]\s*,\s*[“”„‘]")


class GestureList:
    """The gestures of a file, and every spelling that means one of them."""

    def __init__(self, entries: object, problems: Problems) -> None:
        self._problems = problems
        self.gestures: list[Gesture] = []
        self.by_spelling: dict[str, Gesture] = {}
        #: False if an entry was unusable, so that counting the gestures would mislead.
        self.whole = True
        self._entry_of: dict[Gesture, int] = {}
        if entries is None or entries == []:
            problems.add(
                f"There are no gestures. A whole ruleset can be two lines: {_EXAMPLE} and "
                'cycle = "beats-previous".',
                "gestures",
            )
        elif not isinstance(entries, list):
            problems.add(f"gestures is a list, as in {_EXAMPLE}.", "gestures")
        elif len(entries) < 2:
            problems.add(f"A game needs two gestures or more, as in {_EXAMPLE}.", "gestures")
        elif len(entries) > MOST_GESTURES:
            problems.add(
                f"There are {len(entries):,} gestures, and the limit is {MOST_GESTURES:,}.",
                "gestures",
            )
        else:
            for number, entry in enumerate(entries):
                self._add(number, entry if isinstance(entry, dict) else {"name": entry})
            self.whole = len(self.gestures) == len(entries)

    def place(self, gesture: Gesture) -> tuple[str, int]:
        return "gestures", self._entry_of[gesture]

    def find(self, name: object, *place: str | int) -> Gesture | None:
        """The gesture that a rule or a tie names."""
        if not isinstance(name, str):
            self._problems.add(f"{quoted(name)} is not a gesture's name in quotes.", *place)
            return None
        gesture = self.by_spelling.get(name) or self.by_spelling.get(fold(name))
        if gesture is None:
            advice = did_you_mean(name, self.gestures) or " Add it to gestures."
            self._problems.add(f"Unknown gesture {quoted(name)}.{advice}", *place)
        return gesture

    def _add(self, number: int, entry: Mapping[str, Any]) -> None:
        place = ("gestures", number)
        self._problems.check_keys(entry, _KEYS, *place)
        if "name" not in entry:
            self._problems.add('This gesture has no name. Add name = "...".', *place)
            return
        name = self._word(entry["name"], "A gesture's name", *place, "name")
        aliases = entry.get("aliases", [])
        if not isinstance(aliases, list):
            self._problems.add('aliases is a list, as in aliases = ["stone"].', *place, "aliases")
            aliases = []
        words = [self._word(a, "An alias", *place, "aliases", i) for i, a in enumerate(aliases)]
        emoji = self._word(entry["emoji"], "emoji", *place, "emoji") if "emoji" in entry else None
        points = read_points(entry, self._problems, *place) or 1
        if name is None:
            return
        twin = self.by_spelling.get(fold(name))
        if twin is not None and fold(twin) == fold(name):
            self._problems.add(
                f"{twin} is listed twice, the second time as {quoted(name)}. Remove or rename one.",
                *place,
            )
            return
        gesture = Gesture(name, len(self.gestures), tuple(filter(None, words)), emoji, points)
        self.gestures.append(gesture)
        self._entry_of[gesture] = number
        for word in filter(None, [name, *words, emoji]):
            other = self.by_spelling.setdefault(fold(word), gesture)
            if other is not gesture:
                self._problems.add(
                    f"{quoted(word)} means both {other} and {gesture}. Give it to one of them.",
                    *place,
                )
        # Even after a clash, a name means its own gesture, so that the rules raise no false errors.
        self.by_spelling[fold(name)] = gesture

    def _word(self, value: object, what: str, *place: str | int) -> str | None:
        if not isinstance(value, str):
            problem = f"{what} is text in quotes, not {quoted(value)}."
        elif not fold(word := " ".join(value.split())):
            problem = f"{what} is empty."
        elif len(word) > MOST_NAME_LENGTH:
            problem = f"{what} is longer than the limit of {MOST_NAME_LENGTH} characters."
        elif printable(word) != word:
            problem = f"{what}, {quoted(word)}, holds a control character. Remove it."
        elif _RUN_TOGETHER.search(word):
            problem = f'{quoted(word)} has curly quotes between its items. Use straight ones (").'
        else:
            return word
        self._problems.add(problem, *place)
        return None


def read_points(entry: Mapping[str, Any], problems: Problems, *place: str | int) -> float | None:
    points = entry.get("points")
    if points is None:
        return None
    if type(points) not in (int, float) or not 0 < points < float("inf"):
        problem = f"points must be a positive finite number, such as 3, not {quoted(points)}."
    elif not _LEAST_POINTS <= points <= _MOST_POINTS:
        problem = f"points must lie between {_LEAST_POINTS} and {_MOST_POINTS}."
    else:
        return points if isinstance(points, int) else float(points)
    problems.add(problem, *place, "points")
    return None
