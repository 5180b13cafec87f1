"""From a record back to its match, with every move checked against the rules."""

from collections.abc import Callable

from rpsls._engine.errors import IllegalMove, RecordError, RulesetError, WrongCall
from rpsls._engine.game import SEATS, AnyGame
from rpsls._engine.match import Match
from rpsls._engine.record import Record
from rpsls._engine.source import Source
from rpsls._engine.text import quoted

ReadGame = Callable[[Source], AnyGame]
# Both seats can forfeit at once, but only one can resign.
_STOPS = {(0, "resigned"), (1, "resigned"), (0, "forfeited"), (1, "forfeited"), (None, "forfeited")}


def restore(record: Record, read: ReadGame) -> Match:
    match = _opening(record, read)
    _replay(record, match)
    return match


def _opening(record: Record, read: ReadGame) -> Match:
    """The record's match before its first move."""
    try:
        return Match(
            read(Source(record.ruleset)),
            best_of=record.length.best_of,
            rounds=record.length.rounds,
            seed=record.seed,
            names=record.names,
            bots=record.bots,
        )
    except (RulesetError, WrongCall) as error:
        raise RecordError(f"The record cannot be played. {error}") from None


def _replay(record: Record, match: Match) -> None:
    made, stand_ins = match._made, list(map(set, record.stand_ins))
    while movers := [seat for seat in match.waiting if len(made[seat]) < len(record.moves[seat])]:
        step = {seat: record.moves[seat][len(made[seat])] for seat in movers}
        for seat, text in step.items():
            number = len(made[seat]) + 1
            try:
                match.submit(seat, text, stand_in=number - 1 in stand_ins[seat])
                if str(made[seat][-1]) != text:
                    raise IllegalMove(f"{quoted(text)} is not a move as a record writes it.")
            except IllegalMove as error:
                raise RecordError(
                    f"The record breaks its rules at move {number:,} of "
                    f"{match.names[seat]}. {error}"
                ) from None
    for seat in SEATS:
        if len(made[seat]) < len(record.moves[seat]):
            raise RecordError(
                f"The record breaks its rules at move {len(made[seat]) + 1:,} of "
                f"{match.names[seat]}. {match._why_not_now(seat)}"
            )
    ending = record.outcome
    if ending and ending.reason and match.waiting and (ending.winner, ending.reason) in _STOPS:
        match._stop(ending.winner, ending.reason)
    if match.outcome != record.outcome:
        raise RecordError("The record is damaged: its outcome is not the one that its moves give.")
