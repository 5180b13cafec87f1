"""A game in the data folder, which can be continued, stepped through or deleted."""

import json
from contextlib import suppress
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path

from rpsls._engine.errors import RecordError, RpslsError
from rpsls._engine.game import AnyGame, PlayedInRounds
from rpsls._engine.source import Source
from rpsls._engine.text import counted, figure, one_line
from rpsls._match.match import Match
from rpsls._match.record import Record, read_record
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.opponents import people_in
from rpsls._sitting.screen import Screen, Stage, perspective
from rpsls.present import Line, Presenter, Scene

UNFINISHED = "unfinished"
OPEN_ENDED = "open-ended"
FINISHED = "finished"
UNREADABLE = "unreadable"


def state_of(record: Record, presenter: Presenter) -> str:
    if record.outcome:
        return FINISHED
    return OPEN_ENDED if presenter.is_endless and not record.length else UNFINISHED


def standing_of(match: Match, presenter: Presenter) -> str:
    """Return the score, from the first person's side, and how far the match has got."""
    seat = people_in(match)[0] if people_in(match) else 0
    outcome = match.outcome
    score = presenter.score(perspective(match, seat, you=seat))
    if not score and (points := match.points or (outcome and outcome.points)):
        score = f"{figure(points[seat])}-{figure(points[1 - seat])}"
    if outcome is None:
        if isinstance(match.game, PlayedInRounds):
            return f"{score} after {counted(match.view(None).played, 'round')}".strip()
        return f"{score} after {counted(match.moves_made(0) + match.moves_made(1), 'move')}".strip()
    result = "a draw"
    if outcome.winner is not None:
        with_hints = " with hints" if match.had_hints and not match.bots[outcome.winner] else ""
        result = f"won by {match.names[outcome.winner]}{with_hints}"
    return f"{score}, {result}" if score else result


class SavedGame:
    """A match in the data folder, from ``Memory.saved_games``. Its file is read when it is needed.

    ``str(saved)`` says what was played, against whom, and how it stands.
    """

    def __init__(self, path: Path, catalogue: Catalogue) -> None:
        self.path = path
        self._catalogue = catalogue

    @cached_property
    def record(self) -> Record | None:
        """The record, or None if the file is damaged or is from a newer rpsls."""
        with suppress(RecordError):
            return read_record(self.path)
        return None

    @property
    def game(self) -> str:
        """The name of its ruleset."""
        return Source(self.record.ruleset).name if self.record else ""

    @property
    def is_finished(self) -> bool:
        """Whether the match is over."""
        return self.state == FINISHED

    @property
    def state(self) -> str:
        """One of "unfinished", "open-ended", "finished", or "unreadable" if it cannot be opened."""
        record = self.record
        if record is None:
            return UNREADABLE
        if record.outcome or record.length:
            return FINISHED if record.outcome else UNFINISHED
        try:
            return state_of(record, self._presenter(record))
        except RpslsError:
            return UNREADABLE

    @property
    def when(self) -> str:
        """When it was last played, such as "25 Dec 14:05", or "" if that is not known."""
        with suppress(ValueError, OverflowError, OSError):
            saved_at = datetime.fromtimestamp(int(self.path.name.partition("-")[0]) / 1e9)
            is_this_year = saved_at.year == datetime.now().year
            return f"{saved_at:%d %b %H:%M}" if is_this_year else f"{saved_at:%d %b %Y}"
        return ""

    @property
    def title(self) -> str:
        """What was played, and against whom."""
        record = self.record
        if record is None:
            return "A saved game"
        bot = record.bots[0] or record.bots[1]
        who = f"against {bot}" if bot else f"between {record.names[0]} and {record.names[1]}"
        return one_line(f"{Source(record.ruleset).title} {who}")

    @property
    def standing(self) -> str:
        """The score, and who won or how far it has got, as in "2-1 after 4 rounds"."""
        record = self.record
        if record is None:
            exists = self.path.exists()
            return "damaged, or from a newer rpsls" if exists else "continued or deleted just now"
        # Files from before version 2.0 do not have it, so they are played through.
        with suppress(KeyError, TypeError, AttributeError):
            return one_line((record.extras or {})["sitting"]["standing"])
        try:
            presenter = self._presenter(record)
            return standing_of(Match.from_record(record, lambda _: presenter.game), presenter)
        except RpslsError:
            return "damaged, or its plugin is missing"

    def __str__(self) -> str:
        return f"{self.title}, {self.standing}"

    def _presenter(self, record: Record) -> Presenter:
        return _presenter_for(json.dumps(record.ruleset), self._catalogue)


@lru_cache(maxsize=32)
def _presenter_for(ruleset: str, catalogue: Catalogue) -> Presenter:
    game: AnyGame = catalogue.read(Source(json.loads(ruleset)))
    return catalogue.presenter(game)


class Replay:
    """A saved game to step through, from ``Memory.replay``. It shows only what its players saw.

    Attributes:
        last: The number of moves in the match. Moves that were made at the same time count as one.
    """

    def __init__(self, record: Record, catalogue: Catalogue) -> None:
        self._full_match = Match.from_record(record, catalogue.read)
        people = people_in(self._full_match)
        self._stage = Stage(self._full_match, catalogue, self._full_match.submit)
        self._screen = Screen(self._stage, people[0] if len(people) == 1 else None)
        self.last = self._full_match.steps
        self._rewind()

    def at(self, move: int) -> tuple[Scene, list[Line]]:
        """Return the scene after this many moves, and the lines that the last one added to the log.

        A number below 0 or above ``last`` is treated as the start or the end.
        """
        move = min(max(move, 0), self.last)
        if move <= self._stage.match.steps:
            self._rewind()
        twin = self._stage.match
        earlier_lines = 0
        while twin.steps < move:
            if twin.steps == move - 1:
                earlier_lines = len(self._screen.log())
            for seat in twin.waiting:
                twin.submit(seat, self._full_match.moves_by(seat)[twin.moves_made(seat)])
        # A resignation is not a move, so only the full match shows it.
        if move == self.last and self._full_match.outcome:
            self._stage.match = self._full_match
        return self._screen.scene(), list(self._screen.log()[earlier_lines:])

    def _rewind(self) -> None:
        match = self._full_match
        self._stage.match = Match(
            match.game,
            best_of=match.best_of,
            rounds=match.rounds,
            seed=match.seed,
            names=match.names,
            bots=match.bots,
        )
