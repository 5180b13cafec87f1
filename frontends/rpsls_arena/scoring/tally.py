"""Adds up matches into standings and confidence intervals.

The sums are exact fractions, so the order in which matches finish cannot change the results.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product
from statistics import NormalDist

from rpsls_arena.running.match import Forfeit, MatchResult
from rpsls_arena.scoring.results import Comparison, Fault, Pair, Standing

_MAX_FAULTS_PER_BOT = 10
_MAX_TIPS_PER_BOT = 50
_Z = NormalDist().inv_cdf(0.975)
# Student's t at 97.5%, by degrees of freedom, where the series in _student_t is too rough.
_SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}


class _Series:
    """The scores of one bot's matches against one other."""

    def __init__(self) -> None:
        self.count = 0
        self.total = Fraction(0)
        self.squares = Fraction(0)

    def add(self, score: float) -> None:
        self.count += 1
        self.total += Fraction(score)
        self.squares += Fraction(score) ** 2

    @property
    def mean(self) -> Fraction:
        return self.total / self.count

    @property
    def variance_of_mean(self) -> Fraction:
        return (self.squares - self.total * self.mean) / (self.count - 1) / self.count


class Tally:
    """The running totals of a round robin.

    Args:
        formats: Each entrant's format, by its name.
        unit: What a fault's message counts in: "round" or "move".
        own_points: Whether each bot scores its own points, instead of net points.
    """

    def __init__(self, formats: Mapping[str, str], unit: str, *, own_points: bool = False) -> None:
        self._formats = formats
        self._unit = unit
        self._own_points = own_points
        #: The scores, by the names of the bot and its opponent.
        self._series: dict[tuple[str, str], _Series] = defaultdict(_Series)
        #: The net points. These are the same as the scores, unless bots score their own points.
        self._leads: dict[tuple[str, str], _Series] = defaultdict(_Series)
        #: The opponent's scores in the same matches.
        self._conceded: dict[tuple[str, str], _Series] = defaultdict(_Series)
        #: Each bot's wins, ties, losses and forfeits.
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        #: How many matches the bot forfeited, and how many its opponent did, by their names.
        self.forfeits: Counter[tuple[str, str]] = Counter()
        self.opponents_forfeits: Counter[tuple[str, str]] = Counter()
        #: Each bot's tracebacks, by the round, kind and message of the fault.
        self._faults: dict[str, dict[tuple[int, str, str], str]] = defaultdict(dict)
        #: What each bot printed in one match, after that match's opponent and repeat.
        self._printed: dict[str, tuple[str, int, str]] = {}
        self.tips: dict[str, set[str]] = defaultdict(set)

    def add(self, result: MatchResult) -> None:
        for seat in self._scored_seats(result):
            self._add_seat(result, seat)
        for forfeit in result.forfeits:
            self._add_fault(result.names[forfeit.seat], forfeit)

    def _add_seat(self, result: MatchResult, seat: int) -> None:
        name, opponent = result.names[seat], result.names[1 - seat]
        self._series[name, opponent].add(result.score(seat))
        self._leads[name, opponent].add(result.lead(seat))
        self._conceded[name, opponent].add(result.score(1 - seat))
        self._counts[name].update(_columns_for(result, seat))
        for forfeit in result.forfeits:
            counts = self.forfeits if forfeit.seat == seat else self.opponents_forfeits
            counts[name, opponent] += 1
        if len(self.tips[name]) < _MAX_TIPS_PER_BOT:
            self.tips[name].update(result.tips[seat])
        if text := result.printed[seat]:
            # Keeping the smallest picks the same match, whichever finishes first.
            sample = (opponent, result.repeat, text)
            self._printed[name] = min(sample, self._printed.get(name, sample))

    def _add_fault(self, name: str, forfeit: Forfeit) -> None:
        # As above, the smallest are kept, so that the order of the matches does not matter.
        faults = self._faults[name]
        key = (forfeit.round, forfeit.kind, forfeit.message)
        faults[key] = min(forfeit.trace, faults.get(key, forfeit.trace))
        if len(faults) > _MAX_FAULTS_PER_BOT:
            del faults[max(faults)]

    def standings(self) -> tuple[Standing, ...]:
        rows = map(self._standing, self._formats)
        return tuple(sorted(rows, key=lambda row: (row.rank_key, row.name)))

    def _standing(self, name: str) -> Standing:
        counts = self._counts[name]
        pairings = self._by_opponent(name).values()
        weight = Fraction(1, len(pairings))
        return Standing(
            name=name,
            format=self._formats[name],
            matches=sum(series.count for series in pairings),
            wins=counts["wins"],
            ties=counts["ties"],
            losses=counts["losses"],
            forfeits=counts["forfeits"],
            mean=float(sum(series.mean for series in pairings) * weight),
            interval=_interval([(series, weight) for series in pairings]),
        )

    def pairs(self) -> tuple[Pair, ...]:
        names = sorted(self._formats)
        # With own points, a's score does not tell b's, so each pair is listed both ways.
        ordered = permutations(names, 2) if self._own_points else combinations(names, 2)
        return tuple(Pair(a, b, float(self._series[a, b].mean)) for a, b in ordered)

    def exploiters(self) -> dict[str, tuple[str, float]]:
        """Return, for each bot, the opponent that got the best mean from it, and that mean."""
        exploiters = {}
        for name in self._formats:
            opponents = sorted(self._by_opponent(name))
            means = {opponent: self._conceded[name, opponent].mean for opponent in opponents}
            best = max(means, key=means.__getitem__)
            exploiters[name] = best, float(means[best])
        return exploiters

    def faults(self) -> dict[Fault, str]:
        """Return each fault and its traceback. A repeated one is listed for its earliest round."""
        first: dict[tuple[str, str, str], tuple[int, str]] = {}
        for name in sorted(self._faults):
            for (number, kind, message), trace in sorted(self._faults[name].items()):
                first.setdefault((name, kind, message), (number, trace))
        return {
            Fault(name, kind, f"{name}, {self._unit} {number}: {message}"): trace
            for (name, kind, message), (number, trace) in first.items()
        }

    def comparisons(self, standings: Iterable[Standing]) -> tuple[Comparison, ...]:
        """Compare neighbours match by match, which is possible only against a field."""
        return ()

    def printed(self) -> dict[str, str]:
        """Return a sample of output for each bot that printed anything."""
        return {name: text for name, (_, _, text) in sorted(self._printed.items())}

    def close_pairs(self) -> frozenset[tuple[str, str]]:
        """Return the head-to-head results that chance could explain."""
        return frozenset(
            pair
            for pair, series in self._leads.items()
            if _is_within_chance(series.mean, _interval([(series, Fraction(1))]))
        )

    def close_neighbours(self, standings: Iterable[Standing]) -> tuple[tuple[str, str], ...]:
        """Return the neighbours in the standings whose order chance could explain."""
        close = []
        for upper, lower in pairwise(standings):
            if upper.forfeits != lower.forfeits:
                continue
            upper_series = self._by_opponent(upper.name)
            lower_series = self._by_opponent(lower.name)
            share = Fraction(1, len(upper_series))
            # With net points, their matches with each other count twice: one's gain is the
            # other's loss.
            weight = share if self._own_points else 2 * share
            parts = [(self._leads[upper.name, lower.name], weight)]
            del upper_series[lower.name], lower_series[upper.name]
            parts += [(series, share) for series in upper_series.values()]
            parts += [(series, -share) for series in lower_series.values()]
            if _is_within_chance(upper.mean - lower.mean, _interval(parts)):
                close.append((upper.name, lower.name))
        return tuple(close)

    def _by_opponent(self, name: str) -> dict[str, _Series]:
        return {other: self._series[name, other] for other in self._formats if other != name}

    def _scored_seats(self, result: MatchResult) -> tuple[int, ...]:
        return 0, 1


