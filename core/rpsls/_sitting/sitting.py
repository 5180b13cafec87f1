"""A sitting: one or two people playing a series of matches."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypedDict, Unpack, overload

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import BotError, IllegalMove, InvalidArgument, RecordError, RpslsError
from rpsls._engine.game import AnyGame, Bot, Game, Length, PlayedInRounds
from rpsls._engine.source import Source
from rpsls._engine.text import listed, quoted
from rpsls._engine.typing import ViewT
from rpsls._engine.writing import write_text
from rpsls._load import GestureGame
from rpsls._match.match import Match
from rpsls._match.record import parse_record, read_record
from rpsls._plugins.bots import LazyBot, Opponent
from rpsls._plugins.catalogue import Catalogue, Loadable, installed
from rpsls._plugins.loading import Warn
from rpsls._plugins.paths import data_folder
from rpsls._sitting import bot_turn
from rpsls._sitting.bot_turn import BotTurn
from rpsls._sitting.ladder import PLAIN_FACE
from rpsls._sitting.memory import Memory
from rpsls._sitting.opponents import (
    FRIEND,
    HUMAN,
    opponent_in,
    people_in,
    seat_names,
    with_opponent,
    with_recorded_opponent,
)
from rpsls._sitting.saved_game import standing_of, state_of
from rpsls._sitting.saving import Place, RecordFile, Saver, as_written
from rpsls._sitting.screen import Screen, Stage
from rpsls._sitting.setup import Launch, Setup
from rpsls.present import Presenter

if TYPE_CHECKING:
    from rpsls.gestures.ruleset import GestureView

AnyPath = str | os.PathLike[str]


class _Settings(TypedDict, total=False):
    against: Opponent | None
    best_of: int | None
    rounds: int | None
    seed: int | None
    names: Sequence[str]
    record: AnyPath | None
    catalogue: Catalogue | None


class Sitting(Generic[ViewT]):
    """A session of play: one person against a bot, or two people, for any number of matches.

    A ``Match`` only referees. A sitting holds the current match, moves for the bot, saves the
    record, keeps running totals and starts the next match. Its ``screen`` says what to show, so it
    is all that a frontend needs. In a new match against a bot, the person is in seat 0.

    >>> import rpsls
    >>> sitting = rpsls.Sitting("rpsls", against="random", best_of=3, seed=1)
    >>> sitting.play_bots()
    >>> sitting.submit(0, "lizard")
    >>> sitting.match.view(0).played
    1

    If it saves anything, use it in a ``with`` block or call ``close`` at the end.

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        against: "human" for two people, or else a bot: its name, the path of its file, an object
            with a method ``choose(view, moves)``, or such a function. The default is the game's
            usual bot. A bot's file is run, so do not pass text that you do not trust.
        best_of: The match's length, as for ``Match``.
        rounds: The match's length, as for ``Match``.
        seed: Decides every shuffle and bot's move, in this match and the later ones. By default a
            random one is chosen.
        names: The players' names, as for ``rename``. One name is enough against a bot.
        record: A file in which to save the match as it is played. When a later match takes its
            place, the earlier one is kept as NAME.1.json, NAME.2.json and so on.
        catalogue: Where to find bots and presenters. The default is ``Catalogue.for_game(game)``.

    Attributes:
        tell: A function that is called with a message about any problem that does not stop play,
            such as a failed save. Replace it to show these warnings in your own way.
        offers_any_game: Set it to true if the player did not choose the game. Until another match
            starts, ``memory.to_continue`` then offers the latest unfinished match of any game.

    Raises:
        RpslsError: If the opponent is unknown or cannot play the game, the length is invalid, or
            the record cannot be written.
    """

    offers_any_game: bool

    @overload
    def __init__(
        self: Sitting[GestureView], game: GestureGame, **settings: Unpack[_Settings]
    ) -> None: ...
    @overload
    def __init__(
        self, game: Game[Any, ViewT, Any] | Loadable, **settings: Unpack[_Settings]
    ) -> None: ...
    def __init__(
        self,
        game: AnyGame | Loadable,
        *,
        against: Opponent | None = None,
        best_of: int | None = None,
        rounds: int | None = None,
        seed: int | None = None,
        names: Sequence[str] = (),
        record: AnyPath | None = None,
        catalogue: Catalogue | None = None,
    ) -> None:
        catalogue = catalogue or Catalogue.for_game(game)
        loaded = catalogue.load(game)
        catalogue, bot = with_opponent(catalogue, against, loaded)
        match = _new_match(loaded, bot, Length(best_of, rounds), seed, _given_names(names))
        self._initialise(match, catalogue, Setup(Launch.of(match)), record)

    @classmethod
    def resume(
        cls,
        path: AnyPath | Match,
        *,
        against: Opponent | None = None,
        record: AnyPath | None = None,
        catalogue: Catalogue | None = None,
    ) -> Self:
        """Return a sitting that continues a saved match.

        Args:
            path: The file that holds the match's record, or a ``Match``.
            against: If the opponent was a bot's file or your own bot, that file or bot. It must be
                given again because a record holds no code, and never runs a file that it names.
            record: The file to save to. The default is ``path``, or no file for a ``Match``.
            catalogue: Where to find the game's family and the bot.

        Raises:
            RecordError: If the record cannot be read, its bot is not available, or both of its
                players were bots.
            RpslsError: If the file to save to cannot be written, or another game is using it.
        """
        if isinstance(path, Match):
            match = path
            catalogue = catalogue or Catalogue.for_game(match.game)
            catalogue = with_recorded_opponent(catalogue, match, against)
        else:
            match, catalogue = _read_match(Path(path), catalogue or installed(), against)
            record = path if record is None else record
        return cls._from_parts(match, catalogue, Setup(Launch.of(match)), record)

    def to_json(self) -> str:
        """Return the sitting as JSON text, from which ``from_json`` can restore it.

        This lets a web app keep nothing in memory between requests. The text is the match's
        record, plus the totals, the players' names and what ``reset`` goes back to. It includes
        the seed and the bot's locked move, so never send it to a player.
        """
        extras = {"sitting": self._setup.to_data(self.match)}
        return self.match.record()._replace(extras=extras).to_json()

    @classmethod
    def from_json(
        cls,
        text: str | bytes,
        catalogue: Catalogue | None = None,
        *,
        against: Opponent | None = None,
    ) -> Self:
        """Restore a sitting from the text that ``to_json`` returned.

        A new bot is made, which catches up from its view. The restored sitting saves to no file.

        Args:
            text: What ``to_json`` returned. A plain record from ``Match.to_json`` works too.
            catalogue: Where to find the game's family and the bot. The default is the installed
                plugins.
            against: The opponent, if it was a bot's file or your own bot, as for ``resume``.

        Raises:
            RecordError: If the text is damaged, or its game or bot is not available.
        """
        stored = parse_record(text)
        catalogue = catalogue or installed()
        match = Match.from_record(stored, catalogue.read)
        catalogue = with_recorded_opponent(catalogue, match, against)
        extras = stored.extras or {}
        setup = Setup.from_data(extras.get("sitting", {}), match)
        return cls._from_parts(match, catalogue, setup, None)

    @property
    def match(self) -> Match[ViewT]:
        """The current match. Make moves through the sitting, or they will not be saved."""
        return self._stage.match

    @property
    def against(self) -> str:
        """The name of the opponent: a bot's name, or "human"."""
        return opponent_in(self.match)

    @property
    def people(self) -> tuple[int, ...]:
        """The seats in which people, rather than bots, are playing."""
        return people_in(self.match)

    @property
    def catalogue(self) -> Catalogue:
        """The games and bots that are available, including any bot loaded from a file."""
        return self._stage.catalogue

    @property
    def presenter(self) -> Presenter:
        """The presenter of the current game, which has its rules, pictures and pages."""
        return self._stage.presenter

    @property
    def screen(self) -> Screen:
        """The screen for everyone at this device. It always shows the current match."""
        return self._screen

    def screen_for(self, seat: int | None) -> Screen:
        """Return a screen for a player who has their own device, or for a watcher if given None.

        It shows only what that seat may know, and has no running totals from earlier matches.
        """
        return Screen(self._stage, seat)

    @property
    def memory(self) -> Memory:
        """The saved games, statistics and preferences. Call ``remember`` to keep them on disk."""
        return self._memory

    @property
    def would_lose(self) -> bool:
        """Whether leaving now would lose an unfinished match, because it is not being saved.

        A save that has failed is tried again first, in case its cause has gone.
        """
        if self._saver.failures:
            self._saver.save()
        is_saved = any(place not in self._saver.failures for place in self._places())
        return self.match.has_begun and not self.match.outcome and not is_saved

    def opponents(self) -> dict[str, str]:
        """Return the opponents to offer for the current game, each name with a one-line summary.

        The bots are in order from easiest to hardest, and "human" comes last.
        """
        game = self.match.game
        specs = self.catalogue.bots(game)
        # The current bot may have been chosen by name, although menus normally leave it out.
        current = self.catalogue.find_bot(self.against, game.source.family)
        if current and current not in specs:
            specs.append(current)
        specs.sort(key=lambda spec: spec.strength)
        return {spec.name: spec.summary for spec in specs} | {HUMAN: f"{FRIEND}."}

    @staticmethod
    def opponent_label(name: str) -> str:
        """Return what a menu should call one of the ``opponents``."""
        return FRIEND if name == HUMAN else name

    @property
    def opponent_line(self) -> str:
        """A line that says who the opponent is, and how it plays."""
        if self.against == HUMAN:
            return f"Against {FRIEND.lower()}."
        return f"Against {self.against}: {self.opponents()[self.against]}"

    def rename(self, first: str, second: str) -> None:
        """Set the names of the players in seats 0 and 1.

        An empty name gives the default, such as "Player 1". If both names are the same, " 2" is
        added to the second. Later matches keep the names. Those for playing a bot are kept apart
        from those of two people.

        Raises:
            RpslsError: If a name is not a string.
        """
        names = seat_names(self.match.bots, _given_names([first, second]))
        if len(self.people) == 2 and names != self.match.names:
            self._memory.prefer(first_name=first, second_name=second)
        self.match.names = names

    def forget_player(self, seat: int) -> None:
        """Note that a new person has this seat.

        Pages such as "Your tells" then leave out the earlier matches. Call it once the new
        person's first match has started.
        """
        for totals in self._setup.totals.values():
            totals.forget(seat)

    def hide_seeds(self) -> None:
        """Make the seeds of later matches impossible to work out from this match's seed.

        Normally each seed is derived from the one before, so that a whole sitting can be repeated.
        Call this on a server that gives players the records of their finished matches.
        """
        self._setup.secret = os.urandom(16).hex()

    def submit(self, seat: int, move: object, *, stand_in: bool = False) -> None:
        """Make a person's move, and save the match.

        The bot does not reply until you call ``play_bots``.

        Args:
            seat: The person's seat.
            move: One of ``match.moves(seat)``, or any text that a player may type for it.
            stand_in: True if the computer chose this move for an absent person. See
                ``stand_in_turn``.

        Raises:
            IllegalMove: If ``Match.submit`` refuses the move, or the seat is a bot's. Nothing has
                then changed.
        """
        self._require_person(seat)
        self.match.submit(seat, move, stand_in=stand_in)
        self._save_move()

    def resign(self, seat: int) -> None:
        """End the match because the person in this seat gives up, and save it.

        Raises:
            IllegalMove: If the match is already over, or the seat is a bot's.
        """
        self._require_person(seat)
        self.match.resign(seat)
        self._save_move()

    def forfeit(self, seat: int) -> None:
        """End the match because the person in this seat is disqualified, and save it.

        Raises:
            IllegalMove: If the match is already over, or the seat is a bot's.
        """
        self._require_person(seat)
        self.match.forfeit(seat)
        self._save_move()

    def play_bots(self) -> None:
        """Let the bot move until it is a person's turn or the match is over.

        Call this before asking a person for each move. It does nothing if no bot has to move. It
        blocks while the bot thinks, so a window or a server should use ``bot_turn`` instead.

        Raises:
            RpslsError: If the bot fails, or makes an illegal move.
        """
        while turn := self.bot_turn():
            self.finish_turn(turn, turn.think())

    def bot_turn(self) -> BotTurn | None:
        """Return the bot's next turn, or None if no bot has to move.

        This is ``play_bots`` in separate steps, so that the slow one can run on another thread::

            turn = sitting.bot_turn()
            if turn:
                move = turn.think()  # Any thread may call this.
                sitting.finish_turn(turn, move)
        """
        for seat in self.match.waiting:
            if name := self.match.bots[seat]:
                if seat not in self._bots:
                    self._bots[seat] = self._new_bot(name, seat)
                return self._make_turn(name, seat, self._bots[seat])
        return None

    def release_bots(self) -> None:
        """Discard the bot, to free its memory while nobody is playing.

        A new one is made for its next turn, and catches up from its view.
        """
        self._bots: dict[int, Bot] = {}

    def stand_in_turn(self, seat: int, bot: str) -> BotTurn:
        """Return a turn in which a bot chooses a move for an absent person.

        Play it with ``sitting.submit(seat, turn.think(), stand_in=True)``.

        Args:
            seat: The person's seat. It must be their turn.
            bot: The name of the bot to ask.

        Raises:
            RpslsError: If there is no such bot, or it cannot play the game.
        """
        return self._make_turn(bot, seat, self._new_bot(bot, seat))

    def finish_turn(self, turn: BotTurn, move: object) -> None:
        """Play the move that ``turn.think()`` returned, for a turn from ``bot_turn``.

        The move is ignored if the match has ended or been replaced while the bot was thinking.

        Raises:
            RpslsError: If the bot's move is illegal.
        """
        if self._bots.get(turn.seat) is not turn.bot or self.match.outcome:
            return
        try:
            self.match.submit(turn.seat, move)
        except IllegalMove as error:
            raise BotError(f"The bot {turn.name} made an illegal move. {error}") from None
        if not self.match.has_locked_move:
            self._save_move()

    def rematch(self) -> None:
        """Start a new match with the same game, opponent and length, and a new seed."""
        self._start(self.match.game, self.against, self.match.length)

    def change(
        self,
        game: AnyGame | Loadable,
        *,
        against: Opponent | None = None,
        best_of: int | None = None,
        rounds: int | None = None,
    ) -> None:
        """Start a new match of the given game, with a new seed.

        The arguments are those of ``Sitting``, and any that you leave out take their defaults. To
        keep the current opponent or length instead, use ``switch``.

        Raises:
            RpslsError: If the opponent cannot play the game, or the length is invalid. The current
                match then goes on.
        """
        self._start(self.catalogue.load(game), against, Length(best_of, rounds))

    def switch(
        self,
        game: AnyGame | Loadable | None = None,
        *,
        against: Opponent | None = None,
        length: Length | None = None,
    ) -> None:
        """Start a new match that differs only in the given ways, as a menu would.

        Args:
            game: The new game. The default is the current one.
            against: The new opponent. By default a human opponent stays, and so does a bot if it
                can play the game and the family is the same. Otherwise the game's usual bot plays.
            length: The new length, such as ``Length(best_of=3)``, or ``Length()`` for no limit.
                By default the length stays, if the game is played in rounds.

        Raises:
            RpslsError: If the opponent cannot play the game, or the length is invalid. The current
                match then goes on.
        """
        old = self.match
        new = old.game if game is None else self.catalogue.load(game)
        if against is None and self._opponent_can_play(new):
            against = self.against
        if length is None:
            length = old.length if isinstance(new, PlayedInRounds) else Length()
        elif not isinstance(length, Length):
            raise InvalidArgument(
                f"length must be like rpsls.Length(best_of=3), not {quoted(length)}."
            )
        self._start(new, against, length)

    def challenge(self, name: str | None = None) -> None:
        """Start a match against a bot on the ladder, with the length that a challenge needs.

        Args:
            name: The bot's name. The default is the easiest that the player has not beaten, or
                the hardest if they have beaten them all.

        Raises:
            RpslsError: If the game has no ladder, or the bot is not on it.
        """
        rungs = self._memory.rungs()
        names = [rung.name for rung in rungs]
        if not rungs:
            raise RpslsError("This game has no ladder of opponents.")
        if name is None:
            name = next((rung.name for rung in rungs if not rung.is_beaten), names[-1])
        elif name.casefold() not in map(str.casefold, names):
            raise RpslsError(f"{quoted(name)} is not on the ladder, which has {listed(names)}.")
        self._start(self.match.game, name, self.presenter.challenge)

    def face(self, bot: str) -> str:
        """Return a bot's picture, as a square SVG. Raises RpslsError if it cannot play the game."""
        spec = self.catalogue.named_bot(bot, self.match.game)
        return spec.face() if spec.face else PLAIN_FACE

    def reset(self) -> None:
        """Start again with the sitting's first game, opponent and length, and clear the totals.

        Saved games, statistics and preferences are kept.
        """
        catalogue = self.catalogue
        game, against, length = self._setup.launch
        if isinstance(game, Source):
            game = catalogue.read(game)
        # After from_json, the first opponent may be a file that was not loaded or a removed plugin.
        if against != HUMAN and not catalogue.find_bot(against, game.source.family):
            usual = self.catalogue.default_bot(game)
            self.tell(f"The first opponent, {against}, is not available, so {usual} plays.")
            against = usual
        self._start(game, against, length)
        self._setup.clear_totals()
        self._stage.earlier = {}

    def open(self, path: AnyPath) -> None:
        """Replace the current match with the one in a record's file.

        Unlike ``resume``, this only reads the file. Later moves are not saved to it.

        Raises:
            RecordError: If the record cannot be read, or its game or bot is not available.
        """
        match, self._stage.catalogue = _read_match(Path(path), self.catalogue, None)
        self._setup.keep_names(self.match)
        self._replace_match(match)

    def save(self, path: AnyPath) -> None:
        """Write the current match's record to a file, in place of any record that it holds.

        Raises:
            RpslsError: If the file cannot be written, or holds anything but a record.
        """
        write_text(Path(path), self.match.to_json(), lambda old: as_written(old) is not None)

    def remember(self) -> None:
        """Start keeping saved games, statistics and preferences in ``rpsls.data_folder()``.

        Call it once, in a frontend that runs on the player's own computer. Until then the sitting
        does not touch that folder. It also restores the names that two people last used.
        """
        self._memory = Memory(self, data_folder(), self._tell)
        self._memory.follow(len(self._screen.log()))
        preference = self._memory.preference
        names = self._setup.names[2] = preference("first_name", ""), preference("second_name", "")
        # Names that were given, or that a continued match has, are kept.
        match = self.match
        if not (any(match.bots) or match.has_begun) and match.names == seat_names(match.bots):
            match.names = seat_names(match.bots, names)

    def close(self) -> None:
        """Save anything that is not saved yet, and unlock the ``record`` file.

        Raises:
            RpslsError: If the ``record`` file cannot be written.
        """
        self._memory.save()
        self._saver.save()
        if self._record_file:
            self._record_file.release()
            if error := self._saver.failures.get(self._record_file):
                raise error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        try:
            self.close()
        except RpslsError as failure:
            if error is None:
                raise
            self.tell(str(failure))

    @classmethod
    def _from_parts(
        cls, match: Match, catalogue: Catalogue, setup: Setup, record: AnyPath | None
    ) -> Self:
        sitting = cls.__new__(cls)
        sitting._initialise(match, catalogue, setup, record)  # noqa: SLF001
        return sitting

    def _initialise(
        self, match: Match, catalogue: Catalogue, setup: Setup, record: AnyPath | None
    ) -> None:
        self.tell: Warn = catalogue.warn
        self._setup = setup
        self._record_file = None if record is None else RecordFile(Path(record), match)
        self._saver = Saver(self._tell)
        self._stage = Stage(match, catalogue, self.submit)
        self._screen = Screen(self._stage, None, is_shared=True)
        self._memory = Memory(self, None, self._tell)
        self._set_match(match)

    def _tell(self, message: str) -> None:
        # A frontend may replace tell at any time.
        self.tell(message)

    def _start(self, game: AnyGame, against: Opponent | None, length: Length) -> None:
        self._stage.catalogue, bot = with_opponent(self.catalogue, against, game)
        seed = derive_seed(self.match.seed, "next", self._setup.secret)
        self._setup.keep_names(self.match)
        self._replace_match(_new_match(game, bot, length, seed, self._setup.names[1 if bot else 2]))

    def _replace_match(self, match: Match) -> None:
        """Add the current match to the totals, and go on to another."""
        if self.match.has_begun:
            self._setup.totals_for(self.match).add(self.match, self._stage.counts())
        self._set_match(match, was_opened=match.has_begun)

    def _set_match(self, match: Match, *, was_opened: bool = False) -> None:
        self.release_bots()
        self.offers_any_game = False
        self._stage.match = match
        totals = self._setup.totals_for(match)
        self._stage.earlier = totals.before(match, self._stage.counts, was_opened=was_opened)
        self._memory.follow(len(self._screen.log()) if self._memory.matches else 0)

    def _opponent_can_play(self, game: AnyGame) -> bool:
        if self.against == HUMAN:
            return True
        spec = self.catalogue.find_bot(self.against, game.source.family)
        same_family = game.source.family == self.match.game.source.family
        return same_family and spec is not None and not spec.why_unable(game)

    def _require_person(self, seat: int) -> None:
        if seat in (0, 1) and self.match.bots[seat]:
            raise IllegalMove("The computer holds that seat.")

    def _places(self) -> list[Place]:
        return [place for place in (self._record_file, self._memory.matches) if place]

    def _save_move(self) -> None:
        match = self.match
        places = self._places()
        # A match in which only the computer has moved is not worth keeping.
        if not (places and (match.outcome or any(map(match.moves_made, self.people)))):
            return
        record = match.record()
        if self._memory.matches:
            summary = {
                "state": state_of(record, self.presenter),
                "standing": standing_of(match, self.presenter),
            }
            record = record._replace(extras={"sitting": summary})
        self._saver.moved(match, record, places)
        if self._memory.matches and len(self.people) == 1:
            self._memory.scores.count(self._screen.log(), self.presenter.challenge)

    def _new_bot(self, name: str, seat: int) -> Bot:
        match = self.match
        # The count of moves is in the seed so that a resumed bot does not repeat its opening.
        seed = derive_seed(match.seed, "bot", seat, match.moves_made(seat))
        return LazyBot(self.catalogue.named_bot(name, match.game), match.game, seed)

    def _make_turn(self, name: str, seat: int, bot: Bot) -> BotTurn:
        match = self.match
        moves_alone = len(match.waiting) == 1 and not match.has_locked_move
        pause = bot_turn.PAUSE_SECONDS if moves_alone else 0
        return BotTurn(name, seat, bot, match.view(seat), match.moves(seat), pause)


def _given_names(names: Sequence[str]) -> tuple[str, str]:
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    if not is_list or len(names) > 2 or not all(isinstance(name, str) for name in names):
        raise InvalidArgument(
            'Give the players\' names as text, as in names=["Ann", "Bo"] or rename("Ann", "Bo").'
        )
    first, second, *_ = *names, "", ""
    return first, second


def _new_match(
    game: AnyGame, bot: str | None, length: Length, seed: int | None, given: tuple[str, str]
) -> Match:
    bots = None, bot
    names = seat_names(bots, given)
    return Match(
        game, best_of=length.best_of, rounds=length.rounds, seed=seed, names=names, bots=bots
    )


def _read_match(
    path: Path, catalogue: Catalogue, against: Opponent | None
) -> tuple[Match, Catalogue]:
    if re.match(r'\s*\{\s*"', str(path)):
        # An error that named this "path" would show the record's secrets.
        raise RecordError("This is a record's text, not a file's path. Use Sitting.from_json.")
    stored = read_record(path)
    try:
        match = Match.from_record(stored, catalogue.read)
        return match, with_recorded_opponent(catalogue, match, against)
    except RecordError as error:
        raise RecordError(f"{path}: {error}") from None
