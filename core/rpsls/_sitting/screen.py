"""What one screen may show and do. A frontend asks, and draws the answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rpsls._engine.errors import AmbiguousMove, IllegalMove, RpslsError
from rpsls._engine.game import SEATS
from rpsls._engine.match import Match
from rpsls._engine.text import fold, listed, quoted
from rpsls._sitting.booths import with_booths_filled
from rpsls._sitting.log import MoveLog, log_of
from rpsls.present import Cell, Choice, Hint, Line, Page, Perspective, Scene

if TYPE_CHECKING:
    from rpsls._sitting.sitting import Sitting


class Screen:
    """One seat's screen, or a watcher's. Get one from a sitting."""

    def __init__(self, sitting: Sitting, seat: int | None) -> None:
        self._sitting, self._seat = sitting, seat
        self._moves: MoveLog | None = None

    @property
    def seat(self) -> int | None:
        """Whose side is up; None where only what both know is."""
        return self._seat

    @property
    def mover(self) -> int | None:
        """The person who may move from this screen now."""
        seat, match = self.seat, self._sitting.match
        return seat if seat is not None and seat in match.waiting and not match.bots[seat] else None

    @property
    def passing_to(self) -> int | None:
        """The person who must be handed the screen, and call ``show_side``, before play goes on."""
        return None

    def show_side(self) -> None:
        """The next person has the screen to themselves."""

    @property
    def secret(self) -> bool:
        """Whether to hide what is typed or picked, as someone looks on who chooses at once."""
        return False

    @property
    def gives_hints(self) -> bool:
        """Whether this match has hints. There are none against a person."""
        sitting = self._sitting
        adviser = fold(sitting.presenter.adviser or "")
        return any(sitting.match.bots) and adviser in sitting.catalogue._bots

    def scene(self, considering: Choice | None = None) -> Scene:
        """``considering`` is a choice that is selected, but not yet played."""
        match, seen = self._sitting.match, self._perspective(self.seat)
        scene = self._sitting.presenter.scene(seen)
        if self.passing_to is not None:
            scene = replace(scene, status=f"Pass the screen to {match.names[self.passing_to]}.")
        elif not scene.status:
            scene = replace(scene, status=seen.ending or self._whose_move())
        if scene.layout != "booths":
            return scene
        locked = [str(move) for move in map(match.locked, self._people) if move is not None]
        own = considering
        if locked and seen.you is not None:
            own = next((c for c in scene.choices if c.moves and c.moves[0].text in locked), None)
        choosing = bool(locked or considering)
        return with_booths_filled(scene, match, choosing=choosing, you=seen.you, own=own)

    def log(self) -> Sequence[Line]:
        """What has happened, oldest first. Each entry is worded only when it is read."""
        presenter, match = self._sitting.presenter, self._sitting.match
        seen = self._perspective(self._reader)
        if (events := presenter.events(seen)) is not None:
            return log_of(match, len(events), lambda index: presenter.tell(seen, events[index]))
        if self._moves is None or self._moves.match is not match:
            self._moves = MoveLog(match)
        moves = self._moves
        return log_of(match, moves.catch_up(), lambda index: moves.line(index, seen.seat))

    def submit(self, move: object) -> None:
        """Make the mover's move, or raise IllegalMove in words that are safe on this screen."""
        match, seat, secret = self._sitting.match, self.seat, self.secret
        if seat is None:
            raise IllegalMove("The match is over." if match.outcome else "This screen is watching.")
        try:
            self._sitting.submit(seat, move)
        except IllegalMove as refusal:
            # A game's own words may repeat what was typed.
            if not secret:
                raise
            if isinstance(refusal, AmbiguousMove):
                raise IllegalMove("That fits more than one move. Type more of it.") from None
            raise IllegalMove("That is not a move that you can make. Try again.") from None

    def hint(self) -> Callable[[], Hint]:
        """A job, safe on any thread, that asks the adviser what it would play from this view."""
        sitting, match, presenter = self._sitting, self._sitting.match, self._sitting.presenter
        if not self.gives_hints:
            against_person = presenter.adviser and not any(match.bots)
            where = "against another person" if against_person else "in this game"
            raise RpslsError(f"There are no hints {where}.")
        if self.mover is None:
            raise RpslsError("A hint is for your own turn.")
        seen, seed = self._perspective(self.mover), sum(map(match.moves_made, SEATS))
        adviser = sitting.catalogue._unmade_bot(presenter.adviser or "", match.game, seed)

        def job() -> Hint:
            move = adviser.choose(seen.view, seen.moves)
            move = move if move in seen.moves else presenter.game.read_move(seen.view, str(move))
            return Hint(str(move), presenter.explain(seen, move))

        return job

    def page(self, word: str) -> Callable[[], list[Cell]]:
        """A job, safe on any thread, that writes one of the presenter's pages for those here."""
        pages = {page.word: page for page in self._sitting.presenter.pages}
        if word not in pages or not self._people:
            raise RpslsError(f"There is no page {quoted(word)} for this screen.")
        readers = [self._perspective(seat) for seat in self._people if self._may_show(seat)]
        return lambda: list(write_page(pages[word], readers))

    @property
    def _people(self) -> tuple[int, ...]:
        """The seats of those who are at this screen."""
        return () if self._seat is None else (self._seat,)

    @property
    def _reader(self) -> int | None:
        """The log stays up from turn to turn, so a shared one holds only what both know."""
        return self._people[0] if len(self._people) == 1 else None

    def _may_show(self, seat: int) -> bool:
        return seat == self.seat

    def _perspective(self, seat: int | None) -> Perspective:
        return perspective(self._sitting.match, seat, you=self._reader)

    def _counts(self) -> Mapping[str, float]:
        """What this match adds to the running totals."""
        if not self._sitting.match.has_begun:
            return {}
        return self._sitting.presenter.count(self._perspective(self._reader))

    def _whose_move(self) -> str:
        match = self._sitting.match
        if self.mover is not None:
            return f"{match.names[self.mover]}, your move."
        return f"Waiting for {listed([match.names[seat] for seat in match.waiting])}."


