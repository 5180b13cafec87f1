"""A match's log. Each line is put into words only when it is read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from rpsls._engine.chance import Chance
from rpsls._engine.game import SEATS, first_state
from rpsls._engine.text import one_line
from rpsls._match.match import Match
from rpsls._sitting.secrecy import Secrecy
from rpsls.present import Line, Perspective, Presenter

Names = tuple[str, str]


def names_at(match: Match, step: int) -> Names:
    """Return the names of those who held the seats at a step. They differ if one was handed on."""
    first, second = (_earlier_player(match, seat, step) or match.names[seat] for seat in SEATS)
    return first, second


def event_log(
    match: Match, presenter: Presenter, seen: Perspective, events: Sequence[Any]
) -> Sequence[Line]:
    """Return the log of a game whose presenter has events."""

    def line_at(index: int, names: Names) -> Line:
        perspective = seen if names == seen.names else replace(seen, names=names)
        return presenter.tell(perspective, events[index])

    return _annotated_log(match, len(events), line_at)


def _annotated_log(
    match: Match, length: int, line_at: Callable[[int, Names], Line]
) -> Sequence[Line]:
    """Return a log of ``length`` lines, with a note on each move that someone else played."""
    stand_ins = match.stand_ins
    # Lines can be matched with moves only if there is one line for each step.
    if length != match.steps or not (any(stand_ins) or match.earlier_players):
        return _LazyLog(length, lambda index: line_at(index, match.names))

    def annotated_line_at(index: int) -> Line:
        names = names_at(match, index)
        line = line_at(index, names)
        note = ""
        for seat in SEATS:
            if index in stand_ins[seat]:
                note += f" (the computer played for {names[seat]})"
            elif _earlier_player(match, seat, index) and line.seat in (None, seat):
                note += f" (played by {names[seat]}, before the seat was handed on)"
        brief = line.brief + note if line.brief else ""
        return replace(line, text=line.text + note, brief=brief)

    return _LazyLog(length, annotated_line_at)


def _earlier_player(match: Match, seat: int, step: int) -> str | None:
    for held_seat, name, _, steps in match.earlier_players:
        if held_seat == seat and step < steps:
            return one_line(name)
    return None


class _LazyLog(Sequence[Line]):
    def __init__(self, length: int, line_at: Callable[[int], Line]) -> None:
        self._indexes = range(length)
        self._line_at = line_at

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._line_at(position) for position in self._indexes[index]]
        return self._line_at(self._indexes[index])


class _Step(NamedTuple):
    moves: dict[int, object]
    #: The state that it started from.
    before: object
    #: Whether the watchers' view was the whole state afterwards.
    hides_nothing_after: bool


class MoveLog:
    """The log of a game whose presenter has no events: the moves that each reader may know.

    A match keeps its state to itself, so this plays the same moves on a state of its own.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self._chance = Chance(match.seed)
        self._state = first_state(match.game, self._chance, match.length)
        self._made = [0, 0]
        self._steps: list[_Step] = []
        self._secrecy = Secrecy(match.game)
        self._visible_cache: dict[tuple[int, int | None], set[int]] = {}

    def lines(self, *readers: int | None) -> Sequence[Line]:
        """Return the log so far, naming only the moves that one of the readers can know."""
        while len(self._steps) < self.match.steps:
            self._step()
        return _annotated_log(self.match, len(self._steps), partial(self._line, readers))

    def _step(self) -> None:
        game = self.match.game
        before = self._state
        moves = {}
        for seat in sorted(game.to_move(before)):
            moves[seat] = self.match.moves_by(seat)[self._made[seat]]
            self._made[seat] += 1
        self._state = after = game.step(before, dict(moves), self._chance)
        view = game.view(after, None)
        self._steps.append(_Step(moves, before, type(view) is type(after) and view == after))

    def _line(self, readers: Sequence[int | None], index: int, names: Names) -> Line:
        step = self._steps[index]
        known: set[int | None] = set(step.moves) if step.hides_nothing_after else set(readers)
        for reader in readers:
            if not known.issuperset(step.moves):
                known |= self._visible_to(reader, index)
        parts = [
            f"{names[seat]}: {move}" if seat in known else f"{names[seat]} moved"
            for seat, move in step.moves.items()
        ]
        sole_mover = next(iter(step.moves)) if len(step.moves) == 1 else None
        return Line("; ".join(parts), seat=sole_mover)

    def _visible_to(self, reader: int | None, index: int) -> set[int]:
        if (index, reader) not in self._visible_cache:
            step = self._steps[index]
            self._visible_cache[index, reader] = self._secrecy.visible(
                step.before, step.moves, reader
            )
        return self._visible_cache[index, reader]
