"""An example plugin: a ruleset, a bot and a frontend."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import rpsls


class Echo:
    """Plays whatever its opponent played last."""

    def __init__(self, game: rpsls.Ruleset, chance: rpsls.Chance) -> None:
        self.chance = chance

    def choose(self, view: Any, moves: Sequence[rpsls.Gesture]) -> rpsls.Gesture:
        return view.theirs[-1] if view.theirs else self.chance.choice(moves)


def run_script(sitting: rpsls.Sitting, moves: str) -> None:
    """Plays a list of moves, and prints the view after each."""
    for move in moves.split(","):
        sitting.play_bots()
        if sitting.match.outcome:
            break
        seat = sitting.match.waiting[0]
        sitting.submit(seat, move)
        print(sitting.match.view(seat))


@rpsls.hookimpl
def rpsls_rulesets() -> list[Path]:
    return [Path(__file__).with_name("elements.toml")]


@rpsls.hookimpl
def rpsls_bots() -> list[rpsls.BotSpec]:
    return [rpsls.BotSpec("echo", "Repeats your last gesture.", Echo, family="gestures")]


@rpsls.hookimpl
def rpsls_frontends() -> list[rpsls.Frontend]:
    moves = rpsls.Option("moves", "", "The moves to play, with commas between.")
    return [rpsls.Frontend("script", "Plays a list of moves.", run_script, options=[moves])]
