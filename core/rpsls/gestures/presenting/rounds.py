"""The lines that tell a match of gestures. Each takes a watcher's view, so seat 0 comes first."""

from typing import Literal, NamedTuple

from rpsls import Gesture, Outcome
from rpsls._engine.text import counted, figure
from rpsls.gestures.ruleset import Verdict
from rpsls.gestures.view import GestureView
from rpsls_display.wording import Cast, outcome_line

Result = Literal["win", "lose", "tie"]

HAS_CHOSEN = "Has chosen"
INVITATION = "Choose a gesture, then press Play."
_FULL_STOPS = " .!。！"


class Round(NamedTuple):
    number: int
    gestures: tuple[Gesture, Gesture]
    verdict: Verdict

    def result(self, seat: int) -> Result:
        winner = self.verdict.winner
        return "tie" if winner is None else "win" if winner == seat else "lose"


def round_at(view: GestureView, index: int) -> Round:
    first, second = view.mine[index], view.theirs[index]
    return Round(index + 1, (first, second), view.ruleset.judge(first, second))


def recent_rounds(view: GestureView, most: int) -> list[Round]:
    """Newest first."""
    return [round_at(view, index) for index in range(view.played)[::-1][:most]]


def mood(played: Round, cast: Cast) -> Result:
    """How a shared screen takes the round. Between two people, any win is good news."""
    if cast.computer is None:
        return played.result(played.verdict.winner or 0)
    return played.result(1 - cast.computer)


def result_line(played: Round, cast: Cast) -> str:
    (first, second), names, winner = played.gestures, cast.names, played.verdict.winner
    if winner is None:
        if first == second:
            chosen = f"{names[0]} and {names[1]} both selected {first.label}"
        else:
            chosen = f"{names[0]} selected {first.label} and {names[1]} selected {second.label}"
        return f"It is a Tie! {chosen}. Try again!"
    sentence = played.verdict.sentence.rstrip(_FULL_STOPS)
    if winner == cast.computer:
        return f"OH NO! {names[1 - winner]} loses and {names[winner]} Wins! - {sentence}!"
    return f"{names[winner]} Wins - {sentence}!"


def caption(gesture: Gesture) -> str:
    """The caption of a revealed hand, which stays on show while the next choice is made."""
    return f"Played {gesture}"


def history_line(played: Round, near: int) -> str:
    """The round in brief, with this seat's gesture first."""
    return f"{played.number}. {played.gestures[near].label} vs {played.gestures[1 - near].label}"


def totals(view: GestureView, cast: Cast) -> list[str]:
    first, second = cast.names
    lines = [
        f"Total Games Played: {view.played}",
        f"{first} Won: {view.wins}",
        f"{second} Won: {view.losses}",
        f"Ties: {view.ties}",
    ]
    if view.ruleset.has_points:
        lines.append(f"{first} Points: {figure(view.my_points)}")
        lines.append(f"{second} Points: {figure(view.their_points)}")
    return lines


def progress_line(view: GestureView, outcome: Outcome | None, cast: Cast) -> str:
    """Where the match stands: its length, or how it ended."""
    if outcome:
        on_points = view.ruleset.has_points and not view.best_of
        score = (view.my_points, view.their_points) if on_points else (view.wins, view.losses)
        high, low = map(figure, sorted(score, reverse=True))
        return f"{outcome_line(outcome, cast)} Final score: {high}-{low}{' on points' * on_points}."
    if view.best_of:
        needed = counted(view.best_of // 2 + 1, "win")
        return f"Best of {view.best_of}: first to {needed}. Ties are replayed."
    return f"Round {view.played + 1}" + (f" of {view.rounds}" if view.rounds else "")
