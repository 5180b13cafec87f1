"""Describes a variant's rules in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rpsls.present.text import counted, listed
from rpsls_hidden_threat.pieces import (
    BIG_HAND_EXTRA,
    MAX_TURNS,
    SHIELD_STRENGTH,
    Card,
    Kind,
    Power,
    Ship,
    Variant,
    damage_by,
)

CARDS_HEADING = "The cards in each deck:"
_POWER_CARDS = {
    Kind.SHIELD: "Lay it on one of your revealed ships. It takes the next "
    f"{SHIELD_STRENGTH} damage meant for that ship.",
    Kind.DISCARD_OR_PLAY_TWO: "Either discard any of your white cards, or play two more cards.",
    Kind.REPAIR_OR_DRAW_THREE: "Either take a peg card off one of your ships and play again, or "
    "draw three cards and play one of them.",
}


def power_text(power: Power, variant: Variant) -> str:
    return {
        Power.MEND: "may remove one peg card at the start of each turn",
        Power.DIVE: "only white cards can hurt it",
        Power.WHITE_DAMAGE: "white cards do 1 damage to any ship",
        Power.RED_BONUS: "red cards do 1 more damage",
        Power.BIG_HAND: f"the hand refills to {variant.hand + BIG_HAND_EXTRA} cards",
    }[power]


def card_text(card: Card, variant: Variant) -> str:
    """Describe what the card does for a player who has no powers."""
    if card.is_peg:
        return f"Turns over a face-down card. Does {harm(card, variant.fleet, frozenset())}."
    return _POWER_CARDS[card.kind]


def harm(card: Card, ships: Sequence[Ship], powers: frozenset[Power], to: str = "to") -> str:
    """Say how much damage a peg card does, and to which of these ships."""
    damages = {ship.name: damage_by(card, ship, powers) for ship in ships}
    hurt = [name for name, damage in damages.items() if damage]
    unharmed = [name for name in damages if name not in hurt]
    if not hurt:
        return "no damage"
    if not unharmed:
        which = "a ship"
    elif len(hurt) <= len(unharmed):
        which = f"the {listed(hurt, 'or')}"
    else:
        which = f"a ship other than the {listed(unharmed, 'or')}"
    return f"{max(damages.values())} damage {to} {which}"


def overview(variant: Variant) -> Iterator[str]:
    yield (
        f"Each player has {len(variant.cells)} face-down cards, which hide "
        f"{counted(len(variant.fleet), 'ship')}. Nobody knows where, not even their owner. "
        "Sink all of the enemy's to win."
    )
    yield ""
    yield f"On your turn, play one card. Then your hand refills to {variant.hand}."
    yield "If no card can be played, show your hand, discard it and draw a new one."
    yield "White and red cards are called peg cards."
    yield "A peg card that does damage stays under the ship until it sinks."
    yield f"A game that lasts {MAX_TURNS} turns is a draw."


def card_lines(variant: Variant) -> dict[Card, str]:
    counts = Counter(variant.deck).items()
    return {card: f"{count} x {card}: {card_text(card, variant)}" for card, count in counts}


def ship_line(ship: Ship, variant: Variant) -> str:
    power = f": {power_text(ship.power, variant)}" if ship.power else ""
    return f"{ship.name}, sinks at {ship.sinks_at} damage{power}."


def ships_heading(variant: Variant) -> str:
    if any(ship.power for ship in variant.fleet):
        return "The ships. A ship's power helps its owner while it is revealed and afloat."
    return "The ships."


def rulebook(variant: Variant) -> Iterator[str]:
    yield from overview(variant)
    yield from ("", CARDS_HEADING)
    yield from (f"  {line}" for line in card_lines(variant).values())
    yield from ("", ships_heading(variant))
    yield from (f"  {ship_line(ship, variant)}" for ship in variant.fleet)
