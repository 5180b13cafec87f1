"""Margins of error."""

import math
from collections.abc import Sequence
from statistics import NormalDist, variance

_Z = NormalDist().inv_cdf(0.975)
# Student's t at 97.5%, by degrees of freedom, where the series in _student_t is too rough.
_SMALL_T = {1: 12.706, 2: 4.303, 3: 3.182}


def interval(pairings: Sequence[Sequence[float]]) -> float | None:
    """Return half the width of a 95% interval for the mean of these scores, by Welch's method.

    Each pairing has the same number of scores. The opponents are fixed, so only the luck within
    each pairing counts. With one match for each, that luck cannot be told from the differences
    between opponents, so the interval includes both. With one match in all, there is no interval.
    """
    if len(pairings[0]) == 1:
        pairings = [[score for (score,) in pairings]]
    repeats = len(pairings[0])
    if repeats == 1:
        return None
    variances = [variance(scores) for scores in pairings]
    total = math.fsum(variances)
    if not total:
        return 0.0
    degrees = (repeats - 1) / math.fsum((part / total) ** 2 for part in variances)
    # Rounding keeps 2.9999999999999996 from counting as 2.
    return _student_t(round(degrees, 6)) * math.sqrt(total / repeats) / len(pairings)


def _student_t(degrees: float) -> float:
    """Return the 97.5% point of Student's t distribution with these degrees of freedom."""
    if degrees < 4:
        return _SMALL_T[int(degrees)]
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / degrees**power for power, term in enumerate(terms, 1))
