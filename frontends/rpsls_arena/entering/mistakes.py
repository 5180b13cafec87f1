"""Finds beginners' mistakes that raise no error, by reading a bot's source."""

import ast
from collections.abc import Iterator, Sequence

from rpsls._engine.text import fold
from rpsls_arena.running.bot_host.python2 import try_parse

_CASE_METHODS = ("lower", "upper", "title", "casefold", "capitalize")


def find_mistakes(file: str, source: bytes, gestures: Sequence[str]) -> list[str]:
    """Return a tip for each gesture's name that is tested in the wrong case, such as "spock"."""
    tree = try_parse(source)
    # A bot that changes a name's case itself may compare it in any case.
    if tree is None or any(map(_changes_case, ast.walk(tree))):
        return []
    spellings = {fold(name): name for name in gestures}
    tips = []
    for constant in _compared_constants(tree):
        written = str(constant.value)
        correct = spellings.get(fold(written))
        if correct and correct != constant.value:
            tips.append(
                f'{file}, line {constant.lineno}: comparing a gesture with "{written}" is never '
                f'true, because this game spells it "{correct}". Write "{correct}" instead.'
            )
    for keys in _dictionary_keys(tree):
        names = {key.value for key in keys}
        # A dictionary with no gesture spelt rightly may be for the bot's own words.
        if names.isdisjoint(gestures):
            continue
        for key in keys:
            correct = spellings.get(fold(str(key.value)))
            if correct and correct not in names:
                tips.append(
                    f'{file}, line {key.lineno}: a gesture never matches the key "{key.value!s}", '
                    f'because this game spells it "{correct}". Write "{correct}" instead.'
                )
    return tips


def _dictionary_keys(tree: ast.AST) -> Iterator[list[ast.Constant]]:
    """Yield the constant keys of each dictionary that is written out."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict):
            yield [key for key in node.keys if isinstance(key, ast.Constant)]


def _changes_case(node: ast.AST) -> bool:
    """Return whether the node is a call such as ``name.lower()``, or names ``str.lower``."""
    match node:
        case ast.Call(func=ast.Attribute(attr=method)):
            return method in _CASE_METHODS
        case ast.Attribute(value=ast.Name(id="str"), attr=method):
            return method in _CASE_METHODS
    return False


def _compared_constants(tree: ast.AST) -> Iterator[ast.Constant]:
    """Yield the constants in comparisons, ``case`` patterns, and calls of count() and index()."""
    for node in ast.walk(tree):
        operands: list[ast.expr] = []
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
        elif isinstance(node, ast.MatchValue):
            operands = [node.value]
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("count", "index"):
            operands = node.args
        for operand in operands:
            if isinstance(operand, ast.Constant):
                yield operand
            elif isinstance(operand, ast.Tuple | ast.List | ast.Set):
                yield from (item for item in operand.elts if isinstance(item, ast.Constant))
