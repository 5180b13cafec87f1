"""Calling a bot as its format expects.

In a gesture game a request is the rounds not yet seen, each a pair of positions in the ruleset with
this bot's first. In any other game it is the view and the moves, pickled.
"""

from __future__ import annotations

import operator
from types import CodeType

from . import kaggle
from .faults import CallFailed, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Rounds = list[tuple[int, int]]
_CLASSIC = ("rock", "paper", "scissors")
_LETTERS = ("R", "P", "S")


class Player:
    format = ""

    def __init__(self, function: Any, setup: dict[str, Any]) -> None:
        self.function, self.setup = function, setup

    def move(self, request: Any) -> str:
        raise NotImplementedError

    def illegal(self, value: object, expected: str) -> CallFailed:
        hint = ". Is a return missing?" if value is None and self.function else ""
        return CallFailed(
            "illegal", f"{self.where()}: it gave {shown(value)}, not {expected}{hint}"
        )

    def where(self) -> str:
        code = getattr(self.function, "__code__", None)
        return f"{self.setup['file']}, line {code.co_firstlineno}" if code else self.setup["file"]


class Native(Player):
    format = "rpsls"

    def __init__(self, function: Any, setup: dict[str, Any]) -> None:
        super().__init__(function, setup)
        from .views import GestureViews, PickledViews

        self._views = GestureViews(setup) if setup["gestures"] else PickledViews()

    def move(self, request: Any) -> str:
        view, moves = self._views.update(request)
        move = self.function(view, moves)
        text = self._views.text_of(move, moves)
        if text is None:
            raise self.illegal(move, "one of the moves")
        return text


class _Foreign(Player):
    """A format that is told of each round as it happens, and knows gestures by their number."""

    kinds: tuple[tuple[str, ...], ...] = (_CLASSIC,)

    def __init__(self, function: Any, setup: dict[str, Any]) -> None:
        super().__init__(function, setup)
        if setup["standard"] not in self.kinds:
            games = "classic and rpsls" if len(self.kinds) > 1 else "classic"
            raise CallFailed(
                "load",
                f"{setup['file']} is in the {self.format} format, which cannot express "
                f"{setup['ruleset']['name']}. It can play {games}",
            )
        self.names: tuple[str, ...] = setup["standard"]
        self._numbers = [self.names.index(name) for name in setup["gestures"]]
        self._answer: int | None = None

    def move(self, request: Rounds) -> str:
        # In a resumed match it is walked through every past round, as that is how it remembers.
        if self._answer is None:
            self._answer = self.ask(None, None)
        for mine, theirs in request:
            self._answer = self.ask(self._numbers[mine], self._numbers[theirs])
        return self.names[self._answer]

    def ask(self, mine: int | None, theirs: int | None) -> int:
        raise NotImplementedError

    def from_letter(self, value: object) -> int:
        if isinstance(value, str) and value in _LETTERS:
            return _LETTERS.index(value)
        raise self.illegal(value, '"R", "P" or "S"')


class FreeCodeCamp(_Foreign):
    format = "fcc"

    def ask(self, mine: int | None, theirs: int | None) -> int:
        return self.from_letter(self.function("" if theirs is None else _LETTERS[theirs]))


class Contest(_Foreign):
    format = "rpscontest"

    def __init__(self, code: CodeType, names: dict[str, Any], setup: dict[str, Any]) -> None:
        super().__init__(None, setup)
        self._code, self._globals = code, names

    def ask(self, mine: int | None, theirs: int | None) -> int:
        self._globals["input"] = "" if theirs is None else _LETTERS[theirs]
        if mine is not None:
            self._globals["output"] = _LETTERS[mine]
        exec(self._code, self._globals)
        return self.from_letter(self._globals.get("output"))


class Kaggle(_Foreign):
    format = "kaggle"
    kinds = (_CLASSIC, (*_CLASSIC, "spock", "lizard"))

    def __init__(self, function: Any, setup: dict[str, Any]) -> None:
        super().__init__(function, setup)
        self._episode = kaggle.Episode(len(self.names), setup["rounds"], setup["move_seconds"])
        code = getattr(function, "__code__", None)
        self._arity = code.co_argcount - hasattr(function, "__self__") if code else 2

    def ask(self, mine: int | None, theirs: int | None) -> int:
        action = self.function(*self._episode.arguments(mine, theirs)[: self._arity])
        truth_value = isinstance(action, bool) or type(action).__name__ in ("bool", "bool_")
        try:
            if not truth_value and 0 <= (number := operator.index(action)) < len(self.names):
                return number
        except TypeError:
            pass
        raise self.illegal(action, f"a whole number from 0 to {len(self.names) - 1}")
