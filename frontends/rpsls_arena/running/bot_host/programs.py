"""Plays programs in any language. Each is a child of the bot's process, and shares its limits."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from rpsls._engine.errors import IllegalMove

from . import python2
from .faults import CallFailed, hint_for_refusal
from .players import BOTH_SETS, Foreign, Player, Rounds
from .views import ruleset_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .setup import Setup

_BUILD = Path(".build")
_TRANSLATION = _BUILD / "python2.txt"
_MAIN = re.compile(rb"\bmain\s*\(")
# How a class file spells the name and the type of Java's main method.
_JAVA_MAIN = (b"\x00\x04main", b"([Ljava/lang/String;)V")
_MAX_OUTPUT_BYTES = 2000
_LETTERS = "RPSVL"
_EXIT_SECONDS = 0.5
_BRIEF_EXIT_SECONDS = 0.02


def load(setup: Setup) -> Player:
    """Compile the program if that has not been done, and run it up to its first move."""
    os.environ.update(
        RPSLS_GESTURES="\n".join(setup["spellings"]),
        RPSLS_ROUNDS=str(setup["rounds"] or ""),
        # It fits an int in C and Java.
        RPSLS_SEED=str(setup["seed"] % 2**31),
    )
    return Args(None, setup) if setup["format"] == Args.format else Lines(None, setup)


def _command(setup: Setup) -> list[str]:
    """Return the command that runs the program, once its compiled files are in place."""
    file, built = Path(setup["file"]), setup["built"]
    for name, content in built.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
        Path(name).chmod(0o700)
    if not built:
        _compile(file, setup)
        built.update({str(path): path.read_bytes() for path in _BUILD.rglob("*.*")})

    # Java is told a class, which may be in a package, and need not be named after its file.
    classes = [Path(name) for name in built if all(part in built[name] for part in _JAVA_MAIN)]
    main = min(classes, key=lambda path: (path.stem != file.stem, path), default=file)
    values = {"FILE": os.path.join(".", file), "CLASS": ".".join(main.with_suffix("").parts[1:])}
    command = [values.get(word, word) for word in setup["run"]]
    if str(_TRANSLATION) in built:
        command[-1:-1] = ["-P", python2.__file__, str(_TRANSLATION)]
    return command


def _compile(file: Path, setup: Setup) -> None:
    _BUILD.mkdir(exist_ok=True)
    source = setup["source"]
    is_not_python_3 = file.suffix == ".py" and not python2.try_parse(source)
    if is_not_python_3 and (translation := python2.translate(source)):
        _TRANSLATION.write_bytes(translation)
    if not setup["compile"]:
        return
    if not _MAIN.search(source):
        raise CallFailed("none", f"{file} has no main function, so it is not a bot")
    # The compiler also gets each file with no main function that the others mention.
    sources = [file]
    for path in sources:
        text = path.read_bytes()
        for name in sorted(set(re.findall(r"\w+", text.decode(errors="replace")))):
            other = Path(name[:100] + file.suffix)
            is_new = other not in sources and f'"{other}"'.encode() not in text
            if is_new and other.is_file() and not _MAIN.search(other.read_bytes()):
                sources.append(other)
    command = list(setup["compile"])
    place = command.index("SOURCES")
    command[place : place + 1] = [os.path.join(".", path) for path in sources]
    compiler = _Run(command, setup)
    compiler.stdout.read()
    if compiler.wait():
        raise compiler.failure("load", "it does not compile")


class _Run(subprocess.Popen[bytes]):
    """One run of a program. Its errors count as printed, and the last of them are kept."""

    stdin: Any
    stdout: Any
    stderr: Any

    def __init__(self, command: list[str], setup: Setup) -> None:
        self._setup = setup
        self._errors = b""
        pipe = subprocess.PIPE
        super().__init__(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe)
        self._reader = threading.Thread(target=self._pass_on_errors)
        self._reader.start()

    def _pass_on_errors(self) -> None:
        while chunk := self.stderr.read(1 << 16):
            self._errors = (self._errors + chunk)[-_MAX_OUTPUT_BYTES:]
            os.write(2, chunk)

    def failure(self, kind: str, what: str) -> CallFailed:
        """Report why the program has ended, in its own words."""
        self._reader.join(_EXIT_SECONDS)
        errors = self._errors.decode(errors="replace").replace(self._setup["home"] + os.sep, "")
        self._setup["send_note"]("trace", errors)
        lines = [line.strip() for line in errors.splitlines() if line.strip()]
        named = [line for line in lines if re.search(r"error|exception|undefined", line, re.I)]
        # Python and Node.js quote the source before they name the error.
        named.sort(key=lambda line: ": " not in line)
        parts = (what, *(named[:1] or lines[-1:]), hint_for_refusal(errors, self._setup))
        return CallFailed(kind, f"{self._setup['file']}: {'. '.join(filter(None, parts))}")

    def no_move(self, *, is_first: bool, advice: str = "") -> CallFailed:
        """Report that the program has closed its output."""
        if status := self.wait():
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return self.failure("error", f"the program failed ({how})")
        # A file that does nothing when it is run may be only a helper.
        return self.failure("none" if is_first else "exit", f"it ended without a move{advice}")


class Lines(Player):
    """One process for the match. It writes a move on a line, and then reads its opponent's."""

    format = "lines"

    def __init__(self, function: None, setup: Setup) -> None:
        super().__init__(function, setup)
        if not setup["gestures"]:
            raise CallFailed(
                "load",
                f"{setup['file']} is a program, and those play only gesture games. "
                "For this game, write def choose(view, moves) in Python",
            )
        self._ruleset = ruleset_from(setup["ruleset"])
        self._run = _Run(_command(setup), setup)
        # A program that never reads must not hold up the match once its pipe is full.
        with suppress(AttributeError):
            os.set_blocking(self._run.stdin.fileno(), False)
        self._output = os.fdopen(self._run.stdout.fileno(), "rb", closefd=False)
        setup["slow_advice"] = (
            f"If it wrote a move, it must end the line and flush its output{setup['flush']}"
        )
        self._answer = self._read(is_first=True)

    def move(self, request: Rounds) -> str:
        for _, theirs in request:
            # If the program has ended, that is reported when its move does not come.
            with suppress(OSError):
                self._run.stdin.write(f"{self.setup['spellings'][theirs]}\n".encode())
            self._answer = self._read(is_first=False)
        try:
            return self._ruleset.gesture(self._answer).name
        except IllegalMove as error:
            advice = "Standard output is only for moves, so print anything else to standard error"
            raise CallFailed("illegal", f"{self.setup['file']}: {error} {advice}") from None

    def _read(self, *, is_first: bool) -> str:
        if line := self._output.readline(_MAX_OUTPUT_BYTES):
            return line.decode(errors="replace").strip()
        advice = f". To run it once for each move, enter it as args:{self.setup['file']}"
        raise self._run.no_move(is_first=is_first, advice="" if is_first else advice)