class SharedScreen(Screen):
    """The screen of all the people at a sitting: one against a bot, or two who take turns at it."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting, None)
        self._shown: tuple[object, ...] = ()

    @property
    def seat(self) -> int | None:
        people = self._people
        if len(people) < 2:
            return people[0]
        return None if self.passing_to is not None else self._next_up

    @property
    def passing_to(self) -> int | None:
        seat = self._next_up
        return None if seat is None or len(self._people) < 2 or self._may_show(seat) else seat

    def show_side(self) -> None:
        if (seat := self._next_up) is not None:
            self._shown = self._spell_at_the_screen(seat)

    @property
    def secret(self) -> bool:
        match = self._sitting.match
        return len(self._people) == 2 and (len(match.waiting) == 2 or bool(match._locked))

    @property
    def _people(self) -> tuple[int, ...]:
        return self._sitting.people

    @property
    def _next_up(self) -> int | None:
        return next(iter(self._sitting.match.waiting), None)

    def _may_show(self, seat: int) -> bool:
        match = self._sitting.match
        return (
            len(self._people) < 2
            or (seat == self._next_up and self._shown == self._spell_at_the_screen(seat))
            or not self._sitting.presenter.is_private(match.view(seat), match.view(None))
        )

    def _perspective(self, seat: int | None) -> Perspective:
        return perspective(self._sitting.match, seat, self._reader, self._sitting._earlier)

    def _spell_at_the_screen(self, seat: int) -> tuple[object, ...]:
        """It lasts until the other person moves."""
        match = self._sitting.match
        return match, seat, match.moves_made(1 - seat)


def perspective(
    match: Match,
    seat: int | None,
    you: int | None = None,
    earlier: Mapping[str, float] | None = None,
) -> Perspective:
    bots = [each for each in SEATS if match.bots[each]]
    return Perspective(
        view=match.view(seat),
        seat=seat,
        moves=() if seat is None else match.moves(seat),
        names=match.names,
        length=match.length,
        outcome=match.outcome,
        computer=bots[0] if len(bots) == 1 else None,
        you=you,
        earlier=earlier,
        revealed=match._revealed(),
    )


def write_page(page: Page, readers: Sequence[Perspective]) -> Iterator[Cell]:
    for seen in readers:
        if len(readers) > 1:
            yield Cell(f"{page.title}, {seen.names[seen.seat or 0]}", tone="accent")
        yield from (each if isinstance(each, Cell) else Cell(each) for each in page.write(seen))
