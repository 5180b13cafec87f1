"""Stores each match of a tournament as it ends, and says which stored matches still count."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from hashlib import sha256
from math import nan
from pathlib import Path
from typing import Any, TypeVar

from rpsls._engine.errors import RpslsError
from rpsls._engine.files import read_text
from rpsls._match.match import Match
from rpsls._match.record import MAX_RECORD_MEGABYTES, parse_record
from rpsls_arena.running.match import (
    Fixture,
    Forfeit,
    MatchResult,
    MatchSettings,
    score_match,
    winner_by_forfeit,
)
from rpsls_arena.running.process import OUT_OF_TIME
from rpsls_arena.scoring.own_files import OwnFiles
from rpsls_arena.scoring.versions import changed_bot, installed_code

T = TypeVar("T")

MATCHES = "matches"


class StoredMatches:
    """The matches in a folder. ``megabytes`` is the memory limit of the run before this one."""

    def __init__(
        self, folder: Path, files: OwnFiles, settings: MatchSettings, megabytes: object
    ) -> None:
        self.folder = folder
        self._files = files
        self._settings = settings
        # Matches from rpsls 1.x do not hold their limits. Their bots had no spare time.
        self._old_limits = {"overage_seconds": 0, "megabytes": megabytes or 0}
        # The installed code says nothing of a program's own bots, so each run asks those again.
        self._code = settings.run_id if settings.extras.bots else installed_code()
        self._digests: dict[str, str] = {}
        #: How many matches must be played again although their files are the same, by reason.
        self.outdated: Counter[str] = Counter()

    def load(self, fixture: Fixture) -> MatchResult | None:
        """Return a stored match, or None if it is missing, damaged or out of date.

        The score is worked out again from the moves, so editing it in the file has no effect.
        """
        for entrant in fixture.seated:
            if entrant.name not in self._digests:
                self._digests[entrant.name] = entrant.digest
        try:
            text = read_text(
                self.folder / _file(fixture.names, fixture.repeat), MAX_RECORD_MEGABYTES
            )
            stored = json.loads(text)["tournament"]
            if stored["digests"] != [self._digests[name] for name in fixture.names]:
                return None
            match, result = self._read(text, stored, fixture)
            reason = self._raised_limit(stored.get("limits", self._old_limits), result)
        except (RpslsError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
            return None
        if reason := reason or self._new_version(text, match, result, fixture):
            self.outdated[reason] += 1
            return None
        return result

    def _read(
        self, text: str, stored: Mapping[str, Any], fixture: Fixture
    ) -> tuple[Match, MatchResult]:
        """Raise one of the errors that ``load`` catches, unless this is the fixture's match."""
        settings = self._settings
        match = Match.from_record(parse_record(text), lambda source: settings.game)
        forfeits = tuple(
            Forfeit(
                seat=int(forfeit["seat"]),
                kind=str(forfeit["kind"]),
                round=int(forfeit["round"]),
                message=str(forfeit["message"]),
                trace=str(forfeit.get("trace", "")),
            )
            for forfeit in stored["forfeits"]
        )
        # The first release left a forfeited match's record unfinished.
        if forfeits and match.waiting:
            match.stop(winner_by_forfeit(forfeits), "forfeited")
        if not match.outcome or match.seed != fixture.seed or match.length != settings.length:
            raise ValueError("It is another match.")
        failed = {0, 1} - {match.outcome.winner} if match.early_outcome else set()
        if sorted(forfeit.seat for forfeit in forfeits) != sorted(failed):
            raise ValueError("Its forfeits do not fit its outcome.")
        net, own = score_match(match, settings)
        return match, MatchResult(
            fixture.names,
            fixture.repeat,
            net,
            forfeits,
            printed=_pair(str, stored["printed"]),
            record=None,
            tips=_pair(lambda tips: list(map(str, tips)), stored.get("tips", [[], []])),
            own=own,
            seconds=_pair(float, stored.get("seconds", [nan, nan])),
            slowest=_pair(float, stored.get("slowest", [nan, nan])),
        )

    def _raised_limit(self, then: Mapping[str, Any], result: MatchResult) -> str | None:
        """Say why a bot that forfeited this match might finish it now."""
        now = vars(self._settings.limits)
        raised = {key for key in then if now[key] > then[key]}
        if raised and any(forfeit.kind in OUT_OF_TIME for forfeit in result.forfeits):
            return "a bot ran out of time under lower limits"
        if result.forfeits and raised & {"megabytes", "unconfined"}:
            return "a bot failed under stricter limits"
        return None

    def _new_version(
        self, text: str, match: Match, result: MatchResult, fixture: Fixture
    ) -> str | None:
        """Say which built-in or plugin bot no longer plays this match as it did."""
        if all(entrant.needs_a_process for entrant in fixture.seated):
            return None
        if self._files.knows(self._code, text.encode()):
            return None
        forfeited = {forfeit.seat for forfeit in result.forfeits}
        if name := changed_bot(match, forfeited, fixture, self._settings):
            return f"the bot {name} has changed"
        self._files.remember(self._code, text.encode())
        return None

    def save(self, result: MatchResult) -> None:
        """Store a match that ``load`` did not find, as an ordinary record with one more key."""
        extra = {
            "digests": [self._digests[name] for name in result.names],
            "net": result.net,
            "forfeits": [forfeit._asdict() for forfeit in result.forfeits],
            "printed": result.printed,
            "tips": result.tips,
            "seconds": result.seconds,
            "slowest": result.slowest,
            "limits": vars(self._settings.limits),
        }
        assert result.record
        text = result.record._replace(extras={"tournament": extra}).to_json()
        self._files.remember(self._code, text.encode())
        # A match that is lost in a power cut is played again.
        self._files.write(_file(result.names, result.repeat), text, sync=False)


def _file(names: tuple[str, str], repeat: int) -> str:
    words = "-v-".join(re.sub(r"[^A-Za-z0-9_]+", "_", name)[:40] for name in names)
    # The hash separates names that differ only in characters that were replaced above.
    digest = sha256(json.dumps(names).encode()).hexdigest()[:8]
    return f"{MATCHES}/{words}-{repeat + 1}-{digest}.json"


def _pair(convert: Callable[[Any], T], values: Any) -> tuple[T, T]:
    first, second = map(convert, values)
    return first, second
