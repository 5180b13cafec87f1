"""Emulates enough of Python 2 to run the contests' bots that were written for it."""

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
from numbers import Number
from types import CodeType
from typing import Any

# The fixers that fissix, a fork of lib2to3, applies to the source.
_FIXES = (
    "print ne except repr numliterals tuple_params raise has_key dict long methodattrs "
    "itertools itertools_imports next nonzero"
)
_ORDERINGS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def try_parse(source: bytes | str) -> ast.Module | None:
    """Return the syntax tree, or None if the source is not valid Python 3."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def has_newer_syntax(tree: ast.AST) -> bool:
    """Return whether Python 2 could not parse it. fissix cannot tell, since it reads both."""
    for node in ast.walk(tree):
        match node:
            case (
                ast.JoinedStr()
                | ast.NamedExpr()
                | ast.AnnAssign()
                | ast.Nonlocal()
                | ast.Match()
                | ast.YieldFrom()
                | ast.Raise(cause=ast.expr())
                | ast.arg(annotation=ast.expr())
                | ast.FunctionDef(returns=ast.expr())
                | ast.arguments(kwonlyargs=[_, *_])
            ):
                return True
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(keys=items):
                if any(item is None or isinstance(item, ast.Starred) for item in items):
                    return True
    return False


def translate(source: bytes) -> bytes:
    """Give Python 2 source the syntax of Python 3, line for line. Return nothing if it is invalid.

    This is slow, so it is done once for a tournament.
    """
    with warnings.catch_warnings(action="ignore"):
        from fissix.pygram import python_symbols
        from fissix.refactor import RefactoringTool

        tool = RefactoringTool([f"fissix.fixes.fix_{name}" for name in _FIXES.split()])
        lines = source.decode("utf-8-sig", "replace").splitlines()
        try:
            tree = tool.refactor_string("".join(map(_expand_indent, lines)), "")
        # fissix has no common base for its errors.
        except Exception:
            return b""
    # fissix's own fixer for [x for x in 1, 2] misses any loop after the first.
    for node in tree.pre_order():
        if node.type == python_symbols.testlist_safe:
            node.prefix += "("
            list(node.leaves())[-1].value += ")"
    return str(tree).encode()


def compile_translation(text: bytes, namespace: dict[str, Any]) -> CodeType:
    """Compile what ``translate`` gave, and give its namespace Python 2's built-in names."""
    namespace["__builtins__"] = _python2_builtins()
    file = namespace["__file__"]
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text.decode(), file)
        tree = _GlobalsFirst().visit(_OldOperators(tree).visit(tree))
        return compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True)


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
        self._floors_division = not any(
            alias.name == "division"
            for node in ast.iter_child_nodes(tree)
            if isinstance(node, ast.ImportFrom) and node.module == "__future__"
            for alias in node.names
        )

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
        if len(node.ops) == 1 and (test := _ORDERINGS.get(type(node.ops[0]))):
            return _call(test.__name__, node.left, node.comparators[0])
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    # This is not a valid identifier, so it cannot clash with the script's names.
    return ast.Call(ast.Name(f"<{name}>", ast.Load()), list(arguments), [])


def _divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


def _compare(a: Any, b: Any) -> int:
    """Python 2's ``cmp``, which could compare values of any two types."""
    try:
        return int(a > b) - int(a < b)
    except TypeError:
        return _compare(_type_order(a), _type_order(b))


def _for_any_types(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def ordering(a: Any, b: Any) -> Any:
        try:
            return test(a, b)
        except TypeError:
            return test(_compare(a, b), 0)

    return ordering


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


def _python2_builtins() -> dict[str, Any]:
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
        **{f"<{test.__name__}>": _for_any_types(test) for test in _ORDERINGS.values()},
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


if __name__ == "__main__":
    # This runs a translated program. The arguments are the translation, and the program's own.
    with open(sys.argv[1], "rb") as translation:
        del sys.argv[:2]
        program = {"__name__": "__main__", "__file__": sys.argv[0]}
        exec(compile_translation(translation.read(), program), program)
