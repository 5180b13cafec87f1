"""Turns a finished tally into the results, with the sentences that explain them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean

from rpsls._engine.text import counted, listed
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.match import MatchSettings
from rpsls_arena.scoring.results import Fault, Pair, Results
from rpsls_arena.scoring.tally import Tally


def summarise(
    tally: Tally,
    entries: Sequence[Entrant],
    faults: Iterable[Fault],
    settings: MatchSettings,
    repeats: int,
) -> Results:
    standings = tally.standings()
    totals = dict(sorted(tally.totals.items()))
    leads = {
        tally.compare(upper, lower): upper.forfeits == lower.forfeits
        for upper, lower in pairwise(standings)
        if tally.against or upper.forfeits == lower.forfeits
    }
    # With net points, one bot's score in a round robin tells the other's.
    both_ways = tally.against or settings.scores_own_points
    tips = {entry.name: {*entry.tips} for entry in entries}
    for name, bot in totals.items():
        tips[name] |= bot.tips
    return Results(
        seed=settings.seed,
        standings=standings,
        pairs=tuple(
            Pair(a, b, tally.mean(a, b))
            for a, bot in totals.items()
            for b in sorted(bot.scores)
            if both_ways or a < b
        ),
        faults=tuple(sorted(faults, key=lambda fault: fault.bot)),
        within_chance=tuple(
            (lead.a, lead.b)
            for lead, by_mean in leads.items()
            if by_mean and lead.interval is not None and lead.mean <= lead.interval
        ),
        printed={name: bot.printed[-1] for name, bot in totals.items() if bot.printed},
        against=tuple(tally.against),
        comparisons=tuple(leads) if tally.against else (),
        tips={name: tuple(sorted(texts)) for name, texts in sorted(tips.items()) if texts},
        exploitability={row.name: tally.exploitability(row.name) for row in standings},
        seconds={name: fmean(bot.seconds) for name, bot in totals.items() if bot.seconds},
        heading=_heading(settings, repeats, tally.against),
        remarks=tuple(_remarks(tally, settings, repeats)),
        own_points=settings.scores_own_points,
    )


def _heading(settings: MatchSettings, repeats: int, against: Sequence[str]) -> str:
    matches = "1 match" if repeats == 1 else f"{repeats:,} matches"
    if rounds := settings.length.rounds:
        matches += f" of {counted(rounds, 'round')}"
    pairing = "for each pair"
    if against:
        pairing = f"against {'each of ' if against[1:] else ''}{listed(against, most=4)}"
    return f"{settings.game.source.title}: {matches} {pairing}"


def _remarks(tally: Tally, settings: MatchSettings, repeats: int) -> Iterator[str]:
    if repeats == 1:
        yield "Each pair played only once, which is too few matches to tell skill from chance."
    if repeats % 2 and not gesture_names(settings.game):
        yield "Some bots had the first seat more often. An even number of repeats is fairer."
    if settings.scores_own_points:
        yield "Each bot scores its own points, so it can lose matches and still come first."
    if any(bot.forfeits for bot in tally.totals.values()):
        yield "A bot with more forfeits ranks lower, whatever its mean."
    failed = sorted(tally.failed.keys() & (tally.against or tally.totals))
    if unmeasured := [name for name in tally.totals if tally.counted(name)[0] in failed]:
        yield (
            f"Every opponent of {listed(unmeasured)} forfeited, so the points for those forfeits "
            "count. For a mean that shows skill, add an opponent that does not fail."
        )
    elif failed:
        yield f"Means leave out all matches against a bot that forfeited: {listed(failed)}."
