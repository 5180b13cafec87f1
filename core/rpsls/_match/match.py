"""A match: one playing of a game. It holds all the hidden state, and checks every move."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypedDict, Unpack, overload

from rpsls._engine.chance import Chance, as_integer, seed_or_fresh
from rpsls._engine.errors import IllegalMove, InvalidArgument, RecordError, RulesetError
from rpsls._engine.game import SEATS, AnyGame, Game, Length, NumberedMoves, Outcome, first_state
from rpsls._engine.history import History
from rpsls._engine.source import Source
from rpsls._engine.text import listed, one_line, quoted
from rpsls._engine.typing import ViewT
from rpsls._load import GestureGame, load
from rpsls._match.record import Record, parse_record
from rpsls._plugins.catalogue import Catalogue, Loadable, installed

if TYPE_CHECKING:
    from rpsls.gestures.ruleset import GestureView

_MAX_MOVES_LISTED = 8
# Each is a winner and a reason. Both seats can forfeit at once, but only one can resign.
_EARLY_ENDINGS = {
    (0, "resigned"),
    (1, "resigned"),
    (0, "forfeited"),
    (1, "forfeited"),
    (None, "forfeited"),
}


class _Settings(TypedDict, total=False):
    best_of: int | None
    rounds: int | None
    seed: int | None
    names: Sequence[str]
    bots: Sequence[str | None]


class Match(Generic[ViewT]):
    """One playing of a game between two seats, numbered 0 and 1.

    The match is the referee. It checks each move, keeps it hidden until every seat that owes a
    move has made one, and shows each seat only what that seat may know.

    >>> import rpsls
    >>> match = rpsls.Match("classic", best_of=1)
    >>> match.submit(0, "rock")
    >>> match.waiting
    (1,)
    >>> match.submit(1, "paper")
    >>> match.outcome.winner
    1

    A match does nothing until it is called: it has no loop, clock or I/O, and it never moves for
    a bot. Use a ``Sitting`` for that. It is not thread-safe, so use it from one thread at a time.
    Every method that takes a seat raises RpslsError if the seat is not 0 or 1.

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        best_of: End when a seat has won more than half of this many rounds. It must be odd.
        rounds: End after exactly this many rounds. With neither limit, a game of gestures goes
            on for ever, and other games are played to their own end.
        seed: Decides every shuffle and roll. By default a random one is chosen.
        names: The two players' names, for messages and the record.
        bots: For each seat, the name of the bot that plays it, or None for a person. These are
            only labels.

    Attributes:
        game: The game that is being played.
        seed: The seed. Keep it from the players, who could work out every shuffle from it.
        length: ``best_of`` and ``rounds`` together, as a ``Length``.
        names: The names of the players in seats 0 and 1.
        bots: For each seat, the name of its bot, or None for a person.
        waiting: The seats that still have to move. It is empty when the match is over.
        earlier_players: In a record from rpsls 1.2, the players who left a seat to someone else.
            Each is a tuple of the seat, the name, and how many moves and steps there had been.

    Raises:
        RpslsError: If an argument is invalid, or the game is not played in rounds and a length
            is given. The error is also a ValueError.
    """

    @overload
    def __init__(
        self: Match[GestureView], game: GestureGame, **settings: Unpack[_Settings]
    ) -> None: ...
    @overload
    def __init__(
        self, game: Game[Any, ViewT, Any] | Loadable, **settings: Unpack[_Settings]
    ) -> None: ...
    def __init__(
        self,
        game: AnyGame | Loadable,
        *,
        best_of: int | None = None,
        rounds: int | None = None,
        seed: int | None = None,
        names: Sequence[str] = ("Player 1", "Player 2"),
        bots: Sequence[str | None] = (None, None),
    ) -> None:
        if not _is_pair(names):
            raise InvalidArgument('names must be a list of two names, as in names=["Ann", "Bo"].')
        if not _is_pair(bots) or any(bot and type(bot) is not str for bot in bots):
            raise InvalidArgument(
                'bots must have a name or None for each seat, as in bots=[None, "random"].'
            )
        self.game: Any = load(game)
        self.length = Length(best_of, rounds)
        self.seed = seed_or_fresh(seed)
        self.names = (one_line(str(names[0])), one_line(str(names[1])))
        self.bots = (bots[0] or None, bots[1] or None)
        self.earlier_players: list[tuple[int, str, int, int]] = []
        self.had_hints = False
        #: How many times the game has gone on to its next state.
        self.steps = 0
        #: The outcome, if a seat has resigned or forfeited.
        self.early_outcome: Outcome | None = None
        #: For each seat, maps a step in which the computer stood in to the index of that move.
        self.stand_ins: tuple[dict[int, int], dict[int, int]] = ({}, {})
        self.waiting: tuple[int, ...]
        self._locked: dict[int, Any]
        self._chance = Chance(self.seed)
        self._moves_by_seat: tuple[list[Any], list[Any]] = ([], [])
        self._set_state(first_state(self.game, self._chance, self.length))
        # A view of a game in rounds may already tell a bot its seat and how many moves it has made.
        self._numbers_its_moves = not (
            hasattr(self.game, "start_rounds") and hasattr(self.view(0), "seat")
        )

    @property
    def best_of(self) -> int | None:
        """The N of a best-of-N match, or None."""
        return self.length.best_of

    @property
    def rounds(self) -> int | None:
        """The number of rounds in a match of a fixed length, or None."""
        return self.length.rounds

    @property
    def outcome(self) -> Outcome | None:
        """How the match ended, or None if it is not over."""
        if self.waiting:
            return None
        return self.early_outcome or self.game.outcome(self._state)

    @property
    def points(self) -> tuple[float, float] | None:
        """Each seat's points so far, or None if the game has no ``points_so_far`` method."""
        points_so_far = getattr(self.game, "points_so_far", None)
        return points_so_far(self._state) if points_so_far else None

    @property
    def has_begun(self) -> bool:
        """Whether anyone has moved, resigned or forfeited.

        A bot's first move does not count while it is still waiting for the other seat's.
        """
        if self.early_outcome:
            return True
        moves_made = sum(map(len, self._moves_by_seat))
        locked_by_bots = sum(1 for seat in self._locked if self.bots[seat])
        return moves_made > locked_by_bots

    def moves_made(self, seat: int) -> int:
        """Return how many moves the seat has made, including a locked one."""
        return len(self._moves_by_seat[_valid_seat(seat)])

    def view(self, seat: int | None) -> ViewT:
        """Return what the seat may know, or what both seats know if ``seat`` is None.

        A view never includes a locked move, so it is safe to send to that seat's player or bot.
        It is a snapshot, and does not change as the match goes on.
        """
        view: ViewT = self.game.view(self._state, None if seat is None else _valid_seat(seat))
        return view

    def moves(self, seat: int) -> Sequence[Any]:
        """Return the seat's legal moves, or an empty sequence if it is not that seat's turn."""
        if _valid_seat(seat) not in self.waiting:
            return ()
        legal = self._legal_cache[seat]
        if legal is None:
            legal = tuple(self.game.moves(self._state, seat))
            if self._numbers_its_moves:
                legal = NumberedMoves(legal)
                legal.made = len(self._moves_by_seat[seat])
                legal.seat = seat
            self._legal_cache[seat] = legal
        return legal

    def locked(self, seat: int) -> Any:
        """Return the seat's locked move, or None if it has none.

        A move is locked from when it is submitted until the other seat has moved too. Show it
        only to the player who made it.
        """
        return self._locked.get(_valid_seat(seat))

    def moves_by(self, seat: int) -> Sequence[Any]:
        """Return the seat's moves so far, oldest first.

        They include a locked move and any that the game keeps secret, so show them only to the
        player who made them.
        """
        return History(self._moves_by_seat[_valid_seat(seat)], self.moves_made(seat))

    def stood_in(self, seat: int) -> tuple[int, ...]:
        """Return the indexes, in ``moves_by(seat)``, of the moves made with ``stand_in``."""
        return tuple(self.stand_ins[_valid_seat(seat)].values())

    def submit(self, seat: int, move: object, *, stand_in: bool = False) -> None:
        """Make a move for a seat.

        If the other seat still has to move, this move is locked: it stays hidden and cannot be
        changed. Once all the moves are in, the game goes on to its next state.

        >>> import rpsls
        >>> match = rpsls.Match("classic")
        >>> match.submit(0, "Rock")
        >>> match.submit(1, "sci")
        >>> match.view(0).wins
        1

        Args:
            seat: 0 or 1.
            move: One of ``moves(seat)``, or any text that a player may type for it.
            stand_in: True if the computer is making this move for an absent person. The record
                and the log then say so.

        Raises:
            IllegalMove: If the move is unknown or against the rules, it is not the seat's turn,
                the seat has already moved, or the match is over. The match is then unchanged.
            AmbiguousMove: If the text could mean several moves. This is a kind of IllegalMove.
        """
        seat = _valid_seat(seat)
        move = self.legal_move(seat, move)
        step = self.steps
        if len(self.waiting) > 1:
            self._locked[seat] = move
            self.waiting = (1 - seat,)
        else:
            self._set_state(self.game.step(self._state, {**self._locked, seat: move}, self._chance))
            self.steps += 1
        if stand_in:
            self.stand_ins[seat][step] = len(self._moves_by_seat[seat])
        self._moves_by_seat[seat].append(move)

    def resign(self, seat: int) -> None:
        """End the match because this seat gives up. The other seat wins, whoever's turn it is.

        Raises:
            IllegalMove: If the match is already over.
        """
        self.stop(1 - _valid_seat(seat), "resigned")

    def forfeit(self, seat: int) -> None:
        """End the match because this seat is disqualified, for example for being too slow.

        The other seat wins, whoever's turn it is.

        Raises:
            IllegalMove: If the match is already over.
        """
        self.stop(1 - _valid_seat(seat), "forfeited")

    def replay(
        self, moves: Sequence[Sequence[str]], stand_ins: Sequence[Iterable[int]] = ((), ())
    ) -> None:
        """Play moves that you stored yourself, to bring a new match back to where the old one was.

        Make the new match with the same game, length and seed as the old one.

        Args:
            moves: For each seat, a list of ``str(move)`` for each of its ``moves_by``.
            stand_ins: For each seat, what ``stood_in`` returned.

        Raises:
            RecordError: If the rules do not allow one of the moves. Those before it stay played.
        """
        played = self._moves_by_seat
        stood_in = [set(indexes) for indexes in stand_ins]
        while behind := [seat for seat in SEATS if len(played[seat]) < len(moves[seat])]:
            seat = behind[0] if behind[0] in self.waiting else behind[-1]
            index = len(played[seat])
            text = str(moves[seat][index])
            try:
                self.submit(seat, text, stand_in=index in stood_in[seat])
                if str(played[seat][-1]) != text:
                    written = quoted(str(played[seat][-1]))
                    raise IllegalMove(f"{quoted(text)} should be written as {written}.")
            except IllegalMove as error:
                raise RecordError(
                    f"The record breaks its rules at move {index + 1:,} of {self.names[seat]}. "
                    f"{error}"
                ) from None

    def to_json(self) -> str:
        """Return the match's record: JSON text from which ``from_json`` can restore it.

        The record includes the seed and any locked move, so keep it from the players until the
        match is over.

        Raises:
            RecordError: If the ruleset has a value that JSON cannot hold, such as a date.
        """
        return self.record().to_json()

    @classmethod
    def from_json(cls, text: str | bytes, catalogue: Catalogue | None = None) -> Match:
        """Restore a match from its record.

        Every move is played again and checked against the ruleset in the record. The ruleset's
        original file is not needed, and no file that the record names is run.

        Args:
            text: What ``to_json`` returned, or the bytes of a file that holds it.
            catalogue: Where to find the game's family. The default is the installed plugins.

        Raises:
            RecordError: If the record is damaged, needs a newer rpsls or a missing plugin, or
                has moves that its rules do not allow.
        """
        return cls.from_record(parse_record(text), (catalogue or installed()).read)

    def __repr__(self) -> str:
        return f"<Match of {self.game.source.name}, waiting for {self.waiting}>"

    # The manual does not show the rest, which is for rpsls itself.

    def record(self) -> Record:
        """Return the match as it is now. This copies no moves, and any thread may use it."""
        return Record(
            self.game.source.named_table,
            self.seed,
            self.length,
            self.names,
            self.bots,
            (self.moves_by(0), self.moves_by(1)),
            self.outcome,
            stand_ins=(self.stood_in(0), self.stood_in(1)),
            had_hints=self.had_hints,
            earlier_players=self.earlier_players,
        )

    @staticmethod
    def from_record(record: Record, read: Callable[[Source], AnyGame]) -> Match:
        """Replay a record, checking every move. ``read`` makes the game from its ruleset."""
        try:
            match = Match(
                read(Source(record.ruleset)),
                best_of=record.length.best_of,
                rounds=record.length.rounds,
                seed=record.seed,
                names=record.names,
                bots=record.bots,
            )
        except (RulesetError, InvalidArgument) as error:
            raise RecordError(f"The record cannot be played. {error}") from None
        match.replay(record.moves, record.stand_ins)
        match.had_hints = record.had_hints
        match.earlier_players = list(record.earlier_players)
        ending = record.outcome
        if ending and match.waiting and (ending.winner, ending.reason) in _EARLY_ENDINGS:
            match.stop(ending.winner, ending.reason)
        if match.outcome != ending:
            raise RecordError("The record is damaged: its outcome does not match its moves.")
        return match

    @property
    def has_locked_move(self) -> bool:
        """Whether one seat has moved, and is waiting for the other."""
        return bool(self._locked)

    @property
    def revealed(self) -> Any:
        """The secrets that the game reveals when it is over, or None."""
        reveal = getattr(self.game, "reveal_at_end", None)
        return reveal(self._state) if reveal and not self.waiting else None

    def moves_by_earlier_players(self, seat: int) -> int:
        """Return how many of the seat's moves were made before its current player took over."""
        counts = [moves for held, _, moves, _ in self.earlier_players if held == seat]
        return max(counts, default=0)

    def legal_move(self, seat: int, move: object) -> Any:
        """Return the move that ``submit`` would play, without playing it, or raise IllegalMove."""
        legal = self.moves(seat)
        if not legal:
            raise IllegalMove(self._why_cannot_move(seat))
        if not isinstance(move, bool):
            try:
                return legal[legal.index(move)]
            except ValueError:
                pass
        if not isinstance(move, str) and type(move) not in map(type, legal):
            raise IllegalMove(f"{quoted(move)} is not a move. Give one of the moves, or its text.")
        # The game is given only the seat's view, so that its error message cannot leak a secret.
        parsed = self.game.read_move(self.view(seat), str(move))
        if parsed not in legal:
            message = f"{quoted(str(parsed))} cannot be played now."
            if len(legal) <= _MAX_MOVES_LISTED:
                message += f" Choose {listed(legal, 'or')}."
            raise IllegalMove(message)
        return legal[legal.index(parsed)]

    def stop(self, winner: int | None, reason: str | None) -> None:
        """End the match early. There is no winner if both seats forfeit."""
        if not self.waiting:
            raise IllegalMove("The match is over.")
        self.early_outcome = Outcome(winner, self.points, reason)
        self.waiting = ()
        self._locked = {}

    def add_rounds(self, rounds: Sequence[dict[int, Any]]) -> None:
        """Play many rounds at once, for speed. The caller must have checked every move."""
        state = self._state
        for moves in rounds:
            state = self.game.step(state, moves, self._chance)
        for seat in SEATS:
            self._moves_by_seat[seat].extend([moves[seat] for moves in rounds])
        self.steps += len(rounds)
        self._set_state(state)

    def _set_state(self, state: object) -> None:
        self._state = state
        self.waiting = tuple(self.game.to_move(state))
        self._locked = {}
        self._legal_cache: list[tuple[Any, ...] | None] = [None, None]

    def _why_cannot_move(self, seat: int) -> str:
        if not self.waiting:
            return "The match is over."
        if seat in self._locked:
            return f"{self.names[seat]} has already chosen, and the first move stands."
        return f"It is {self.names[1 - seat]}'s turn."


def _is_pair(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _valid_seat(seat: object) -> int:
    number = seat if type(seat) is int else as_integer(seat)
    if number != 0 and number != 1:
        raise InvalidArgument(f"The seats are 0 and 1, not {quoted(seat)}.")
    return number
