"""What a game must do for a match to play it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, runtime_checkable

from rpsls._engine.chance import Chance, as_integer
from rpsls._engine.errors import WrongCall
from rpsls._engine.source import Source
from rpsls._engine.text import counted, quoted

State = TypeVar("State")
View = TypeVar("View")
Move = TypeVar("Move")

SEATS = (0, 1)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a match ended. ``winner`` is a seat, or None for a draw."""

    winner: int | None
    #: Each seat's points, in a game that keeps any.
    points: tuple[float, float] | None = None
    #: "resigned" or "forfeited"; None for a match that was played to its end.
    reason: str | None = None

    def __repr__(self) -> str:
        reason = f", reason={self.reason!r}" if self.reason else ""
        return f"Outcome(winner={self.winner!r}, points={self.points!r}{reason})"


class Game(Protocol[State, View, Move]):
    """Rules for two seats, as pure functions over immutable state."""

    @property
    def source(self) -> Source:
        """The ruleset that this game was read from. Records carry it."""

    def describe(self) -> Iterable[str]:
        """The rules in words, a line at a time."""

    def start(self, chance: Chance) -> State: ...

    def to_move(self, state: State) -> tuple[int, ...]:
        """The seats that move next, in order: both at once, one, or none when it is over."""

    def view(self, state: State, seat: int | None) -> View:
        """What the seat may know; for None, what both know. ``str(view)`` is the plain screen."""

    def moves(self, state: State, seat: int) -> Sequence[Move]:
        """The legal moves of a seat that is to move. There is at least one."""

    def step(self, state: State, moves: Mapping[int, Move], chance: Chance) -> State:
        """The next state, given a legal move for each seat that was to move."""

    def outcome(self, state: State) -> Outcome | None: ...

    def read_move(self, view: View, text: str) -> Move:
        """The move that the text means, ``str(move)`` among others; or IllegalMove, with why."""


AnyGame = Game[Any, Any, Any]


@dataclass(frozen=True, slots=True)
class Length:
    """How long a match of rounds lasts. With neither limit it is open-ended."""

    best_of: int | None = None
    rounds: int | None = None

    def __post_init__(self) -> None:
        for field, label in (("best_of", "Best of N"), ("rounds", "A match of N rounds")):
            if (given := getattr(self, field)) is None:
                continue
            number = as_integer(given)
            if number is None or number < 1:
                raise WrongCall(f"{label} needs a whole number from 1 up, not {given!r}.")
            object.__setattr__(self, field, number)
        if self.best_of and self.rounds:
            raise WrongCall("A match is either a best of N or a fixed number of rounds, not both.")
        if self.best_of and self.best_of % 2 == 0:
            raise WrongCall(
                f"A best of {self.best_of} can end level. Use an odd number, "
                f"such as {self.best_of + 1}."
            )

    def __bool__(self) -> bool:
        return bool(self.best_of or self.rounds)

    def __str__(self) -> str:
        if self.rounds:
            return counted(self.rounds, "round")
        return f"Best of {self.best_of}" if self.best_of else "Open-ended"

    def is_over(self, played: int, wins: Sequence[int]) -> bool:
        """Whether a match has ended, after this many rounds and each seat's wins among them."""
        return played == self.rounds or (self.best_of is not None and max(wins) * 2 > self.best_of)


@runtime_checkable
class PlayedInRounds(Protocol):
    """A game whose players may choose the length. Its views count the rounds in ``played``."""

    def start_rounds(self, chance: Chance, length: Length) -> Any: ...


class Bot(Protocol):
    """A computer player. It is made for one match, and is never handed the match itself."""

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        """One of the moves, or its text."""


def require_game(game: object) -> None:
    if not hasattr(game, "to_move"):
        raise WrongCall(f"This needs a game from rpsls.load(), not {quoted(game)}.")
