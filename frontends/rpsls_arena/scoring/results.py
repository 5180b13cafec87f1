"""The results of a tournament, and the text that the terminal and the report show for them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

_COLUMNS = ("#", "Bot", "Format", "Won", "Tied", "Lost", "Forfeits", "Mean", "± 95%")


@dataclass(frozen=True)
class Standing:
    """One bot's row in a tournament's standings.

    Attributes:
        name: The bot's name, which is unique in the tournament.
        format: How the bot is written, such as ``"rpsls"``, ``"kaggle"`` or ``"built-in"``.
        matches: The number of matches that it played.
        wins: The matches in which it scored more than its opponent, or only its opponent failed.
        ties: The matches in which both bots scored the same, and neither failed.
        losses: The matches that it lost, including those that it forfeited.
        forfeits: The matches in which it failed.
        mean: Its average score in a match. A score is its points minus its opponent's, or just its
            own points if the game's family has ``scoring="own"``.
        interval: Half the width of the 95% confidence interval of ``mean``. It is None if the bot
            played only one match.
    """

    name: str
    format: str
    matches: int
    wins: int
    ties: int
    losses: int
    forfeits: int
    mean: float
    interval: float | None

    @property
    def rank_key(self) -> tuple[int, float]:
        """Sorts the best first. Forfeits count most, since failing may cost a bot few points."""
        return self.forfeits, -self.mean


@dataclass(frozen=True)
class Pair:
    """How one bot did against one other.

    Attributes:
        a: The name of the bot whose score this is.
        b: The name of its opponent.
        mean: The average score of ``a`` in a match against ``b``.
    """

    a: str
    b: str
    mean: float


@dataclass(frozen=True)
class Comparison:
    """The difference between two neighbours in the standings, when both played the same field.

    Attributes:
        a: The name of the bot that ranks higher.
        b: The name of the bot just below it.
        mean: The average score of ``a`` in a match, minus that of ``b``.
        interval: Half the width of the 95% confidence interval of ``mean``. It is None if each
            pair played only one match.
    """

    a: str
    b: str
    mean: float
    interval: float | None


@dataclass(frozen=True)
class Fault:
    """Something that went wrong in a bot.

    Attributes:
        bot: The bot's name.
        kind: ``"load"`` if the bot did not load, and was left out. Otherwise it forfeited a match,
            and this is ``"error"``, ``"illegal"``, ``"timeout"`` or ``"exit"``.
        message: One line that says what happened, with the file and line where those are known.
    """

    bot: str
    kind: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Results:
    """What ``rpsls.tournament`` returns.

    Attributes:
        seed: The seed. Pass it to ``rpsls.tournament`` to get the same results again.
        standings: A row for each entrant that loaded, best first. They are ranked by fewest
            forfeits, and then by highest mean.
        pairs: The head-to-head results. A round robin lists each pair once, or both ways round if
            the game scores own points. With a field, each pair is an entrant and an opponent.
        faults: What went wrong in the bots, sorted by bot.
        within_chance: The names of neighbours in the standings whose order could be due to chance.
            It is empty if each pair played only one match.
        printed: For each entrant that printed anything, the start of what it printed in one match.
        against: The names of the opponents in the field. It is empty after a round robin.
        comparisons: With a field, each entrant compared with the one just below it.
        tips: For each entrant that has any, advice about likely mistakes that were not faults.

    The other attributes are for rpsls's own tables and pages, and may change.
    """

    seed: int
    standings: tuple[Standing, ...]
    pairs: tuple[Pair, ...]
    faults: tuple[Fault, ...]
    within_chance: tuple[tuple[str, str], ...]
    printed: Mapping[str, str] = field(compare=False, repr=False)
    against: tuple[str, ...]
    comparisons: tuple[Comparison, ...]
    tips: Mapping[str, tuple[str, ...]] = field(compare=False, repr=False)

    #: A sentence that says what was played.
    heading: str = field(repr=False)
    #: A warning that there were too few matches to judge by. It is empty if there were enough.
    caution: str = field(repr=False)
    #: The head-to-head results that chance could explain.
    close_pairs: frozenset[tuple[str, str]] = field(repr=False)
    #: Whether each bot scores its own points, instead of net points.
    own_points: bool = field(repr=False)
    #: For each bot, the opponent that got the best mean from it, and that mean.
    exploiters: Mapping[str, tuple[str, float]] = field(repr=False)
    #: Whether the rounds that are left after a forfeit go to the opponent.
    forfeit_gives_points: bool = field(repr=False)
    #: How many matches a bot forfeited, and how many its opponent did, by their names.
    forfeits: Mapping[tuple[str, str], int] = field(repr=False)
    opponents_forfeits: Mapping[tuple[str, str], int] = field(repr=False)
    #: For each entrant that has a file to run, the ``rpsls debug`` command for a whole match.
    debug_commands: Mapping[str, str] = field(compare=False, repr=False)
    tracebacks: Mapping[Fault, str] = field(compare=False, repr=False)

    @property
    def exploitability(self) -> dict[str, float]:
        """For each entrant, the best mean score that any opponent got against it."""
        return {row.name: self.exploiters[row.name][1] for row in self.standings}

    def to_dict(self) -> dict[str, Any]:
        """Return the results as plain data, as ``rpsls tournament --json`` prints them.

        The keys ``seed``, ``standings``, ``pairs`` and ``faults`` are always there. ``scoring`` is
        added if the game scores own points, and ``tips`` if there are any. A field adds
        ``against``, ``comparisons``, ``population_return`` and ``exploitability``.
        """
        data: dict[str, Any] = {"seed": self.seed}
        if self.own_points:
            data["scoring"] = "own"
        data["standings"] = [asdict(row) for row in self.standings]
        data["pairs"] = [asdict(pair) for pair in self.pairs]
        data["faults"] = [asdict(fault) for fault in self.faults]
        if self.against:
            data["against"] = list(self.against)
            data["comparisons"] = [asdict(comparison) for comparison in self.comparisons]
            data["population_return"] = {row.name: row.mean for row in self.standings}
            data["exploitability"] = self.exploitability
        if self.tips:
            data["tips"] = {name: list(tips) for name, tips in self.tips.items()}
        return data

    @cached_property
    def decimals(self) -> int:
        """How many decimal places to show."""
        return 1 if any(abs(pair.mean) > 10 for pair in self.pairs) else 2

    def format_mean(self, mean: float) -> str:
        """Return a mean score as text. Net points are a lead, so they get a plus sign."""
        sign = "" if self.own_points else "+"
        return f"{mean:{sign}z.{self.decimals}f}"

    def close_leaders(self) -> set[str]:
        """Return the bots whose lead over the next may be chance. A level bot has no lead."""
        keys = {row.name: row.rank_key for row in self.standings}
        return {upper for upper, lower in self.within_chance if keys[upper] != keys[lower]}

    def table_rows(self) -> list[tuple[str, ...]]:
        """Return the standings as rows of text. The first row holds the headings."""
        close = self.close_leaders()
        rows: list[tuple[str, ...]] = [(*_COLUMNS, "Lead" if close else "")]
        for row in self.standings:
            rank = 1 + sum(other.rank_key < row.rank_key for other in self.standings)
            counts = map(str, (row.wins, row.ties, row.losses, row.forfeits))
            mean = self.format_mean(row.mean)
            interval = "?" if row.interval is None else f"{row.interval:.{self.decimals}f}"
            mark = "~ may be chance" if row.name in close else ""
            rows.append((str(rank), row.name, row.format, *counts, mean, interval, mark))
        return rows

    def means(self) -> dict[str, dict[str, float]]:
        """Return each entrant's mean score against each of its opponents."""
        means: dict[str, dict[str, float]] = {row.name: {} for row in self.standings}
        is_listed_one_way = not (self.against or self.own_points)
        for pair in self.pairs:
            means[pair.a][pair.b] = pair.mean
            if is_listed_one_way:
                means[pair.b][pair.a] = -pair.mean
        return means

    def explanations(self) -> Iterator[str]:
        """Yield the sentences that go below the standings, to explain them."""
        if self.own_points:
            yield "Each bot scores its own points, so it can lose matches and still come first."
        if any(upper.mean < lower.mean for upper, lower in pairwise(self.standings)):
            yield "A bot with more forfeits ranks lower, whatever its mean."
        if len(self.against) > 1:
            yield from self._describe_field_scores()
        yield from self._describe_comparisons()

    def _describe_field_scores(self) -> Iterator[str]:
        places = self.decimals
        for row in self.standings:
            exploiter, best = self.exploiters[row.name]
            yield (
                f"{row.name} averages {row.mean:z.{places}f} a match (population return). "
                f"Its hardest opponent, {exploiter}, averages {best:z.{places}f} against it "
                "(exploitability)."
            )

    def _describe_comparisons(self) -> Iterator[str]:
        places = self.decimals
        forfeits = {row.name: row.forfeits for row in self.standings}
        for comparison in self.comparisons:
            upper, lower = comparison.a, comparison.b
            if forfeits[upper] != forfeits[lower]:
                yield f"{upper} ranks above {lower}, which forfeited more matches."
            elif comparison.interval is None:
                continue
            elif comparison.mean == 0:
                yield f"{upper} and {lower} score the same."
            else:
                lead = f"{comparison.mean:.{places}f} ± {comparison.interval:.{places}f}"
                verdict = "That could be due to chance."
                if comparison.mean > comparison.interval:
                    verdict = "That is unlikely to be due to chance."
                yield f"{upper} leads {lower} by {lead} a match. {verdict}"
