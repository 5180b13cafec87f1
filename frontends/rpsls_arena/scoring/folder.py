"""A tournament's ``--out`` folder, which holds its settings, its matches and its results."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError, RpslsError
from rpsls._engine.files import read_text
from rpsls._engine.source import without_cosmetics
from rpsls._engine.text import listed
from rpsls._engine.writing import cannot_write, exclusive_lock, make_folder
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
from rpsls_arena.scoring.own_files import OwnFiles
from rpsls_arena.scoring.results import Results

# Only a tournament against a field is stored as format 2, because a reader of format 1 would take
# its matches for those of a round robin.
FORMAT = 2
_KIND = "rpsls tournament"
_MANIFEST = "tournament.json"
_MATCHES = "matches"
_CSV = "standings.csv"
_REPORT = "report.html"


def feedback_folder(out: Path, *, check: bool) -> Path:
    """Return where the feedback pages go. A check never overwrites a tournament's pages."""
    if check and os.path.exists(out / _MANIFEST):  # noqa: PTH110
        return out / "check-feedback"
    return out / "feedback"


def write_feedback(folder: Path, results: Results, tell: Callable[[str], None]) -> None:
    """Write a page for each entrant, and remove the unchanged pages of entrants that have left."""
    from rpsls_arena.scoring.report import feedback_pages

    make_folder(folder)
    pages = dict(feedback_pages(results))
    files = OwnFiles(folder, tell)
    files.remove_pages_except(pages)
    for name, page in pages.items():
        files.write(name, page, sync=False)


