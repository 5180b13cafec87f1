"""Adapters that call a bot in the way that its format expects.

In a gesture game, a request lists the rounds that the bot has not yet seen. Each round is a pair of
positions in the ruleset, with this bot's gesture first. In any other game, a request is the view
and the legal moves, pickled.
"""

from __future__ import annotations

import operator
import sys

from . import kaggle
from .cells import line_name
from .faults import CallFailed, gesture_list, safe_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .setup import Setup

Rounds = list[tuple[int, int]]
_CLASSIC = ("rock", "paper", "scissors")
BOTH_SETS = (_CLASSIC, (*_CLASSIC, "spock", "lizard"))
LETTERS = ("R", "P", "S")


class Player:
    """The base class of the adapters."""

    format = ""

    def __init__(self, function: Any, setup: Setup) -> None:
        self.function = function
        self.setup = setup

    def move(self, request: Any) -> str:
        """Return the bot's next move as text."""
        raise NotImplementedError

    def illegal(self, value: object, expected: str) -> CallFailed:
        """Make the error for a value that is not a move. ``expected`` says what would be one."""
        shown = safe_text(value, self.setup["home"])
        # An rpscontest script has no function. It sets a variable.
        action = "returned" if self.function else "set output to"
        message = f"{self.subject()} {action} {shown}, which is not {expected}"
        if value is None and self.function:
            message += ". Is a return statement missing?"
        return CallFailed("illegal", message)

    def subject(self) -> str:
        """Name the file and the bot's function. Which of its lines returned is not known."""
        file = self.setup["file"]
        code = getattr(self.function, "__code__", None)
        if not code:
            return f"{file}: the bot"
        line = line_name(file, self.setup["source"], code.co_firstlineno)
        return f"{file}: {code.co_name} (defined at {line})"


class Native(Player):
    """rpsls's own format: ``choose(view, moves)``."""

    format = "rpsls"

    def __init__(self, function: Any, setup: Setup) -> None:
        super().__init__(function, setup)
        from .views import GestureViews, PickledViews

        self._views = GestureViews(setup) if setup["gestures"] else PickledViews()

    def move(self, request: Any) -> str:
        view, moves = self._views.update(request)
        move = self.function(view, moves)
        text = self._views.text_of(move, moves)
        if text is None:
            expected = "one of the moves"
            if hasattr(move, "__index__") and not isinstance(move, bool):
                expected += f". Return moves[{move}] instead of the number"
            elif isinstance(move, tuple | list):
                expected += ". Return just one item, such as the first, which is [0]"
            elif isinstance(move, str):
                expected += f". They are {gesture_list(self.setup)}"
            raise self.illegal(move, expected)
        return text


class Foreign(Player):
    """The base class of formats that see one round at a time, and have a fixed set of gestures."""

    #: The sets of gestures that the format can play, in the order in which it numbers them.
    gesture_sets: tuple[tuple[str, ...], ...] = (_CLASSIC,)

    def __init__(self, function: Any, setup: Setup) -> None:
        super().__init__(function, setup)
        if setup["standard"] not in self.gesture_sets:
            games = "classic and rpsls" if len(self.gesture_sets) > 1 else "classic"
            raise CallFailed(
                "load",
                f"{setup['file']} is in the {self.format} format, which cannot play "
                f"{setup['game']}. It can play {games}; choose the game with --game",
            )
        self.names: tuple[str, ...] = setup["standard"]
        self._numbers = [self.names.index(name) for name in setup["gestures"]]
        self._answer: int | None = None

    def move(self, request: Rounds) -> str:
        # These bots keep their own history, so in a resumed match they go through every past round.
        if self._answer is None:
            self._answer = self.ask(None, None)
        for mine, theirs in request:
            self._answer = self.ask(self._numbers[mine], self._numbers[theirs])
        return self.names[self._answer]

    def ask(self, mine: int | None, theirs: int | None) -> int:
        """Return the next gesture's number, given the last round's, or None before the first."""
        raise NotImplementedError

    def parse_letter(self, value: object) -> int:
        if isinstance(value, str) and value in LETTERS:
            return LETTERS.index(value)
        raise self.illegal(value, '"R", "P" or "S"')


