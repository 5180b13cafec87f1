"""Rock Paper Scissors Lizard Spock, and other games for two players, as a library.

Start a match, and submit a move for each of the two seats:

>>> import rpsls
>>> match = rpsls.Match("rpsls", best_of=1)
>>> match.submit(0, "rock")
>>> match.submit(1, "scissors")
>>> match.outcome.winner
0

``Match`` only referees. ``Sitting`` adds a computer opponent, saving and what to show on screen.
``Catalogue`` lists the games and bots, and ``hookimpl`` lets a plugin add more.

The names in ``__all__`` are public, as are the modules ``rpsls.present``, ``rpsls.envs``,
``rpsls.editing`` and ``rpsls.testing``. Everything else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rpsls._engine.chance import Chance
from rpsls._engine.errors import (
    AmbiguousMove,
    IllegalMove,
    Problem,
    RecordError,
    RpslsError,
    RulesetError,
)
from rpsls._engine.errors import NotInstalled as _NotInstalled
from rpsls._engine.game import Bot, Game, Length, Outcome
from rpsls._engine.history import History
from rpsls._engine.report import Report
from rpsls._engine.source import Problems, Source
from rpsls._load import bot, load
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls._plugins.hooks import BotSpec, Encoding, Family, Frontend, Option, hookimpl
from rpsls._plugins.loading import install_advice as _install_advice
from rpsls._plugins.paths import data_folder
from rpsls._sitting.bot_turn import BotTurn
from rpsls._sitting.memory import Memory
from rpsls._sitting.screen import Screen
from rpsls._sitting.sitting import Sitting
from rpsls._version import __version__ as __version__
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import GestureView, Ruleset
from rpsls.gestures.wins import Verdict

__all__ = [
    "AmbiguousMove",
    "Bot",
    "BotSpec",
    "BotTurn",
    "Catalogue",
    "Chance",
    "Encoding",
    "Family",
    "Fault",
    "Frontend",
    "Game",
    "Gesture",
    "GestureView",
    "History",
    "IllegalMove",
    "Length",
    "Match",
    "Memory",
    "Option",
    "Outcome",
    "Pair",
    "Problem",
    "Problems",
    "RecordError",
    "Report",
    "Results",
    "RpslsError",
    "Ruleset",
    "RulesetError",
    "Screen",
    "Sitting",
    "Source",
    "Standing",
    "Verdict",
    "bot",
    "check",
    "data_folder",
    "hookimpl",
    "load",
    "tournament",
]

if TYPE_CHECKING:
    from rpsls._checks.check import check
    from rpsls_arena.scoring.results import Fault, Pair, Results, Standing
    from rpsls_arena.tournament import tournament
else:
    # Most programs need none of these, so each is imported when it is first used.
    _IN_THE_ARENA = ("tournament", "Fault", "Pair", "Results", "Standing")
    _NO_ARENA = _install_advice("tournaments")
    if _NO_ARENA:
        __all__ = [name for name in __all__ if name not in _IN_THE_ARENA]

    def __getattr__(name: str) -> object:
        if name == "check":
            return import_module("rpsls._checks.check").check
        if name not in _IN_THE_ARENA:
            raise AttributeError(f"module 'rpsls' has no attribute {name!r}")
        if _NO_ARENA:
            raise _NotInstalled(f"rpsls.{name} is not available.{_NO_ARENA}")
        module = "tournament" if name == "tournament" else "scoring.results"
        return getattr(import_module(f"rpsls_arena.{module}"), name)

    def __dir__() -> list[str]:
        return [*{*globals(), *__all__}]
