"""Explains what a card or a move would do, and gives the reason for a hint.

``rulebook.py`` describes the cards in general. The sentences here are about the current position.
"""

from collections.abc import Sequence

from rpsls.present.text import counted, listed
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import (
    SHIELD_STRENGTH,
    WHITE,
    Card,
    Kind,
    Ship,
    Spot,
    damage_by,
    hit,
)
from rpsls_hidden_threat.rulebook import card_text, harm
from rpsls_hidden_threat.turn import plays
from rpsls_hidden_threat.view import CardView


def card_help(card: Card, view: CardView) -> str:
    """Say what a card in the hand can do, or why it cannot be played."""
    if view.drawn and card not in view.drawn:
        drawn = listed(list(dict.fromkeys(view.drawn)), "or")
        return f"You must first play one that you drew: {drawn}."
    if card.is_peg:
        return _peg_help(card, view)
    if card.kind is Kind.DISCARD_OR_PLAY_TWO:
        return _discard_or_play_two_help(card, view)
    if card.kind is Kind.REPAIR_OR_DRAW_THREE:
        return _repair_or_draw_three_help(card, view)
    if not _can_play([card], view):
        return "None of your ships is both revealed and afloat, so there is nothing to shield."
    return card_text(card, view.variant)


def _peg_help(card: Card, view: CardView) -> str:
    sunk = {spot.ship for spot in view.theirs.grid if spot.sunk}
    ships = [ship for ship in view.variant.fleet if ship not in sunk]
    search = "Turns over a face-down card" if _face_down_count(view) else "No card is face down"
    return f"{search}. Does {harm(card, ships, view.mine.powers)}."


def _discard_or_play_two_help(card: Card, view: CardView) -> str:
    if not _can_play_after(card, view):
        if WHITE in view.hand:
            return "Discard any of your white cards. You have no card to play after Play Two."
        return "Does nothing now: you have no white card to discard, and no card to play after it."
    if WHITE in view.hand:
        return "Either discard any of your white cards, or play two more cards if you can."
    return "Play two more cards if you can. You have no white card to discard."


def _repair_or_draw_three_help(card: Card, view: CardView) -> str:
    if count := _cards_to_draw(view):
        draw = f"draw {counted(count, 'card')} and play one if you can"
    else:
        draw = "draw nothing, as your deck and discards are empty"
    if not any(spot.pegs for spot in view.mine.grid):
        return f"You {draw}. There is nothing to repair."
    again = " and play again" if _can_play_after(card, view) else ""
    return f"Either take a peg card off one of your ships{again}, or {draw}."


def preview(move: Move, view: CardView) -> str:
    """Say what a move would do to its target. A move with no target gives an empty string."""
    return f"{move.cell}: {_effect(move, view)}" if move.cell else ""


def _effect(move: Move, view: CardView) -> str:
    if move.action is Action.FIRE and move.card:
        spot = view.theirs.spot(move.cell)
        if spot.ship:
            return _attack_effect(move.card, spot, spot.ship, view)
        return _search_effect(move.card, view)
    left = view.mine.spot(move.cell).to_sink
    gain = move.peg.damage if move.peg else SHIELD_STRENGTH
    return f"makes the ship take {left + gain} damage to sink, not {left}."


def _attack_effect(card: Card, spot: Spot, ship: Ship, view: CardView) -> str:
    damage = damage_by(card, ship, view.mine.powers)
    result = hit(spot, ship, card, damage)
    shields = "shield" if len(spot.shields) == 1 else "shields"
    if result.spot.shields:
        left = result.spot.shielding
        return f"does {damage} damage to the {ship.name}'s {shields}, leaving {left}."
    if not result.hull_damage:
        return f"breaks the {ship.name}'s {shields}, leaving none."
    breaks = f"breaks the {shields} and " if spot.shields else ""
    if result.spot.sunk:
        return f"{breaks}sinks the {ship.name}."
    left = result.spot.to_sink
    return (
        f"{breaks}does {result.hull_damage} damage to the {ship.name}. {left} more would sink it."
    )


def _search_effect(card: Card, view: CardView) -> str:
    if hidden := _hidden_ships(view):
        return f"turns it over, and does {harm(card, hidden, view.mine.powers, 'if it is')}."
    return "turns it over. It is open sea."


def reason(move: Move, view: CardView) -> str:
    """Say what the move gains. The admiral gives no reasons, so this is read from the position."""
    if move.cell:
        return f"That {_effect(move, view)} {_advantage(move, view)}".rstrip()
    if move.action is Action.PLAY_TWO and move.card and _can_play_after(move.card, view):
        return "You play again at once, and then once more if you can."
    if move.action is Action.DRAW_THREE and (count := _cards_to_draw(view)):
        return f"You draw {counted(count, 'card')}, and keep any that you do not play."
    if move.action is Action.REDRAW:
        return "None of your cards can be played."
    return "That makes room in your hand."


def _advantage(move: Move, view: CardView) -> str:
    """Say what is good about a move with a target, besides its effect there."""
    if move.action is Action.MEND:
        return "It is free."
    if move.action is Action.REPAIR and move.card and _can_play_after(move.card, view):
        return "You then play again."
    if move.action is not Action.FIRE or view.theirs.spot(move.cell).ship:
        return ""
    ships = len(_hidden_ships(view))
    if not ships:
        return "Every ship has been found, so this only makes room in your hand."
    chance = f"The chance of a ship is {ships} in {_face_down_count(view)}"
    if move.card == WHITE and any(held.is_red for held in view.hand):
        return f"{chance}, and searching with white saves your red cards."
    return f"{chance}."


def _can_play(cards: Sequence[Card], view: CardView) -> bool:
    return any(plays(cards, view.hand, view.mine.grid, view.theirs.grid))


def _can_play_after(card: Card, view: CardView) -> bool:
    others = list(view.hand)
    others.remove(card)
    return _can_play(others, view)


def _cards_to_draw(view: CardView) -> int:
    """Return how many cards Draw Three would give."""
    return min(3, view.mine.deck_size + len(view.mine.discards))


def _face_down_count(view: CardView) -> int:
    return sum(spot.face_down for spot in view.theirs.grid)


def _hidden_ships(view: CardView) -> list[Ship]:
    revealed = {spot.ship for spot in view.theirs.grid}
    return [ship for ship in view.variant.fleet if ship not in revealed]
