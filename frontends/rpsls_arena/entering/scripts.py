"""Tells a bot's file from the tests and runners around it, without running any of them."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePath

from rpsls_arena.entering.bundle import module_name
from rpsls_arena.entering.sources import offers_a_bot, try_parse, walk

_TEST = re.compile(r"tests?|test_.*|.*_tests?|conftest|setup", re.IGNORECASE)
_BOT_FUNCTION = re.compile(r"choose|player|move|.*agent.*", re.IGNORECASE)
_PLAIN_BASES = ("object", "Exception", "Error", "Enum", "NamedTuple", "TestCase")
_BOT_PARAMETER = re.compile(r"view|obs.*|prev.*|my_history")


def may_be_a_runner(module: str) -> bool:
    """Return whether a module's name suggests that it only runs or tests a bot."""
    return module in ("main", "__main__") or bool(_TEST.fullmatch(module))


class Script:
    """A Python file in a download, and what its source suggests that it is for."""

    def __init__(self, path: PurePath, source: bytes) -> None:
        self.module = module_name(path)
        self.is_test = bool(_TEST.fullmatch(self.module))
        self._is_package = path.name == "__init__.py" and offers_a_bot(source)
        self._tree = try_parse(source)

    @property
    def may_be_a_bot(self) -> bool:
        """Whether it defines a bot itself. A file that does not parse may be a broken bot."""
        if self._is_package or not isinstance(self._tree, ast.Module):
            return True
        return any(map(_defines_a_bot, self._tree.body)) or _is_contest_script(self._tree)

    def imports(self) -> Iterator[str]:
        """Yield every name in its import statements that could be a module's."""
        for node in walk(self._tree):
            if isinstance(node, ast.ImportFrom) and node.module:
                yield from node.module.split(".")
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    yield from alias.name.split(".")

    def only_uses(self, bots: set[str]) -> bool:
        """Return whether it only tests or runs one of these modules, and is not a bot itself."""
        others = bots - {self.module}
        imports_one = not others.isdisjoint(self.imports())
        if self.is_test:
            return imports_one or (bool(others) and not self.may_be_a_bot)
        return imports_one and not self.may_be_a_bot


def _defines_a_bot(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(name=name, args=ast.arguments(args=[ast.arg(arg=first), *_])):
            return bool(_BOT_FUNCTION.fullmatch(name) or _BOT_PARAMETER.fullmatch(first))
        case ast.ClassDef(body=body, bases=bases):
            # A subclass can inherit its way of choosing.
            methods = {member.name for member in body if isinstance(member, ast.FunctionDef)}
            inherits = any(not ast.unparse(base).endswith(_PLAIN_BASES) for base in bases)
            return inherits or bool(methods & {"choose", "move", "__call__"})
        case ast.ImportFrom(names=names):
            # After "from plans import cover as choose", only this file shows that it is a bot.
            return any(alias.asname in ("choose", "player") for alias in names)
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name in ("choose", "agent")
    return False


def _is_contest_script(tree: ast.Module) -> bool:
    nodes = list(ast.walk(tree))
    has_output = any(isinstance(node, ast.Name) and node.id == "output" for node in nodes)
    letters = ("R", "P", "S", "RPS")
    has_letters = any(isinstance(node, ast.Constant) and node.value in letters for node in nodes)
    return has_output and has_letters
