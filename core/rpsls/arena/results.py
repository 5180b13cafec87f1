"""What a tournament found."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Standing:
    name: str
    format: str
    matches: int
    wins: int
    ties: int
    losses: int
    forfeits: int
    #: Net points a match.
    mean: float
    #: Half the width of the mean's 95% interval; None after a single match.
    interval: float | None


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    #: a's net points a match.
    mean: float


@dataclass(frozen=True)
class Fault:
    bot: str
    kind: str
    message: str


@dataclass(frozen=True)
class Results:
    seed: int
    standings: tuple[Standing, ...]
    pairs: tuple[Pair, ...]
    faults: tuple[Fault, ...]
    #: Neighbours in the standings whose order chance could explain.
    within_chance: tuple[tuple[str, str], ...]
    #: For each bot that printed, the start of what it printed in one match.
    printed: Mapping[str, str] = field(compare=False, repr=False)
    _heading: str = field(repr=False)
    _notes: tuple[str, ...] = field(repr=False)
    _close_pairs: frozenset[tuple[str, str]] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What ``rpsls tournament --json`` prints."""
        return {
            "seed": self.seed,
            "standings": [asdict(row) for row in self.standings],
            "pairs": [asdict(row) for row in self.pairs],
            "faults": [asdict(row) for row in self.faults],
        }


COLUMNS = ("#", "Bot", "Format", "Won", "Tied", "Lost", "Forfeits", "Mean", "± 95%", "")
CLOSE_MARK = "~"
CLOSE_KEY = f"{CLOSE_MARK} marks a bot whose difference from the next is within chance."


def table_rows(results: Results) -> list[tuple[str, ...]]:
    """The standings as text, under COLUMNS."""
    close = {upper for upper, _ in results.within_chance}
    places = decimals(results)
    return [
        (
            str(1 + sum(other.mean > row.mean for other in results.standings)),
            row.name,
            row.format,
            *map(str, (row.wins, row.ties, row.losses, row.forfeits)),
            f"{row.mean:+z.{places}f}",
            "?" if row.interval is None else f"{row.interval:.{places}f}",
            CLOSE_MARK * (row.name in close),
        )
        for row in results.standings
    ]


def decimals(results: Results) -> int:
    return 1 if max(abs(pair.mean) for pair in results.pairs) > 10 else 2
