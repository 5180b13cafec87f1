"""Detects divisions that would differ in Python 2, where ``3 / 2`` is 1."""

from __future__ import annotations

import ast
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def asks_for_true_division(tree: ast.AST) -> bool:
    """Return whether the module has ``from __future__ import division``."""
    return any(
        alias.name == "division"
        for node in ast.iter_child_nodes(tree)
        if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        for alias in node.names
    )


class DivisionWatch(ast.NodeTransformer):
    """Rewrites a script so that each division is checked as it runs. Its results do not change."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        #: The first line whose result would differ in Python 2.
        self.line: int | None = None
        # These are not valid identifiers, so they cannot clash with the script's names.
        namespace.update({"<quotient>": self._quotient, "<divisor>": self._divisor})

    def compile(self, source: bytes, file: str) -> CodeType | None:
        """Return the rewritten script, or None if it should run as it is."""
        try:
            tree = ast.parse(source)
            if asks_for_true_division(tree):
                return None
            tree = ast.fix_missing_locations(self.visit(tree))
            return compile(tree, file, "exec", dont_inherit=True)
        except RecursionError:
            # A tip is not worth failing a script with a very long expression.
            return None

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and not (_is_float(node.left) or _is_float(node.right)):
            return _call("<quotient>", node.left, node.right, node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        # The target is read a second time, which is safe only if it calls nothing.
        is_plain = not any(isinstance(part, ast.Call) for part in ast.walk(node.target))
        if isinstance(node.op, ast.Div) and is_plain and not _is_float(node.value):
            old_value = ast.parse(ast.unparse(node.target), mode="eval").body
            ast.increment_lineno(old_value, node.lineno - 1)
            node.value = _call("<divisor>", old_value, self.visit(node.value), node)
            return node
        return self.generic_visit(node)

    def _divisor(self, a: Any, b: Any, line: int) -> Any:
        """Return ``b``, and note the line if Python 2 would round ``a / b`` down."""
        are_integers = isinstance(a, int) and isinstance(b, int)
        if self.line is None and are_integers and b != 0 and a % b != 0:
            self.line = line
        return b

    def _quotient(self, a: Any, b: Any, line: int) -> Any:
        return a / self._divisor(a, b, line)


def _is_float(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id == "float"
    return isinstance(node, ast.Constant) and isinstance(node.value, float)


def _call(name: str, a: ast.expr, b: ast.expr, original: ast.expr | ast.stmt) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), [a, b, ast.Constant(original.lineno)], [])
    return ast.copy_location(call, original)
