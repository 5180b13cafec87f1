"""The fixed lines that tell a match of gestures."""

from typing import NamedTuple

from rpsls._engine.text import counted, figure
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.ruleset import Verdict
from rpsls.gestures.view import GestureView
from rpsls.present import Line, Perspective

Seen = Perspective[GestureView]
_SIDES = ("left", "right")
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


def counts(seen: Seen) -> dict[str, float]:
    """By side and not by seat, since a resumed match may have the person in the other seat."""
    rounds, found = (
        seen.view._rounds,
        dict[str, float](played=seen.view.played, ties=seen.view.ties),
    )
    for side, seat in zip(_SIDES, seen.seats, strict=True):
        found |= {f"{side} wins": rounds.wins[seat], f"{side} points": rounds.points[seat]}
    return found


def totals(seen: Seen) -> list[Line]:
    earlier, sides = seen.earlier or {}, dict(zip(seen.seats, _SIDES, strict=True))
    total = {name: number + earlier.get(name, 0) for name, number in counts(seen).items()}
    lines = [
        Line(f"Total Games Played: {total['played']}"),
        *(Line(f"{seen.names[s]} Won: {total[f'{sides[s]} wins']}", seat=s) for s in (0, 1)),
        Line(f"Ties: {total['ties']}"),
    ]
    if seen.view.ruleset.has_points:
        points = [figure(total[f"{sides[seat]} points"]) for seat in (0, 1)]
        lines += (Line(f"{seen.names[s]} Points: {points[s]}", seat=s) for s in (0, 1))
    if seen.length and seen.earlier is not None:
        lines.append(Line(f"This Match: {_score(seen, seen.seats[0])}", "accent"))
    return lines


def _score(seen: Seen, first: int) -> str:
    view = seen.view
    on_points = view.ruleset.has_points and not view.best_of
    score = view._rounds.points if on_points else view._rounds.wins
    return f"{figure(score[first])}-{figure(score[1 - first])}{' on points' * on_points}"


def progress_line(seen: Seen) -> str:
    """Where the match stands: its length, or how it ended."""
    view = seen.view
    if seen.outcome:
        return f"{seen.ending} Final score: {_score(seen, seen.outcome.winner or 0)}."
    if view.best_of:
        needed = counted(view.best_of // 2 + 1, "win")
        return f"Best of {view.best_of}: first to {needed}. Ties are replayed."
    return f"Round {view.played + 1}" + (f" of {view.rounds}" if view.rounds else "")
