"""Turns one seat's view of the card game into numbers, for training agents."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import rpsls
from rpsls_hidden_threat.game import HiddenThreat
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import MAX_TURNS, WHITE, Card, Kind, Peg, Power, Spot, Variant
from rpsls_hidden_threat.view import CardView, SideView


def encoding(game: HiddenThreat) -> rpsls.Encoding:
    """Return the variant's list of actions, and the function that fills in an observation."""
    cards = sorted(set(game.variant.deck))

    def observe(view: CardView, moves: Sequence[Move], numbers: Any) -> None:
        numbers[:] = list(_view_numbers(view, cards))

    first_view = game.view(game.start(rpsls.Chance(0)), 0)
    size = len(list(_view_numbers(first_view, cards)))
    return rpsls.Encoding(list(_actions(game.variant, cards)), size, observe)


def _actions(variant: Variant, cards: list[Card]) -> Iterator[Move]:
    """Yield every move that could ever be legal in the variant, always in the same order."""
    pegs = list(_possible_pegs(cards))
    for card in cards:
        if card.kind is Kind.DISCARD_OR_PLAY_TWO:
            yield Move(Action.PLAY_TWO, card)
            for whites in range(1, variant.deck.count(WHITE) + 1):
                yield Move(Action.DISCARD, card, whites=whites)
        elif card.kind is Kind.REPAIR_OR_DRAW_THREE:
            yield Move(Action.DRAW_THREE, card)
            for cell, peg in product(variant.cells, pegs):
                yield Move(Action.REPAIR, card, cell, peg)
        else:
            action = Action.FIRE if card.is_peg else Action.SHIELD
            for cell in variant.cells:
                yield Move(action, card, cell)
    if any(ship.power is Power.MEND for ship in variant.fleet):
        for cell, peg in product(variant.cells, pegs):
            yield Move(Action.MEND, None, cell, peg)
    yield Move(Action.REDRAW)


def _possible_pegs(cards: list[Card]) -> Iterator[Peg]:
    # A shield can reduce a card's damage to 1, and a bonus can raise it to its strength plus 1.
    for card in cards:
        if card.is_peg:
            for damage in range(1, card.strength + 2):
                yield Peg(card, damage)


def _view_numbers(view: CardView, cards: list[Card]) -> Iterator[float]:
    for side in (view.mine, view.theirs):
        yield from _side_numbers(side, view.variant, cards)
    for held in (view.hand, view.drawn):
        yield from _shares(held, view.variant, cards)
    yield from (view.to_move == view.seat, view.has_played, view.may_mend, _scaled_count(view.owed))
    yield min(view.turn / MAX_TURNS, 1)


def _side_numbers(side: SideView, variant: Variant, cards: list[Card]) -> Iterator[float]:
    for spot in side.grid:
        yield from _spot_numbers(spot, variant)
    yield from (count / len(variant.deck) for count in (side.hand_size, side.deck_size))
    yield from _shares(side.discards, variant, cards)


def _spot_numbers(spot: Spot, variant: Variant) -> Iterator[float]:
    damage = spot.damage / spot.ship.sinks_at if spot.ship else 0
    yield from (spot.face_down, spot.sunk, damage, _scaled_count(spot.shielding))
    yield from (spot.ship == ship for ship in variant.fleet)


def _shares(held: Sequence[Card], variant: Variant, cards: list[Card]) -> Iterator[float]:
    """For each kind of card, give the fraction of the deck's copies that are in ``held``."""
    return (held.count(card) / variant.deck.count(card) for card in cards)


def _scaled_count(count: int) -> float:
    """Map a count with no upper limit to a number from 0 to 1."""
    return count / (count + 2)
