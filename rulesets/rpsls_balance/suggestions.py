"""Finds the fewest changes after which every gesture beats as many as it loses to.

A gesture's *lead* is its wins minus its losses, so a game is balanced when every lead is 0. A
greedy search gives a quick answer, and an integer program then improves on it.
"""

import json
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

from rpsls import Gesture, Report, Ruleset, RulesetError, load
from rpsls.present.text import counted

#: A square matrix: 1 where the row beats the column, -1 where it loses, and 0 where they tie.
Results = NDArray[np.int8]

_TIMEOUT_SECONDS = 10
# With more gestures than this, the solver cannot even start on the program before the timeout.
_MAX_GESTURES_SOLVED = 150
_MAX_CHANGES_LISTED = 200


class _Change(NamedTuple):
    """A new result for one pair: the first beats the second, unless they are to tie."""

    first: Gesture
    second: Gesture
    is_tie: bool

    def to_dict(self) -> dict[str, object]:
        if self.is_tie:
            return {"tie": [self.first.name, self.second.name]}
        return {"winner": self.first.name, "loser": self.second.name}


class _Solution(NamedTuple):
    results: Results
    #: Whether it is proven that no fewer changes would do.
    is_proven: bool


def suggestions(rules: Ruleset) -> Report:
    """Return the changes that would balance the ruleset, both as data and in words."""
    old = np.sign(rules.payoffs).astype(np.int8)
    new, is_proven = _balance(old)
    changes = []
    for row, column in np.argwhere(np.triu(new != old)):
        first, second = rules.gestures[row], rules.gestures[column]
        if new[row, column] < 0:
            first, second = second, first
        changes.append(_Change(first, second, is_tie=new[row, column] == 0))
    return Report(
        rules.name,
        changes=tuple(change.to_dict() for change in changes),
        fewest=is_proven,
        lines=tuple(_lines(rules, changes, is_proven)),
    )


def _lines(rules: Ruleset, changes: list[_Change], is_proven: bool) -> Iterator[str]:
    if not changes and rules.has_points:
        yield (
            "The wins need no change: every gesture already beats as many as it loses to. "
            "--suggest does not balance points, so any change to those is up to you."
        )
        return
    if not changes:
        yield "No change is needed: every gesture already beats as many as it loses to."
        return
    shown = changes[:_MAX_CHANGES_LISTED]
    if rules.source.read_as:
        yield from _plain_lines(rules, shown)
    count = counted(len(changes), "change")
    if is_proven:
        yield f"To balance it takes {count}, and no fewer will do."
    else:
        yield (
            f"To balance it takes at most {count}. Fewer may do: this is the best answer that "
            f"could be found within {_TIMEOUT_SECONDS} seconds."
        )
    written = {(rule["winner"], rule["loser"]): rule for rule in rules.source.table["rules"]}
    wins = [change for change in shown if not change.is_tie]
    ties = [change for change in shown if change.is_tie]
    for heading, group in (("In rules:", wins), ("In ties:", ties)):
        if group:
            yield heading
            yield from (_change_line(rules, change, written) for change in group)
    if len(changes) > len(shown):
        yield f"...and {len(changes) - len(shown):,} more, which --json lists."
    if rules.has_points:
        yield "These changes balance the wins, not the points, so check the game again afterwards."


def _plain_lines(rules: Ruleset, changes: list[_Change]) -> Iterator[str]:
    """Say what to change in a file that is not TOML, where lines cannot be pasted in."""
    yield f"Changes to make in {rules.source.file}:"
    for first, second, is_tie in changes:
        yield f"  Make {first} {'tie with' if is_tie else 'beat'} {second}."
    yield "Or convert the file with `rpsls new mine.toml --from FILE`, and use the lines below."
    yield ""


def _change_line(
    rules: Ruleset, change: _Change, written: Mapping[tuple[str, str], Mapping[str, Any]]
) -> str:
    """Return a line to paste into the file, with a comment that says what it replaces.

    ``written`` has the file's rules, by winner and loser.
    """
    first, second, is_tie = change
    old = written.get((first.name, second.name)) or written.get((second.name, first.name)) or {}
    if is_tie:
        entry = f"[{_in_quotes(first)}, {_in_quotes(second)}]"
    elif "points" in old:
        names = f"winner = {_in_quotes(first)}, loser = {_in_quotes(second)}"
        entry = f"{{ {names}, points = {old['points']} }}"
    else:
        entry = _rule(rules, first, second)
    verdict = rules.judge(first, second)
    # Converting a file gives each rule a sentence, unless it has points.
    gets_sentence = rules.source.read_as and "points" not in old
    if verdict.winner is None:
        replaced = "the tie"
    elif "says" in old or gets_sentence:
        replaced = _in_quotes(verdict.sentence)
    else:
        replaced = f"the rule in which {old['winner']} beats {old['loser']}"
    return f"  {entry},  # and remove {replaced}"


def _rule(rules: Ruleset, winner: Gesture, loser: Gesture) -> str:
    """Write a win as a sentence if that reads back rightly, and otherwise as a table."""
    sentence = f"{winner.label} beats {loser}"
    with suppress(RulesetError):
        gestures = rules.source.table["gestures"]
        trial = load({"gestures": gestures, "rules": [sentence], "unlisted": "tie"})
        if trial.beats(winner) == (loser,):
            return _in_quotes(sentence)
    return f"{{ winner = {_in_quotes(winner)}, loser = {_in_quotes(loser)} }}"


