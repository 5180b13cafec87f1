"""The card game's implementation of the ``rpsls.Game`` protocol."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rpsls import Chance, IllegalMove, Outcome, Source
from rpsls_hidden_threat.moves import Move
from rpsls_hidden_threat.notation import read_move
from rpsls_hidden_threat.pieces import Power, Ship, Variant, powers_of
from rpsls_hidden_threat.rulebook import rulebook
from rpsls_hidden_threat.table import Side, Table, deal
from rpsls_hidden_threat.turn import legal_moves, make_move, why_not
from rpsls_hidden_threat.view import CardView, SideView


@dataclass(frozen=True, eq=False)
class HiddenThreat:
    """One variant of the card game. ``rpsls.Game`` documents the methods."""

    source: Source
    variant: Variant

    def describe(self) -> Iterable[str]:
        return rulebook(self.variant)

    def start(self, chance: Chance) -> Table:
        return deal(self.variant, chance)

    def to_move(self, state: Table) -> tuple[int, ...]:
        return () if state.over else (state.mover,)

    def view(self, state: Table, seat: int | None) -> CardView:
        own_seat = 0 if seat is None else seat
        may_mend = not (state.has_played or state.has_mended or state.over)
        return CardView(
            variant=self.variant,
            seat=own_seat,
            mine=_side_view(state.sides[own_seat]),
            theirs=_side_view(state.sides[1 - own_seat]),
            hand=() if seat is None else state.sides[seat].hand,
            drawn=state.drawn if seat == state.mover else (),
            to_move=None if state.over else state.mover,
            turn=state.turn,
            owed=state.owed,
            has_played=state.has_played,
            may_mend=may_mend and Power.MEND in powers_of(state.sides[state.mover].grid),
            log=state.log,
        )

    def moves(self, state: Table, seat: int) -> list[Move]:
        return legal_moves(self.view(state, seat))

    def step(self, state: Table, moves: Mapping[int, Move], chance: Chance) -> Table:
        return make_move(self.variant, state, moves[state.mover], chance)

    def outcome(self, state: Table) -> Outcome | None:
        return Outcome(state.winner) if state.over else None

    def reveal_at_end(self, state: Table) -> tuple[tuple[Ship | None, ...], ...]:
        """Return, for each seat, the ship on each card of its grid, or None for open sea."""
        return tuple(side.layout for side in state.sides)

    def read_move(self, view: CardView, text: str) -> Move:
        move = read_move(view, text)
        if move not in legal_moves(view):
            raise IllegalMove(why_not(view, move))
        return move


def _side_view(side: Side) -> SideView:
    return SideView(side.grid, len(side.hand), len(side.deck), side.discards, side.spent)
