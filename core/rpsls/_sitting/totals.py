"""The running totals of the matches that have been left behind, for each ruleset."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import RecordError
from rpsls._engine.match import Match

Counts = Mapping[str, float]


class Totals:
    def __init__(self, stored: Any = None) -> None:
        #: By ruleset and then by match, so that a match that comes back is not counted twice.
        self.kept: dict[str, dict[str, Counts]] = stored or {}
        try:
            for matches in self.kept.values():
                _added(matches)
        except (AttributeError, TypeError):
            raise RecordError(
                'The record is damaged: its "totals" are of the wrong kind.'
            ) from None

    def leave(self, match: Match, counts: Counts) -> None:
        if any(counts.values()):
            self.kept.setdefault(_ruleset_key(match), {})[_match_key(match)] = counts

    def before(self, match: Match) -> Counts:
        """The sum of the other matches of its ruleset, as it is taken up."""
        if not self.kept:
            return {}
        matches = self.kept.get(_ruleset_key(match), {})
        matches.pop(_match_key(match), None)
        return _added(matches)


def _added(matches: dict[str, Counts]) -> Counts:
    total: Counter[str] = Counter()
    for counts in matches.values():
        total.update({name: number + 0 for name, number in counts.items()})
    return total


def _ruleset_key(match: Match) -> str:
    return str(derive_seed(json.dumps(match.game.source._named_table, sort_keys=True, default=str)))


def _match_key(match: Match) -> str:
    steps = min(match.moves_made(0), match.moves_made(1))
    return str(derive_seed(match.seed, steps, *map(str, match.bots)))
