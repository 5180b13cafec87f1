"""Reading a line from a person or a pipe."""

import os
import sys
import time
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any

from rpsls_cli.output import console, say

_PROMPT = "> "
_MAX_LINE_LENGTH = 10_000
_IDLE_SECONDS = 0.5
_WINDOWS = sys.platform == "win32"
#: Ctrl-D and Ctrl-Z, as Windows passes them on.
_EOF_KEYS = ("\x04", "\x1a")


def _getpass_on_windows() -> str:
    """Read a line without echo. On Windows, getpass would treat Ctrl-D as a letter."""
    read_key = import_module("msvcrt").getwch
    typed = ""
    sys.stdout.write(f"(hidden) {_PROMPT}")
    sys.stdout.flush()
    while (key := read_key()) not in "\r\n":
        if key == "\x03":
            raise KeyboardInterrupt
        if key in _EOF_KEYS:
            raise EOFError
        typed = typed[:-1] if key == "\b" else typed + key
    sys.stdout.write("\n")
    return typed


def _discard_input() -> bool:
    """Throw away any input that is waiting, and return whether there was some."""
    if _WINDOWS:
        msvcrt = import_module("msvcrt")
        had_input = False
        while msvcrt.kbhit():
            msvcrt.getwch()
            had_input = True
        return had_input
    readable, _, _ = import_module("select").select([sys.stdin], [], [], 0)
    # A closed terminal is always readable, but gives no bytes.
    return bool(readable and os.read(sys.stdin.fileno(), _MAX_LINE_LENGTH))


class Keyboard:
    """Standard input, with line editing and tab completion when it is a terminal."""

    def __init__(self, completions: Callable[[str], list[str]]) -> None:
        self._completions = completions
        self._matches: list[str] = []
        self.interactive = sys.stdin is not None and sys.stdin.isatty()

    @property
    def completes(self) -> bool:
        """Whether Tab completes what is being typed."""
        return self.interactive and self._readline is not None

    def read(self, *, secret: bool = False) -> str:
        """Read a line, or raise EOFError. A secret line is not echoed or kept in the history."""
        sys.stdout.flush()
        if not self.interactive:
            return self._read_piped()
        if secret:
            from getpass import getpass

            return _getpass_on_windows() if _WINDOWS else getpass(f"(hidden) {_PROMPT}")
        if self._readline:
            self._readline.set_completer(self._complete)
        line = input(_PROMPT)
        if line.startswith(_EOF_KEYS):
            raise EOFError
        return line

    def confirm(self, question: str) -> bool:
        """Ask a yes-or-no question. A pipe always agrees, because its next line is a move."""
        if not self.interactive:
            return True
        say((f"{question} Type yes or no.", "bold yellow"))
        return self.read().strip().lower() in ("y", "yes")

    def discard_type_ahead(self) -> None:
        """Drop input until typing stops, so that a held or doubled Enter answers nothing."""
        while self.interactive:
            time.sleep(_IDLE_SECONDS)
            if not _discard_input():
                return

    def clear_screen(self) -> None:
        """Clear the screen and the line history, so that the next player cannot see either."""
        console().clear()
        # Some terminals keep a cleared screen in their scrollback.
        if console().is_terminal and not console().legacy_windows:
            console().file.write("\x1b[3J")
        if self.completes:
            self._readline.clear_history()

    def _read_piped(self) -> str:
        line = sys.stdin.readline(_MAX_LINE_LENGTH) if sys.stdin else ""
        if not line:
            raise EOFError
        # Skip the rest of a line that is too long.
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(_MAX_LINE_LENGTH)
        return line.lstrip("\ufeff")

    @cached_property
    def _readline(self) -> Any:
        # The Windows console has its own line editing, and pyreadline3 keeps a core busy.
        if _WINDOWS:
            return None
        try:
            import readline
        except ImportError:
            return None
        # Names may contain spaces, so the whole line is completed.
        readline.set_completer_delims("")
        # On macOS, the module is built on libedit, which has its own syntax.
        libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if libedit else "tab: complete")
        if not libedit:
            readline.parse_and_bind("set completion-ignore-case on")
            readline.parse_and_bind("set show-all-if-ambiguous on")
        return readline

    def _complete(self, typed: str, index: int) -> str | None:
        if index == 0:
            self._matches = self._completions(typed)
        return self._matches[index] if index < len(self._matches) else None
