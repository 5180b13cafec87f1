"""Reading text in any Unicode encoding."""

import codecs
import os
from pathlib import Path

from rpsls._engine.errors import FileError

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_MEGABYTE = 1 << 20


def read_text(path: Path, max_megabytes: int) -> str:
    """Return the file's text. The FileError does not name the file, so the caller should."""
    return decode(read_bytes(path, max_megabytes))


def read_bytes(path: Path, max_megabytes: int) -> bytearray:
    data = bytearray()
    try:
        with path.open("rb") as file:
            while chunk := file.read(_MEGABYTE):
                data += chunk
                if len(data) > max_megabytes * _MEGABYTE:
                    raise FileError(f"The file is larger than the limit of {max_megabytes} MB.")
    except FileNotFoundError:
        raise FileError("There is no such file.") from None
    except (OSError, ValueError) as error:
        reason = "It is a folder" if os.path.isdir(path) else _reason(error)  # noqa: PTH112
        raise FileError(f"The file cannot be read. {reason}.") from None
    return data


def decode(data: bytes | bytearray) -> str:
    """Decode a file's bytes into text with Unix line ends, or raise FileError."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data:
        raise FileError(
            "This is not plain text, or it is UTF-16 without a byte-order mark. Save it as UTF-8."
        )
    try:
        return tidy_text(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = tidy_text(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        if encoding == "utf-8":
            cause = "The file is not UTF-8."
        else:
            cause = f"The file is saved as {encoding.upper()}, but part of it is damaged."
        advice = 'Save it with the encoding UTF-8. In Excel, save it as "CSV UTF-8" or as xlsx.'
        raise FileError(f"{cause} {advice}", line) from None


def tidy_text(text: str) -> str:
    """Remove any byte-order mark, and convert the line ends to Unix ones."""
    # Some DOS tools end a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
