"""What one seat is allowed to know about the table."""

from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, NamedTuple

from rpsls import History
from rpsls_hidden_threat.moves import Event, Move
from rpsls_hidden_threat.pieces import Card, Grid, Power, Spot, Variant, powers_of


class SideView(NamedTuple):
    """One player's side of the table, as both players see it.

    Attributes:
        grid: The player's ship and sea cards, as a ``Spot`` each, row by row from "A1".
        hand_size: How many cards the player holds.
        deck_size: How many cards are left in the player's deck.
        discards: The cards in the player's discard pile.
        spent: The cards played this turn that will join the discards when it ends.
    """

    grid: Grid
    hand_size: int
    deck_size: int
    discards: tuple[Card, ...]
    spent: tuple[Card, ...]

    @property
    def powers(self) -> frozenset[Power]:
        """The powers of this side's ships that are revealed and afloat."""
        return powers_of(self.grid)

    def spot(self, cell: str | None) -> Spot:
        """Return the spot at a coordinate.

        Args:
            cell: A coordinate in capitals, such as "B3".

        Raises:
            KeyError: If the grid has no such coordinate.
        """
        for spot in self.grid:
            if spot.cell == cell:
                return spot
        raise KeyError(cell)


@dataclass(frozen=True, slots=True)
class CardView:
    """What one seat can see of a card game. ``Match.view`` returns it.

    A watcher's view is from the side of seat 0, but with an empty hand.

    Attributes:
        variant: The fleet, deck, hand size and grid that the game began with.
        seat: The seat whose view this is, 0 or 1.
        mine: This seat's side of the table.
        theirs: The enemy's side of the table.
        hand: This seat's cards, sorted by kind.
        drawn: The cards that Draw Three has just added to the hand, one of which must be played
            next. It is empty at any other time.
        to_move: The seat whose turn it is, or None when the game is over.
        turn: The number of the current turn, from 1, counting both players' turns.
        owed: How many cards the seat to move must still play this turn, including the one that
            Draw Three gives.
        has_played: Whether the seat to move has played a card this turn.
        may_mend: Whether the seat to move may still use the mend power this turn.
        log: Every move so far and what it did, oldest first.
    """

    variant: Variant
    seat: int
    mine: SideView
    theirs: SideView
    hand: tuple[Card, ...]
    drawn: tuple[Card, ...]
    to_move: int | None
    turn: int
    owed: int
    has_played: bool
    may_mend: bool
    log: History[Event]

    def to_dict(self) -> dict[str, Any]:
        """Return the view as plain data, ready for JSON. Cards and moves become their text."""
        return {field.name: _to_data(getattr(self, field.name)) for field in fields(self)}

    def __str__(self) -> str:
        lines = [_side_line("Enemy", self.theirs), _side_line("Own", self.mine)]
        if self.hand:
            lines.append(f"Hand: {', '.join(map(str, self.hand))}")
        if self.drawn:
            lines.append(f"Play one of: {', '.join(map(str, self.drawn))}")
        return "\n".join([f"Turn {self.turn}", *lines])


def _to_data(value: Any) -> Any:
    if isinstance(value, Card | Move | Enum):
        return str(value)
    if hasattr(value, "_fields"):
        keys = (*value._fields, *_DERIVED_FIELDS.get(type(value), ()))
        return {key: _to_data(getattr(value, key)) for key in keys}
    if isinstance(value, frozenset):
        return sorted(map(_to_data, value))
    if isinstance(value, tuple | History):
        return list(map(_to_data, value))
    return value


#: The properties that ``to_dict`` includes as well as the fields.
_DERIVED_FIELDS = {SideView: ("powers",), Spot: ("damage", "shielding", "to_sink")}


def describe_spot(spot: Spot) -> str:
    if spot.ship is None:
        return "face down" if spot.face_down else "open sea"
    if spot.sunk:
        return f"{spot.ship.name}, sunk"
    shields = f", shielded for {spot.shielding}" if spot.shields else ""
    return f"{spot.ship.name}, {spot.damage} of {spot.ship.sinks_at} damage{shields}"


def _side_line(whose: str, side: SideView) -> str:
    face_up = [spot for spot in side.grid if not spot.face_down]
    known = "; ".join(f"{spot.cell} {describe_spot(spot)}" for spot in face_up)
    return (
        f"{whose} grid: {known or 'all face down'}. "
        f"Hand {side.hand_size}, deck {side.deck_size}, discards {len(side.discards)}."
    )
