"""Explains to a bot's author what went wrong, and on which line."""

from __future__ import annotations

import os

from .cells import line_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from types import FrameType

    from .setup import Setup

_MAX_FRAMES = 30
_MAX_VALUE_LENGTH = 300
# Parts of the error messages that Python 3 gives for code that was written for Python 2.
_PYTHON_2_SIGNS = (
    "Missing parentheses in call to",
    *(f"name '{name}' is not" for name in ("xrange", "raw_input")),
)
# Parts of the error messages for an attempt to change a tuple.
_CHANGED_TUPLE_SIGNS = (
    "'tuple' object does not support item",
    "'tuple' object doesn't support item",
    *(f"'tuple' object has no attribute '{n}'" for n in ("append", "pop", "remove", "sort")),
)
# Parts of the error messages, in any language, for something that confinement has refused.
_REFUSAL_SIGNS = (
    "ermission denied",
    "peration not permitted",
    "EACCES",
    "EPERM",
    "name resolution",
)
_MISSING_FILE_SIGNS = ("No such file", "no such file", "No module named", "Cannot find module")


class CallFailed(Exception):
    """Loading the bot, or asking it for a move, failed."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def locate(frames: Sequence[tuple[str, int | None]], setup: Setup) -> str:
    """Name the innermost line that the bot's author wrote, or just the bot's file if none is."""
    home = setup["home"] + os.sep
    for file, line in reversed(frames):
        if file.startswith(home):
            name = file.removeprefix(home)
            return f"{name}, {line_name(name, setup['source'], line)}"
    return setup["file"]


def explain(error: BaseException, setup: Setup) -> CallFailed:
    """Turn whatever a bot raised into one line that says where, what, and perhaps how to fix it."""
    if isinstance(error, CallFailed):
        return error
    location = locate(_frames_of(error), setup)
    if isinstance(error, SystemExit):
        return CallFailed("exit", f"{location}: the bot called exit(). Remove that call")
    message = f"{location}: {type(error).__name__}: {_detail(error, setup)}".rstrip(": ")
    if hint := _hint_for(error, setup) or hint_for_refusal(message, setup):
        message += f". {hint}"
    return CallFailed("error", message)


def _frames_of(error: BaseException) -> list[tuple[str, int | None]]:
    frames: list[tuple[str, int | None]] = []
    trace = error.__traceback__
    while trace:
        frames.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno))
    return frames


def _detail(error: BaseException, setup: Setup) -> str:
    return error.msg if isinstance(error, SyntaxError) else safe_text(error, setup["home"], str)


def hint_for_refusal(message: str, setup: Setup) -> str | None:
    """Explain an error that may come from what a bot is not given, or is not allowed to do."""
    if setup["readable"] and any(sign in message for sign in _REFUSAL_SIGNS):
        return (
            "A bot is confined: it can read only its own files and installed software, write only "
            "in its own folder, and neither use the network nor signal other programs"
        )
    if setup["is_whole"] or not any(sign in message for sign in _MISSING_FILE_SIGNS):
        return None
    if setup["in_folder"]:
        return "A bot gets the helpers and data in its folder, but no other bot and no results"
    return "If that is one of the bot's own files, enter the folder that holds them all"


def _hint_for(error: BaseException, setup: Setup) -> str | None:
    """Say how to fix the error, if it comes from a common mistake."""
    detail = _detail(error, setup)
    if isinstance(error, MemoryError):
        return f"A bot may use at most {setup['megabytes']:,} MB of memory"
    frames = _own_frames(error, setup)
    if any(map(_has_swapped_parameters, frames)):
        return "The parameters are the wrong way round. Write def choose(view, moves)"
    if isinstance(error, TypeError) and "choose() " in detail and not frames:
        return "Write def choose(view, moves), or in a class def choose(self, view, moves)"
    if isinstance(error, UnboundLocalError) and frames:
        name = detail.partition("'")[2].partition("'")[0]
        if name in frames[-1].f_globals:
            return f'To change {name} inside a function, start the function with "global {name}"'
    if isinstance(error, KeyError) and detail.strip("'").casefold() in setup["gestures"]:
        return f"The keys must match the gestures exactly: {gesture_list(setup)}"
    if any(sign in detail for sign in _CHANGED_TUPLE_SIGNS):
        return "A tuple, such as moves, cannot be changed. Work on a copy, such as list(moves)"
    if "'GestureView' object" in detail:
        return "The gestures played so far are in view.mine and view.theirs"
    if isinstance(error, EOFError):
        return "A bot has no keyboard, so it cannot use input()"
    if any(sign in detail for sign in _PYTHON_2_SIGNS):
        return "This looks like Python 2. Write the bot in Python 3"
    return None


def gesture_list(setup: Setup) -> str:
    """List the game's gestures as a bot must spell them."""
    from rpsls._engine.text import listed

    return listed([f'"{name}"' for name in setup["spellings"]])


def _own_frames(error: BaseException, setup: Setup) -> list[FrameType]:
    """Return the frames of the bot's own code that the error passed through, innermost last."""
    import traceback

    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    home = setup["home"] + os.sep
    return [frame for frame in frames if frame.f_code.co_filename.startswith(home)]


def _has_swapped_parameters(frame: FrameType) -> bool:
    code = frame.f_code
    parameters = code.co_varnames[: code.co_argcount]
    return code.co_name == "choose" and parameters[-2:] == ("moves", "view")


def traceback_of(error: BaseException, setup: Setup) -> str:
    """Format the traceback, starting from the first line that the bot's author wrote."""
    import re
    import traceback

    name, source = setup["file"], setup["source"]
    home = setup["home"] + os.sep
    trace = error.__traceback__
    while trace and not trace.tb_frame.f_code.co_filename.startswith(home):
        trace = trace.tb_next
    lines = traceback.format_exception(type(error), error, trace, -_MAX_FRAMES, chain=False)
    heading = f'File "{name}", '
    return re.sub(
        rf"{re.escape(heading)}line (\d+)",
        lambda match: heading + line_name(name, source, int(match[1])),
        "".join(lines).replace(home, ""),
    )


def safe_text(value: object, home: str, to_text: Callable[[object], str] = repr) -> str:
    """Show a value without memory addresses or the scratch folder, which differ in each run."""
    import re

    try:
        text = str(to_text(value))[:_MAX_VALUE_LENGTH]
    except Exception:
        text = type(value).__name__
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text).replace(home + os.sep, "")
