"""The fixed lines that tell a match of gestures."""

from typing import NamedTuple

from rpsls._engine.text import counted, figure
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import Verdict
from rpsls.gestures.view import GestureView
from rpsls.present import Line, Perspective

Seen = Perspective[GestureView]
_FULL_STOPS = " .!。！"


class Round(NamedTuple):
    #: Seat 0's first, as the verdict has them.
    gestures: tuple[Gesture, Gesture]
    verdict: Verdict


def round_at(view: GestureView, index: int) -> Round:
    logs = view._rounds.logs
    first, second = logs[0][index], logs[1][index]
    return Round((first, second), view.ruleset.judge(first, second))


def result_line(played: Round, seen: Seen) -> str:
    (first, second), names, winner = played.gestures, seen.names, played.verdict.winner
    if winner is None:
        if first == second:
            chosen = f"{names[0]} and {names[1]} both selected {first.label}"
        else:
            chosen = f"{names[0]} selected {first.label} and {names[1]} selected {second.label}"
        return f"It is a Tie! {chosen}. Try again!"
    sentence = played.verdict.sentence.rstrip(_FULL_STOPS)
    if winner == seen.computer:
        return f"OH NO! {names[1 - winner]} loses and {names[winner]} Wins! - {sentence}!"
    return f"{names[winner]} Wins - {sentence}!"


def totals(seen: Seen) -> list[Line]:
    rounds, names = seen.view._rounds, seen.names
    lines = [
        Line(f"Total Games Played: {rounds.played}"),
        *(Line(f"{names[seat]} Won: {rounds.wins[seat]}", seat=seat) for seat in (0, 1)),
        Line(f"Ties: {seen.view.ties}"),
    ]
    if seen.view.ruleset.has_points:
        lines += (Line(f"{names[s]} Points: {figure(rounds.points[s])}", seat=s) for s in (0, 1))
    return lines


def progress_line(seen: Seen) -> str:
    """Where the match stands: its length, or how it ended."""
    view = seen.view
    if seen.outcome:
        on_points = view.ruleset.has_points and not view.best_of
        score = view._rounds.points if on_points else view._rounds.wins
        first, second = map(figure, score[::-1] if seen.outcome.winner else score)
        return f"{seen.ending} Final score: {first}-{second}{' on points' * on_points}."
    if view.best_of:
        needed = counted(view.best_of // 2 + 1, "win")
        return f"Best of {view.best_of}: first to {needed}. Ties are replayed."
    return f"Round {view.played + 1}" + (f" of {view.rounds}" if view.rounds else "")
