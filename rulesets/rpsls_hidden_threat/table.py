"""The whole state of a game, secrets included."""

from typing import NamedTuple

from rpsls import Chance, History
from rpsls_hidden_threat.moves import Event
from rpsls_hidden_threat.pieces import Card, Grid, Ship, Spot, Variant


class Side(NamedTuple):
    """One player's cards. The methods return a changed copy."""

    grid: Grid
    #: The ship on each card of the grid, or None for open sea. Neither player can see this.
    layout: tuple[Ship | None, ...]
    hand: tuple[Card, ...]
    #: The top card comes first.
    deck: tuple[Card, ...]
    discards: tuple[Card, ...] = ()
    #: Cards played this turn, which join the discards when it ends.
    spent: tuple[Card, ...] = ()

    def discarding(self, *cards: Card) -> "Side":
        if not cards:
            return self
        return self._replace(discards=tuple(sorted(self.discards + cards)))

    def without(self, *cards: Card) -> "Side":
        hand = list(self.hand)
        for card in cards:
            hand.remove(card)
        return self._replace(hand=tuple(hand))

    def with_spot(self, new: Spot) -> "Side":
        grid = tuple(new if spot.cell == new.cell else spot for spot in self.grid)
        return self._replace(grid=grid)

    def drawing(self, count: int, chance: Chance) -> tuple["Side", tuple[Card, ...]]:
        """Return the side after drawing, and the cards drawn, which are fewer if it runs out."""
        deck, discards = self.deck, self.discards
        if count > len(deck):
            deck = (*deck, *chance.shuffled(discards))
            discards = ()
        cards = deck[:count]
        hand = tuple(sorted(self.hand + cards))
        return self._replace(hand=hand, deck=deck[count:], discards=discards), tuple(sorted(cards))


class Table(NamedTuple):
    """The state of a match: both sides, and how far the current turn has got."""

    sides: tuple[Side, Side]
    mover: int
    log: History[Event]
    turn: int = 1
    #: How many cards the mover must still play this turn.
    owed: int = 1
    drawn: tuple[Card, ...] = ()
    has_played: bool = False
    has_mended: bool = False
    over: bool = False
    winner: int | None = None


def deal(variant: Variant, chance: Chance) -> Table:
    """Deal both sides, and pick at random who begins."""
    sides = (_deal_side(variant, chance), _deal_side(variant, chance))
    return Table(sides, mover=chance.below(2), log=History())


def _deal_side(variant: Variant, chance: Chance) -> Side:
    sea = [None] * (len(variant.cells) - len(variant.fleet))
    layout = tuple(chance.shuffled([*variant.fleet, *sea]))
    deck = tuple(chance.shuffled(variant.deck))
    grid = tuple(Spot(cell) for cell in variant.cells)
    side, _ = Side(grid, layout, hand=(), deck=deck).drawing(variant.hand, chance)
    return side
