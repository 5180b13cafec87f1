"""Reads the game in a workbook: xlsx or ods."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from rpsls import RulesetError, Source
from rpsls._engine.errors import FileError
from rpsls._plugins.rulesets import MAX_RULESET_MEGABYTES
from rpsls.present.text import listed, quoted
from rpsls_importers.cells import NO_VALUE
from rpsls_importers.draft import Draft
from rpsls_importers.sheet import Row, make_rows
from rpsls_importers.tables import NotATable, read_table

_TIMEOUT_SECONDS = 20
_MAX_UNPACKED_BYTES = MAX_RULESET_MEGABYTES * 1024 * 1024
# JSON's quotes and escapes make the cells several times as long.
_MAX_JSON_BYTES = 4 * _MAX_UNPACKED_BYTES
# The first bytes of a zip archive, as xlsx and ods are, and of a compound file, as xls is.
_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

_UNREADABLE = "This workbook cannot be read. Save the sheet with the rules as CSV, and use that."
_TOO_LARGE = (
    f"This workbook unpacks to more than the limit of {MAX_RULESET_MEGABYTES} MB. Save the "
    "sheet with the rules as CSV, and use that."
)
_TOO_SPREAD_OUT = (
    "This workbook has cells so far apart that there is not enough memory to read it. Copy the "
    "table to a new workbook, and use that."
)


def is_workbook(data: bytes) -> bool:
    """Return whether a file starts as a workbook does."""
    return data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))


def read_workbook(data: bytes, draft: Draft) -> Source:
    """Read the one visible sheet that has rules."""
    sheets = _visible_sheets(data)
    results: dict[str, Source | RulesetError] = {}
    for name, rows in sheets.items():
        sheet = Draft(draft.file, transpose=draft.transpose)
        sheet.notes.append(f"The sheet is {quoted(name)}.")
        try:
            results[name] = read_table(rows, sheet)
        except NotATable:
            if len(sheets) == 1:
                raise
        except RulesetError as error:
            results[name] = error
    if len(results) > 1:
        raise draft.refusal(
            f"There are rules in the sheets {listed([*map(quoted, results)])}. Hide all but one of "
            "them, or save that one as CSV."
        )
    if not results:
        raise NotATable
    (result,) = results.values()
    if isinstance(result, RulesetError):
        raise result
    return result


def _visible_sheets(data: bytes) -> dict[str, list[Row]]:
    if data.startswith(_XLS_SIGNATURE):
        # That format cannot show whether a formula's value is missing.
        raise FileError(
            "This is an old xls workbook, or one with a password. Save it as xlsx with no "
            'password, or as "CSV UTF-8".'
        )
    _check_unpacked_size(data)
    # One cell in a far corner makes python-calamine ask for gigabytes, and if that fails it ends
    # the whole process. So it gets a process of its own.
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), NO_VALUE]
    try:
        process = subprocess.run(
            command, input=data, capture_output=True, timeout=_TIMEOUT_SECONDS, check=True
        )
    except subprocess.CalledProcessError as error:
        ran_out_of_memory = b"memory" in error.stderr.lower()
        raise FileError(_TOO_SPREAD_OUT if ran_out_of_memory else _UNREADABLE) from None
    except (OSError, subprocess.TimeoutExpired):
        raise FileError(_UNREADABLE) from None
    if len(process.stdout) > _MAX_JSON_BYTES:
        raise FileError(_TOO_LARGE)
    return {name: make_rows(rows) for name, rows in json.loads(process.stdout).items()}


def _check_unpacked_size(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    # zipfile has many ways to fail on a damaged archive.
    except Exception:
        raise FileError(_UNREADABLE) from None
    if size > _MAX_UNPACKED_BYTES:
        raise FileError(_TOO_LARGE)
