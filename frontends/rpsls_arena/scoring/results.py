"""The results of a tournament, and the text that the terminal and the report show for them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from rpsls_arena.running.languages import NOT_RUN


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
            own points if the game's family has ``scoring="own"``. Matches against a bot that
            forfeited any match are left out, unless every opponent did.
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

    @property
    def not_run(self) -> bool:
        """Whether the bot was left out only because its language is not available."""
        return self.kind == "load" and NOT_RUN in self.message

    @property
    def detail(self) -> str:
        """The message without the bot's name, for places that show that already."""
        return self.message.removeprefix(f"{self.bot}: ").removeprefix(f"{self.bot}, ")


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
        exploitability: For each entrant, the best mean score that any opponent got against it.
        seconds: For each entrant, the time that it spent on its moves in an average match.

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
    exploitability: Mapping[str, float] = field(repr=False)
    seconds: Mapping[str, float] = field(compare=False, repr=False)

    #: What was played. It leaves out the seed, from which students could work out moves to come.
    heading: str = field(repr=False)
    #: The sentences that go below the standings, to explain them.
    remarks: tuple[str, ...] = field(repr=False)
    #: Whether each bot scores its own points, instead of net points.
    own_points: bool = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the results as plain data, as ``rpsls tournament --json`` prints them.

        The keys ``seed``, ``standings``, ``pairs`` and ``faults`` are always there. ``scoring`` is
        added if the game scores own points, and ``tips`` if there are any. A field adds
        ``against``, ``comparisons``, ``population_return`` and ``exploitability``. Times are left
        out, so that the same seed gives the same data.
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

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each entrant's place, from 1. Bots that are level share one."""
        keys = [row.rank_key for row in self.standings]
        return {row.name: keys.index(row.rank_key) + 1 for row in self.standings}

    def table_rows(self) -> list[list[str]]:
        """Return the standings as rows of text. The first row holds the headings."""
        # A bot that is level with the next has no lead to doubt.
        close = {a for a, b in self.within_chance if self.ranks[a] != self.ranks[b]}
        rows = []
        for row in self.standings:
            name = row.name
            cells = {
                "#": self.ranks[name],
                "Bot": name,
                "Format": row.format,
                "Won": row.wins,
                "Tied": row.ties,
                "Lost": row.losses,
                "Forfeits": row.forfeits,
                "Mean": self.format_mean(row.mean),
                "± 95%": "?" if row.interval is None else f"{row.interval:.{self.decimals}f}",
            }
            if len(self.against) > 1:
                cells["Exploitability"] = self.format_mean(self.exploitability[name])
            cells["Time"] = f"{self.seconds[name]:.1f} s" if name in self.seconds else "?"
            if close:
                cells["Lead"] = "~ may be chance" if name in close else ""
            rows.append([str(cell) for cell in cells.values()])
        return [list(cells), *rows]
