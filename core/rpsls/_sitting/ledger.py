"""The ledger, which keeps a match from being counted twice, in the totals or the statistics."""

from typing import Any


class Ledger(dict[str, Any]):
    """How far each match has been counted, by its key. The one that was counted last is last."""

    def take(self, key: str) -> int:
        """Remove a match, and return how far it had been counted. That is 0 for a new one."""
        counted = self.pop(key, 0)
        return counted if type(counted) is int else 0

    def latest(self, limit: int) -> dict[str, Any]:
        """Return the last entries. Only those are stored, so that the stored text stops growing."""
        return dict(list(self.items())[-limit:])
