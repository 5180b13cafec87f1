"""The catalogue: the games, bots and frontends that the plugins and the user's folders offer."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from rpsls._engine.errors import InvalidArgument, Problem, RpslsError, RulesetError
from rpsls._engine.game import AnyGame, Bot
from rpsls._engine.source import Source, check_format, key_problems
from rpsls._engine.text import did_you_mean, fold, listed, quoted
from rpsls._plugins.bots import FILE_PREFIX, OWN_PREFIX, JoiningBot, Opponent, spec_for
from rpsls._plugins.hooks import BotSpec, Family, Frontend
from rpsls._plugins.loading import Plugins, Table, Warn, import_installed, install_advice
from rpsls._plugins.names import bot_key, bots_by_key, by_name
from rpsls._plugins.paths import expanded, looks_like_path, ruleset_folders
from rpsls._plugins.rulesets import Entry, read_entries, read_source, source_from
from rpsls.present import Presenter

#: A game's name, the path of its ruleset, or a dict shaped like the TOML.
Loadable = str | os.PathLike[str] | Mapping[str, Any]


class Catalogue:
    """The games, bots and frontends that are available, by name.

    ``rpsls.load`` and ``rpsls.bot`` use a shared catalogue of the installed plugins. Make your own
    to list what there is, or to try a plugin without installing it. Wherever a method takes a
    game, it also takes anything that ``load`` does.

    >>> import rpsls
    >>> rpsls.Catalogue().default_bot("classic")
    'random'

    Args:
        plugins: Modules or other objects that have hooks. They replace the installed plugins,
            which are the default and which include the built-in games and bots.
        extra: More plugins, to use as well as those.
        folders: Folders of TOML rulesets. The default is the user's own ruleset folder and those
            in the environment variable ``RPSLS_PATH``.
        warn: Called with a message when something is left out, such as a broken plugin.
    """

    def __init__(
        self,
        plugins: Iterable[object] | None = None,
        *,
        extra: Iterable[object] = (),
        folders: Iterable[str | os.PathLike[str]] | None = None,
        warn: Warn = warnings.warn,
    ) -> None:
        for given in (plugins or (), extra):
            if isinstance(given, str) or not isinstance(given, Iterable):
                raise InvalidArgument("Give a list of plugins, as in Catalogue(extra=[module]).")
        self.warn = warn
        self._warn_once = cache(lambda message: warn(message))
        self._folders = None if folders is None else [Path(folder) for folder in folders]
        self._has_installed = plugins is None
        self._given = [*(plugins or ()), *extra]
        named = import_installed(warn) if plugins is None else []
        named += [(getattr(each, "__name__", type(each).__name__), each) for each in self._given]
        self._all_plugins = [plugin for _, plugin in named]
        self.plugins = loaded = Plugins(named, self._warn_once)
        self.families: dict[str, Family] = by_name(loaded, "rpsls_games", "families", warn)
        self._frontends: dict[str, Frontend] = by_name(loaded, "rpsls_frontends", "frontends", warn)
        self._bots = bots_by_key(loaded, warn)
        self._games: Sequence[AnyGame] = ()

    @staticmethod
    def for_game(game: Loadable | AnyGame) -> Catalogue:
        """Return a catalogue that can play the game.

        It has the installed plugins. If the game was loaded by another catalogue, it has that
        one's plugins as well. Whatever takes a catalogue uses this when it is not given one.
        """
        origin: Catalogue | None = getattr(getattr(game, "source", None), "origin", None)
        return origin.with_installed if origin else installed()

    @cached_property
    def with_installed(self) -> Catalogue:
        """A catalogue of these plugins, and then any installed ones that are not among them."""
        if self._has_installed:
            return self
        others = installed()._all_plugins  # noqa: SLF001
        return Catalogue(self._given, extra=others, folders=self._folders, warn=self.warn)

    def with_more(
        self,
        bots: Iterable[BotSpec],
        families: Iterable[Family] = (),
        games: Sequence[AnyGame] = (),
    ) -> Catalogue:
        """Return a copy that has these too, in place of any with the same names.

        A record of one of the ``games`` then opens with that very game, and so with its pictures.
        """
        more = object.__new__(Catalogue)
        vars(more).update(vars(self), _bots=self._bots | {bot_key(spec): spec for spec in bots})
        more._games = [*games, *self._games]
        more.families = self.families | {fold(family.name): family for family in families}
        return more

    def __deepcopy__(self, memo: dict[int, Any]) -> Catalogue:
        # Nothing in it changes, so copies can share it.
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # An environment takes its catalogue to other processes. They import a module again, and
        # are sent what any other plugin lists.
        def must_be_sent(item: object) -> bool:
            return not isinstance(self.plugins.owner_of(item), ModuleType)

        modules = [each.__name__ for each in self._given if isinstance(each, ModuleType)]
        bots = [*filter(must_be_sent, self._bots.values())]
        return _unpickled, (modules, bots, [*filter(must_be_sent, self.families.values())])

    # Games

    def load(
        self, game: Loadable | AnyGame, *, transpose: bool = False, gestures: Sequence[str] = ()
    ) -> Any:
        """Load a game, as ``rpsls.load`` does, but with this catalogue's plugins and folders.

        Args:
            game: A game's name, the path of a ruleset file, or a dict with the same keys as a
                TOML ruleset. A game that is already loaded is returned as it is.
            transpose: Set this for a grid whose columns, rather than its rows, are the player's
                gestures.
            gestures: The gestures' names, for a file that has its rules among other text.

        Raises:
            RulesetError: If the file cannot be read, or the ruleset has mistakes.
            RpslsError: If there is no game with that name.
        """
        if hasattr(game, "to_move"):
            return game
        if isinstance(game, Mapping):
            return self.read(source_from(game))
        if not isinstance(game, str | os.PathLike):
            raise InvalidArgument(
                f"To load a game, give its name, its path or a dict, not {quoted(game)}."
            )
        if isinstance(game, str) and not looks_like_path(game, ".toml"):
            files = self.files_by_name()
            if entries := files.get(fold(game)):
                return self._load_first(entries)
            has_extension = re.search(r"\.[a-zA-Z]{2,4}$", game)
            if not has_extension and not os.path.isfile(game):  # noqa: PTH113
                advice = self._advice_on_game(game, [entries[0] for entries in files.values()])
                raise InvalidArgument(f"There is no game named {quoted(game)}.{advice}")
        read_other = partial(self._read_other_file, transpose=transpose, gestures=gestures)
        return self.read(read_source(expanded(game), read_other, transpose=transpose))

    def games(self) -> list[AnyGame]:
        """Load and return every game. A ruleset with mistakes is left out, with a warning."""
        games = []
        for entries in self.files_by_name().values():
            try:
                games.append(self._load_first(entries))
            except RulesetError as error:
                self._warn_once(f"A ruleset was left out. {error.problems[0].located(error.file)}")
        return games

    @property
    def folders(self) -> list[Path]:
        """The folders of rulesets. The first is the user's own, to which games are added."""
        return ruleset_folders() if self._folders is None else self._folders

    def files(self) -> list[Path]:
        """Return the path of each ruleset of the plugins and folders, even one with mistakes."""
        return [entry.path for entries in self.files_by_name().values() for entry in entries]

    def family(self, game: Loadable | AnyGame) -> Family:
        """Return the game's family. Raises RulesetError if no plugin here provides it."""
        return self._family_of(self.load(game).source)

    def presenter(self, game: Loadable | AnyGame) -> Presenter:
        """Return a new presenter, which decides what players of the game see.

        If the family has no presenter, or its own fails to start, this is a plain ``Presenter``.
        If it names no bot to give hints, a fallback bot such as the planner gives them.
        """
        loaded = self.load(game)
        family = self.families.get(loaded.source.family)
        presenter = Presenter(loaded)
        try:
            if family and family.presenter:
                presenter = family.presenter(loaded)
        except Exception as error:
            self._warn_once(
                f"The {loaded.source.family} family's presenter is broken, so its games get the "
                f"plain screen. {error!r}"
            )
        if presenter.adviser is None:
            fallbacks = (spec for spec in self.bots_for(loaded) if spec.is_fallback)
            presenter.adviser = next((s.name for s in fallbacks if not s.why_unable(loaded)), None)
        return presenter

    def read(self, source: Source) -> AnyGame:
        """Make a game from a ruleset, or raise one RulesetError with all its mistakes."""
        for known in self._games:
            if known.source.named_table == source.table:
                return known
        check_format(source)
        family = self._family_of(source)
        problems = key_problems(source, family.keys)
        try:
            game = family.read(replace(source, origin=self))
        except RulesetError as error:
            if not problems:
                raise
            problems += error.problems
        except Exception as error:
            reason = str(error) if isinstance(error, RpslsError) else repr(error)
            message = f"The {family.name} family could not read this ruleset: {reason}"
            problems += (Problem(None, message),)
        if problems:
            raise RulesetError(source.file, problems)
        return game

    def files_by_name(self) -> dict[str, list[Entry]]:
        """Return the ruleset files with each name. This is not cached, since people edit them."""
        places = [*map(Path, self.plugins.lists["rpsls_rulesets"]), *self.folders]
        files: dict[str, list[Entry]] = {}
        for entry in read_entries(places):
            files.setdefault(fold(entry.name), []).append(entry)
        return files

    def _load_first(self, entries: list[Entry]) -> AnyGame:
        first, *others = entries
        for other in others:
            self._warn_once(
                f"Two games are named {first.name}. Using {first.path}, not {other.path}."
            )
        return self.read(first.source)

    def _read_other_file(self, file: str, data: bytes, **options: object) -> Source | None:
        try:
            answer = self.plugins.hook.rpsls_read_file(file=file, data=data, **options)
        except RpslsError as error:
            # A plain RpslsError is a plugin refusing the file, and does not name the file yet.
            if type(error) is not RpslsError:
                raise
            raise RulesetError(file, [Problem(None, str(error))]) from None
        if isinstance(answer, Table):
            read_as = f"Read by the plugin {answer.plugin}."
            return Source(source_from(answer).table, file, read_as=read_as)
        source: Source | None = answer
        return source

    def _family_of(self, source: Source) -> Family:
        if family := self.families.get(source.family):
            return family
        advice = did_you_mean(source.family, self.families)
        advice = advice or f" Install the plugin that adds it.{self._advice('its other games')}"
        raise source.error(f"There is no family of games {quoted(source.family)}.{advice}", "game")

    def _advice_on_game(self, name: str, entries: list[Entry]) -> str:
        if os.path.isfile(f"{name}.toml"):  # noqa: PTH113
            return f" For the file here, write {name}.toml."
        by_title = [each.name for each in entries if f" {fold(name)} " in f" {fold(each.title)} "]
        if by_title:
            return f" Did you mean {listed(by_title, 'or')}?"
        names = [entry.name for entry in entries]
        choices = f" The games are {listed(names, most=20)}; a path to a file works too."
        return did_you_mean(name, names) or (
            (choices if names else "") + self._advice("its other games")
        )

    def _advice(self, feature: str) -> str:
        """Return a sentence on why something may be missing from this catalogue, or ""."""
        if self._has_installed:
            return install_advice(feature)
        return (
            " This catalogue has only the plugins that it was given. To add yours to the installed "
            "ones, use Catalogue(extra=[plugin])."
        )

    # Bots

    def bots(self, game: Loadable | AnyGame | None = None) -> list[BotSpec]:
        """Return the opponents to offer for a game, or every bot if no game is given.

        Bots that cannot run, for example because a package is missing, are left out. Bots that
        play every game come before those of one family.
        """
        if game is None:
            return [spec for spec in self.all_bots() if not spec.why_unable(None)]
        loaded = self.load(game)
        return [spec for spec in self.bots_for(loaded) if spec.is_in_menus(loaded)]

    def bots_for(self, game: AnyGame) -> list[BotSpec]:
        """Return every bot of the game's family, even those that menus leave out."""
        family = game.source.family
        return [spec for spec in self.all_bots() if self.find_bot(spec.name, family) is spec]

    def default_bot(self, game: Loadable | AnyGame) -> str:
        """Return the name of the bot that plays this game when no opponent is chosen.

        Raises:
            RpslsError: If the game's family, or its default bot, is not in this catalogue.
        """
        return self.named_bot(self.family(game).default_bot, self.load(game)).name

    def bot(self, name: str, game: Loadable | AnyGame, seed: int | None = None) -> Bot:
        """Make a bot for one match, as ``rpsls.bot`` does, but from this catalogue's bots.

        Raises:
            RpslsError: If there is no such bot, it cannot play the game, or it fails to start.
        """
        loaded = self.load(game)
        return JoiningBot(self.named_bot(str(name), loaded), loaded, seed)

    def opponent(self, against: Opponent, game: Loadable | AnyGame) -> BotSpec:
        """Return the ``BotSpec`` for an opponent, however it is given.

        A bot's file is code that will be run, so do not pass text from someone you do not trust.

        Args:
            against: A bot's name, the path of a bot's file, a ``BotSpec``, an object with a method
                ``choose(view, moves)``, or such a function. A class, or a function that has a
                parameter named ``game`` or ``chance``, is called to make a bot for each match.
            game: The game that it will play.

        Raises:
            RpslsError: If there is no such bot or file, or the bot cannot play the game.
        """
        loaded = self.load(game)
        if isinstance(against, os.PathLike):
            against = os.path.abspath(against)  # noqa: PTH100
        if isinstance(against, str):
            path = os.path.expanduser(against)  # noqa: PTH111
            from_file = None if self.has_bot(against) else self.bot_from_file(path, loaded)
            return from_file or self.named_bot(against, loaded)
        spec = spec_for(against)
        if spec not in self._bots.values():
            name = OWN_PREFIX + spec.name.removeprefix(OWN_PREFIX)
            spec = replace(spec, name=name, family=spec.family or loaded.source.family)
        return self.with_more([spec]).named_bot(spec.name, loaded)

    def all_bots(self) -> list[BotSpec]:
        """Return every bot, even those that cannot run here."""
        return sorted(self._bots.values(), key=lambda spec: spec.family is not None)

    def has_bot(self, name: str) -> bool:
        """Return whether any family has a bot with this name."""
        return fold(name) in (known for _, known in self._bots)

    def find_bot(self, name: str, family: str) -> BotSpec | None:
        """Return the family's own bot with this name, or else one that plays every game."""
        return self._bots.get((family, fold(name))) or self._bots.get((None, fold(name)))

    def named_bot(self, name: str, game: AnyGame) -> BotSpec:
        """Return the bot with this name, or raise RpslsError. It never runs a file."""
        spec = self.find_bot(name, game.source.family)
        reason = spec and spec.why_unable(game)
        if spec and not reason:
            return spec
        names = [spec.name for spec in self.bots(game)]
        others = f" Try {listed(names, 'or')}." if names else ""
        if spec:
            raise InvalidArgument(f"{spec.name} cannot play {game.source.name}.{others} {reason}")
        if self.has_bot(name):
            raise InvalidArgument(f"{name} does not play {game.source.name}.{others}")
        suggestion = did_you_mean(name, names)
        choices = f" Choose from {listed(names)}." if names else ""
        advice = "" if suggestion else self._advice("the other bots, and bots from files")
        raise InvalidArgument(f"There is no bot named {quoted(name)}.{suggestion}{choices}{advice}")

    def bot_from_file(
        self, file: str, game: AnyGame, *, in_tournament: bool = False
    ) -> BotSpec | None:
        """Return the bot from the first plugin that recognises the file, or None."""
        try:
            spec: BotSpec | None = self.plugins.hook.rpsls_bot_from_file(
                file=file, game=game, in_tournament=in_tournament
            )
        except RpslsError as error:
            # A plain RpslsError is a plugin refusing the file, and does not name the file yet.
            if type(error) is not RpslsError:
                raise
            raise RpslsError(f"{file}: {error}") from None
        return spec and replace(spec, name=FILE_PREFIX + spec.name, family=game.source.family)

    # Frontends

    def frontends(self) -> list[Frontend]:
        """Return every frontend, whether or not it can run on this machine."""
        return list(self._frontends.values())


@cache
def installed() -> Catalogue:
    """Return the shared catalogue of the installed plugins."""
    return Catalogue()


def _unpickled(modules: list[str], bots: list[BotSpec], families: list[Family]) -> Catalogue:
    return Catalogue(extra=map(import_module, modules)).with_more(bots, families)
