"""Inspects Python source without running it."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from rpsls._engine.files import decode
from rpsls_arena.running.bot_host.contest import is_contest_script, outside_functions
from rpsls_arena.running.bot_host.python2 import try_parse

_BOT_NAMES = {"choose", "agent", "player"}
_BOT_FUNCTION = re.compile(r"choose|chose|player|move|.*agent.*", re.IGNORECASE)
_BOT_PARAMETERS = re.compile(r"obs.*|prev_.*|my_history .*|view moves.*|\w+ conf\w*")
_PLAIN_BASES = (
    "object", "Exception", "Error", "Enum", "NamedTuple", "TestCase", "ABC", "Protocol", "dict",
    "list",
)  # fmt: skip


class Holds(IntEnum):
    """What a file seems to hold. Only loading it can tell for sure."""

    NO_BOT = 0
    #: It only passes on a bot from another file, as with ``from brain import choose``.
    IMPORTED_BOT = 1
    OWN_BOT = 2


@lru_cache(maxsize=2048)
def what_it_holds(source: bytes | str) -> Holds:
    """Guess whether Python source is a bot. It errs on the side of yes."""
    tree = try_parse(source)
    if tree is None:
        # A broken bot is still entered, so that its author sees the error.
        names = {*_BOT_NAMES, "move", "view", "output"}
        return Holds.NO_BOT if names.isdisjoint(_tokens(source)) else Holds.OWN_BOT
    nodes = list(outside_functions(tree))
    if any(map(_defines_a_bot, nodes)) or is_contest_script(tree):
        return Holds.OWN_BOT
    # A file that calls the bot that it imports is only testing it.
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            names = {alias.name for alias in node.names} - used
            if names & _BOT_NAMES or ("*" in names and (node.level or not used)):
                return Holds.IMPORTED_BOT
    return Holds.NO_BOT


def _defines_a_bot(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(name=name, args=arguments):
            parameters = " ".join(parameter.arg for parameter in arguments.args)
            return bool(_BOT_FUNCTION.fullmatch(name) or _BOT_PARAMETERS.fullmatch(parameters))
        case ast.ClassDef(body=body, bases=bases):
            # A subclass can inherit its way of choosing.
            methods = {member.name for member in body if isinstance(member, ast.FunctionDef)}
            inherits = any(not ast.unparse(base).endswith(_PLAIN_BASES) for base in bases)
            return inherits or bool(methods & {"choose", "move", "__call__"})
        case ast.alias(asname=str(name)) | ast.Name(id=name, ctx=ast.Store()):
            return name in ("choose", "agent")
    return False


def imported_by(source: bytes | str) -> set[str]:
    """Return the top-level names of the modules that it imports."""
    modules: list[str] = []
    for node in walk(source):
        if isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
        # "from . import helper" has no module.
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules += (alias.name for alias in node.names)
    return {module.partition(".")[0] for module in modules}


def walk(source: bytes | str) -> Iterator[ast.AST]:
    """Yield every node of the source, or nothing if it does not parse."""
    if tree := try_parse(source):
        yield from ast.walk(tree)


def fix_encoding(source: bytes) -> bytes:
    """Convert what Python cannot read to UTF-8: PowerShell's UTF-16, and plain Windows-1252."""
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        return decode(source).encode()
    try:
        source.decode()
    except UnicodeDecodeError:
        if not _declares_another_encoding(source):
            return source.decode("cp1252", "replace").encode()
    return source


def _declares_another_encoding(source: bytes) -> bool:
    # tokenize refuses a first line that is not UTF-8, even one that declares its encoding.
    lines = iter(source.decode("ascii", "ignore").encode().splitlines(keepends=True))
    try:
        return tokenize.detect_encoding(lines.__next__)[0] != "utf-8"
    except SyntaxError:
        return False


def has_word(source: bytes, word: str) -> bool:
    """Return whether the code has this name or keyword, outside of comments and strings.

    It reads tokens and not a syntax tree, so it also works for Python 2.
    """
    return word.encode() in source and word in _tokens(source)


def _tokens(source: bytes | str) -> Iterator[str]:
    """Yield the text of each token, up to any error. A comment or a string is a single token."""
    text = source if isinstance(source, str) else source.decode("utf-8-sig", "replace")
    # Without their indents, the lines after a badly indented one can still be read.
    lines = (line.lstrip(" \t") for line in io.StringIO(text, newline=None))
    try:
        yield from (token.string for token in tokenize.generate_tokens(lines.__next__))
    except (tokenize.TokenError, SyntaxError):
        return
