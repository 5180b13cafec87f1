"""Inspects Python source without running it."""

import ast
import io
import tokenize
import warnings
from collections.abc import Iterator
from functools import lru_cache

from rpsls._engine.files import decode

_BOT_NAMES = ("choose", "agent", "player")
_FIRST_PARAMETERS = ("view", "obs", "prev_play")


def try_parse(source: bytes | str) -> ast.AST | None:
    """Return the syntax tree, or None if there is an error. Loading the bot will report that."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def walk(tree: ast.AST | None) -> Iterator[ast.AST]:
    """Yield every node of a tree from ``try_parse``, or nothing if there is no tree."""
    if tree is not None:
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


def offers_a_bot(source: bytes) -> bool:
    """Return whether an ``__init__.py`` defines or imports something that could be a bot."""
    tree = try_parse(fix_encoding(source))
    if tree is None:
        # A broken bot is still entered, so that its author sees the error.
        return any(token in (*_BOT_NAMES, "class") for token in _tokens(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            return True
        names = {getattr(node, field, None) for field in ("name", "asname", "id")}
        if isinstance(node, ast.ImportFrom) and node.module:
            names.update(node.module.split("."))
        if names & {*_BOT_NAMES, "*"}:
            return True
    return False


# A worker asks this of the same few files for every match.
@lru_cache(maxsize=256)
def has_word(source: bytes, word: str) -> bool:
    """Return whether the code has this name or keyword, outside of comments and strings.

    It reads tokens and not a syntax tree, so it also works for Python 2.
    """
    return word.encode() in source and word in _tokens(source)


def _tokens(source: bytes) -> Iterator[str]:
    """Yield the text of each token, up to any error. A comment or a string is a single token."""
    lines = io.StringIO(source.decode("utf-8-sig", "replace"), newline=None)
    try:
        yield from (token.string for token in tokenize.generate_tokens(lines.readline))
    except (tokenize.TokenError, SyntaxError):
        return


def may_define_a_bot(source: str) -> bool:
    """Guess from its functions' names and parameters. A file that does not parse may be a bot."""
    tree = try_parse(source)
    if tree is None:
        return True
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = node.args.args[0].arg if node.args.args else ""
            if node.name in (*_BOT_NAMES, "move") or node.name.endswith("agent"):
                return True
            if first.startswith(_FIRST_PARAMETERS):
                return True
        elif isinstance(node, ast.Name) and node.id == "input":
            # An rpscontest script reads input and sets output.
            return any(isinstance(name, ast.Name) and name.id == "output" for name in walk(tree))
    return False


def imported_by(source: str) -> set[str]:
    """Return the top-level names of the modules that it imports."""
    modules: list[str] = []
    for node in walk(try_parse(source)):
        if isinstance(node, ast.Import):
            modules += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}
