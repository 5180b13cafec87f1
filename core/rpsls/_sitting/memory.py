"""What is kept from one launch to the next: saved games, statistics and preferences."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from rpsls._engine.errors import FileError, RecordError, RpslsError
from rpsls._engine.files import set_aside
from rpsls._engine.source import Source
from rpsls._engine.text import listed
from rpsls._match.match import Match
from rpsls._match.record import read_record
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.loading import Warn
from rpsls._sitting.data_folder import DataFolder
from rpsls._sitting.ladder import Rung, is_challenge
from rpsls._sitting.opponents import HUMAN, opponent_in, people_in
from rpsls._sitting.saved_game import Replay, SavedGame
from rpsls._sitting.scores import WON_WITH_HINTS, Opponent
from rpsls.present import Line, Presenter

T = TypeVar("T")
# A launch that names no game gets this one.
_DEFAULT_GAME = "rpsls"


class _Sitting(Protocol):
    """The parts of Sitting that Memory uses. Importing Sitting itself would be circular."""

    tell: Warn
    offers_any_game: bool

    @property
    def match(self) -> Match: ...
    @property
    def catalogue(self) -> Catalogue: ...
    @property
    def presenter(self) -> Presenter: ...
    def opponents(self) -> dict[str, str]: ...
    def open(self, path: Path) -> None: ...


class Memory:
    """A player's saved games, statistics and preferences. Get it from ``sitting.memory``.

    Until ``sitting.remember()`` is called it touches no file: there are no saved games or
    statistics, and preferences last only as long as the sitting. A damaged or unwritable file
    does not stop play. It gives a warning through ``sitting.tell``.
    """

    def __init__(self, sitting: _Sitting, data_folder: DataFolder) -> None:
        self._sitting = sitting
        self._data_folder = data_folder
        self._skipped: set[Path] = set()

    def preference(self, name: str, default: T) -> T:
        """Return a stored preference, or ``default`` if it is missing or of another type."""
        value = self._data_folder.preferences.read().get(name)
        return value if isinstance(value, type(default)) else default

    def prefer(self, **preferences: str | float | bool) -> None:
        """Store one or more preferences, as in ``memory.prefer(dark=True)``."""
        self._data_folder.preferences.change(lambda data: data.update(preferences))

    def saved_games(self) -> list[SavedGame]:
        """Return the unfinished saved games and then the finished ones, each newest first.

        The current match is left out while it is unfinished. Each item has ``game``,
        ``is_finished`` and ``when``, and its ``str`` describes it for a menu.
        """
        finished = self._data_folder.matches.finished() if self._data_folder.matches else []
        return [*self._unfinished(), *self._readable(finished)]

    def to_continue(self) -> SavedGame | None:
        """Return the saved game that a frontend should offer to continue, or None.

        That is the latest unfinished match of the current game. It is the latest of any game
        while ``sitting.offers_any_game`` is true, or if the current game is the default one,
        "rpsls", and has none.
        """
        game = self._sitting.match.game.source.name
        latest = None
        for saved in self._unfinished():
            if saved.game == game or self._sitting.offers_any_game:
                return saved
            if latest is None:
                latest = saved
        return latest if game == _DEFAULT_GAME else None

    def carry_on(self, saved: SavedGame | None = None) -> None:
        """Make an unfinished saved game the sitting's current match.

        Args:
            saved: One of ``saved_games()``. The default is the latest unfinished one.

        Raises:
            RpslsError: If there is no such game, it is finished, or it cannot be read.
        """
        matches = self._data_folder.matches
        if saved is None:
            saved = next(self._unfinished(), None)
        if matches is None or saved is None:
            raise RpslsError("There is no unfinished match to continue.")
        if saved.is_finished:
            raise RpslsError("That game is over, so it can only be replayed.")
        _require_file(saved)
        try:
            self._sitting.open(saved.path)
        except RpslsError:
            self._skipped.add(saved.path)
            raise
        matches.take_over(saved.path, self._sitting.match)

    def replay(self, saved: SavedGame) -> Replay:
        """Open one of ``saved_games()`` to step through it. The current match is not affected.

        Returns:
            An object whose ``at(n)`` returns the scene after ``n`` moves, and the lines that the
            last of them added to the log. ``n`` runs from 0 to the object's ``last``.

        Raises:
            RpslsError: If the saved game cannot be read.
        """
        _require_file(saved)
        return Replay(read_record(saved.path), self._sitting.catalogue)

    def ladder(self) -> list[Opponent]:
        """Return the player's statistics against each of the game's bots, from easiest to hardest.

        Despite the name, this includes bots that are not on the ladder: see ``rungs`` for those
        that are. Each item has ``name``, ``summary``, ``beaten``, ``matches`` and ``rounds``. The
        last two are scores, with ``won``, ``lost``, ``tied``, ``streak`` and ``best_streak``.
        """
        summaries = self._sitting.opponents()
        bots = {name: summary for name, summary in summaries.items() if name != HUMAN}
        return self._data_folder.scores.against(self._data_folder.game, bots)

    def rungs(self) -> list[Rung]:
        """Return the bots on the current game's ladder, easiest first.

        The ladder is a series of bots to beat with ``Sitting.challenge``. Each item has ``name``,
        ``summary``, ``is_beaten`` and ``needed_hints``. The list is empty if there is no ladder.
        """
        sitting = self._sitting
        specs = sitting.catalogue.bots(sitting.match.game)
        on_ladder = {spec.name for spec in specs if spec.on_ladder}
        rungs = []
        for bot in self.ladder():
            if bot.name not in on_ladder:
                continue
            result = self._data_folder.scores.challenge_result(self._data_folder.game, bot.name)
            # If a challenge needs no special length, any win in the statistics counts.
            is_beaten = bool(result) or (bot.beaten and not sitting.presenter.challenge)
            rungs.append(Rung(bot.name, bot.summary, is_beaten, result == WON_WITH_HINTS))
        return rungs

    def climb(self) -> list[Line]:
        """Return the lines that announce a win on the ladder: a headline, and who is left to beat.

        The list is empty unless the current match is a challenge that the player has won. This
        only reports the win, which is stored when the match ends.
        """
        match = self._sitting.match
        rungs = self.rungs()
        name = opponent_in(match)
        was_challenge = is_challenge(match.length, self._sitting.presenter.challenge)
        is_on_ladder = any(rung.name == name for rung in rungs)
        if not (self._has_won() and was_challenge and is_on_ladder):
            return []
        beat = f"You beat {name} with hints" if match.had_hints else f"You beat {name}"
        unbeaten = [rung.name for rung in rungs if not rung.is_beaten and rung.name != name]
        if unbeaten:
            return [Line(f"{beat}!", "win"), Line(f"Still to beat: {listed(unbeaten)}.")]
        return [
            Line("Champion of the ladder!", "accent"),
            Line(f"{beat}, and nobody is left to beat."),
        ]

    def next_opponent(self) -> str | None:
        """Return the name of the bot to suggest after the player has won the current match.

        That is the next harder bot on the ladder, or simply the next harder bot if the game has no
        ladder. It is None if the player has not won, or there is no harder bot.
        """
        bots = [name for name in self._sitting.opponents() if name != HUMAN]
        current = opponent_in(self._sitting.match)
        if not self._has_won() or current not in bots:
            return None
        harder = bots[bots.index(current) + 1 :]
        on_ladder = [rung.name for rung in self.rungs()]
        if on_ladder:
            harder = [name for name in harder if name in on_ladder]
        return harder[0] if harder else None

    def clear_scores(self) -> None:
        """Delete the player's statistics for the current game, and their ladder progress."""
        self._data_folder.scores.clear(self._data_folder.game)

    def _has_won(self) -> bool:
        match = self._sitting.match
        return match.outcome is not None and match.outcome.winner in people_in(match)

    def _unfinished(self) -> Iterator[SavedGame]:
        matches = self._data_folder.matches
        paths = matches.unfinished(excluding=self._sitting.match) if matches else []
        return self._readable(paths)

    def _readable(self, paths: list[Path]) -> Iterator[SavedGame]:
        catalogue = self._sitting.catalogue
        for path in paths:
            if path in self._skipped:
                continue
            try:
                record = read_record(path)
            except RecordError as error:
                self._skip(path, error)
                continue
            # Its bot may have been a file, or its plugin may have been uninstalled.
            family = Source(record.ruleset).family
            has_bots = all(catalogue.find_bot(bot, family) for bot in record.bots if bot)
            if (has_bots or record.outcome) and family in catalogue.families:
                yield SavedGame(path, record)

    def _skip(self, path: Path, error: RecordError) -> None:
        self._skipped.add(path)
        # Another window may just have saved its match under a new name.
        if path.exists():
            self._sitting.tell(f"A saved match cannot be continued. {error}")
            with suppress(FileError):
                set_aside(path, "unreadable")


def _require_file(saved: SavedGame) -> None:
    if not saved.path.exists():
        raise RpslsError(
            "That game has been continued in another window. Look in the saved games again."
        )
