"""Adds up matches into standings. The order in which they finish cannot change the results."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from rpsls_arena.running.match import Forfeit, MatchResult
from rpsls_arena.scoring.intervals import interval
from rpsls_arena.scoring.results import Comparison, Fault, Standing

_MAX_FAULTS_PER_BOT = 10
_MAX_TIPS_PER_BOT = 50


class _Scores(NamedTuple):
    """What a bot and its opponent scored in one match."""

    repeat: int
    own: float
    theirs: float


@dataclass
class Totals:
    """What one entrant did, over all of its matches."""

    #: By opponent.
    scores: dict[str, list[_Scores]] = field(default_factory=lambda: defaultdict(list))
    #: How many matches it "won", "tied" and "lost".
    outcomes: Counter[str] = field(default_factory=Counter)
    #: How many matches it forfeited, by opponent.
    forfeits: Counter[str] = field(default_factory=Counter)
    #: The time that it spent on its moves in each match.
    seconds: list[float] = field(default_factory=list)
    slowest_move: float = 0
    tips: set[str] = field(default_factory=set)
    #: What it printed in one match, after that match's opponent and repeat.
    printed: tuple[str, int, str] | None = None


class Tally:
    """The running totals of a tournament.

    A match that a bot forfeits says nothing about its opponent's skill. So a bot that forfeits is
    no measure for the others, and their means leave out every match against it.

    Args:
        formats: Each entrant's format, by its name.
        against: The names of the field, or none for a round robin.
    """

    def __init__(self, formats: Mapping[str, str], against: Sequence[str]) -> None:
        self._formats = formats
        self.against = against
        self.totals = {name: Totals() for name in formats}
        #: The tracebacks of each bot that forfeited, by the round, kind and message of the fault.
        self.failed: dict[str, dict[tuple[int, str, str], str]] = {}

    def add(self, result: MatchResult) -> None:
        # Against a field only the entrant is scored. It starts in seat 0, and then swaps seats.
        for seat in [result.repeat % 2] if self.against else [0, 1]:
            self._add_seat(result, seat)
        for forfeit in result.forfeits:
            self._add_fault(result.names[forfeit.seat], forfeit)

    def _add_seat(self, result: MatchResult, seat: int) -> None:
        totals, opponent = self.totals[result.names[seat]], result.names[1 - seat]
        scores = _Scores(result.repeat, result.score(seat), result.score(1 - seat))
        totals.scores[opponent].append(scores)
        # A bot that fails loses the match, however far ahead it was.
        if any(forfeit.seat == seat for forfeit in result.forfeits):
            totals.forfeits[opponent] += 1
            outcome = "lost"
        elif result.forfeits or scores.own > scores.theirs:
            outcome = "won"
        else:
            outcome = "lost" if scores.own < scores.theirs else "tied"
        totals.outcomes[outcome] += 1
        if not math.isnan(result.seconds[seat]):
            totals.seconds.append(result.seconds[seat])
            totals.slowest_move = max(totals.slowest_move, result.slowest[seat])
        # Keeping the smallest picks the same ones, whichever match finishes first.
        totals.tips = set(sorted({*totals.tips, *result.tips[seat]})[:_MAX_TIPS_PER_BOT])
        if text := result.printed[seat]:
            sample = (opponent, result.repeat, text)
            totals.printed = min(sample, totals.printed or sample)

    def _add_fault(self, name: str, forfeit: Forfeit) -> None:
        faults = self.failed.setdefault(name, {})
        key = (forfeit.round, forfeit.kind, forfeit.message)
        faults[key] = min(forfeit.trace, faults.get(key, forfeit.trace))
        if len(faults) > _MAX_FAULTS_PER_BOT:
            del faults[max(faults)]

    def counted(self, name: str) -> list[str]:
        """Return the opponents that count in a bot's mean. If every one forfeited, all do."""
        opponents = sorted(self.totals[name].scores)
        return [other for other in opponents if other not in self.failed] or opponents

    def scores(self, name: str, opponent: str) -> list[float]:
        """Return a bot's scores against one opponent, in the order of the repeats."""
        return [match.own for match in sorted(self.totals[name].scores[opponent])]

    def mean(self, name: str, opponent: str) -> float:
        return fmean(self.scores(name, opponent))

    def standings(self) -> tuple[Standing, ...]:
        rows = map(self._standing, self.totals)
        return tuple(sorted(rows, key=lambda row: (row.rank_key, row.name)))

    def _standing(self, name: str) -> Standing:
        totals = self.totals[name]
        pairings = [self.scores(name, opponent) for opponent in self.counted(name)]
        return Standing(
            name=name,
            format=self._formats[name],
            matches=totals.outcomes.total(),
            wins=totals.outcomes["won"],
            ties=totals.outcomes["tied"],
            losses=totals.outcomes["lost"],
            forfeits=totals.forfeits.total(),
            mean=fmean(chain(*pairings)),
            interval=interval(pairings),
        )

    def exploitability(self, name: str) -> float:
        """Return the best mean that any opponent got against a bot."""
        scores = self.totals[name].scores
        return max(fmean(match.theirs for match in scores[other]) for other in self.counted(name))

    def faults(self, unit: str) -> dict[Fault, str]:
        """Return each fault and its traceback. A repeated one is listed for its earliest round."""
        first: dict[tuple[str, str, str], tuple[Fault, str]] = {}
        for name, faults in self.failed.items():
            for (number, kind, message), trace in sorted(faults.items()):
                fault = Fault(name, kind, f"{name}, {unit} {number}: {message}")
                first.setdefault((name, kind, message), (fault, trace))
        return dict(first.values())

    def compare(self, upper: Standing, lower: Standing) -> Comparison:
        """Compare two bots match by match, which cancels the luck that they shared.

        In a round robin, they must have forfeited equally often, so that the same opponents count.
        """
        uppers, lowers, leads = [], [], []
        for opponent in self.counted(upper.name):
            uppers.append(self.scores(upper.name, opponent))
            # Where the upper bot met the lower, the lower met the upper.
            is_mutual = opponent == lower.name and not self.against
            lowers.append(self.scores(lower.name, upper.name if is_mutual else opponent))
            leads.append([a - b for a, b in zip(uppers[-1], lowers[-1], strict=True)])
        lead = upper.mean - lower.mean
        margin = interval(leads) if len(leads[0]) > 1 else None
        if lead and margin == 0:
            # A few leads can be equal by chance, so use the spread of each bot's own scores.
            margin = 2 * (interval(uppers + lowers) or 0)
        return Comparison(upper.name, lower.name, lead, margin)

    def is_close(self, name: str, opponent: str) -> bool:
        """Return whether chance could explain the result between two bots."""
        leads = [match.own - match.theirs for match in self.totals[name].scores[opponent]]
        margin = interval([leads])
        return margin is not None and abs(fmean(leads)) <= margin
