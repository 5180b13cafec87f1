"""A game in the data folder, which can be continued or stepped through."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rpsls._engine.errors import IllegalMove
from rpsls._engine.source import Source
from rpsls._engine.text import counted, one_line
from rpsls._match.match import Match
from rpsls._match.record import Record
from rpsls._plugins.catalogue import Catalogue
from rpsls._sitting.opponents import people_in
from rpsls._sitting.screen import Screen, Stage
from rpsls.present import Line, Scene


class SavedGame:
    """A match in the data folder, from ``Memory.saved_games``.

    ``str(saved)`` says what was played, against whom, and how it stands.

    Attributes:
        path: Its file.
        game: The name of its ruleset.
        is_finished: Whether the match is over.
        when: When it was last played, such as "25 Dec 14:05", or "" if that is not known.
    """

    def __init__(self, path: Path, record: Record) -> None:
        self.path = path
        self._record = record
        self.game = Source(record.ruleset).name
        self.is_finished = record.outcome is not None
        self.when = ""
        with suppress(ValueError, OverflowError, OSError):
            nanoseconds = int(path.name.partition("-")[0])
            saved_at = datetime.fromtimestamp(nanoseconds / 1e9).astimezone()
            self.when = f"{saved_at:%d %b %H:%M}"

    def __str__(self) -> str:
        record = self._record
        bot = record.bots[0] or record.bots[1]
        who = f"against {bot}" if bot else f"between {record.names[0]} and {record.names[1]}"
        if record.outcome is None and Source(record.ruleset).family == "gestures":
            # One seat may have chosen already for a round that is not finished.
            state = f"after {counted(min(map(len, record.moves)), 'round')}"
        elif record.outcome is None:
            state = f"after {counted(len(record.moves[0]), 'move')}"
        elif record.outcome.winner is None:
            state = "a draw"
        else:
            state = f"won by {record.names[record.outcome.winner]}"
            if record.had_hints and not record.bots[record.outcome.winner]:
                state += " with hints"
        return one_line(f"{Source(record.ruleset).title} {who}, {state}")


class Replay:
    """A saved game to step through, from ``Memory.replay``. It shows only what its players saw.

    Attributes:
        last: The number of moves in the match. Moves that were made at the same time count as one.
    """

    def __init__(self, record: Record, catalogue: Catalogue) -> None:
        self._full_match = Match.from_record(record, catalogue.read)
        people = people_in(self._full_match)
        self._stage = Stage(self._full_match, catalogue, _refuse)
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


def _refuse(seat: int, move: object) -> None:
    raise IllegalMove("You cannot move in a replay.")
