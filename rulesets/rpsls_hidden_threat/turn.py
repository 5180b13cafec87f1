"""What a legal move does."""

from rpsls import Chance
from rpsls_hidden_threat.grid import Spot, hit, powers_of
from rpsls_hidden_threat.legal import plays
from rpsls_hidden_threat.moves import Action, Event, Move
from rpsls_hidden_threat.pieces import MOST_TURNS, SHIELD, WHITE, Card, Variant, damage_by
from rpsls_hidden_threat.table import Side, Table

_PLAYS_EARNED = {Action.PLAY_TWO: 2, Action.REPAIR: 1}


def make_move(variant: Variant, table: Table, move: Move, chance: Chance) -> Table:
    return _Step(variant, table, move, chance).result()


class _Step:
    def __init__(self, variant: Variant, table: Table, move: Move, chance: Chance) -> None:
        self._variant, self._table, self._move, self._chance = variant, table, move, chance
        self._me, self._foe = table.sides[table.mover], table.sides[1 - table.mover]
        self._owed, self._drawn = table.owed, table.drawn
        self._event = Event(table.mover, move)

    def result(self) -> Table:
        card = self._move.card
        if self._move.action is Action.MEND:
            self._remove_peg()
            return self._updated()._replace(has_mended=True)
        if card is None:
            self._event = self._event._replace(shown=self._me.hand)
            self._me = self._me._replace(hand=()).discarding(*self._me.hand)
            return self._end_turn()
        self._play(card)
        if self._event.sunk and sum(spot.sunk for spot in self._foe.grid) == len(
            self._variant.fleet
        ):
            return self._updated()._replace(over=True, winner=self._table.mover, owed=0)
        self._let_impossible_plays_lapse()
        if self._owed or self._drawn:
            return self._updated()._replace(has_played=True)
        return self._end_turn()

    def _play(self, card: Card) -> None:
        action = self._move.action
        self._owed += _PLAYS_EARNED.get(action, 0) - (not self._drawn)
        self._drawn = ()
        self._me = self._me.without(card)
        if action is Action.FIRE:
            self._fire(card)
        elif action is Action.SHIELD:
            spot = self._own_spot()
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
        spot, ship = self._foe.grid[index], self._foe.layout[index]
        damage = damage_by(card, ship, powers_of(self._me.grid)) if ship else 0
        self._event = self._event._replace(ship=ship, revealed=spot.face_down, damage=damage)
        spot = spot._replace(face_down=False, ship=ship)
        if ship and damage:
            spot, freed, broken, hull_damage = hit(spot, ship, card, damage)
            self._me = self._me.discarding(*freed)
            self._foe = self._foe.discarding(*[SHIELD] * broken)
            self._event = self._event._replace(
                hull_damage=hull_damage, shields_broken=broken, sunk=spot.sunk
            )
        else:
            self._spend(card)
        self._foe = self._foe.with_spot(spot)

    def _remove_peg(self) -> None:
        spot = self._own_spot()
        pegs = list(spot.pegs)
        peg = pegs.pop(spot.pegs.index(self._move.peg))
        self._me = self._me.with_spot(spot._replace(pegs=tuple(pegs)))
        self._foe = self._foe.discarding(peg.card)

    def _own_spot(self) -> Spot:
        spot = self._me.grid[self._variant.cells.index(self._move.cell)]
        self._event = self._event._replace(ship=spot.ship)
        return spot

    def _spend(self, card: Card) -> None:
        self._me = self._me._replace(spent=(*self._me.spent, card))

    def _let_impossible_plays_lapse(self) -> None:
        lapsed = 0
        if self._move.action is Action.DRAW_THREE and not self._can_play(self._drawn):
            self._drawn, lapsed = (), 1
        if self._owed and not self._drawn and not self._can_play(self._me.hand):
            self._owed, lapsed = 0, lapsed + self._owed
        if lapsed:
            self._event = self._event._replace(lapsed=lapsed)

    def _can_play(self, cards: tuple[Card, ...]) -> bool:
        return any(plays(cards, self._me.hand, self._me.grid, self._foe.grid))

    def _end_turn(self) -> Table:
        me = self._me._replace(spent=()).discarding(*self._me.spent)
        short = self._variant.hand_limit(powers_of(me.grid)) - len(me.hand)
        self._me = me.drawing(short, self._chance)[0] if short > 0 else me
        sides, log, table = self._sides(), self._table.log.plus(self._event), self._table
        if table.turn == MOST_TURNS:
            return Table(sides, table.mover, log, table.turn, owed=0, over=True)
        return Table(sides, 1 - table.mover, log, table.turn + 1)

    def _sides(self) -> tuple[Side, Side]:
        return (self._foe, self._me) if self._table.mover else (self._me, self._foe)

    def _updated(self) -> Table:
        log = self._table.log.plus(self._event)
        return self._table._replace(
            sides=self._sides(), log=log, owed=self._owed, drawn=self._drawn
        )
