"""What a sitting's earlier matches add up to, for each ruleset."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import RecordError
from rpsls._match.match import Match
from rpsls._sitting.ledger import Ledger

Counts = Mapping[str, float]
#: The counts for each topic: "" for the running totals, or a ``page_topic``.
Topics = Mapping[str, Counts]

_MAX_STORED_MATCHES = 100


def page_topic(word: str, person: int) -> str:
    """Return the topic of what a page counts for the first person (0), or the second (1)."""
    return f" {word} {person}"


class Totals:
    """A sum and a ledger for each ruleset and topic."""

    def __init__(self, stored: Any = None) -> None:
        """Start from nothing, or from what ``to_data`` returned."""
        self._sums: dict[str, Counter[str]] = defaultdict(Counter)
        self._ledgers: dict[str, Ledger] = defaultdict(Ledger)
        #: The accounts whose ledgers may have lost their oldest matches when they were stored.
        self._cut_short = set()
        try:
            for account, matches in (stored or {}).items():
                if len(matches) >= _MAX_STORED_MATCHES:
                    self._cut_short.add(account)
                self._ledgers[account].update((key, 1) for key in matches if key != "older")
                for counts in matches.values():
                    # Adding 0 raises TypeError for a stored count that is not a number.
                    self._sums[account].update({name: n + 0 for name, n in counts.items()})
        except (AttributeError, TypeError):
            raise RecordError('The record is damaged: its "totals" are not valid.') from None

    def add(self, match: Match, topics: Topics) -> None:
        """Count a match that the players are leaving."""
        ruleset = _ruleset_key(match)
        for topic, counts in topics.items():
            if any(counts.values()):
                self._sums[ruleset + topic].update(counts)
                self._ledgers[ruleset + topic][_match_key(match)] = 1

    def before(self, match: Match, count: Callable[[], Topics], *, was_opened: bool) -> Topics:
        """Return the sums of the other matches. ``count()`` returns what this one adds."""
        if not self._sums:
            return {}
        ruleset, key = _ruleset_key(match), _match_key(match)
        sums = {}
        for account, total in self._sums.items():
            if account.startswith(ruleset):
                topic = account.removeprefix(ruleset)
                sums[topic] = total
                # A match that is continued will be counted again when it is left.
                may_be_counted = was_opened and account in self._cut_short
                if self._ledgers[account].take(key) or may_be_counted:
                    total.subtract(count().get(topic, {}))
        return sums

    def forget(self, person: int) -> None:
        """Drop what the pages have counted for a person."""
        for account, total in self._sums.items():
            if account.endswith(f" {person}"):
                total.clear()
                self._ledgers[account].clear()

    def to_data(self) -> dict[str, dict[str, Counts]]:
        """Return the stored form. Earlier releases gave each listed match its own counts."""
        return {
            account: {key: {} for key in self._ledgers[account].latest(_MAX_STORED_MATCHES)}
            | {"older": total}
            for account, total in self._sums.items()
        }


def _ruleset_key(match: Match) -> str:
    return str(derive_seed(json.dumps(match.game.source.named_table, sort_keys=True, default=str)))


def _match_key(match: Match) -> str:
    steps = min(match.moves_made(0), match.moves_made(1))
    return str(derive_seed(match.seed, steps, *map(str, match.bots)))