class Args(Foreign):
    """One process for each move. Its arguments are both histories, and it writes one letter."""

    format = "args"
    gesture_sets = BOTH_SETS

    def __init__(self, function: None, setup: Setup) -> None:
        super().__init__(function, setup)
        self._command = _command(setup)
        self._histories: list[str] = []
        self._exit_seconds = _EXIT_SECONDS
        self._answer = self.ask(None, None)

    def ask(self, mine: int | None, theirs: int | None) -> int:
        if mine is not None and theirs is not None:
            my_history, their_history = self._histories or ("", "")
            self._histories = [my_history + _LETTERS[mine], their_history + _LETTERS[theirs]]
        run = _Run(self._command + self._histories, self.setup)
        run.stdin.close()
        words: list[bytes] = []
        while not words:
            if not (chunk := run.stdout.read(_MAX_OUTPUT_BYTES)):
                raise run.no_move(is_first=mine is None)
            words = chunk.strip().splitlines()

        # It may still be saving its files. If it never exits, later rounds do not wait as long.
        timer = threading.Timer(self._exit_seconds, run.kill)
        timer.start()
        if run.wait() and mine is None and timer.finished.wait(_BRIEF_EXIT_SECONDS):
            self._exit_seconds = _BRIEF_EXIT_SECONDS
        timer.cancel()

        letter, letters = words[0].decode(errors="replace").strip(), _LETTERS[: len(self.names)]
        if len(letter) != 1 or letter.upper() not in letters:
            raise CallFailed(
                "illegal",
                f"{self.setup['file']}: the program wrote {letter!r}, "
                f"which is not one of the letters {', '.join(letters)}",
            )
        return letters.index(letter.upper())
