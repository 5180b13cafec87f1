"""Registers the gesture bots, and the planner."""

from functools import partial
from importlib import import_module
from typing import Any

import rpsls

#: The name, strength and summary of each gesture bot.
_BOTS = (
    ("novice", 1, "Has human habits. Watch it, and you can beat it."),
    ("hunter", 4, "Counts your recent habits and plays against them."),
    ("nash", 5, "Picks at random, with odds that nobody can outplay."),
    ("oracle", 9, "Learns any pattern that you have. The strongest."),
)


def _make(name: str, rules: Any, chance: rpsls.Chance) -> rpsls.Bot:
    """Make the bot whose module and class have this name."""
    # Some bots need numpy, which is too slow to import at every start.
    bot_class = getattr(import_module(f"rpsls_bots.{name}"), name.capitalize())
    bot: rpsls.Bot = bot_class(rules, chance)
    return bot


def _face(name: str) -> str:
    from rpsls_bots.faces import face_of

    return face_of(name)


@rpsls.hookimpl
def rpsls_bots() -> list[rpsls.BotSpec]:
    """Offer the gesture bots and the planner."""
    for_gestures = [
        rpsls.BotSpec(
            name,
            summary,
            partial(_make, name),
            family="gestures",
            strength=strength,
            # Only luck can beat nash, so it is no test of skill.
            on_ladder=name != "nash",
            face=partial(_face, name),
            is_offered=_nash_differs if name == "nash" else None,
        )
        for name, strength, summary in _BOTS
    ]
    planner = rpsls.BotSpec(
        "planner",
        "Looks ahead by playing the game out many times.",
        partial(_make, "planner"),
        strength=7,
        lacks=_planner_lacks,
        is_fallback=True,
    )
    return [*for_gestures, planner]


def _nash_differs(rules: Any) -> bool:
    from rpsls_bots.nash import differs_from_random

    return differs_from_random(rules)


def _planner_lacks(game: Any) -> str | None:
    from rpsls_bots.planner import lacks

    return lacks(game)
