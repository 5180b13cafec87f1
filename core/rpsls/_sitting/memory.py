"""What is kept from one launch to the next: saved games, statistics and preferences."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol, TypeVar

from rpsls._engine.errors import FileError, RpslsError
from rpsls._engine.source import Source
from rpsls._engine.text import listed
from rpsls._match.match import Match
from rpsls._match.record import read_record
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.loading import Warn
from rpsls._sitting.json_file import JsonFile
from rpsls._sitting.ladder import Rung, is_challenge
from rpsls._sitting.opponents import HUMAN, opponent_in, people_in
from rpsls._sitting.saved_game import FINISHED, OPEN_ENDED, UNFINISHED, Replay, SavedGame
from rpsls._sitting.saving import SavedMatches, may_be_misfiled, may_be_of
from rpsls._sitting.scores import WON, WON_WITH_HINTS, Opponent, Scores
from rpsls.present import Line, Presenter

T = TypeVar("T")
# A launch that names no game gets this one.
_DEFAULT_GAME = "rpsls"


class _Sitting(Protocol):
    """The parts of Sitting that Memory uses. Importing Sitting itself would be circular."""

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

    def __init__(self, sitting: _Sitting, folder: Path | None, tell: Warn) -> None:
        self._sitting = sitting
        self._preferences = JsonFile(folder and folder / "preferences.json", tell)
        self._statistics = JsonFile(folder and folder / "scores.json", tell)
        self.matches = SavedMatches(folder / "matches") if folder else None
        self._skipped: set[Path] = set()

    def follow(self, lines: int) -> None:
        """Turn to the sitting's new match, whose log already has this many lines."""
        match = self._sitting.match
        self.scores = Scores(self._statistics, match, self._sitting.catalogue, lines)
        if self.matches and match.has_begun:
            self.matches.resumed.add(match)

    def save(self) -> None:
        """Try again to store any preferences and statistics that could not be."""
        self._preferences.save()
        self._statistics.save()

    def preference(self, name: str, default: T) -> T:
        """Return a stored preference, or ``default`` if it is missing or of another type."""
        value = self._preferences.read().get(name)
        return value if isinstance(value, type(default)) else default

    def prefer(self, **preferences: str | float | bool) -> None:
        """Store one or more preferences, as in ``memory.prefer(dark=True)``."""
        self._preferences.change(lambda data: data.update(preferences))

    def saved_games(self) -> list[SavedGame]:
        """Return the unfinished saved games and then all the others, each newest first.

        The current match is left out until it is over. Each item has ``game``, ``state``,
        ``is_finished`` and ``when``, and its ``str`` describes it for a menu. Most files are read
        only when those are asked for, so show a long list a page at a time.
        """
        games = self._in_folders(UNFINISHED, OPEN_ENDED, FINISHED)
        return sorted(games, key=lambda saved: not _is_unfinished(saved))

    def current_game(self) -> SavedGame | None:
        """Return the saved game that holds the current match, or None if there is none."""
        path = self._current_file()
        return SavedGame(path, self._sitting.catalogue) if path and path.exists() else None

    def to_continue(self) -> SavedGame | None:
        """Return the saved game that a frontend should offer to continue, or None.

        That is the latest unfinished match of the current game. It is the latest of any game
        while ``sitting.offers_any_game`` is true, or if the current game is the default one,
        "rpsls", and has none. Open-ended play is never unfinished.
        """
        game = self._sitting.match.game.source.name
        games = self._in_folders(UNFINISHED)
        if not self._sitting.offers_any_game:
            tagged = (saved for saved in games if may_be_of(game, saved.path))
            latest = next((saved for saved in self._to_offer(tagged) if saved.game == game), None)
            if latest or game != _DEFAULT_GAME:
                return latest
        return next(self._to_offer(games), None)

    def carry_on(self, saved: SavedGame | None = None) -> None:
        """Make a saved game that is not over the sitting's current match.

        Args:
            saved: One of ``saved_games()``. The default is the latest unfinished one, or else the
                latest that is open-ended.

        Raises:
            RpslsError: If there is no such game, it is finished, or it cannot be read.
        """
        if saved is None:
            games = self._in_folders(UNFINISHED, OPEN_ENDED)
            saved = next(self._to_offer(games), None) or next(
                self._to_offer(games, OPEN_ENDED), None
            )
        if self.matches is None or saved is None:
            raise RpslsError("There is no unfinished match to continue.")
        _require_file(saved)
        if saved.is_finished:
            raise RpslsError("That game is over, so it can only be replayed.")
        try:
            self._sitting.open(saved.path)
        except RpslsError:
            self._skipped.add(saved.path)
            raise
        self.matches.files[self._sitting.match] = saved.path

    def delete(self, saved: SavedGame) -> None:
        """Delete one of ``saved_games()`` for good. The statistics are not affected.

        Raises:
            RpslsError: If its file cannot be deleted, or it is the match that is being played.
        """
        _require_file(saved)
        if saved.path == self._current_file() and not self._sitting.match.outcome:
            raise RpslsError("That is the match that you are playing, so it was not deleted.")
        try:
            saved.path.unlink()
        except OSError as error:
            raise FileError(f"Cannot delete {saved.path}. {error.strerror}.") from None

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
        return self.scores.against(self._sitting.opponents())

    def rungs(self) -> list[Rung]:
        """Return the bots on the current game's ladder, easiest first.

        The ladder is a series of bots to beat with ``Sitting.challenge``. Each item has ``name``,
        ``summary``, ``is_beaten`` and ``needed_hints``. The list is empty if there is no ladder.
        """
        sitting = self._sitting
        specs = sitting.catalogue.bots(sitting.match.game)
        on_ladder = {spec.name for spec in specs if spec.on_ladder}
        # If a challenge needs no special length, any win in the statistics counts.
        any_win_counts = not sitting.presenter.challenge
        return [
            Rung(
                bot.name,
                bot.summary,
                is_beaten=bot.challenge in (WON, WON_WITH_HINTS) or (bot.beaten and any_win_counts),
                needed_hints=bot.challenge == WON_WITH_HINTS,
            )
            for bot in self.ladder()
            if bot.name in on_ladder
        ]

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
        candidates = [rung.name for rung in self.rungs()] or bots
        return next((name for name in bots[bots.index(current) + 1 :] if name in candidates), None)

    def clear_scores(self) -> None:
        """Delete the player's statistics for the current game, and their ladder progress."""
        self.scores.clear()

    def _has_won(self) -> bool:
        match = self._sitting.match
        return match.outcome is not None and match.outcome.winner in people_in(match)

    def _current_file(self) -> Path | None:
        return self.matches.files.get(self._sitting.match) if self.matches else None

    def _in_folders(self, *states: str) -> list[SavedGame]:
        if self.matches is None:
            return []
        current = None if self._sitting.match.outcome else self._current_file()
        paths = self.matches.newest_first(*states)
        return [SavedGame(path, self._sitting.catalogue) for path in paths if path != current]

    def _to_offer(self, games: Iterable[SavedGame], state: str = UNFINISHED) -> Iterator[SavedGame]:
        """Yield those in this state that can be continued without more ado."""
        catalogue = self._sitting.catalogue
        for saved in games:
            if saved.record and saved.state == state and saved.path not in self._skipped:
                # Its bot may have been a file, or its plugin may have been uninstalled.
                family = Source(saved.record.ruleset).family
                has_bots = all(catalogue.find_bot(bot, family) for bot in saved.record.bots if bot)
                if has_bots and family in catalogue.families:
                    yield saved


def _is_unfinished(saved: SavedGame) -> bool:
    if saved.path.parent.name != UNFINISHED:
        return False
    return not may_be_misfiled(saved.path) or saved.state == UNFINISHED


def _require_file(saved: SavedGame) -> None:
    if not saved.path.exists():
        raise RpslsError(
            "That game has been continued or deleted since it was listed. Open the list again."
        )
