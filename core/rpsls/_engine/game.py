"""The interfaces of a game and a bot, and a match's length and outcome."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, runtime_checkable

from rpsls._engine.chance import Chance, as_integer
from rpsls._engine.errors import InvalidArgument
from rpsls._engine.source import Source
from rpsls._engine.text import counted

State = TypeVar("State")
View = TypeVar("View")
Move = TypeVar("Move")

SEATS = (0, 1)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a match ended.

    Attributes:
        winner: The winning seat, 0 or 1, or None for a draw.
        points: Each seat's points, or None if the game does not keep points.
        reason: "resigned" or "forfeited" if the match was stopped early, and otherwise None.
    """

    winner: int | None
    points: tuple[float, float] | None = None
    reason: str | None = None

    def __repr__(self) -> str:
        reason = f", reason={self.reason!r}" if self.reason else ""
        return f"Outcome(winner={self.winner!r}, points={self.points!r}{reason})"


class Game(Protocol[State, View, Move]):
    """The rules of a game for two players, who sit in seats 0 and 1.

    To write a game, write a class with these members. It need not inherit from this one.

    A game object never changes. Its methods take a *state*, which is the whole position including
    any secrets, and ``step`` returns the next state. A *view* is the part of a state that one
    seat may know. States and views should be immutable and compare by value, as named tuples do.

    A game may also have any of these methods:

    - ``start_rounds(chance, length)`` returns the first state of a match with a ``Length``. The
      views of such a game count the rounds in an attribute ``played``.
    - ``sample_state(view, chance)`` makes up a state that the view could have come from, so that
      the planner bot can play a game with secrets.
    - ``points_so_far(state)`` returns both seats' points, for a match that is stopped early.
    - ``reveal_at_end(state)`` returns secrets for the presenter to show when the match is over.
    """

    @property
    def source(self) -> Source:
        """The ruleset that this game was read from. It is stored in every record."""

    def describe(self) -> Iterable[str]:
        """Return the rules in words, as lines of text."""

    def start(self, chance: Chance) -> State:
        """Return the first state. Use only ``chance`` to shuffle or roll dice."""

    def to_move(self, state: State) -> tuple[int, ...]:
        """Return the seats that move next.

        That is ``(0, 1)`` if both choose at once, ``(0,)`` or ``(1,)`` for one seat's turn, and
        ``()`` when the match is over.
        """

    def view(self, state: State, seat: int | None) -> View:
        """Return what the seat may know, or what both seats know if ``seat`` is None.

        If the game has no presenter, players are shown ``str(view)``.
        """

    def moves(self, state: State, seat: int) -> Sequence[Move]:
        """Return the legal moves of a seat that is to move. There must be at least one.

        Menus and records use ``str(move)``.
        """

    def step(self, state: State, moves: Mapping[int, Move], chance: Chance) -> State:
        """Return the next state, without changing the old one.

        Args:
            state: The current state.
            moves: A legal move for each seat that was to move, by seat.
            chance: The only source of randomness that the game may use.
        """

    def outcome(self, state: State) -> Outcome | None:
        """Return how the match ended, or None if it is not over."""

    def read_move(self, view: View, text: str) -> Move:
        """Return the move that a player's text means. It must accept ``str(move)`` for any move.

        It is given the player's view rather than the state, so that an error cannot leak a secret.

        Raises:
            IllegalMove: If the text is not a legal move. The message tells the player why.
        """


AnyGame = Game[Any, Any, Any]


@dataclass(frozen=True, slots=True)
class Length:
    """How long a match of rounds lasts. With neither limit it is open-ended, and counts as false.

    >>> from rpsls import Length
    >>> str(Length(best_of=3)), str(Length(rounds=10)), str(Length())
    ('Best of 3', '10 rounds', 'Open-ended')

    Attributes:
        best_of: An odd number. The match ends when a seat has won more than half of this many
            rounds. Ties do not count.
        rounds: The exact number of rounds to play, including ties.

    Raises:
        RpslsError: If both are given, if either is not a whole number from 1 up, or if
            ``best_of`` is even.
    """

    best_of: int | None = None
    rounds: int | None = None

    def __post_init__(self) -> None:
        for field, label in (("best_of", "Best of N"), ("rounds", "A match of N rounds")):
            given = getattr(self, field)
            if given is None:
                continue
            number = as_integer(given)
            if number is None or number < 1:
                raise InvalidArgument(f"{label} needs a whole number from 1 up, not {given!r}.")
            object.__setattr__(self, field, number)
        if self.best_of and self.rounds:
            raise InvalidArgument(
                "A match is either a best of N or a fixed number of rounds, not both."
            )
        if self.best_of and self.best_of % 2 == 0:
            raise InvalidArgument(
                f"A best of {self.best_of} can end in a draw. Use an odd number, "
                f"such as {self.best_of + 1}."
            )

    def __bool__(self) -> bool:
        return bool(self.best_of or self.rounds)

    def __str__(self) -> str:
        if self.rounds:
            return counted(self.rounds, "round")
        return f"Best of {self.best_of}" if self.best_of else "Open-ended"

    def is_over(self, played: int, wins: Sequence[int]) -> bool:
        """Return whether a match of this length has ended.

        Args:
            played: The number of rounds played, including ties.
            wins: The number of rounds that each seat has won.
        """
        if self.best_of is not None:
            return max(wins) * 2 > self.best_of
        return played == self.rounds


@runtime_checkable
class PlayedInRounds(Protocol):
    """A game whose players may choose the length. Its views count the rounds in ``played``."""

    def start_rounds(self, chance: Chance, length: Length) -> Any: ...


def first_state(game: AnyGame, chance: Chance, length: Length) -> Any:
    """Return the state in which a match of this length starts."""
    if not length:
        return game.start(chance)
    if isinstance(game, PlayedInRounds):
        return game.start_rounds(chance, length)
    raise InvalidArgument(
        f"{game.source.name} is played to its own end, so it takes no number of rounds."
    )


class NumberedMoves(tuple[Any, ...]):
    """A seat's legal moves, with the seat and the number of moves that it has already made.

    A bot that joins a match under way needs these, and not every game's view has them.
    """

    made = 0
    seat = 0


class Bot(Protocol):
    """A computer player: any object with a ``choose`` method.

    A new bot is made for each match. It sees only its own seat's view, and never the match.
    """

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        """Return one of the legal moves, or its text.

        Args:
            view: What the bot's seat may know, from ``match.view(seat)``.
            moves: The legal moves, from ``match.moves(seat)``.
        """
