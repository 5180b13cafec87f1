"""Registers the card game. The rest of the package loads only when it is played."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import rpsls

if TYPE_CHECKING:
    from rpsls_hidden_threat.bots.admiral import Admiral
    from rpsls_hidden_threat.bots.ensign import Ensign
    from rpsls_hidden_threat.game import HiddenThreat
    from rpsls_hidden_threat.presenting.presenter import CardPresenter

FAMILY = "hidden-threat"


def _read(source: rpsls.Source) -> HiddenThreat:
    from rpsls_hidden_threat.game import HiddenThreat
    from rpsls_hidden_threat.reader import read_variant

    return HiddenThreat(source, read_variant(source))


def _presenter(game: HiddenThreat) -> CardPresenter:
    from rpsls_hidden_threat.presenting.presenter import CardPresenter

    return CardPresenter(game)


def _encoding(game: HiddenThreat, history: int) -> rpsls.Encoding:
    from rpsls_hidden_threat.encoding import encoding

    return encoding(game)


def _ensign(game: HiddenThreat, chance: rpsls.Chance) -> Ensign:
    from rpsls_hidden_threat.bots.ensign import Ensign

    return Ensign(chance)


def _admiral(game: HiddenThreat, chance: rpsls.Chance) -> Admiral:
    from rpsls_hidden_threat.bots.admiral import Admiral

    return Admiral(game.variant, chance)


def _face(name: str) -> str:
    from rpsls_hidden_threat.bots import faces

    return faces.admiral() if name == "admiral" else faces.ensign()


@rpsls.hookimpl
def rpsls_games() -> list[rpsls.Family]:
    keys = ("fleet", "sea", "columns", "deck", "hand", "powers")
    return [
        rpsls.Family(
            FAMILY, _read, keys=keys, default_bot="ensign", presenter=_presenter, encoding=_encoding
        )
    ]


@rpsls.hookimpl
def rpsls_rulesets() -> list[Path]:
    # Games are offered in this order, and the simple one is the one to start with.
    folder = Path(__file__).parent
    return [folder / "hidden-threat-simple.toml", folder / "hidden-threat.toml"]


@rpsls.hookimpl
def rpsls_bots() -> list[rpsls.BotSpec]:
    return [
        rpsls.BotSpec(
            "ensign",
            "Plays the card game by sound rules of thumb.",
            _ensign,
            family=FAMILY,
            strength=4,
            on_ladder=True,
            face=partial(_face, "ensign"),
        ),
        rpsls.BotSpec(
            "admiral",
            "Learnt the card game by playing itself.",
            _admiral,
            family=FAMILY,
            strength=8,
            on_ladder=True,
            face=partial(_face, "admiral"),
        ),
    ]
