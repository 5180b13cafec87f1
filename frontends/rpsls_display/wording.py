"""The lines that every frontend shows, whatever the game."""

from typing import NamedTuple, Self

import rpsls
from rpsls._engine.game import AnyGame, Length, PlayedInRounds
from rpsls._engine.text import counted
from rpsls._sitting.sitting import HUMAN

USUAL_LENGTHS = (
    Length(),
    *(Length(best_of=number) for number in (1, 3, 5, 7)),
    *(Length(rounds=number) for number in (10, 25, 100)),
)


class Cast(NamedTuple):
    """What to call each seat, and which one the computer holds, if it plays a person."""

    names: tuple[str, str]
    computer: int | None = None

    @classmethod
    def of(cls, match: rpsls.Match) -> Self:
        seats = [seat for seat, bot in enumerate(match.bots) if bot]
        return cls(match.names, seats[0] if len(seats) == 1 else None)


def outcome_line(outcome: rpsls.Outcome, cast: Cast) -> str:
    if outcome.winner is None:
        return "The match is a draw."
    return f"{cast.names[outcome.winner]} wins the match!"


def length_label(game: AnyGame, length: Length) -> str:
    if length.best_of:
        return f"Best of {length.best_of}"
    if length.rounds:
        return counted(length.rounds, "round")
    return "Open-ended" if isinstance(game, PlayedInRounds) else "To the end"


def rules_title(game: AnyGame) -> str:
    return "Winning Combinations" if isinstance(game, rpsls.Ruleset) else "How to Play"


def opponents(sitting: rpsls.Sitting) -> dict[str, str]:
    """Whom one can play at this screen, each with a line about them."""
    found = {spec.name: spec.summary for spec in sitting.catalogue.bots(sitting.match.game)}
    found[HUMAN] = "A friend at this screen."
    return found


def background(game: AnyGame) -> str:
    source = game.source
    story = source.background or "This ruleset has no background."
    return f"{story}\n\nCredit: {source.credit}" if source.credit else story


def unexpected(error: BaseException) -> str:
    return f"The game or a plugin has a fault: {type(error).__name__}. The console has the details."


def about_lines() -> list[str]:
    return [
        "Created By: the rpsls project",
        "Created For: players, rule-makers, teachers and bot-writers",
        "Date Created: 25 December 2026",
        f"Version: {rpsls.__version__}",
    ]