class FieldTally(Tally):
    """The running totals of a tournament against a field.

    The entrants meet the same opponents with the same luck, so they are compared match by match.
    """

    def __init__(
        self, formats: Mapping[str, str], unit: str, field: list[str], *, own_points: bool = False
    ) -> None:
        super().__init__(formats, unit, own_points=own_points)
        self._field = field
        self._scores: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)

    def add(self, result: MatchResult) -> None:
        super().add(result)
        (seat,) = self._scored_seats(result)
        pair = result.names[seat], result.names[1 - seat]
        self._scores[pair][result.repeat] = result.score(seat)

    def pairs(self) -> tuple[Pair, ...]:
        ordered = product(sorted(self._formats), self._field)
        return tuple(Pair(a, b, float(self._series[a, b].mean)) for a, b in ordered)

    def comparisons(self, standings: Iterable[Standing]) -> tuple[Comparison, ...]:
        return tuple(self._compare(upper.name, lower.name) for upper, lower in pairwise(standings))

    def close_neighbours(self, standings: Iterable[Standing]) -> tuple[tuple[str, str], ...]:
        return tuple(
            (lead.a, lead.b)
            for lead in self.comparisons(standings)
            if self._counts[lead.a]["forfeits"] == self._counts[lead.b]["forfeits"]
            and _is_within_chance(lead.mean, lead.interval)
        )

    def _compare(self, a: str, b: str) -> Comparison:
        weight = Fraction(1, len(self._field))
        differences = [self._differences(a, b, opponent) for opponent in self._field]
        mean = float(sum(series.mean for series in differences) * weight)
        if differences[0].count == 1:
            return Comparison(a, b, mean, None)
        interval = _interval([(series, weight) for series in differences])
        if mean != 0 and interval == 0:
            # A few differences can be equal by chance, so use the spread of each bot's scores.
            scores = [*self._by_opponent(a).values(), *self._by_opponent(b).values()]
            interval = _interval([(series, weight) for series in scores])
        return Comparison(a, b, mean, interval)

    def _differences(self, a: str, b: str, opponent: str) -> _Series:
        """Return a's score minus b's, in each of their matches against this opponent."""
        differences = _Series()
        for repeat, score in self._scores[a, opponent].items():
            differences.add(score - self._scores[b, opponent][repeat])
        return differences

    def _by_opponent(self, name: str) -> dict[str, _Series]:
        return {other: self._series[name, other] for other in self._field}

    def _scored_seats(self, result: MatchResult) -> tuple[int, ...]:
        # Only the entrant is scored. It starts in seat 0, and swaps seats with each repeat.
        return (result.repeat % 2,)