class FreeCodeCamp(Foreign):
    """``player(prev_play)``, with the letters R, P and S."""

    format = "fcc"

    def ask(self, mine: int | None, theirs: int | None) -> int:
        previous = "" if theirs is None else LETTERS[theirs]
        return self.parse_letter(self.function(previous))


class Histories(Foreign):
    """``move(my_history, their_history)``, with strings of r, p and s."""

    format = "histories"
    _mine = ""
    _theirs = ""

    def ask(self, mine: int | None, theirs: int | None) -> int:
        if mine is not None and theirs is not None:
            self._mine += LETTERS[mine].lower()
            self._theirs += LETTERS[theirs].lower()
        move = self.function(self._mine, self._theirs)
        if isinstance(move, str) and move.upper() in LETTERS:
            return LETTERS.index(move.upper())
        raise self.illegal(move, '"r", "p" or "s"')


class MoveLearn(Player):
    """An object with ``move()`` and ``learn(my_move, their_move)``, which use gestures' names."""

    format = "move-learn"

    def __init__(self, bot: Any, setup: Setup) -> None:
        super().__init__(bot.move, setup)
        if not setup["gestures"]:
            raise CallFailed(
                "load",
                f"{setup['file']} uses move() and learn(), which work only in gesture games. "
                "For this game, write def choose(view, moves)",
            )
        from .views import GestureViews

        self._learn = bot.learn
        self._views = GestureViews(setup)
        # A bot may compare moves with `is`. Interned names are the same objects as its literals.
        self._names = [sys.intern(str(gesture)) for gesture in self._views.ruleset.gestures]
        #: The object that move() last returned, under the name of its gesture.
        self._returned: dict[str, object] = {}

    def move(self, request: Rounds) -> str:
        for mine, theirs in request:
            name = self._names[mine]
            self._learn(self._returned.get(name, name), self._names[theirs])
        move = self.function()
        text = self._views.text_of(move, self._views.ruleset.gestures)
        if text is None:
            raise self.illegal(move, "the name of a gesture")
        self._returned = {text: move}
        return text


class Kaggle(Foreign):
    """``agent(observation, configuration)``, with gestures as numbers."""

    format = "kaggle"
    gesture_sets = BOTH_SETS

    def __init__(self, function: Any, setup: Setup) -> None:
        super().__init__(function, setup)
        self._episode = kaggle.Episode(len(self.names), setup["rounds"], setup["move_seconds"])
        self._has_warned_of_none = False
        self._argument_count = _argument_count(function)

    def ask(self, mine: int | None, theirs: int | None) -> int:
        arguments = self._episode.arguments(mine, theirs, self.setup["overage_seconds"])
        try:
            return self._parse_action(self.function(*arguments[: self._argument_count]))
        except Exception:
            if self._episode.step == kaggle.ROUNDS_ON_KAGGLE:
                self.setup["send_note"](
                    "tip",
                    "This bot failed in round 1,000. Kaggle plays only 999 rounds, so a list in "
                    "the bot may be too short. Make it longer, or play with --rounds 999.",
                )
            raise

    def _parse_action(self, action: Any) -> int:
        if action is None:
            self._warn_of_none()
            return 0
        # numpy has a bool of its own.
        is_bool = isinstance(action, bool) or type(action).__name__ in ("bool", "bool_")
        if not is_bool:
            try:
                number = operator.index(action)
            except TypeError:
                pass
            else:
                if 0 <= number < len(self.names):
                    return number
        raise self.illegal(action, f"a whole number from 0 to {len(self.names) - 1}")

    def _warn_of_none(self) -> None:
        if not self._has_warned_of_none:
            self._has_warned_of_none = True
            self.setup["send_note"](
                "tip",
                f"{self.subject()} returned None, which Kaggle plays as 0 (rock). "
                "Is a return statement missing?",
            )


def _argument_count(agent: Any) -> int:
    """Return how many arguments a Kaggle agent takes. Kaggle passes it no more than that."""
    code = getattr(agent, "__code__", None)
    if not code:
        return 2
    count: int = code.co_argcount
    return count - 1 if hasattr(agent, "__self__") else count