class Folder:
    """Stores each match as it ends, so that the tournament can be resumed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._manifest = self._read_manifest()

    @property
    def seed(self) -> int | None:
        """The seed of the tournament that is already here, so that resuming needs no --seed."""
        return None if self._manifest is None else int(self._manifest["settings"]["seed"])

    @contextmanager
    def locked(self, tell: Callable[[str], None]) -> Iterator[None]:
        """Keep other tournaments out of the folder. ``tell`` hears of each file that is kept."""
        make_folder(self._path)
        busy = (
            f"Another tournament is using the folder {self._path}. "
            "Wait for it to finish, or choose another folder."
        )
        with exclusive_lock(self._path, busy):
            self._manifest = self._read_manifest()
            self._files = OwnFiles(self._path, tell)
            yield

    def claim(self, settings: Mapping[str, Any], arguments: list[str], names: list[str]) -> None:
        """Write the manifest, or raise FileError if the folder holds a different tournament.

        ``arguments`` are the entrants as the user gave them, and ``names`` the bots found in those.
        """
        if self._manifest:
            if difference := _changed_setting(self._manifest["settings"], settings):
                raise self._refusal(f"holds a different tournament ({difference})")
            if arguments != self._manifest.get("given"):
                self._require_entrants(self._manifest.get("entrants"), names)
        manifest = {
            "folder": _KIND,
            "format": FORMAT if "against" in settings else 1,
            "given": arguments,
            "entrants": names,
            "settings": settings,
        }
        self._files.write(_MANIFEST, json.dumps(manifest, indent=1))
        try:
            (self._path / _MATCHES).mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(self._path, error) from None

    def _require_entrants(self, earlier: object, names: list[str]) -> None:
        """Raise FileError unless every entrant of the earlier run is among the names."""
        reason = "holds a different tournament (not the same entrants)"
        if not isinstance(earlier, list):
            raise self._refusal(reason)
        if missing := [name for name in earlier if name not in names]:
            raise self._refusal(f"{reason}. To continue it, also enter {listed(missing)}")

    def load_match(
        self, fixture: Fixture, digests: list[str], settings: MatchSettings
    ) -> MatchResult | None:
        """Return a stored match, or None if it is missing, damaged, or one of its bots has changed.

        The score is worked out again from the moves, so editing it in the file has no effect.
        """
        try:
            file = self._path / self._match_file(fixture.names, fixture.repeat)
            text = read_text(file, MAX_RECORD_MEGABYTES)
            stored = json.loads(text)["tournament"]
            if stored["digests"] != digests:
                return None
            match = Match.from_record(parse_record(text), lambda source: settings.game)
            first_printed, second_printed = map(str, stored["printed"])
            first_tips, second_tips = stored.get("tips", [[], []])
            tips = list(map(str, first_tips)), list(map(str, second_tips))
            forfeits = tuple(map(_parse_forfeit, stored["forfeits"]))
        except (RpslsError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
            return None
        # The first release left a forfeited match's record unfinished.
        if forfeits and match.waiting:
            match.stop(winner_by_forfeit(forfeits), "forfeited")
        if not match.outcome or match.seed != fixture.seed or match.length != settings.length:
            return None
        if sorted(forfeit.seat for forfeit in forfeits) != _seats_that_forfeited(match):
            return None
        net, own = score_match(match, settings)
        printed = first_printed, second_printed
        return MatchResult(fixture.names, fixture.repeat, net, forfeits, printed, None, tips, own)

    def save_match(self, result: MatchResult, digests: list[str]) -> None:
        """Store the match as an ordinary record, with one more key."""
        extra = {
            "digests": digests,
            "net": result.net,
            "forfeits": [forfeit._asdict() for forfeit in result.forfeits],
            "printed": result.printed,
            "tips": result.tips,
        }
        assert result.record
        text = result.record._replace(extras={"tournament": extra}).to_json()
        # A match that is lost in a power cut is played again.
        self._files.write(self._match_file(result.names, result.repeat), text, sync=False)

    def write_results(self, results: Results, warn: Callable[[str], None]) -> None:
        """Write the spreadsheet, the report and the feedback.

        A failure is only a warning, so that a file that is open in Excel does not hide the results.
        """
        from rpsls_arena.scoring.report import report_html, standings_csv

        for write in (
            partial(self._files.write, _CSV, standings_csv(results)),
            partial(self._files.write, _REPORT, report_html(results)),
            partial(write_feedback, feedback_folder(self._path, check=False), results, warn),
        ):
            try:
                write()
            except FileError as error:
                warn(f"{error} Fix that and run the same command again. No match will be replayed.")

    def _match_file(self, names: tuple[str, str], repeat: int) -> str:
        words = "-v-".join(re.sub(r"[^A-Za-z0-9_]+", "_", name)[:40] for name in names)
        # The hash separates names that differ only in characters that were replaced above.
        digest = sha256(json.dumps(names).encode()).hexdigest()[:8]
        return f"{_MATCHES}/{words}-{repeat + 1}-{digest}.json"

    def _read_manifest(self) -> dict[str, Any] | None:
        """Return None for a new folder. Raise FileError for one that must not be written to."""
        try:
            if not (self._path / _MANIFEST).exists():
                if any((self._path / name).exists() for name in (_MATCHES, _CSV, _REPORT)):
                    raise self._refusal(f"already holds results, but has no {_MANIFEST}")
                return None
        except OSError as error:
            raise cannot_write(self._path, error) from None
        try:
            manifest: dict[str, Any] = json.loads(
                read_text(self._path / _MANIFEST, MAX_RECORD_MEGABYTES)
            )
            is_ours = manifest["folder"] == _KIND
            is_newer = is_ours and manifest["format"] > FORMAT
            is_usable = is_ours and not is_newer and type(manifest["settings"]["seed"]) is int
        except (FileError, LookupError, TypeError, ValueError, RecursionError):
            is_newer = is_usable = False
        if is_newer:
            raise self._refusal("was made by a newer rpsls, so you must upgrade to continue it")
        if not is_usable:
            raise self._refusal(f"has a {_MANIFEST} that is damaged or not from rpsls")
        return manifest

    def _refusal(self, reason: str) -> FileError:
        return FileError(
            f"The folder {self._path} {reason}. Nothing in it was changed. "
            "To start a new tournament, choose another folder."
        )


def _changed_setting(stored: Mapping[str, Any], settings: Mapping[str, Any]) -> str | None:
    """Describe the first setting that makes this a different tournament, if there is one."""
    for key in dict.fromkeys([*settings, "against"]):
        old, new = stored.get(key), settings.get(key)
        # Folders from the first release do not have this setting.
        if key in ("overage_seconds", "unconfined") and key not in stored:
            continue
        # More repeats only add matches.
        if key == "repeats" and old in range(settings["repeats"]):
            continue
        if without_cosmetics(old) == without_cosmetics(new):
            continue
        if isinstance(old, int | float):
            return f"{key}: {old}, not {new}"
        return "not the same opponents" if key == "against" else f"not the same {key}"
    return None


def _parse_forfeit(stored: Mapping[str, Any]) -> Forfeit:
    seat = stored["seat"]
    if not isinstance(seat, int) or seat not in (0, 1):
        raise ValueError(f"There is no seat {seat!r}.")
    return Forfeit(
        seat=int(seat),
        kind=str(stored["kind"]),
        round=int(stored["round"]),
        message=str(stored["message"]),
        trace=str(stored.get("trace", "")),
    )


def _seats_that_forfeited(match: Match) -> list[int]:
    outcome = match.outcome
    if not (outcome and match.early_outcome):
        return []
    return [seat for seat in (0, 1) if seat != outcome.winner]
