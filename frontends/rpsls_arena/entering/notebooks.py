"""Turns a Jupyter notebook into a script, and the files that its ``%%writefile`` cells write."""

import json
import re
import sys
import tokenize
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from rpsls._engine.errors import FileError
from rpsls_arena.entering.sources import Holds, imported_by, what_it_holds
from rpsls_arena.running.bot_host.cells import CELL_MARK
from rpsls_arena.running.bot_host.python2 import try_parse

_USUAL_NAMES = ("submission.py", "main.py", "bot.py", "agent.py")
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
_MAGICS_THAT_RUN_PYTHON = ("time", "capture", "prun")
_PASTED_WRITEFILE = re.compile(rb"\A((?:\xef\xbb\xbf)?(?:\s|#[^\n]*\n)*)(?=%%writefile\b)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.|In \[\d+\]:|[ ]*\.{3,}:)(?: |$)", re.MULTILINE)
_FUTURE = re.compile(r"from\s+__future__\s")
_TARGETS = r"[\w.,()\[\] ]+=\s*"
# "%time f()" or "x = %time f()"
_TIMED = re.compile(rf"(\s*(?:{_TARGETS})?)%time\s+(?=\S)")
# "x = !ls" or "x = %magic"
_CAPTURED = re.compile(rf"(\s*{_TARGETS})(?:!|%[a-zA-Z])")
# "!ls", "%magic", "?name" or "name?"
_FOR_JUPYTER = re.compile(r"\s*(?:[!?]|%+[a-zA-Z]|[\w.*]+\?\??\s*$)")
# Jupyter accepts these magics without their %.
_COMMAND = re.compile(r"\s*(?:pip3?|conda|ls|cd|pwd|cat|mkdir|rm|cp|mv|matplotlib|load_ext)(\s|$)")
# What follows such a command: nothing, or an option or a path, but not a Python operator.
_ARGUMENTS = re.compile(r"\s*(?:$|(?!(?:in|is|if|and|or|not)\b)[-./~]*[\w.])")


class Notebook(NamedTuple):
    #: The bot, as a Python script.
    source: bytes
    #: The files that the notebook writes, by their relative paths.
    files: dict[str, bytes]


class _Cell(NamedTuple):
    #: The lines that go before the cell in a script, so that an error can name the cell.
    header: str
    body: str


def read_notebook(data: bytes) -> Notebook:
    """Return the notebook's bot: a file that it writes if one is a bot, or else its own cells.

    Raises:
        FileError: The data is not a notebook.
    """
    cells, written = _split_cells(data)
    texts = {name: "".join(cell.body for cell in parts) for name, parts in written.items()}
    if bot := _written_bot(texts):
        cells = written[bot]
    folders = {str(folder) for name in texts for folder in PurePosixPath(name).parents}
    files = {
        name: _encode(text)
        for name, text in texts.items()
        if _is_safe_name(name) and name not in folders
    }
    return Notebook(_encode(_as_script(cells)), files)


def _split_cells(data: bytes) -> tuple[list[_Cell], dict[str, list[_Cell]]]:
    """Return the cells that run as Python, and the cells that make up each written file."""
    python_cells = []
    written: dict[str, list[_Cell]] = {}
    for number, text in _code_cells(data):
        header = f"{CELL_MARK}{number}\n"
        magic = _CELL_MAGIC.match(text)
        if not magic:
            python_cells.append(_Cell(header, text))
            continue
        # Blank lines replace the magic, so that lines keep the numbers that Jupyter shows.
        header += "\n" * magic[0].count("\n")
        cell = _Cell(header, text[magic.end() :])
        magic_name, arguments = magic.groups()
        if magic_name in _MAGICS_THAT_RUN_PYTHON:
            python_cells.append(cell)
        elif magic_name in ("writefile", "file"):
            name, appends = _destination(arguments)
            earlier = written.get(name, []) if appends else []
            written[name] = [*earlier, cell]
    return python_cells, written


