"""The log of a game whose presenter keeps none: its moves, as far as a seat may know them."""

from rpsls._engine.match import Match
from rpsls.present import Line


class MoveLog:
    """It follows the match with a twin, since only that shows which moves went together."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._twin = Match(match.game, best_of=match.best_of, rounds=match.rounds, seed=match.seed)
        self._steps: list[tuple[dict[int, object], bool]] = []

    def catch_up(self) -> int:
        """How many steps there are."""
        twin, made = self._twin, self.match._made
        while twin.waiting and all(twin.moves_made(s) < len(made[s]) for s in twin.waiting):
            moves = {seat: made[seat][twin.moves_made(seat)] for seat in twin.waiting}
            for seat, move in moves.items():
                twin.submit(seat, move)
            # A move may be a secret, as in laying a card face down, unless the watchers see all.
            view = twin.view(None)
            self._steps.append((moves, type(view) is type(twin._state) and view == twin._state))
        return len(self._steps)

    def line(self, index: int, *knowing: int | None) -> Line:
        """One step, with the moves of the seats that the reader knows about."""
        (moves, public), names = self._steps[index], self.match.names
        parts = [
            f"{names[seat]}: {move}" if public or seat in knowing else f"{names[seat]} moved"
            for seat, move in moves.items()
        ]
        return Line("; ".join(parts), seat=next(iter(moves)) if len(moves) == 1 else None)
