"""Checks to run in the tests of a plugin or a ruleset. The built-in games and bots pass them too.

Each raises an AssertionError that says what is wrong, so it works in any test framework::

    from rpsls.testing import check_bot, check_game

    def test_my_plugin():
        check_game("nim")
        check_bot("bouton", "nim")
"""

import warnings
from copy import deepcopy

from rpsls._checks.bots import try_bot
from rpsls._checks.check import check
from rpsls._checks.family import try_family
from rpsls._checks.games import broken_promises
from rpsls._checks.leaks import leaking_view
from rpsls._checks.promises import BrokenPromise
from rpsls._checks.scenes import try_presenter
from rpsls._engine.errors import InvalidArgument, NotInstalled, RecordError, RulesetError
from rpsls._engine.game import AnyGame, Bot
from rpsls._engine.report import Report
from rpsls._match.match import Match
from rpsls._plugins.bots import OWN_PREFIX, Opponent
from rpsls._plugins.catalogue import Catalogue, Loadable
from rpsls._plugins.loading import install_advice

__all__ = ["assert_sound", "check_bot", "check_game"]

_MATCHES = 4
_MAX_MOVES = 2000


def assert_sound(
    game: Loadable | AnyGame, *, fair: bool = False, catalogue: Catalogue | None = None
) -> Report:
    """Assert that ``rpsls check`` finds no error in a ruleset, and return its report.

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        fair: Also assert that the game is balanced, and that every gesture is worth playing.
        catalogue: The plugins to use. The default is the installed ones.

    Raises:
        AssertionError: If the check fails. The message is the report.
        RpslsError: If ``fair`` is set but only the core, which has no solver, is installed.
    """
    __tracebackhide__ = True
    report = check(game, catalogue)
    if not report.valid:
        raise AssertionError(str(report))
    if not fair:
        return report
    advice = install_advice("the solver")
    if report.balanced is None and advice:
        raise NotInstalled(f"Whether {report.name} is fair cannot be worked out.{advice}")
    if report.balanced is False or report.never_play:
        raise AssertionError(f"{report.name} is not fair.\n\n{report}")
    return report


def check_game(game: Loadable | AnyGame, *, catalogue: Catalogue | None = None) -> None:
    """Play several random matches, and assert that the game keeps the promises of ``rpsls.Game``.

    For example, it must take its randomness only from its ``Chance``, never change a state in
    place, read back the text of each move, and come to an end. This also checks the game's
    ``sample_state``, its presenter, and its family's default bot, ``score`` and ``encoding``. If
    a view seems to give away the other seat's secrets, that is a warning, not a failure.

    Args:
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        catalogue: The plugins to use. The default is the installed ones.

    Raises:
        AssertionError: If the ruleset has mistakes or a promise is broken. The message names the
            promise and, where possible, the line of your code.
    """
    __tracebackhide__ = True
    catalogue = catalogue or Catalogue.for_game(game)
    try:
        loaded: AnyGame = catalogue.load(game)
    except RulesetError as error:
        raise AssertionError(str(error)) from None
    broken = broken_promises(loaded, matches=_MATCHES, max_moves=_MAX_MOVES, must_end=True)
    try:
        # Each stage assumes that the one before it has passed.
        if not broken:
            try_family(loaded, catalogue)
            try_presenter(loaded, catalogue)
    except BrokenPromise as promise:
        broken = [promise]
    if broken:
        heading = f"{loaded.source.name} breaks a promise."
        raise AssertionError("\n".join([heading, *map(str, broken)]))
    try:
        Match(loaded).to_json()
    except RecordError as error:
        raise AssertionError(f"{loaded.source.name} cannot be recorded. {error}") from None
    if leak := leaking_view(loaded):
        warnings.warn(f"{loaded.source.name}: {leak}", stacklevel=2)


def check_bot(
    bot: Opponent,
    game: Loadable | AnyGame,
    *,
    catalogue: Catalogue | None = None,
) -> None:
    """Play the bot against random moves in each seat, and assert that it behaves.

    It must make only legal moves, leave its view unchanged, make the same moves from the same
    seed, and be able to join a match that is under way.

    >>> check_bot(lambda view, moves: moves[0], "classic")

    Args:
        bot: A bot, in any form that ``Catalogue.opponent`` takes.
        game: A game, or a name, path or dict that ``rpsls.load`` takes.
        catalogue: The plugins to use. The default is the installed ones.

    Raises:
        AssertionError: For the first thing that the bot does wrong.
        RpslsError: If the bot or the game cannot be found.
    """
    __tracebackhide__ = True
    catalogue = catalogue or Catalogue.for_game(game)
    loaded = catalogue.load(game)
    spec = catalogue.opponent(bot, loaded)

    def make(seed: int) -> Bot:
        made = spec.new_bot(loaded, seed)
        try:
            # Each match needs a bot that has not played before.
            return deepcopy(made) if made is bot else made
        except TypeError as error:
            raise InvalidArgument(
                f"Each match needs a new bot, and this one cannot be copied: {error}. "
                "Give its class, or a function."
            ) from None

    try:
        try_bot(make, loaded)
    except BrokenPromise as broken:
        name = spec.name.removeprefix(OWN_PREFIX)
        message = f"{name} breaks a promise in {loaded.source.name}.\n{broken}"
        raise AssertionError(message) from None