def _columns_for(result: MatchResult, seat: int) -> list[str]:
    """Return the columns of the standings in which this match counts for this seat."""
    # A bot that fails loses the match, however far ahead it was.
    if any(forfeit.seat == seat for forfeit in result.forfeits):
        return ["losses", "forfeits"]
    if result.forfeits or result.lead(seat) > 0:
        return ["wins"]
    if result.lead(seat) < 0:
        return ["losses"]
    return ["ties"]


def _is_within_chance(difference: float | Fraction, interval: float | None) -> bool:
    return interval is None or abs(float(difference)) <= interval


def _interval(parts: list[tuple[_Series, Fraction]]) -> float | None:
    """Return half the width of a 95% interval for a weighted sum of means, by Welch's method.

    The opponents are fixed, so only the luck within each pairing counts. With one match for each
    pairing, that luck cannot be told from the differences between opponents, so the interval
    includes both. With only one match in all, there is no interval.
    """
    first_series, _ = parts[0]
    repeats = first_series.count
    if repeats > 1:
        variances = [series.variance_of_mean * weight**2 for series, weight in parts]
        variance = sum(variances, Fraction(0))
        if not variance:
            return 0.0
        degrees = float((repeats - 1) * variance**2 / sum(part**2 for part in variances))
    elif len(parts) > 1:
        values = [series.mean * weight for series, weight in parts]
        mean = sum(values, Fraction(0)) / len(values)
        squares = sum(((value - mean) ** 2 for value in values), Fraction(0))
        degrees = len(values) - 1
        variance = squares * len(values) / (len(values) - 1)
    else:
        return None
    return _student_t(degrees) * math.sqrt(variance)


def _student_t(degrees: float) -> float:
    """Return the 97.5% point of Student's t distribution with these degrees of freedom."""
    if degrees < 4:
        return _SMALL_T[max(int(degrees), 1)]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / degrees**power for power, term in enumerate(terms, 1))
