"""Well-known games, written as a plugin's author would, for the planner to play."""

from typing import NamedTuple

import rpsls
from tests.support.games import catalogue_with, plugin


class Board(NamedTuple):
    cells: tuple
    mover: int = 0
    winner: int | None = None


class InARow:
    """Noughts and crosses, or with ``falls`` Connect Four."""

    def __init__(self, source):
        self.source = source
        self.width, self.height, row, self.falls = source.table["shape"]
        places = [(x, y) for y in range(self.height) for x in range(self.width)]
        lines = [
            [(x + n * dx, y + n * dy) for n in range(row)]
            for x, y in places
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        ]
        lines = [list(map(places.index, line)) for line in lines if line[-1] in places]
        self.through = [[line for line in lines if n in line] for n in range(len(places))]

    def describe(self):
        return ["Make a row."]

    def start(self, chance):
        return Board((None,) * self.width * self.height)

    def to_move(self, state):
        return (state.mover,) if state.winner is None and None in state.cells else ()

    def view(self, state, seat):
        return state

    def moves(self, state, seat):
        cells = state.cells[-self.width :] if self.falls else state.cells
        return [n for n, cell in enumerate(cells) if cell is None]

    def step(self, state, moves, chance):
        mover, place, cells = state.mover, moves[state.mover], list(state.cells)
        while cells[place] is not None:
            place += self.width
        cells[place] = mover
        for line in self.through[place]:
            for n in line:
                if cells[n] != mover:
                    break
            else:
                return Board(tuple(cells), 1 - mover, mover)
        return Board(tuple(cells), 1 - mover)

    def outcome(self, state):
        return None if self.to_move(state) else rpsls.Outcome(state.winner)

    def read_move(self, view, text):
        if not text.isdecimal():
            raise rpsls.IllegalMove("Give a number.")
        return int(text)


class Cups(NamedTuple):
    #: Each seat's dice. In a view, those of the other seat are None.
    dice: tuple
    bids: tuple = ()
    is_called: bool = False


class LiarsDice:
    """Three dice each. Players raise a bid, such as (2, 5) for two fives, until one calls it."""

    BIDS = tuple((count, face) for count in range(1, 7) for face in range(1, 7))

    def __init__(self, source):
        self.source = source
        self.wild = 1 if source.table.get("wild_ones") else None

    def describe(self):
        return ["Raise the bid, or call it a lie."]

    def roll(self, chance):
        return tuple(1 + chance.below(6) for _ in range(3))

    def start(self, chance):
        return Cups((self.roll(chance), self.roll(chance)))

    def to_move(self, state):
        return () if state.is_called else (len(state.bids) % 2,)

    def view(self, state, seat):
        return state._replace(dice=tuple(state.dice[n] if n == seat else None for n in (0, 1)))

    def sample_state(self, view, chance):
        return view._replace(dice=tuple(dice or self.roll(chance) for dice in view.dice))

    def moves(self, state, seat):
        if not state.bids:
            return self.BIDS
        return ("liar", *self.BIDS[self.BIDS.index(state.bids[-1]) + 1 :])

    def step(self, state, moves, chance):
        (move,) = moves.values()
        if move == "liar":
            return state._replace(is_called=True)
        return state._replace(bids=(*state.bids, move))

    def outcome(self, state):
        if not state.is_called:
            return None
        count, face = state.bids[-1]
        is_true = sum(die in (face, self.wild) for dice in state.dice for die in dice) >= count
        caller = len(state.bids) % 2
        return rpsls.Outcome(1 - caller if is_true else caller)

    def read_move(self, view, text):
        raise rpsls.IllegalMove("Choose one of the moves.")


_FAMILIES = [
    rpsls.Family("row", InARow, keys=["shape"]),
    rpsls.Family("dice", LiarsDice, keys=["wild_ones"]),
]
CLASSICS = catalogue_with(plugin(games=_FAMILIES))
LIARS_DICE = CLASSICS.load({"game": "dice"})
NOUGHTS = CLASSICS.load({"game": "row", "shape": [3, 3, 3, False]})
CONNECT_FOUR = CLASSICS.load({"game": "row", "shape": [7, 6, 4, True]})


def winner_of(game, bots, seed):
    match = rpsls.Match(game, seed=seed)
    while match.waiting:
        seat = match.waiting[0]
        match.submit(seat, bots[seat].choose(match.view(seat), match.moves(seat)))
    return match.outcome.winner
