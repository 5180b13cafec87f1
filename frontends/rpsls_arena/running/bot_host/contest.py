"""Plays scripts from rpscontest. They run again each round, and many were written for Python 2."""

from __future__ import annotations

from types import CodeType

from .cells import line_name
from .faults import CallFailed
from .players import LETTERS, Foreign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .divisions import DivisionWatch
    from .setup import Setup


def is_contest_script(code: CodeType) -> bool:
    """Return whether the code sets a global named ``output``, and is in no other format."""
    if not mentions_output(code):
        return False
    import dis

    codes = _code_objects(code)
    instructions = [step for block in codes for step in dis.get_instructions(block)]
    sets_output = any(
        step.argval == "output" and step.opname in ("STORE_NAME", "STORE_GLOBAL")
        for step in instructions
    )
    if not sets_output:
        return False
    first_parameters = (block.co_varnames[0] for block in codes if block.co_argcount)
    if any(name.startswith(("view", "obs", "prev_play")) for name in first_parameters):
        return False

    constants = (step.argval for step in instructions if step.opcode in dis.hasconst)
    strings = [text for constant in constants for text in strings_in(constant)]
    has_letters = any(text and not text.strip("RPS ,") for text in strings)
    reads_input = any(
        step.argval == "input" and step.opname.startswith("LOAD") for step in instructions
    )
    # A function with one of these names suggests another format, so it takes more evidence.
    if any(block.co_name in ("choose", "player") for block in codes):
        return reads_input and has_letters
    return reads_input or has_letters


def mentions_output(code: CodeType) -> bool:
    return any("output" in block.co_names for block in _code_objects(code))


def _code_objects(code: CodeType) -> list[CodeType]:
    """Return the code, and that of every function and class inside it."""
    codes = [code]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            codes += _code_objects(constant)
    return codes


def strings_in(constant: object) -> list[str]:
    """Return the strings in a compiled constant, which may be a tuple or a set of them."""
    items = constant if isinstance(constant, tuple | frozenset) else [constant]
    return [item for item in items if isinstance(item, str)]


class Contest(Foreign):
    """An rpscontest script. If it fails as Python 3, the match so far is replayed as Python 2."""

    format = "rpscontest"

    def __init__(self, code: CodeType, namespace: dict[str, Any], setup: Setup) -> None:
        super().__init__(None, setup)
        self._code = code
        self._globals = namespace
        self._initial_globals = dict(namespace)
        self._history: list[tuple[int | None, int | None]] = []
        self._is_python_2 = False
        self._divisions: DivisionWatch | None = None

    @classmethod
    def from_python_3(cls, code: CodeType, namespace: dict[str, Any], setup: Setup) -> Contest:
        script = cls(code, namespace, setup)
        # Most scripts never divide, and need not wait for ast to be imported.
        if b"/" in setup["source"]:
            from .divisions import DivisionWatch

            script._divisions = DivisionWatch(namespace)
            script._code = script._divisions.compile(setup["source"], code.co_filename) or code
        return script

    @classmethod
    def from_python_2(cls, namespace: dict[str, Any], setup: Setup) -> Contest | None:
        """Return None if the file is not an rpscontest script in Python 2."""
        # Translating is slow, so first rule out a file that cannot be such a script.
        if b"output" not in setup["source"]:
            return None
        from .python2 import compile_python2

        code = compile_python2(setup["source"], namespace["__file__"])
        if not code or not mentions_output(code):
            return None
        if not setup["format"] and not is_contest_script(code):
            return None
        script = cls(code, namespace, setup)
        script._start_as_python_2(code)
        return script

    def ask(self, mine: int | None, theirs: int | None) -> int:
        self._history.append((mine, theirs))
        try:
            answer = self._run(mine, theirs)
        except Exception as error:
            if self._is_python_2 or isinstance(error, MemoryError):
                raise
            self.setup["extend_time"](self.setup["load_seconds"])
            retried = self._replay_as_python_2(is_likely=isinstance(error, NameError))
            if retried is None:
                raise
            return retried
        if self._divisions and self._divisions.line:
            self._warn_of_division(self._divisions.line)
            self._divisions = None
        return answer

    def _warn_of_division(self, line: int) -> None:
        file = self.setup["file"]
        self.setup["send_note"](
            "tip",
            f"{file}, {line_name(file, self.setup['source'], line)}: Python 2 would round this "
            "division down, but Python 3 does not. If the bot was written for Python 2, enter it "
            f"as python2:{file}.",
        )

    def _run(self, mine: int | None, theirs: int | None) -> int:
        self._globals["input"] = "" if theirs is None else LETTERS[theirs]
        if mine is not None:
            self._globals["output"] = LETTERS[mine]
        exec(self._code, self._globals)
        return self.parse_letter(self._globals.get("output"))

    def _replay_as_python_2(self, *, is_likely: bool) -> int | None:
        """Return the script's next move as Python 2, or None if it fails that way too.

        If the script is likely to be Python 2, its error as Python 2 is the more useful one to
        report, so that is raised instead.
        """
        from .python2 import compile_python2

        code = compile_python2(self.setup["source"], self._code.co_filename)
        if not code:
            return None
        self._start_as_python_2(code)
        try:
            for mine, theirs in self._history:
                answer = self._run(mine, theirs)
        except Exception:
            if is_likely:
                raise
            return None
        return answer

    def _start_as_python_2(self, code: CodeType) -> None:
        from .python2 import python2_builtins

        self._code = code
        self._is_python_2 = True
        self._divisions = None
        self._globals.clear()
        # The rpscontest site ran each bot as the main script.
        self._globals.update(
            self._initial_globals, __name__="__main__", __builtins__=python2_builtins()
        )
        if self.format == Contest.format:
            self.setup["send_note"](
                "tip", "This bot does not run as Python 3, so it ran as Python 2."
            )


class Python2Contest(Contest):
    """A script that the user entered as Python 2. It is never tried as Python 3."""

    format = "python2"

    @classmethod
    def load(cls, namespace: dict[str, Any], setup: Setup) -> Contest:
        from .python2 import compile_python2

        file = setup["file"]
        code = compile_python2(setup["source"], namespace["__file__"])
        if not code:
            raise CallFailed("load", f"{file} is not valid Python 2. Check it for syntax errors")
        if not mentions_output(code):
            raise CallFailed(
                "none",
                f"{file} never sets output, so it is not an rpscontest script. "
                "Only those can run as Python 2",
            )
        script = cls(code, namespace, setup)
        script._start_as_python_2(code)
        return script
