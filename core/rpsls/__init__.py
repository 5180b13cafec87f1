"""Two-player games of hidden choice: rulesets, matches, records and bots.

The names in ``__all__`` and in ``rpsls.testing`` are public. Every other module is private.
"""

from rpsls._checks.check import Report, check
from rpsls._engine.chance import Chance
from rpsls._engine.errors import AmbiguousMove, IllegalMove, RecordError, RpslsError, RulesetError
from rpsls._engine.game import Game, Outcome
from rpsls._engine.match import Match
from rpsls._engine.source import Source
from rpsls._plugins.catalogue import Catalogue, bot, load
from rpsls._plugins.hooks import BotSpec, Family, Frontend, Option, hookimpl
from rpsls._sitting.sitting import Sitting
from rpsls.arena.tournament import tournament
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import Ruleset

__version__ = "1.0.0"

__all__ = [
    "AmbiguousMove",
    "BotSpec",
    "Catalogue",
    "Chance",
    "Family",
    "Frontend",
    "Game",
    "Gesture",
    "IllegalMove",
    "Match",
    "Option",
    "Outcome",
    "RecordError",
    "Report",
    "RpslsError",
    "Ruleset",
    "RulesetError",
    "Sitting",
    "Source",
    "bot",
    "check",
    "hookimpl",
    "load",
    "tournament",
]
