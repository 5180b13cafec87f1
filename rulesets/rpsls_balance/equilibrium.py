"""Finds a ruleset's unbeatable mix, which game theory calls a Nash equilibrium.

With payoffs A, a mix x is unbeatable when Ax <= 0. By Tucker's theorem there is an unbeatable mix
in which every gesture is either played, or strictly loses to the mix. No unbeatable mix plays a
gesture that loses to another unbeatable mix, so this one plays every gesture that any of them does.
One linear program finds it, up to scale:

    minimise sum(x)  where  x >= 0,  Ax <= 0,  x - Ax >= 1

HiGHS solves it. Where floats are too coarse, a small ruleset is worked out in fractions instead.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import highspy
import numpy as np
from numpy.typing import NDArray

from rpsls import RpslsError

Matrix = NDArray[np.float64]

_TOLERANCE = 1e-7
_MAX_GESTURES_SOLVED_EXACTLY = 40
_MAX_SIMPLE_DENOMINATOR = 1000


def solve(payoffs: Matrix) -> Sequence[float | Fraction]:
    """Return each gesture's share of the mix: fractions if simple ones are exact, or else floats.

    Raises:
        RpslsError: If floats are not precise enough and the ruleset is too large to solve exactly.
    """
    shares = _solve_in_floats(payoffs)
    if shares is None:
        # Floats fail where the points differ by many powers of ten.
        if len(payoffs) > _MAX_GESTURES_SOLVED_EXACTLY:
            raise RpslsError(
                "The points are too far apart for the unbeatable mix to be worked out with more "
                f"than {_MAX_GESTURES_SOLVED_EXACTLY} gestures. Bring the largest and the smallest "
                "points closer together."
            )
        shares = [float(share) for share in _solve_exactly(payoffs)]
    return _as_simple_fractions(payoffs, shares) or shares


def _solve_in_floats(payoffs: Matrix) -> list[float] | None:
    """Return the shares that HiGHS finds, or None if they do not check out."""
    payoffs = payoffs / np.abs(payoffs).max()
    highs = _linear_program(payoffs)
    _run(highs)
    # The status is no guide. When shares are far apart, HiGHS often doubts an answer that is right.
    solution = highs.getSolution()
    if not solution.value_valid:
        return None
    weights, slack = np.array(solution.col_value).reshape(2, -1)
    # A gesture has a weight or a slack, never both, so the smaller is only rounding error.
    weights = np.where(weights > np.abs(slack), weights, 0)
    if not _is_solution(payoffs, weights):
        return None
    shares: list[float] = (weights / weights.sum()).tolist()
    return shares


def _linear_program(payoffs: Matrix) -> highspy.Highs:
    size = len(payoffs)
    indexes = np.arange(size)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("solver", "simplex")
    # The variables are x and then the slacks s = -Ax, so that the dense A appears only once.
    highs.addVars(2 * size, np.zeros(2 * size), np.full(2 * size, highspy.kHighsInf))
    highs.changeColsCost(size, indexes, np.ones(size))
    # Ax + s = 0
    rows, columns = np.nonzero(payoffs)
    row_starts = np.searchsorted(rows, indexes)
    zeros = np.zeros(size)
    highs.addRows(size, zeros, zeros, len(rows), row_starts, columns, payoffs[rows, columns])
    for index in range(size):
        highs.changeCoeff(index, size + index, 1)
    # x + s >= 1
    for index in range(size):
        highs.addRow(1, highspy.kHighsInf, 2, np.array([index, size + index]), np.ones(2))
    return highs


def _run(highs: highspy.Highs) -> None:
    """Run HiGHS on another thread, so that this one can still be stopped with Ctrl-C."""
    highs.HandleUserInterrupt = True
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(highs.run).result()
        finally:
            highs.cancelSolve()


def _is_solution(payoffs: Matrix, mix: Matrix) -> bool:
    """Whether each played gesture breaks even against the mix, and each other one loses."""
    earnings = payoffs @ mix
    tolerance = _TOLERANCE * (np.abs(payoffs) @ mix)
    return bool(np.where(mix > 0, np.abs(earnings) <= tolerance, earnings < -tolerance).all())


def _exact(points: float) -> Fraction:
    """Return the decimal that the author typed, not the binary fraction nearest to it."""
    return Fraction(repr(points))


def _as_simple_fractions(payoffs: Matrix, mix: list[float]) -> list[Fraction] | None:
    """Round the shares to simple fractions. Return None unless those are exactly unbeatable."""
    shares = [Fraction(share).limit_denominator(_MAX_SIMPLE_DENOMINATOR) for share in mix]
    plays_same_gestures = [share > 0 for share in shares] == [share > 0 for share in mix]
    if sum(shares) != 1 or not plays_same_gestures:
        return None
    for row in payoffs.tolist():
        if sum(_exact(gain) * share for gain, share in zip(row, shares, strict=True) if share) > 0:
            return None
    return shares


def _solve_exactly(payoffs: Matrix) -> list[Fraction]:
    """Solve the program in fractions by the dual simplex method, with Bland's rule against cycling.

    The first ``size`` variables are x, and the rest are the slacks of the constraints.
    """
    size = len(payoffs)
    rows = _constraint_rows(payoffs)
    costs = [Fraction(1)] * size + [Fraction(0)]
    # The variable that each column stands for, and the one that each row gives.
    nonbasic = list(range(size))
    basic = list(range(size, 3 * size))
    while infeasible := [index for index, row in enumerate(rows) if row[-1] < 0]:
        leaving = min(infeasible, key=lambda index: basic[index])
        row = rows[leaving]
        ratios = [
            (costs[column] / row[column], nonbasic[column], column)
            for column in range(size)
            if row[column] > 0
        ]
        _, _, entering = min(ratios)
        _pivot([*rows, costs], leaving, entering)
        nonbasic[entering], basic[leaving] = basic[leaving], nonbasic[entering]
    values = {variable: row[-1] for variable, row in zip(basic, rows, strict=True)}
    total = costs[-1]
    return [values.get(variable, Fraction(0)) / total for variable in range(size)]


def _constraint_rows(payoffs: Matrix) -> list[list[Fraction]]:
    """Return -Ax and x - Ax - 1, which must not be negative, as coefficients and a constant."""
    losses = [[-_exact(gain) for gain in row] for row in payoffs.tolist()]
    rows = [[*row, Fraction(0)] for row in losses]
    for index, coefficients in enumerate(losses):
        row = [*coefficients, Fraction(-1)]
        row[index] += 1
        rows.append(row)
    return rows


def _pivot(rows: list[list[Fraction]], leaving: int, entering: int) -> None:
    """Solve one row for the entering column's variable, and substitute it in the rest, in place."""
    pivot_row = rows[leaving]
    divisor = pivot_row[entering]
    pivot_row[:] = [-value / divisor for value in pivot_row]
    pivot_row[entering] = 1 / divisor
    for row in rows:
        factor = row[entering]
        if row is not pivot_row and factor:
            row[entering] = Fraction(0)
            row[:] = [value + factor * step for value, step in zip(row, pivot_row, strict=True)]
