"""Emulates enough of Python 2 to run the rpscontest scripts that were written for it."""

import ast
import builtins
import itertools
import operator
import random
import string
import sys
import warnings
from collections.abc import Callable
from functools import cmp_to_key, reduce
from numbers import Integral, Number
from types import CodeType
from typing import Any

from .divisions import asks_for_true_division

# The fixers that fissix, a fork of lib2to3, applies to the source.
_FIXES = (
    "print ne except repr numliterals tuple_params raise paren has_key dict long methodattrs "
    "itertools itertools_imports next nonzero"
)


def compile_python2(source: bytes, file: str) -> CodeType | None:
    """Compile Python 2 source, keeping its line numbers. Return None if it is not valid."""
    with warnings.catch_warnings(action="ignore"):
        tool = _refactoring_tool()
        lines = source.decode("utf-8-sig", "replace").splitlines()
        try:
            text = str(tool.refactor_string("".join(map(_expand_indent, lines)), file))
            tree = ast.parse(text)
            tree = _GlobalsFirst().visit(_OldOperators(tree).visit(tree))
            return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)
        # fissix has no common base for its errors.
        except Exception:
            return None


def _refactoring_tool() -> Any:
    from fissix.pgen2 import driver, pgen

    load_cached = driver.load_grammar

    def load_grammar(file: str) -> Any:
        try:
            return load_cached(file)
        # The cache only saves time. Its folder may be unwritable, or its pickle damaged.
        except Exception:
            return pgen.generate_grammar(file)

    # The grammars are loaded by the import below.
    driver.load_grammar = load_grammar
    try:
        from fissix.refactor import RefactoringTool
    finally:
        driver.load_grammar = load_cached
    return RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXES.split()])


def _expand_indent(line: str) -> str:
    """Python 2 let tabs and spaces be mixed, with a tab stop every eight columns."""
    code = line.lstrip(" \t")
    indent = line[: len(line) - len(code)]
    return f"{indent.expandtabs(8)}{code}\n"


class _GlobalsFirst(ast.NodeTransformer):
    """Moves ``global`` statements to the top of their function. Python 2 allowed them anywhere."""

    def __init__(self) -> None:
        self._declared: list[str] = []

    def visit_Global(self, node: ast.Global) -> ast.AST:
        self._declared += node.names
        return ast.Pass()

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> ast.AST:
        outer = self._declared
        self._declared = []
        self.generic_visit(node)
        if self._declared:
            node.body.insert(0, ast.Global(self._declared))
        self._declared = outer
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return self.visit_FunctionDef(node)


class _OldOperators(ast.NodeTransformer):
    """Makes division, ordering and ``list.sort`` work as they did in Python 2."""

    def __init__(self, tree: ast.AST) -> None:
        self._floors_division = not asks_for_true_division(tree)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if self._floors_division and isinstance(node.op, ast.Div):
            return _call("_divide", node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if self._floors_division and isinstance(node.op, ast.Div):
            old_value = ast.parse(ast.unparse(node.target), mode="eval").body
            assignment = ast.Assign([node.target], _call("_divide", old_value, node.value))
            return ast.copy_location(assignment, node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "sort":
            return ast.Call(_call("sort").func, [node.func.value, *node.args], node.keywords)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            order = _call("cmp", node.left, node.comparators[0])
            return ast.Compare(order, node.ops, [ast.Constant(0)])
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    # This is not a valid identifier, so it cannot clash with the script's names.
    return ast.Call(ast.Name(f"<{name}>", ast.Load()), list(arguments), [])


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, Integral) and isinstance(b, Integral) else a / b


def _compare(a: Any, b: Any) -> int:
    """Python 2's ``cmp``, which could compare values of any two types."""
    try:
        return int(a > b) - int(a < b)
    except TypeError:
        return _compare(_type_order(a), _type_order(b))


def _type_order(value: object) -> tuple[bool, bool, str]:
    """None came first, then numbers, and then everything else by the name of its type."""
    return value is not None, not isinstance(value, Number), type(value).__name__


def _as_list(function: Callable[..., Any]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(function(*arguments))


def _filter(test: Any, items: Any) -> Any:
    kept = list(filter(test, items))
    return "".join(kept) if isinstance(items, str) else kept


def _sorted(items: Any, cmp: Any = None, key: Any = None, reverse: bool = False) -> list[Any]:
    key = key or (lambda item: item)
    cmp = cmp or _compare
    return sorted(items, key=cmp_to_key(lambda a, b: cmp(key(a), key(b))), reverse=reverse)


def _sort(items: Any, *arguments: Any, **options: Any) -> None:
    if isinstance(items, list):
        items[:] = _sorted(items, *arguments, **options)
    else:
        items.sort(*arguments, **options)


def _round(number: float, places: int = 0) -> float:
    """Python 2 rounded halves away from zero."""
    scale = 10.0**places
    return int(number * scale + (0.5 if number > 0 else -0.5)) / scale


def python2_builtins() -> dict[str, Any]:
    """Return Python 2's built-in names, and restore its names in the standard modules."""
    vars(sys).setdefault("maxint", sys.maxsize)
    vars(operator).setdefault("div", _divide)
    vars(itertools).update(imap=map, izip=zip, ifilter=filter)
    vars(random).setdefault("jumpahead", lambda steps: None)
    vars(string).update(
        maketrans=str.maketrans,
        join=lambda words, between=" ": between.join(words),
        **{name: getattr(str, name) for name in ("count", "find", "rfind", "replace", "split")},
    )
    return vars(builtins) | {
        "<_divide>": _divide,
        "<sort>": _sort,
        "<cmp>": _compare,
        "cmp": _compare,
        "xrange": range,
        "unicode": str,
        "basestring": str,
        "reduce": reduce,
        "filter": _filter,
        "sorted": _sorted,
        "round": _round,
        **{builtin.__name__: _as_list(builtin) for builtin in (range, map, zip)},
    }
