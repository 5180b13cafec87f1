"""The running totals of a sitting's earlier matches, for each ruleset."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import RecordError
from rpsls._match.match import Match

Counts = Mapping[str, float]

# The stored form lists this many matches of a ruleset and adds up the older ones, so that a
# program that stores its sitting after every move does not get slower with each match.
_MAX_STORED_MATCHES = 100


class Totals:
    def __init__(self, stored: Any = None) -> None:
        """Start from nothing, or from what ``to_data`` returned."""
        #: By ruleset and then by match, so that a match that is continued is not counted twice.
        self._matches: dict[str, dict[str, Counts]] = defaultdict(dict)
        self._sums: dict[str, Counter[str]] = defaultdict(Counter)
        try:
            for ruleset, matches in (stored or {}).items():
                self._matches[ruleset] = matches
                self._sums[ruleset] = _sum_counts(matches.values())
        except (AttributeError, TypeError):
            raise RecordError('The record is damaged: its "totals" are not valid.') from None

    def add(self, match: Match, counts: Counts) -> None:
        """Count a match that the players are leaving."""
        if any(counts.values()):
            ruleset = _ruleset_key(match)
            key = _match_key(match)
            self._remove(ruleset, key)
            self._matches[ruleset][key] = counts
            self._sums[ruleset].update(counts)

    def before(self, match: Match) -> Counts:
        """Stop counting a match that is becoming the current one, and return the others' sum."""
        if not self._matches:
            return {}
        ruleset = _ruleset_key(match)
        self._remove(ruleset, _match_key(match))
        return self._sums[ruleset].copy()

    def to_data(self) -> dict[str, dict[str, Counts]]:
        data: dict[str, dict[str, Counts]] = {}
        for ruleset, matches in self._matches.items():
            keys = list(matches)
            older = keys[:-_MAX_STORED_MATCHES]
            data[ruleset] = {}
            if older:
                data[ruleset]["older"] = _sum_counts(matches[key] for key in older)
            for key in keys[-_MAX_STORED_MATCHES:]:
                data[ruleset][key] = matches[key]
        return data

    def _remove(self, ruleset: str, key: str) -> None:
        if self._matches[ruleset].pop(key, None):
            # Subtracting would leave rounding errors in the points.
            self._sums[ruleset] = _sum_counts(self._matches[ruleset].values())


def _sum_counts(matches: Iterable[Counts]) -> Counter[str]:
    total: Counter[str] = Counter()
    for counts in matches:
        # Adding 0 raises TypeError for a stored count that is not a number.
        total.update({name: number + 0 for name, number in counts.items()})
    return total


def _ruleset_key(match: Match) -> str:
    return str(derive_seed(json.dumps(match.game.source.named_table, sort_keys=True, default=str)))


def _match_key(match: Match) -> str:
    steps = min(match.moves_made(0), match.moves_made(1))
    return str(derive_seed(match.seed, steps, *map(str, match.bots)))