def _in_quotes(text: str) -> str:
    # A JSON string is also a valid TOML string.
    return json.dumps(text, ensure_ascii=False)


def _leads(results: Results) -> NDArray[np.int_]:
    leads: NDArray[np.int_] = results.sum(axis=1)
    return leads


def _count_changes(old: Results, new: Results) -> int:
    # Each pair is in the matrix twice.
    return int(np.count_nonzero(old != new)) // 2


def _balance(results: Results) -> _Solution:
    if not _leads(results).any():
        return _Solution(results, is_proven=True)
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    greedy = _balance_greedily(results)
    if len(results) <= _MAX_GESTURES_SOLVED:
        return _balance_optimally(results, greedy, deadline)
    # One change takes at most 2 from one gesture's lead and adds 2 to another's.
    lower_bound = math.ceil(np.abs(_leads(results)).sum() / 4)
    return _Solution(greedy, is_proven=_count_changes(results, greedy) == lower_bound)


def _balance_greedily(original: Results) -> Results:
    """Make each gesture that is ahead give up wins, first to those that are furthest behind."""
    results = original.copy()
    leads = _leads(original)

    def transfer(giver: int, taker: int, amount: int) -> None:
        """Move a pair's result: 2 turns a win into a loss, and 1 makes or breaks a tie."""
        results[giver, taker] -= amount
        results[taker, giver] += amount
        leads[giver] -= amount
        leads[taker] += amount

    for amount in (2, 1):
        for giver in np.argsort(-leads):
            takers = np.flatnonzero((results[giver] >= amount - 1) & (leads <= -amount))
            affordable = max(leads[giver], 0) // amount
            for taker in takers[np.argsort(leads[takers])][:affordable]:
                transfer(giver, taker, amount)
    # What is left is passed along a chain of wins. Each step undoes a win, so it cannot loop.
    while leads.max() > 0:
        giver = leads.argmax()
        beaten = np.flatnonzero(results[giver] > 0)
        # Of those furthest behind, prefer one that can pass the lead on to a gesture that needs it.
        can_pass_on = (results[beaten][:, leads < 0] > 0).any(axis=1)
        priorities = 2 * leads[beaten] - np.where(can_pass_on, 1, 0)
        transfer(int(giver), beaten[priorities.argmin()], 1)
    return results


def _balance_optimally(original: Results, greedy: Results, deadline: float) -> _Solution:
    """Solve the integer program, starting from the greedy answer and falling back on it."""
    pairs = np.triu_indices(len(original), 1)
    greedy_changes = _count_changes(original, greedy)
    # A change costs more than all the ties that the fewest changes could make or avoid.
    highs = _integer_program(original, change_cost=2 * greedy_changes + 1)
    start = np.concatenate([greedy[pairs] == 1, greedy[pairs] == -1]).astype(float)
    highs.setSolution(len(start), np.arange(len(start)), start)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("time_limit", max(deadline - time.monotonic(), 0.001))
    highs.run()

    first_wins, second_wins = np.rint(highs.getSolution().col_value).reshape(2, -1)
    results = np.zeros_like(original)
    results[pairs] = first_wins - second_wins
    results -= results.T
    if _leads(results).any() or _count_changes(original, results) > greedy_changes:
        return _Solution(greedy, is_proven=False)
    return _Solution(results, highs.getModelStatus() == highspy.HighsModelStatus.kOptimal)


def _integer_program(original: Results, change_cost: int) -> highspy.Highs:
    """Build the program that balances the game with the fewest changes, and then the fewest ties.

    Each pair has two 0-or-1 variables: "the first wins", in the first half of the columns, and "the
    second wins", in the second half. If both are 0, the pair ties.
    """
    firsts, seconds = np.triu_indices(len(original), 1)
    old = original[firsts, seconds]
    pairs = len(old)
    columns = np.arange(2 * pairs)

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.addVars(2 * pairs, np.zeros(2 * pairs), np.ones(2 * pairs))
    # A tie has no variable, so each win's cost is measured from that of a tie.
    tie_costs = np.where(old == 0, 0, change_cost) + 1
    win_costs = [np.where(old == result, 0, change_cost) - tie_costs for result in (1, -1)]
    highs.changeColsCost(2 * pairs, columns, np.concatenate(win_costs).astype(float))
    integers = np.full(2 * pairs, highspy.HighsVarType.kInteger)
    highs.changeColsIntegrality(2 * pairs, columns, integers)

    # At most one of a pair wins.
    by_pair = np.column_stack([columns[:pairs], columns[pairs:]]).ravel()
    lower, upper = np.zeros(pairs), np.ones(pairs)
    highs.addRows(pairs, lower, upper, 2 * pairs, columns[::2], by_pair, np.ones(2 * pairs))

    for position, lead in enumerate(_leads(original)):
        own_pairs = np.flatnonzero((firsts == position) | (seconds == position))
        own_columns = np.concatenate([own_pairs, own_pairs + pairs])
        # The gesture's new lead is 0.
        signs = np.where(firsts[own_pairs] == position, 1.0, -1.0)
        highs.addRow(0, 0, len(own_columns), own_columns, np.concatenate([signs, -signs]))
        # An odd lead can reach 0 only if a tie is made or broken. Saying so saves a long search.
        if lead % 2:
            toggles = np.tile(np.where(old[own_pairs] == 0, 1.0, -1.0), 2)
            minimum = 1 - int(np.count_nonzero(old[own_pairs]))
            highs.addRow(minimum, highspy.kHighsInf, len(own_columns), own_columns, toggles)
    return highs
