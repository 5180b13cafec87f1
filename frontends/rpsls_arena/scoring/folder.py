"""A tournament's ``--out`` folder, which holds its settings, its matches and its results."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError
from rpsls._engine.files import read_text
from rpsls._engine.source import without_cosmetics
from rpsls._engine.text import listed
from rpsls._engine.writing import cannot_write, exclusive_lock, make_folder
from rpsls._match.record import MAX_RECORD_MEGABYTES
from rpsls_arena.entering.archives import is_archive
from rpsls_arena.running.match import MatchSettings
from rpsls_arena.scoring.own_files import OwnFiles
from rpsls_arena.scoring.report import Report
from rpsls_arena.scoring.stored_matches import MATCHES, StoredMatches

# Only a tournament against a field is stored as format 2, because a reader of format 1 would take
# its matches for those of a round robin.
FORMAT = 2
_KIND = "rpsls tournament"
_MANIFEST = "tournament.json"
_CSV = "standings.csv"
_REPORT = "report.html"
# More repeats only add matches, and a higher limit changes only the matches that went over it.
_MAY_RISE = ("repeats", "move_seconds", "load_seconds", "overage_seconds", "megabytes")


def feedback_folder(out: Path, *, check: bool) -> Path:
    """Return where the feedback pages go. A check never overwrites a tournament's pages."""
    if check and os.path.exists(out / _MANIFEST):  # noqa: PTH110
        return out / "check-feedback"
    return out / "feedback"


def write_feedback(folder: Path, report: Report, tell: Callable[[str], None]) -> None:
    """Write a page for each entrant, and remove the unchanged pages of entrants that have left."""
    make_folder(folder)
    pages = dict(report.feedback_pages())
    files = OwnFiles(folder, tell)
    files.remove_pages_except(pages)
    for name, page in pages.items():
        files.write(name, page, sync=False)


class Folder:
    """The folder of one tournament, which later runs may continue."""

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

    def claim(
        self,
        match_settings: MatchSettings,
        repeats: int,
        against: list[str],
        arguments: list[str],
        names: list[str],
    ) -> StoredMatches:
        """Write the manifest, or raise FileError if the folder holds a different tournament.

        ``arguments`` are the entrants as the user gave them, and ``names`` the bots found in those.
        """
        settings: dict[str, Any] = {
            "seed": match_settings.seed,
            "rounds": match_settings.length.rounds,
            "repeats": repeats,
            **vars(match_settings.limits),
            "game": json.loads(match_settings.ruleset),
        }
        del settings["unconfined"]
        if against:
            settings["against"] = against
        earlier = settings
        if self._manifest:
            earlier = self._manifest["settings"]
            if difference := _changed_setting(earlier, settings):
                raise self._refusal(f"holds a different tournament ({difference})")
            if arguments != self._manifest.get("given"):
                self._require_entrants(self._manifest, arguments, names)
        manifest = {
            "folder": _KIND,
            "format": FORMAT if against else 1,
            "given": arguments,
            "entrants": names,
            "settings": settings,
        }
        self._files.write(_MANIFEST, json.dumps(manifest, indent=1))
        make_folder(self._path / MATCHES)
        return StoredMatches(self._path, self._files, match_settings, earlier.get("megabytes"))

    def _require_entrants(
        self, manifest: Mapping[str, Any], arguments: list[str], names: list[str]
    ) -> None:
        """Raise FileError if other arguments leave out any entrant of the earlier run."""
        earlier, given = manifest.get("entrants"), manifest.get("given")
        reason = "holds a different tournament (not the same entrants)"
        if not isinstance(earlier, list):
            raise self._refusal(reason)
        missing = [name for name in earlier if name not in names]
        # To withdraw a student from a download, the teacher has to unpack it.
        gone = (
            [str(each) for each in given if each not in arguments]
            if isinstance(given, list)
            else []
        )
        is_unpacked = gone and all(map(is_archive, gone)) and 2 * len(missing) <= len(earlier)
        if missing and not is_unpacked:
            raise self._refusal(f"{reason}. To continue it, also enter {listed(missing)}")

    def write_results(self, report: Report, warn: Callable[[str], None]) -> None:
        """Write the spreadsheets, the report and the feedback.

        A failure is only a warning, so that a file that is open in Excel does not hide the results.
        """
        for write in (
            partial(self._files.write, "students.csv", report.students_csv()),
            partial(self._files.write, _CSV, report.standings_csv()),
            partial(self._files.write, _REPORT, report.class_page()),
            partial(write_feedback, feedback_folder(self._path, check=False), report, warn),
        ):
            try:
                write()
            except FileError as error:
                warn(f"{error} Fix that and run the same command again. No match will be replayed.")

    def _read_manifest(self) -> dict[str, Any] | None:
        """Return None for a new folder. Raise FileError for one that must not be written to."""
        try:
            if not (self._path / _MANIFEST).exists():
                if any((self._path / name).exists() for name in (MATCHES, _CSV, _REPORT)):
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
        # The first release had no overage_seconds.
        if key in _MAY_RISE and isinstance(old, int | float | None) and (old or 0) <= settings[key]:
            continue
        if without_cosmetics(old) == without_cosmetics(new):
            continue
        if isinstance(old, int | float):
            return f"{key}: {old}, not {new}"
        return "not the same opponents" if key == "against" else f"not the same {key}"
    return None
