"""A record, told move by move."""

from collections.abc import Iterator

from rpsls import Catalogue, Match, Ruleset
from rpsls._engine.record import Record
from rpsls._engine.replay import opening, replay, restore
from rpsls._engine.text import one_line
from rpsls._plugins.catalogue import FILE_MARK
from rpsls.gestures.presenting import rounds, tells
from rpsls_display.wording import Cast, outcome_line
from rpsls_hidden_threat.game import HiddenThreat
from rpsls_hidden_threat.presenting import sentences as story


def narrate(record: Record, catalogue: Catalogue) -> Iterator[str]:
    """Nothing is told until the whole record has been checked."""
    match = restore(record, catalogue._read)
    first, second = (
        name if bot in (None, name, FILE_MARK + name) else f"{name} ({one_line(bot or '')})"
        for name, bot in zip(match.names, match.bots, strict=True)
    )
    yield f"{match.game.source.title}: {first} against {second}, seed {match.seed}"
    yield ""
    if isinstance(match.game, Ruleset):
        yield from _rounds(match)
    elif isinstance(match.game, HiddenThreat):
        yield from _cards(match)
    else:
        yield from _moves(record, opening(record, catalogue._read))
    for seat, reason in record.forfeits:
        yield f"{match.names[seat]} forfeited. {one_line(reason)}"
    if match.outcome is None and not record.forfeits:
        yield "The match is unfinished."


def _rounds(match: Match) -> Iterator[str]:
    view, cast = match.view(None), Cast.of(match)
    for index in range(view.played):
        played = rounds.round_at(view, index)
        first, second = played.gestures
        line = rounds.result_line(played, cast)
        yield f"{played.number}. {first.label} against {second.label}: {line}"
    if view.played:
        yield ""
    people = [seat for seat, bot in enumerate(match.bots) if bot is None]
    for section in tells.sections(match, people):
        yield from tells.text_lines(section)
        yield ""
    yield from rounds.totals(view, cast)
    if match.outcome:
        yield rounds.progress_line(view, match.outcome, cast)


def _moves(record: Record, match: Match) -> Iterator[str]:
    for number, step in enumerate(replay(record, match), 1):
        yield f"{number}. " + "; ".join(
            f"{match.names[seat]}: {text}" for seat, text in step.items()
        )
    yield from _ending(match, str(match.view(None)))


def _cards(match: Match) -> Iterator[str]:
    view = match.view(None)
    for number, event in enumerate(view.log, 1):
        yield f"{number}. {story.sentence(event, match.names)}"
    sunk = [sum(spot.sunk for spot in side.grid) for side in (view.theirs, view.mine)]
    tally = ", ".join(f"{name} {count}" for name, count in zip(match.names, sunk, strict=True))
    yield from _ending(match, f"Ships sunk by turn {view.turn}: {tally}.")


def _ending(match: Match, position: str) -> Iterator[str]:
    yield ""
    yield position
    if match.outcome:
        yield outcome_line(match.outcome, Cast.of(match))
