"""The hooks, and the things that a plugin returns from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pluggy

from rpsls._engine.chance import Chance
from rpsls._engine.errors import BotError
from rpsls._engine.game import AnyGame, Bot, Outcome
from rpsls._engine.report import Report
from rpsls._engine.source import Source

if TYPE_CHECKING:
    from rpsls.present import Presenter

PROJECT = "rpsls"
hookimpl = pluggy.HookimplMarker(PROJECT)
_hookspec = pluggy.HookspecMarker(PROJECT)
#: What ``rpsls play`` and a frontend's ``run`` already take.
_TAKEN_OPTIONS = {
    "game", "frontend", "against", "best_of", "rounds",
    "seed", "record", "resume", "help", "sitting",
}  # fmt: skip


class Encoding:
    """Describes a game in numbers, so that ``rpsls.envs`` can make an environment of it.

    Args:
        actions: Every move that can ever be legal. An agent's action is an index into this.
        size: How many numbers there are in an observation.
        observe: A function ``observe(view, moves, numbers)``. ``numbers`` is a numpy array of
            ``size`` zeros, and the function describes the view by setting values from 0 to 1.
        masked: Whether some actions are sometimes illegal, so that agents need an action mask.
    """

    def __init__(
        self,
        actions: Sequence[Any],
        size: int,
        observe: Callable[[Any, Sequence[Any], Any], None],
        *,
        masked: bool = True,
    ) -> None:
        self.actions = actions
        self.size = size
        self.observe = observe
        self.masked = masked


@dataclass(frozen=True)
class Family:
    """A kind of game, such as gestures or Nim. A plugin returns these from ``rpsls_games``.

    A family turns rulesets into games. Only ``name`` and ``read`` are required::

        @rpsls.hookimpl
        def rpsls_games():
            return [rpsls.Family("nim", Nim, keys=["heaps"])]

    Attributes:
        name: A ruleset belongs to this family if its ``game`` key is this name.
        read: ``read(source)`` returns a ``Game``, or raises ``source.error(...)``. It is often the
            game's class.
        keys: The keys that its rulesets may have, besides the ones that every ruleset may have.
            Any other key is reported as a mistake.
        default_bot: The name of the bot that plays when no opponent is chosen.
        presenter: ``presenter(game)`` returns the ``Presenter`` that shows the game. Without it,
            players see ``str(view)`` and a list of the moves.
        score: ``score(view, outcome)`` returns seat 0's net points for a finished match in a
            tournament. The view is the watchers'. Without it, a win counts 1 and a loss or a
            forfeit -1. It is not used if ``scoring`` is "own".
        encoding: ``encoding(game, history)`` returns an ``Encoding`` for ``rpsls.envs``.
            ``history`` is the number of past rounds that the agent wants to see.
        scoring: What a seat earns in tournaments and environments. With "net" it is the seat's
            points minus the other seat's. With "own" it is just the seat's points, which suits a
            game in which both players can gain at once.

    Raises:
        ValueError: If ``scoring`` is neither "net" nor "own".
    """

    name: str
    read: Callable[[Source], AnyGame]
    _: KW_ONLY
    keys: Sequence[str] = ()
    default_bot: str = "random"
    presenter: Callable[[Any], Presenter] | None = None
    score: Callable[[Any, Outcome], float] | None = None
    encoding: Callable[[Any, int], Encoding] | None = None
    scoring: Literal["net", "own"] = "net"

    def __post_init__(self) -> None:
        if self.scoring not in ("net", "own"):
            raise ValueError(f'scoring must be "net" or "own", not {self.scoring!r}.')


@dataclass(frozen=True)
class BotSpec:
    """Describes a bot and how to make it. A plugin returns these from ``rpsls_bots``.

    Only the first three attributes are required::

        @rpsls.hookimpl
        def rpsls_bots():
            return [rpsls.BotSpec("echo", "Copies your last move.", Echo, family="gestures")]

    Attributes:
        name: The name by which players choose it, as in ``--against echo``.
        summary: One sentence about it, for menus.
        make: ``make(game, chance)`` returns a new ``Bot`` for one match. It is often the bot's
            class. The bot must take all its randomness from ``chance``.
        family: The name of the family that it plays, or None if it plays every game.
        strength: Where it comes in menus of opponents, from 1 (easiest) to 9 (hardest).
        group: A name that enters this bot, and all others with the same group, in a tournament.
            A bot with a group is left out of menus.
        lacks: ``lacks(game)`` returns None if the bot can play. Otherwise it returns a message
            that says what is missing and how to get it. ``game`` is None when bots are listed
            for no particular game.
        on_ladder: Whether it is on the ladder: the series of ever harder opponents that a player
            is challenged to beat.
        face: ``face()`` returns its picture, as a square SVG. The default is a plain robot.
        is_fallback: For a bot that plays every game. If true, it gives the hints in a game that
            has no adviser, and another bot may take its name.
        is_offered: ``is_offered(game)`` returns whether menus should offer it for that game. By
            default they do. It can be chosen by name either way.
    """

    name: str
    summary: str
    make: Callable[[Any, Chance], Bot]
    _: KW_ONLY
    family: str | None = None
    strength: float = 5
    group: str | None = None
    lacks: Callable[[Any], str | None] | None = None
    on_ladder: bool = False
    face: Callable[[], str] | None = None
    is_fallback: bool = False
    is_offered: Callable[[Any], bool] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.family, str | None):
            raise TypeError(f"The family of {self.name} must be one family's name, or None.")
        if not isinstance(self.strength, Real):
            raise TypeError(f"The strength of {self.name} must be a number.")

    def why_unable(self, game: AnyGame | None) -> str | None:
        """Return the reason why it cannot play the game, or None if it can."""
        try:
            return self.lacks(game) if self.lacks else None
        except Exception as error:
            return f"Its lacks function failed: {error!r}"

    def is_in_menus(self, game: AnyGame) -> bool:
        """Return whether to offer it as an opponent for a game of its family."""
        try:
            is_left_out = self.group or self.why_unable(game)
            return not is_left_out and (self.is_offered is None or self.is_offered(game))
        except Exception:
            return False

    def new_bot(self, game: AnyGame, seed: int) -> Bot:
        """Make the bot, or raise RpslsError if its own code fails."""
        try:
            return self.make(game, Chance(seed))
        except Exception as error:
            raise BotError(f"The bot {self.name} could not start: {error!r}") from error


@dataclass(frozen=True)
class Option:
    """A command-line option that a frontend adds to ``rpsls play``.

    Attributes:
        name: The flag without its dashes. "no-browser" adds ``--no-browser``, and the frontend's
            ``run`` gets the keyword ``no_browser``. It cannot be one of the command's own flags.
        default: The value when the flag is not given, which also decides the option's type. False
            makes it a switch that takes no value. True is not allowed.
        help: The text for ``--help``.

    Raises:
        ValueError: If the name or the default is not allowed.
    """

    name: str
    default: str | int | float | bool
    help: str = ""

    def __post_init__(self) -> None:
        keyword = self.name.replace("-", "_")
        if not (keyword[:1].isalpha() and keyword.isidentifier()) or keyword in _TAKEN_OPTIONS:
            raise ValueError(
                f"An option needs a name like no-browser that rpsls play does not already use, "
                f"not {self.name!r}."
            )
        if self.default is True or not isinstance(self.default, str | int | float):
            raise ValueError("An option's default must be text, a number or False.")


@dataclass(frozen=True)
class Frontend:
    """A way to play, such as a terminal or a window. Return these from ``rpsls_frontends``.

    Attributes:
        name: The name by which players choose it, as in ``--frontend tk``.
        summary: One sentence about it.
        run: ``run(sitting, **options)`` lets people play the ``Sitting``, and returns when they
            leave. Import any slow toolkit inside it, since every plugin is loaded at every start.
        options: The command-line options that it takes.
        missing: ``missing()`` returns None if the frontend can run on this machine. Otherwise it
            returns a message that says what is missing and how to get it.
    """

    name: str
    summary: str
    run: Callable[..., None]
    _: KW_ONLY
    options: Sequence[Option] = ()
    missing: Callable[[], str | None] | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(option, Option) for option in self.options):
            raise TypeError(f"Each option of {self.name} must be an rpsls.Option.")


class Hooks:
    """The functions that a plugin may define, each marked with ``@rpsls.hookimpl``.

    The first four are called once, when the plugin is loaded. The others are called when they are
    needed, and a plugin's function may leave out any arguments that it does not use. pluggy makes
    the calls, so ``tryfirst``, ``trylast`` and ``wrapper`` work as they do in any of its hooks.
    """

    @_hookspec
    def rpsls_rulesets(self) -> Iterable[str | PathLike[str]]:
        """Return the paths of TOML rulesets, or of folders of them, to list by name."""
        raise NotImplementedError

    @_hookspec
    def rpsls_games(self) -> Iterable[Family]:
        """Return a ``Family`` for each new kind of game."""
        raise NotImplementedError

    @_hookspec
    def rpsls_bots(self) -> Iterable[BotSpec]:
        """Return a ``BotSpec`` for each bot."""
        raise NotImplementedError

    @_hookspec
    def rpsls_frontends(self) -> Iterable[Frontend]:
        """Return a ``Frontend`` for each new way to play."""
        raise NotImplementedError

    @_hookspec(firstresult=True)
    def rpsls_read_file(
        self, file: str, data: bytes, transpose: bool, gestures: Sequence[str]
    ) -> Mapping[str, Any] | Source | None:
        """Read a ruleset from a file that is not TOML.

        Args:
            file: The file's name.
            data: The file's bytes.
            transpose: Whether the user said that a grid's columns, not its rows, are the player's.
            gestures: The gestures' names, if the user gave them to ``rpsls new --from``.

        Returns:
            A dict with the keys of a TOML ruleset, a ``Source``, or None to leave the file to
            another plugin.

        Raises:
            RpslsError: To refuse the file, with a message for its author.
        """
        raise NotImplementedError

    @_hookspec(firstresult=True)
    def rpsls_read_picture(self, path: Path) -> str | None:
        """Return a small square copy of a picture that a ruleset names, as a ``data:`` URL.

        Args:
            path: A file inside the ruleset's folder.

        Raises:
            RpslsError: To refuse the file, with a message for the ruleset's author.
        """
        raise NotImplementedError

    @_hookspec(firstresult=True)
    def rpsls_bot_from_file(self, file: str, game: AnyGame, in_tournament: bool) -> BotSpec | None:
        """Make a bot from a file that the user gave as an opponent or a tournament entrant.

        Args:
            file: What the user gave. It may not be a file that exists.
            game: The game that the bot is to play.
            in_tournament: Whether it is an entrant. A tournament tries to run the files that no
                plugin takes, each in a process of its own.

        Returns:
            A ``BotSpec``, or None to leave the file to another plugin.

        Raises:
            RpslsError: To refuse the file, with a message for its author.
        """
        raise NotImplementedError

    @_hookspec
    def rpsls_report(self, game: AnyGame) -> Report | None:
        """Return a ``Report`` to add to what ``rpsls check`` says about the game, or None."""
        raise NotImplementedError

    @_hookspec
    def rpsls_suggest(self, game: AnyGame) -> Report | None:
        """Return a ``Report`` to add to what ``rpsls check --suggest`` says, or None."""
        raise NotImplementedError
