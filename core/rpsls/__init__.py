"""Rock Paper Scissors Lizard Spock, and other games for two players, as a library.

Load a game, start a match, and submit a move for each of the two seats:

>>> import rpsls
>>> match = rpsls.Match(rpsls.load("rpsls"), best_of=1)
>>> match.submit(0, "rock")
>>> match.submit(1, "scissors")
>>> match.outcome.winner
0

``Match`` only referees. ``Sitting`` adds a computer opponent, saving and what to show on screen.
``Catalogue`` lists the games and bots, and ``hookimpl`` lets a plugin add more.

The names in ``__all__`` are public, as are the modules ``rpsls.present``, ``rpsls.envs`` and
``rpsls.testing``. Everything else is private.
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
from rpsls._engine.source import Problems, Source
from rpsls._load import load
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue, bot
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

if TYPE_CHECKING:
    from rpsls._checks.check import check
    from rpsls._engine.report import Report
    from rpsls_arena.results import Fault, Pair, Results, Standing
    from rpsls_arena.tournament import tournament
else:
    # Most programs need none of these, so each is imported when it is first used.
    _LAZY_IMPORTS = {
        "check": "rpsls._checks.check",
        "Report": "rpsls._engine.report",
        "tournament": "rpsls_arena.tournament",
        "Fault": "rpsls_arena.results",
        "Pair": "rpsls_arena.results",
        "Results": "rpsls_arena.results",
        "Standing": "rpsls_arena.results",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY_IMPORTS:
            raise AttributeError(f"module 'rpsls' has no attribute {name!r}")
        module = _LAZY_IMPORTS[name]
        if module.startswith("rpsls_arena"):
            advice = _install_advice("tournaments")
            if advice:
                return globals().setdefault(name, _placeholder(name, advice))
        return getattr(import_module(module), name)

    def _placeholder(name: str, advice: str) -> type:
        """Make a class that fails only when called, so that help() and "import *" still work."""

        def refuse(cls: type, *arguments: object, **keywords: object) -> None:
            raise _NotInstalled(f"rpsls.{name} is not available.{advice}")

        return type(name, (), {"__new__": refuse})

    def __dir__() -> list[str]:
        return [*globals(), *_LAZY_IMPORTS]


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
