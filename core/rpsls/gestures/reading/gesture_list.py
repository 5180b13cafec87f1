"""Reading a ruleset's list of gestures."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rpsls._engine.errors import Problem, RpslsError
from rpsls._engine.source import Problems, Source
from rpsls._engine.text import did_you_mean, fold, printable, quoted
from rpsls.gestures.gesture import Gesture, spellings

MAX_GESTURES = 1001
_MAX_NAME_LENGTH = 100
# Within these limits, no sum of a match's points overflows or underflows.
_MIN_POINTS, _MAX_POINTS = 1e-100, 1e100
GESTURE_KEYS = ("name", "aliases", "emoji", "picture", "points")
_EXAMPLE = 'gestures = ["rock", "paper", "scissors"]'
# A closing and an opening curly quote inside one string: two items that ran together.
_RUN_TOGETHER = re.compile(r"[”“’]\s*,\s*[“”„‘]")
_NOT_AN_EMOJI = re.compile(r"[^\W\d_]{2}|^:.+:$|^[ -~]{4,}$")


class GestureList:
    """The gestures of a file, and every spelling that means one of them."""

    def __init__(self, entries: object, problems: Problems) -> None:
        self._problems = problems
        self.gestures: list[Gesture] = []
        self.by_spelling: dict[str, Gesture] = {}
        #: False if an entry was unusable, so that counting the gestures would mislead.
        self.is_complete = True
        self.warnings: list[Problem] = []
        if entries is None or entries == []:
            problems.add(
                f"There are no gestures. To start a ruleset, write {_EXAMPLE} on one line and "
                'cycle = "beats-previous" on the next.',
                "gestures",
            )
        elif not isinstance(entries, list):
            problems.add(f"gestures must be a list, as in {_EXAMPLE}.", "gestures")
        elif len(entries) < 2:
            problems.add(f"A game needs two gestures or more, as in {_EXAMPLE}.", "gestures")
        elif len(entries) > MAX_GESTURES:
            problems.add(
                f"There are {len(entries):,} gestures, and the limit is {MAX_GESTURES:,}.",
                "gestures",
            )
        else:
            for index, entry in enumerate(entries):
                self._add(index, entry if isinstance(entry, dict) else {"name": entry})
            self.is_complete = len(self.gestures) == len(entries)

    def find(self, name: object, *place: str | int) -> Gesture | None:
        """Return the gesture that a rule or a tie names, or report an error and return None."""
        if not isinstance(name, str):
            self._problems.add(f"Expected a gesture's name in quotes, not {quoted(name)}.", *place)
            return None
        gesture = self.by_spelling.get(fold(name))
        if gesture is None:
            advice = did_you_mean(name, self.gestures) or " Add it to gestures."
            self._problems.add(f"Unknown gesture {quoted(name)}.{advice}", *place)
        return gesture

    def _add(self, index: int, entry: Mapping[str, Any]) -> None:
        place = ("gestures", index)
        self._problems.check_keys(entry, GESTURE_KEYS, *place)
        if "name" not in entry:
            self._problems.add('This gesture has no name. Add name = "...".', *place)
            return
        name = self._read_spelling(entry["name"], "A gesture's name", *place, "name")
        aliases = self._read_aliases(entry.get("aliases", []), *place, "aliases")
        emoji = None
        if "emoji" in entry:
            emoji = self._read_spelling(entry["emoji"], "An emoji", *place, "emoji")
        if emoji and _NOT_AN_EMOJI.search(emoji):
            # It is not an error, since the rulesets and records of earlier releases must open.
            message = (
                f'{quoted(emoji)} is not an emoji. Paste the emoji itself, as in emoji = "🔥", or '
                'name a PNG or a JPEG, as in picture = "cat.jpg".'
            )
            self.warnings.append(Problem(self._problems.source.line(*place, "emoji"), message))
        points = read_points(entry, self._problems, *place) or 1
        picture = None
        if "picture" in entry:
            try:
                picture = _read_picture(entry["picture"], self._problems.source)
            except RpslsError as error:
                message = f"The picture {quoted(entry['picture'])} cannot be used. {error}"
                self._problems.add(message, *place, "picture")
        if name is None:
            return
        earlier = self.by_spelling.get(fold(name))
        if earlier is not None and fold(earlier) == fold(name):
            self._problems.add(
                f"{earlier} is listed twice, the second time as {quoted(name)}. "
                "Remove or rename one.",
                *place,
            )
            return
        self._register(Gesture(name, len(self.gestures), aliases, emoji, points, picture), *place)

    def _register(self, gesture: Gesture, *place: str | int) -> None:
        self.gestures.append(gesture)
        for spelling in spellings(gesture):
            owner = self.by_spelling.setdefault(fold(spelling), gesture)
            if owner is not gesture:
                self._problems.add(
                    f"{quoted(spelling)} means both {owner} and {gesture}. "
                    "Remove it from one of them.",
                    *place,
                )
        # Even after a clash, a name means its own gesture, so that the rules raise no false errors.
        self.by_spelling[fold(gesture)] = gesture

    def _read_aliases(self, values: object, *place: str | int) -> tuple[str, ...]:
        if not isinstance(values, list):
            self._problems.add('aliases must be a list, as in aliases = ["stone"].', *place)
            return ()
        aliases = []
        for index, value in enumerate(values):
            if alias := self._read_spelling(value, "An alias", *place, index):
                aliases.append(alias)
        return tuple(aliases)

    def _read_spelling(self, value: object, subject: str, *place: str | int) -> str | None:
        """Return a tidied name, alias or emoji, or report an error and return None."""
        if not isinstance(value, str):
            self._problems.add(f"{subject} must be text in quotes, not {quoted(value)}.", *place)
            return None
        text = " ".join(value.split())
        if not fold(text):
            message = f"{subject} cannot be empty."
        elif len(text) > _MAX_NAME_LENGTH:
            message = f"{subject} is longer than the limit of {_MAX_NAME_LENGTH} characters."
        elif printable(text) != text:
            message = f"{subject}, {quoted(text)}, has an invisible control character. Retype it."
        elif _RUN_TOGETHER.search(text):
            message = f'{quoted(text)} has curly quotes between its items. Use straight ones (").'
        else:
            return text
        self._problems.add(message, *place)
        return None


def _read_picture(name: object, source: Source) -> str | None:
    """Return the picture as a plugin has read it. Only a ruleset's own file can name one."""
    if not isinstance(name, str) or printable(name) != name:
        raise RpslsError('Give the name of its file, as in picture = "cat.jpg".')
    if source.folder is None:
        return None
    # The name may be written as on Windows, and a link may lead out of the folder.
    path = Path(os.path.realpath(source.folder / name.replace("\\", "/")))
    if not path.is_relative_to(source.folder):
        raise RpslsError("It is outside the ruleset's folder. Put it beside the ruleset.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise RpslsError("There is no such file in the ruleset's folder.")
    picture: str | None = source.origin.plugins.hook.rpsls_read_picture(path=path)
    return picture


def read_points(entry: Mapping[str, Any], problems: Problems, *place: str | int) -> float | None:
    """Return the points of a gesture or a rule, or None if it has none or they are invalid."""
    points: float | None = entry.get("points")
    if points is None:
        return None
    if type(points) not in (int, float) or not 0 < points < float("inf"):
        message = f"points must be a positive finite number, such as 3, not {quoted(points)}."
    elif not _MIN_POINTS <= points <= _MAX_POINTS:
        message = f"points must be between {_MIN_POINTS} and {_MAX_POINTS}."
    else:
        return points
    problems.add(message, *place, "points")
    return None
