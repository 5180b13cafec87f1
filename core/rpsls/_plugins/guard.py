"""Guards for a plugin's hook functions, so that one that fails does not stop pluggy's loop."""

from collections.abc import Callable, Generator
from typing import Any

import pluggy

from rpsls._engine.errors import RpslsError

#: Returns a function's result in its usual form, or raises TypeError.
Check = Callable[[Any], Any]
#: Deals with a function's exception, and returns the result to use in its place.
Fail = Callable[[BaseException], Any]


def guarded(function: Callable[..., Any], check: Check, fail: Fail) -> Callable[..., Any]:
    """Return the function with its result checked and its exceptions passed to ``fail``."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return check(function(*arguments, **keywords))
        except (Exception, SystemExit) as error:
            return fail(error)

    return call


def guarded_wrapper(function: Callable[..., Any], check: Check, fail: Fail) -> Callable[..., Any]:
    """Do the same for a wrapper. If it fails, the result that it was wrapping stands."""

    def wrap(*arguments: Any, **keywords: Any) -> Generator[None, Any, Any]:
        steps = function(*arguments, **keywords)
        try:
            next(steps)
        except (Exception, SystemExit) as error:
            fail(error)
            return (yield)
        result = refusal = None
        try:
            result = yield
        except RpslsError as error:
            refusal = error
        try:
            return _finish(steps, result, refusal, check)
        except (Exception, SystemExit) as error:
            fail(error)
        if refusal:
            raise refusal
        return result

    return wrap


def _finish(
    steps: Generator[None, Any, Any], result: Any, refusal: RpslsError | None, check: Check
) -> Any:
    """Run the part of a wrapper that follows its ``yield``, and return its checked result."""
    # A wrapper that changes its list and then fails must not spoil the result that stands.
    given = list(result) if isinstance(result, list) else result
    try:
        steps.throw(refusal) if refusal else steps.send(given)
    except StopIteration as stop:
        if not isinstance(result, pluggy.Result):
            return check(stop.value)
        # A function marked hookwrapper=True changes its result in place.
        return None if result.exception else result.force_result(check(result.get_result()))
    raise RuntimeError("a wrapper must yield only once")
