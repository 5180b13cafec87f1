"""Loading a bot's file, and telling which format it is in."""

from __future__ import annotations

import os
import sys
from types import CodeType, ModuleType

from . import kaggle
from .faults import HOME, CallFailed
from .players import Contest, FreeCodeCamp, Kaggle, Native, Player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PLAYERS: dict[str, Callable[[Any, dict[str, Any]], Player]] = {
    player.format: player for player in (Native, Kaggle, FreeCodeCamp)
}


def load(setup: dict[str, Any]) -> Player:
    file, wanted, name = setup["file"], setup["format"], setup["function"]
    # Not "__main__", so that a block for trying the bot by hand does not run.
    module = sys.modules["rpsls_entrant"] = ModuleType("rpsls_entrant")
    module.__file__ = os.path.join(HOME, file)
    code = compile(setup["source"], module.__file__, "exec", dont_inherit=True)
    if wanted == Contest.format or (not wanted and not name and _is_contest_script(code)):
        return Contest(code, vars(module), setup)
    if b"kaggle_environments" in setup["source"]:
        kaggle.stand_in_for_the_package()
    exec(code, vars(module))
    callables = {key: value for key, value in vars(module).items() if callable(value)}
    if name:
        if name not in callables:
            raise CallFailed("load", f"{file} has no function {name}")
        function = callables[name]
        guess = (
            _format_of(function)
            or (Kaggle if len(_parameters(function)) > 1 else FreeCodeCamp).format
        )
        return _PLAYERS[wanted or guess](function, setup)
    found, function = _find(callables, wanted, setup)
    return _PLAYERS[found](function, setup)


def _is_contest_script(code: CodeType) -> bool:
    """It sets a global named output, and uses input as a value, not as a function."""
    if "output" not in _names(code) or "input" not in _names(code):
        return False
    import dis

    steps = [step for each in _codes(code) for step in dis.get_instructions(each)]
    sets = any(s.argval == "output" and s.opname in ("STORE_NAME", "STORE_GLOBAL") for s in steps)
    firsts = (each.co_varnames[0] for each in _codes(code) if each.co_argcount)
    return sets and not any(name.startswith(("view", "obs", "prev_play")) for name in firsts)


def _codes(code: CodeType) -> list[CodeType]:
    inner = (value for value in code.co_consts if isinstance(value, CodeType))
    return [code, *(each for value in inner for each in _codes(value))]


def _names(code: CodeType) -> set[str]:
    return {name for each in _codes(code) for name in each.co_names}


def _parameters(function: Any) -> tuple[str, ...]:
    code = getattr(function, "__code__", None)
    bound = hasattr(function, "__self__")
    if code is None and not isinstance(function, type):
        code, bound = getattr(type(function).__call__, "__code__", None), True
    return code.co_varnames[int(bound) : code.co_argcount] if isinstance(code, CodeType) else ()


def _format_of(function: Any) -> str | None:
    """What the names of its parameters say."""
    first, second, *_ = (*(name.lower().strip("_") for name in _parameters(function)), "", "")
    if first.startswith("obs") or second.startswith("conf"):
        return Kaggle.format
    if first == "view" or second == "moves":
        return Native.format
    return FreeCodeCamp.format if first.startswith("prev") else None


def _find(callables: dict[str, Any], wanted: str | None, setup: dict[str, Any]) -> tuple[str, Any]:
    file, choose, player = setup["file"], callables.get("choose"), callables.get("player")
    last_name, last = next(reversed(callables.items()), ("", None))
    camp_style = [key for key, each in callables.items() if _format_of(each) == FreeCodeCamp.format]
    own = getattr(last, "__module__", None) == "rpsls_entrant" and not isinstance(last, type)
    agent_like = own and ("agent" in last_name.lower() or b"lastOpponentAction" in setup["source"])
    if not wanted and choose and _format_of(choose) == Native.format:
        return Native.format, choose
    if last and (wanted == Kaggle.format or (not wanted and _format_of(last) == Kaggle.format)):
        return Kaggle.format, last
    if not wanted and agent_like and not _format_of(last):
        return Kaggle.format, last
    if player and (wanted or "player" in camp_style or not choose):
        return FreeCodeCamp.format, player
    if not wanted and choose:
        return Native.format, choose
    if len(camp_style) == 1:
        return FreeCodeCamp.format, callables[camp_style[0]]
    if camp_style:
        raise CallFailed("load", f"{file} has several bots. Pick one, as in {file}:{camp_style[0]}")
    if agents := [key for key, each in callables.items() if _format_of(each) == Kaggle.format]:
        raise CallFailed(
            "load",
            f"{file}: Kaggle takes the last callable, which is {last_name}. "
            f"Move {agents[-1]} to the end, or enter {file}:{agents[-1]}",
        )
    if own and not wanted and not setup["in_folder"] and len(_parameters(last)) <= 2:
        return _format_of(last) or Kaggle.format, last
    misnamed = [key for key, each in callables.items() if _format_of(each) == Native.format]
    hint = f". If {misnamed[0]} is meant as one, name it choose" if misnamed else ""
    raise CallFailed("none", f"{file} defines no bot, such as def choose(view, moves){hint}")
