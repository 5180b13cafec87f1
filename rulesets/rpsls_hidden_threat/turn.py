"""The rules of a turn: which moves are legal, and what each one does."""

from collections.abc import Iterator, Sequence

from rpsls import Chance
from rpsls.present.text import listed
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.pieces import (
    MAX_TURNS,
    SHIELD,
    WHITE,
    Card,
    Grid,
    Kind,
    Power,
    Spot,
    Variant,
    damage_by,
    hit,
    powers_of,
)
from rpsls_hidden_threat.table import Side, Table
from rpsls_hidden_threat.view import CardView

_PLAYS_EARNED = {Action.PLAY_TWO: 2, Action.REPAIR: 1, Action.DRAW_THREE: 1}


def legal_moves(view: CardView) -> list[Move]:
    """Return any mends, followed by the card plays. If no card can be played, a redraw is legal."""
    mine = view.mine.grid
    moves = list(plays(view.drawn or view.hand, view.hand, mine, view.theirs.grid))
    if not moves:
        moves = [Move(Action.REDRAW)]
    if view.may_mend:
        return [*_removals(Action.MEND, None, mine), *moves]
    return moves


def plays(cards: Sequence[Card], hand: Sequence[Card], mine: Grid, theirs: Grid) -> Iterator[Move]:
    """Yield every way to play one of the cards. Identical cards count once."""
    powers = powers_of(mine)
    for card in dict.fromkeys(cards):
        if card.is_peg:
            for spot in theirs:
                if spot.face_down or _can_hurt(card, spot, powers):
                    yield Move(Action.FIRE, card, spot.cell)
        elif card.kind is Kind.SHIELD:
            yield from (Move(Action.SHIELD, card, spot.cell) for spot in mine if spot.afloat)
        elif card.kind is Kind.DISCARD_OR_PLAY_TWO:
            yield Move(Action.PLAY_TWO, card)
            for whites in range(1, hand.count(WHITE) + 1):
                yield Move(Action.DISCARD, card, whites=whites)
        else:
            yield Move(Action.DRAW_THREE, card)
            yield from _removals(Action.REPAIR, card, mine)


def _can_hurt(card: Card, spot: Spot, powers: frozenset[Power]) -> bool:
    ship = spot.afloat
    return ship is not None and damage_by(card, ship, powers) > 0


def _removals(action: Action, card: Card | None, mine: Grid) -> Iterator[Move]:
    """Yield a move for each different peg on the player's ships, most damaging first."""
    for spot in mine:
        for peg in sorted(set(spot.pegs), key=lambda peg: (-peg.damage, peg.card)):
            yield Move(action, card, spot.cell, peg)


def why_not(view: CardView, move: Move) -> str:
    """Explain to a player why their move is not legal."""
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
        menders = [ship.name for ship in view.variant.fleet if ship.power is Power.MEND]
        if not menders:
            return "No ship in this game can mend."
        return (
            f"You can mend only while your {listed(menders, 'or')} is revealed and afloat, "
            "and only once, at the start of your turn."
        )
    return _why_not_protect(move, view.mine.spot(move.cell) if move.cell else None)


def _why_not_fire(move: Move, spot: Spot) -> str:
    if spot.ship is None:
        return f"{spot.cell} is open sea. Aim at a face-down card, or at a ship."
    if spot.sunk:
        return f"The {spot.ship.name} has already sunk."
    if move.card != WHITE:
        return f"Red pegs cannot reach the {spot.ship.name}. Use a white peg."
    return f"A white peg cannot hurt the {spot.ship.name}. Use a red one."


def _why_not_protect(move: Move, spot: Spot | None) -> str:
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


def make_move(variant: Variant, table: Table, move: Move, chance: Chance) -> Table:
    """Return the table after a legal move."""
    return _Step(variant, table, move, chance).result()


