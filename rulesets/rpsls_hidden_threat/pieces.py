"""The cards and the ships."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

SHIELD_STRENGTH = 2
BIG_HAND_EXTRA = 2
MOST_TURNS = 500


class Kind(IntEnum):
    WHITE = 0
    RED = 1
    SHIELD = 2
    DISCARD_OR_PLAY_TWO = 3
    REPAIR_OR_DRAW_THREE = 4


_KIND_NAMES = ("white", "red", "Shield", "Discard or Play Two", "Repair or Draw Three")


class Card(NamedTuple):
    """A destruction card. Cards sort by kind."""

    kind: Kind
    #: The pegs on a red card.
    strength: int = 0

    @property
    def is_red(self) -> bool:
        return self.kind is Kind.RED

    @property
    def is_peg(self) -> bool:
        return self.kind <= Kind.RED

    def __str__(self) -> str:
        return f"red {self.strength}" if self.is_red else _KIND_NAMES[self.kind]

    def __repr__(self) -> str:
        return f"<{self}>"


WHITE = Card(Kind.WHITE)
SHIELD = Card(Kind.SHIELD)
DISCARD_OR_PLAY_TWO = Card(Kind.DISCARD_OR_PLAY_TWO)
REPAIR_OR_DRAW_THREE = Card(Kind.REPAIR_OR_DRAW_THREE)


def red(strength: int) -> Card:
    return Card(Kind.RED, strength)


class Power(StrEnum):
    MEND = "mend"
    DIVE = "dive"
    WHITE_DAMAGE = "white-damage"
    RED_BONUS = "red-bonus"
    BIG_HAND = "big-hand"


class Ship(NamedTuple):
    name: str
    sinks_at: int
    power: Power | None = None


class Variant(NamedTuple):
    """What each player starts with."""

    fleet: tuple[Ship, ...]
    deck: tuple[Card, ...]
    hand: int
    columns: int
    #: The grid's coordinates, row by row, from "A1".
    cells: tuple[str, ...]

    def hand_limit(self, powers: frozenset[Power]) -> int:
        return self.hand + BIG_HAND_EXTRA * (Power.BIG_HAND in powers)


def damage_by(card: Card, ship: Ship, powers: frozenset[Power]) -> int:
    """What a peg card does to a ship, given the powers of the one who plays it."""
    if card.is_red:
        return 0 if ship.power is Power.DIVE else card.strength + (Power.RED_BONUS in powers)
    return int(ship.power is Power.DIVE or Power.WHITE_DAMAGE in powers)