def without_writefile(source: bytes) -> bytes:
    """Comment out the ``%%writefile`` line of a cell that was pasted into a ``.py`` file."""
    return _PASTED_WRITEFILE.sub(rb"\1# ", source)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _code_cells(data: bytes) -> list[tuple[int, str]]:
    """Return each code cell's number and text. Text cells count in the numbering too."""
    try:
        return [
            (number, _tidied("".join(cell["source"])))
            for number, cell in enumerate(json.loads(data)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise FileError(
            "This notebook is damaged. Open it in Jupyter, and save it again."
        ) from None


def _tidied(cell: str) -> str:
    """Remove what Jupyter does from a cell that was pasted: its first indent, and any prompts."""
    cell = re.sub(r"\r\n?", "\n", cell).removesuffix("\n") + "\n"
    code = cell.lstrip()
    indent = cell.removesuffix(code).rpartition("\n")[2]
    cell = "\n".join(line.removeprefix(indent) for line in cell.split("\n"))
    return _PROMPT.sub("", cell) if code.startswith((">>>", "In [")) else cell


def _destination(arguments: str) -> tuple[str, bool]:
    """Return the file that a ``%%writefile`` line names, and whether the cell is appended to it."""
    words = arguments.split()
    names = [word for word in words if word not in ("-a", "--append")]
    path = PurePosixPath(" ".join(names).strip("\"'").replace("\\", "/"))
    # A path such as /kaggle/working/submission.py is moved into the bot's own folder.
    is_outside = path.is_absolute() or ".." in path.parts or ":" in str(path)
    name = path.name if is_outside else str(path)
    appends = len(names) < len(words)
    return name, appends


def _is_safe_name(name: str) -> bool:
    """Return whether the name works on every system, and does not hide a standard module."""
    parts = name.split("/")
    is_plain = all(re.fullmatch(r"\w[\w. -]{0,60}", part) for part in parts)
    return is_plain and parts[0].removesuffix(".py") not in sys.stdlib_module_names


def _written_bot(texts: dict[str, str]) -> str | None:
    """Pick the bot by its name, or else take the first, as test opponents tend to come later."""
    scripts = {name: text for name, text in texts.items() if name.endswith(".py")}
    if "submission.py" in scripts:
        return "submission.py"
    bots = [name for name, text in scripts.items() if what_it_holds(text) is Holds.OWN_BOT]
    helpers = {f"{module}.py" for name in bots for module in imported_by(scripts[name])}
    bots = [name for name in bots if name not in helpers]
    for name in _USUAL_NAMES:
        if name in bots:
            return name
    return bots[0] if bots else None


def _as_script(cells: list[_Cell]) -> str:
    """Join the cells, with Python for whatever is meant for Jupyter. Lines keep their numbers."""
    futures = []
    script = []
    for header, body in cells:
        script.append(header)
        for statement in _statements([f"{line}\n" for line in body.split("\n")[:-1]]):
            # Any cell may start with such an import, but a script must have it at the top.
            if _FUTURE.match(statement):
                futures.append(statement)
                statement = "\n" * statement.count("\n")
            script.append(statement)
    return "".join(futures + script)


def _statements(lines: list[str]) -> Iterator[str]:
    # Only a statement's first line can be a magic. Further down, % and ! are Python's.
    start = 0
    while start < len(lines):
        if timed := _TIMED.match(lines[start]):
            lines[start] = timed[1] + lines[start][timed.end() :]
        end = start + 1
        if replacement := _replacement(lines[start]):
            while end < len(lines) and lines[end - 1].endswith("\\\n"):
                end += 1
            yield replacement + "\n" * (end - start)
        else:
            end = start + _statement_length(islice(lines, start, None))
            yield "".join(lines[start:end])
        start = end


def _replacement(line: str) -> str | None:
    """Return harmless Python for a line that is meant for Jupyter, or None for any other line."""
    captured = _CAPTURED.match(line)
    if captured and try_parse(f"{captured[1].lstrip()}[]"):
        return f"{captured[1]}[]"
    if _FOR_JUPYTER.match(line) or _is_command(line):
        indent = line[: len(line) - len(line.lstrip())]
        return f"{indent}pass"
    return None


def _is_command(line: str) -> bool:
    """Tell a command, such as ``ls -l``, from Python, such as ``ls = []`` or ``cat in pets``."""
    command = _COMMAND.match(line)
    return bool(command and _ARGUMENTS.match(line, command.end()))


def _statement_length(lines: Iterator[str]) -> int:
    """Return how many lines the first statement takes."""
    try:
        depth = 0
        for token in tokenize.generate_tokens(lines.__next__):
            if token.type == tokenize.OP and token.string in "([{":
                depth += 1
            if token.type == tokenize.NEWLINE or (token.type == tokenize.NL and not depth):
                return token.start[0]
    except (tokenize.TokenError, SyntaxError, ValueError):
        # The error will be reported when the bot is loaded.
        pass
    return 1
