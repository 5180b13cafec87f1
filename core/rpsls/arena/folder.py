"""A tournament's folder: what it is for, each match as it ends, and the results."""

import json
import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from rpsls._engine.errors import FileError
from rpsls._engine.files import cannot_write, read_text, write_text
from rpsls._engine.record import MOST_MEGABYTES
from rpsls.arena.match_job import Forfeit, Played
from rpsls.arena.report import report_html, standings_csv
from rpsls.arena.results import Results

FORMAT = 1
_KIND = "rpsls tournament"
_MANIFEST, _MATCHES, _CSV, _REPORT = "tournament.json", "matches", "standings.csv", "report.html"
_LOOKS = ("title", "credit", "background", "emoji", "aliases", "says")


def _substance(value: Any) -> Any:
    """A setting without what only shows it, so that a ruleset can gain a picture or a verb."""
    if isinstance(value, dict):
        kept = {key: _substance(item) for key, item in value.items() if key not in _LOOKS}
        return kept["name"] if list(kept) == ["name"] else kept
    return list(map(_substance, value)) if isinstance(value, list) else value


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._manifest = self._read_manifest()

    @property
    def seed(self) -> int | None:
        """That of the tournament already here, so that the same command needs no --seed."""
        return None if self._manifest is None else int(self._manifest["settings"]["seed"])

    def claim(self, settings: Mapping[str, Any], given: list[str], names: list[str]) -> None:
        """Entrants given the same way are the same, though a folder of them may have changed."""
        if old := self._manifest:
            differing = [
                key
                for key in settings
                if _substance(old["settings"].get(key)) != _substance(settings[key])
            ]
            # More repeats only add matches.
            if old["settings"].get("repeats") in range(settings["repeats"]):
                differing.remove("repeats")
            if given != old.get("given") and names != old.get("entrants"):
                differing.append("entrants")
            if differing:
                key, was = differing[0], old["settings"].get(differing[0])
                detail = (
                    f"{key}: {was}, not {settings[key]}"
                    if isinstance(was, int | float)
                    else f"not the same {key}"
                )
                raise self._refusal(f"holds a different tournament ({detail})")
        manifest = {"folder": _KIND, "format": FORMAT, "given": given, "entrants": names}
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            write_text(
                self._path / _MANIFEST, json.dumps(manifest | {"settings": settings}, indent=1)
            )
            (self._path / _MATCHES).mkdir(exist_ok=True)
        except OSError as error:
            raise cannot_write(self._path, error) from None

    def recall(self, names: tuple[str, str], repeat: int, digests: list[str]) -> Played | None:
        """The match if it is here, whole, and was played by the bots as they now are."""
        try:
            stored = json.loads(read_text(self._file(names, repeat), MOST_MEGABYTES))["tournament"]
            if stored["digests"] != digests or not abs(net := float(stored["net"])) < float("inf"):
                return None
            first, second = map(str, stored["printed"])
            forfeits = tuple(
                Forfeit((0, 1)[f["seat"]], str(f["kind"]), int(f["round"]), str(f["message"]))
                for f in stored["forfeits"]
            )
        except (FileError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
            return None
        return Played(names, repeat, net, forfeits, (first, second), None)

    def keep(self, played: Played, digests: list[str]) -> None:
        """An ordinary record, with one more key."""
        extra = {
            "digests": digests,
            "net": played.net,
            "forfeits": [forfeit._asdict() for forfeit in played.forfeits],
            "printed": played.printed,
        }
        record = (played.record or "").rstrip().removesuffix("}").rstrip()
        text = f'{record},\n "tournament": {json.dumps(extra)}\n}}\n'
        write_text(self._file(played.names, played.repeat), text)

    def publish(self, results: Results, tell: Callable[[str], None]) -> None:
        """A file that is open in a spreadsheet must not cost anyone the results."""
        for name, text in ((_CSV, standings_csv(results)), (_REPORT, report_html(results))):
            try:
                write_text(self._path / name, text)
            except FileError as error:
                tell(
                    f"{error} Mend that and run the same command again; no match will be replayed."
                )

    def _file(self, names: tuple[str, str], repeat: int) -> Path:
        # The hash keeps names apart that differ only in what a file name cannot hold.
        words = "-v-".join(re.sub(r"[^A-Za-z0-9_]+", "_", name)[:40] for name in names)
        mark = sha256(json.dumps(names).encode()).hexdigest()[:8]
        return self._path / _MATCHES / f"{words}-{repeat + 1}-{mark}.json"

    def _read_manifest(self) -> dict[str, Any] | None:
        try:
            if not (self._path / _MANIFEST).exists():
                if any((self._path / name).exists() for name in (_MATCHES, _CSV, _REPORT)):
                    raise self._refusal(f"holds results, but no {_MANIFEST} to say whose")
                return None
        except OSError as error:
            raise cannot_write(self._path, error) from None
        try:
            manifest: dict[str, Any] = json.loads(read_text(self._path / _MANIFEST, MOST_MEGABYTES))
            newer = manifest["folder"] == _KIND and manifest["format"] > FORMAT
            sound = newer or (manifest["folder"], type(manifest["settings"]["seed"])) == (
                _KIND,
                int,
            )
        except (FileError, LookupError, TypeError, ValueError, RecursionError):
            newer = sound = False
        if newer:
            raise self._refusal("was made by a newer rpsls, so upgrade to go on with it")
        if not sound:
            raise self._refusal(f"has a {_MANIFEST} that is damaged or not from rpsls")
        return manifest

    def _refusal(self, reason: str) -> FileError:
        return FileError(f"The folder {self._path} {reason}. It was left alone; choose another.")