class _Step:
    """Works out one move, keeping the parts of the table that change as it goes."""

    def __init__(self, variant: Variant, table: Table, move: Move, chance: Chance) -> None:
        self._variant = variant
        self._table = table
        self._move = move
        self._chance = chance
        self._me = table.sides[table.mover]
        self._enemy = table.sides[1 - table.mover]
        self._owed = table.owed
        self._drawn = table.drawn
        self._event = Event(table.mover, move)

    def result(self) -> Table:
        card = self._move.card
        if self._move.action is Action.MEND:
            self._remove_peg()
            return self._updated()._replace(has_mended=True)
        if card is None:
            # Apart from a mend, only a redraw has no card.
            self._event = self._event._replace(shown=self._me.hand)
            self._me = self._me._replace(hand=()).discarding(*self._me.hand)
            return self._end_turn()
        self._play(card)
        if self._event.sunk and self._enemy_fleet_is_sunk():
            return self._updated()._replace(over=True, winner=self._table.mover, owed=0)
        self._drop_impossible_plays()
        if self._owed:
            return self._updated()._replace(has_played=True)
        return self._end_turn()

    def _enemy_fleet_is_sunk(self) -> bool:
        return sum(spot.sunk for spot in self._enemy.grid) == len(self._variant.fleet)

    def _play(self, card: Card) -> None:
        action = self._move.action
        self._owed += _PLAYS_EARNED.get(action, 0) - 1
        self._drawn = ()
        self._me = self._me.without(card)
        if action is Action.FIRE:
            self._fire(card)
        elif action is Action.SHIELD:
            spot = self._target_own_spot()
            self._me = self._me.with_spot(spot._replace(shields=(*spot.shields, ())))
        else:
            self._spend(card)
        if action is Action.REPAIR:
            self._remove_peg()
        elif action is Action.DISCARD:
            whites = [WHITE] * self._move.whites
            self._me = self._me.without(*whites).discarding(*whites)
        elif action is Action.DRAW_THREE:
            self._me, self._drawn = self._me.drawing(3, self._chance)

    def _fire(self, card: Card) -> None:
        index = self._variant.cells.index(self._move.cell)
        spot = self._enemy.grid[index]
        ship = self._enemy.layout[index]
        damage = damage_by(card, ship, powers_of(self._me.grid)) if ship else 0
        self._event = self._event._replace(ship=ship, revealed=spot.face_down, damage=damage)
        spot = spot._replace(face_down=False, ship=ship)
        if ship and damage:
            spot, freed, broken, hull_damage = hit(spot, ship, card, damage)
            self._me = self._me.discarding(*freed)
            self._enemy = self._enemy.discarding(*[SHIELD] * broken)
            self._event = self._event._replace(
                hull_damage=hull_damage, shields_broken=broken, sunk=spot.sunk
            )
        else:
            self._spend(card)
        self._enemy = self._enemy.with_spot(spot)

    def _remove_peg(self) -> None:
        spot = self._target_own_spot()
        pegs = list(spot.pegs)
        peg = pegs.pop(spot.pegs.index(self._move.peg))
        self._me = self._me.with_spot(spot._replace(pegs=tuple(pegs)))
        self._enemy = self._enemy.discarding(peg.card)

    def _target_own_spot(self) -> Spot:
        """Return the mover's spot that the move aims at, and note its ship in the event."""
        spot = self._me.grid[self._variant.cells.index(self._move.cell)]
        self._event = self._event._replace(ship=spot.ship)
        return spot

    def _spend(self, card: Card) -> None:
        self._me = self._me._replace(spent=(*self._me.spent, card))

    def _drop_impossible_plays(self) -> None:
        owed = self._owed
        if self._move.action is Action.DRAW_THREE and not self._can_play(self._drawn):
            self._drawn = ()
            self._owed -= 1
        if self._owed and not self._can_play(self._me.hand):
            self._owed = 0
        if self._owed < owed:
            self._event = self._event._replace(lapsed=owed - self._owed)

    def _can_play(self, cards: tuple[Card, ...]) -> bool:
        return any(plays(cards, self._me.hand, self._me.grid, self._enemy.grid))

    def _end_turn(self) -> Table:
        self._me = self._me._replace(spent=()).discarding(*self._me.spent)
        missing = self._variant.hand_limit(powers_of(self._me.grid)) - len(self._me.hand)
        if missing > 0:
            self._me, _ = self._me.drawing(missing, self._chance)
        table = self._table
        sides = self._sides()
        log = table.log.plus(self._event)
        if table.turn == MAX_TURNS:
            return Table(sides, table.mover, log, table.turn, owed=0, over=True)
        return Table(sides, 1 - table.mover, log, table.turn + 1)

    def _sides(self) -> tuple[Side, Side]:
        if self._table.mover == 0:
            return self._me, self._enemy
        return self._enemy, self._me

    def _updated(self) -> Table:
        log = self._table.log.plus(self._event)
        return self._table._replace(
            sides=self._sides(), log=log, owed=self._owed, drawn=self._drawn
        )
