"""Which moves are legal, and why another is not. Both need only what the mover can see."""

from collections.abc import Iterator, Sequence

from rpsls.present.text import listed
from rpsls_hidden_threat.grid import Grid, Spot, powers_of
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.pieces import WHITE, Card, Kind, Power, damage_by
from rpsls_hidden_threat.view import CardView


def legal_moves(view: CardView) -> list[Move]:
    mine = view.mine.grid
    moves = list(plays(view.drawn or view.hand, view.hand, mine, view.theirs.grid))
    mends = _removals(Action.MEND, None, mine) if view.may_mend else ()
    return [*mends, *(moves or [Move(Action.REDRAW)])]


def plays(cards: Sequence[Card], hand: Sequence[Card], mine: Grid, theirs: Grid) -> Iterator[Move]:
    """Every way to play one of the cards. Like cards count once."""
    powers = powers_of(mine)
    for card in dict.fromkeys(cards):
        if card.is_peg:
            for spot in theirs:
                if spot.face_down or ((ship := spot.afloat) and damage_by(card, ship, powers)):
                    yield Move(Action.FIRE, card, spot.cell)
        elif card.kind is Kind.SHIELD:
            yield from (Move(Action.SHIELD, card, spot.cell) for spot in mine if spot.afloat)
        elif card.kind is Kind.DISCARD_OR_PLAY_TWO:
            yield Move(Action.PLAY_TWO, card)
            yield from (Move(Action.DISCARD, card, whites=n + 1) for n in range(hand.count(WHITE)))
        else:
            yield Move(Action.DRAW_THREE, card)
            yield from _removals(Action.REPAIR, card, mine)


def _removals(action: Action, card: Card | None, mine: Grid) -> Iterator[Move]:
    for spot in mine:
        for peg in sorted(set(spot.pegs), key=lambda peg: (-peg.damage, peg.card)):
            yield Move(action, card, spot.cell, peg)


def why_not(view: CardView, move: Move) -> str:
    """What to tell a player who tries a move that is not legal."""
    if move.action is Action.REDRAW:
        return "You have a card that you can play, so you must play one."
    if move.card and move.card not in view.hand:
        return f"You have no {move.card} card."
    if move.card and view.drawn and move.card not in view.drawn:
        drawn = listed(list(dict.fromkeys(view.drawn)), "or")
        return f"You must play one of the cards that you just drew: {drawn}."
    if move.action is Action.DISCARD:
        whites = view.hand.count(WHITE)
        if not whites:
            return "Discard needs a white card in your hand. Play two instead."
        return f"You can discard from 1 to {whites} white cards."
    if move.action is Action.FIRE:
        return _why_not_fire(move, view.theirs.spot(move.cell))
    if move.action is Action.MEND and not view.may_mend:
        if Power.MEND in view.mine.powers:
            return "You may mend once, at the start of your turn, before you play a card."
        menders = [ship.name for ship in view.variant.fleet if ship.power is Power.MEND]
        if not menders:
            return "No ship in this game can mend."
        return f"You can mend only while your {listed(menders, 'or')} is revealed and afloat."
    return _why_not_help(move, view.mine.spot(move.cell) if move.cell else None)


def _why_not_fire(move: Move, spot: Spot) -> str:
    if spot.ship is None:
        return f"{spot.cell} is open sea. Aim at a face-down card, or at a ship."
    if spot.sunk:
        return f"The {spot.ship.name} has already sunk."
    if move.card != WHITE:
        return f"Red pegs cannot reach the {spot.ship.name}. Use a white peg."
    return f"A white peg cannot hurt the {spot.ship.name}. Use a red one."


def _why_not_help(move: Move, spot: Spot | None) -> str:
    ship = spot.afloat if spot else None
    if move.action is Action.SHIELD:
        return "A shield goes on one of your own ships that is revealed and afloat."
    if not spot or not ship:
        return f"To {move.action}, you need a peg card on one of your own ships."
    if spot.pegs:
        return f"Your {ship.name} has no such peg card. It has {listed(spot.pegs)}."
    if any(spot.shields):
        return "A peg cannot be taken off a shield."
    return f"Your {ship.name} has no damage."
