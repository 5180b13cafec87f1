"""Plays scripts from rpscontest. As on that site, they are Python 2, and run again each round."""

from __future__ import annotations

import ast

from . import python2
from .faults import CallFailed
from .players import LETTERS, Foreign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

    from .setup import Setup


def outside_functions(tree: ast.AST) -> Iterator[ast.AST]:
    """Yield a module's nodes, including its functions and classes but not their insides."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            pending += ast.iter_child_nodes(node)


def is_contest_script(tree: ast.AST) -> bool:
    """Return whether the module sets a global named ``output``, and is in no other format."""
    sets_output = any(
        isinstance(node, ast.Name) and node.id == "output" for node in outside_functions(tree)
    )
    has_letters = reads_input = suggests_another = False
    for node in ast.walk(tree):
        match node:
            case ast.arguments(args=[ast.arg(arg=first), *_]):
                if first.startswith(("view", "obs", "prev_play")):
                    return False
            case ast.FunctionDef(name="choose" | "player"):
                suggests_another = True
            case ast.Global(names=names) if "output" in names:
                sets_output = True
            case ast.Constant(value=str(text)) if text and not text.strip("RPS ,"):
                has_letters = True
            case ast.Name(id="input"):
                reads_input = True
    return sets_output and reads_input + has_letters > suggests_another


def load(namespace: dict[str, Any], setup: Setup) -> Contest | None:
    """Return a player for the file, or None if it is not an rpscontest script."""
    forced, file, built = setup["format"], setup["file"], setup["built"]
    if "python2" not in built:
        tree = python2.try_parse(setup["source"])
        if tree and not forced and not is_contest_script(tree):
            return None
        is_python_3 = tree and forced != "python2" and python2.has_newer_syntax(tree)
        built["python2"] = b"" if is_python_3 else python2.translate(setup["source"])
        tree = python2.try_parse(built["python2"] or setup["source"])
        if forced == "python2" and not built["python2"]:
            raise CallFailed("load", f"{file} is not valid Python 2. Check it for syntax errors")
        if not tree or not (forced or is_contest_script(tree)):
            return None
        if not any(isinstance(node, ast.Name) and node.id == "output" for node in ast.walk(tree)):
            raise CallFailed("none", f"{file} never sets output, so it is not an rpscontest script")

    # The rpscontest site ran each bot as the main script.
    namespace["__name__"] = "__main__"
    if built["python2"]:
        code = python2.compile_translation(built["python2"], namespace)
    else:
        code = compile(setup["source"], namespace["__file__"], "exec", dont_inherit=True)
    return Contest(code, namespace, setup)


class Contest(Foreign):
    """A script that reads ``input`` and sets ``output``."""

    format = "rpscontest"

    def __init__(self, code: CodeType, namespace: dict[str, Any], setup: Setup) -> None:
        self.format = setup["format"] or self.format
        super().__init__(None, setup)
        self._code = code
        self._globals = namespace

    def ask(self, mine: int | None, theirs: int | None) -> int:
        self._globals["input"] = "" if theirs is None else LETTERS[theirs]
        if mine is not None:
            self._globals["output"] = LETTERS[mine]
        exec(self._code, self._globals)
        return self.parse_letter(self._globals.get("output"))
