"""Loads a bot's file, and detects which format it is in."""

from __future__ import annotations

import os
import sys
from types import CodeType, ModuleType

from . import kaggle
from .cells import is_notebook
from .faults import CallFailed
from .players import FreeCodeCamp, Histories, Kaggle, MoveLearn, Native, Player

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .setup import Setup

_MODULE = "rpsls_entrant"
_PLAYERS: dict[str, Callable[[Any, Setup], Player]] = {
    player.format: player for player in (Native, Kaggle, FreeCodeCamp, MoveLearn, Histories)
}
_KAGGLE_FIELDS = ("lastOpponentAction", "signs", "step")


def load(setup: Setup) -> Player:
    """Run the bot's file, and return a player for the bot in it."""
    if setup["pickled"]:
        from .views import unpickle_function

        function = unpickle_function(setup["source"], setup["pickled"])
        return _make_player(function, Native.format, setup)

    if setup["run"]:
        from . import programs

        return programs.load(setup)

    source, forced, name = setup["source"], setup["format"], setup["function"]
    namespace = vars(_new_module(setup))
    if forced in ("rpscontest", "python2") or (not (forced or name) and b"output" in source):
        from . import contest

        if script := contest.load(namespace, setup):
            return script

    code = compile(source, namespace["__file__"], "exec", dont_inherit=True)
    if _uses(setup, "kaggle_environments"):
        kaggle.install_stub_package()
    exec(code, namespace)
    callables = {key: value for key, value in namespace.items() if callable(value)}
    if not name:
        format_name, function = _find_bot(callables, setup)
    elif name in callables:
        function = callables[name]
        format_name = forced or _format_of_named(name, function, setup)
    else:
        raise CallFailed("load", f"{setup['file']} has no function or class named {name}")
    return _make_player(function, format_name, setup)


def _new_module(setup: Setup) -> ModuleType:
    # Its name is not "__main__", so that code for trying the bot by hand does not run.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = os.path.join(setup["home"], setup["file"])
    module.__path__ = [setup["home"]]
    module.__package__ = _MODULE
    if is_notebook(setup["file"]):
        # Jupyter provides display() without an import.
        vars(module)["display"] = _display
    if setup["package"] and setup["package"] not in sys.stdlib_module_names:
        sys.modules.setdefault(setup["package"], module)
    return module


def _display(*values: object, **options: object) -> None:
    print(*values)  # noqa: T201


def _make_player(bot: Any, format_name: str, setup: Setup) -> Player:
    """Wrap a function or a class. A class's methods decide its format, whatever was asked for."""
    class_format = _format_of_class(bot)
    if class_format == Native.format:
        return Native(bot().choose, setup)
    if class_format == MoveLearn.format:
        return MoveLearn(bot(), setup)
    return _PLAYERS[format_name](bot, setup)


def _parameters(function: Any) -> tuple[str, ...]:
    """Return the names of the positional parameters that a caller must or may give."""
    code = getattr(function, "__code__", None)
    is_bound = hasattr(function, "__self__")
    if code is None and not isinstance(function, type):
        code = getattr(type(function).__call__, "__code__", None)
        is_bound = True
    if not isinstance(code, CodeType):
        return ()
    names = code.co_varnames[: code.co_argcount]
    return names[1:] if is_bound else names


def _format_of(function: Any) -> str | None:
    """Guess a function's format from the names of its parameters."""
    names = [name.lower().strip("_") for name in _parameters(function)]
    first = names[0] if names else ""
    second = names[1] if len(names) > 1 else ""
    if first.startswith("obs") or second.startswith("conf"):
        return Kaggle.format
    if first == "view" or second == "moves":
        return Native.format
    if first.startswith("prev"):
        return FreeCodeCamp.format
    return None


def _format_of_class(cls: Any) -> str | None:
    """Return a class's format, or None if it is not a class or not a bot."""
    if not isinstance(cls, type):
        return None
    if _has_choose_method(cls):
        return Native.format
    move = getattr(cls, "move", None)
    learn = getattr(cls, "learn", None)
    if len(_parameters(move)) != 1 or len(_parameters(learn)) != 3:
        return None
    # Files in this format often have a class for a human player too, which calls input().
    if "input" in getattr(getattr(move, "__code__", None), "co_names", ()):
        return None
    return MoveLearn.format


def _has_choose_method(cls: type) -> bool:
    # A protocol or an abstract base class only describes a bot.
    if getattr(cls, "_is_protocol", False) or getattr(cls, "__abstractmethods__", ()):
        return False
    return len(_parameters(getattr(cls, "choose", None))) in (2, 3)


def _uses(setup: Setup, *words: str) -> bool:
    """Return whether the code has any of the words as an attribute, a string or an import."""
    # This only saves importing ast. The search below decides, so a comment does not count.
    if not any(word.encode() in setup["source"] for word in words):
        return False
    import ast

    for node in ast.walk(ast.parse(setup["source"])):
        match node:
            case (
                ast.Attribute(attr=text)
                | ast.Constant(value=str(text))
                | ast.ImportFrom(module=str(text))
                | ast.alias(name=text)
            ) if text.partition(".")[0] in words:
                return True
    return False


def _takes_histories(name: str, function: Any) -> bool:
    """Return whether a function looks like ``move(my_history, their_history)``."""
    parameters = [parameter.lower() for parameter in _parameters(function)]
    if len(parameters) != 2 or not hasattr(function, "__code__"):
        return False
    if name != "move":
        return parameters == ["my_history", "their_history"]
    first, second = parameters
    if ("hist" in first and "hist" in second) or second.startswith("their"):
        return True
    # Otherwise, look for the letters that this format plays with.
    constants = function.__code__.co_consts
    values = [v for c in constants for v in (c if isinstance(c, tuple | frozenset) else [c])]
    return any(isinstance(text, str) and text and not text.lower().strip("rps") for text in values)


def _may_be_kaggle_agent(name: str, function: Any, setup: Setup) -> bool:
    """Guess for a function whose parameters' names do not show its format."""
    parameters = _parameters(function)
    if isinstance(function, type) or len(parameters) > 2:
        return False
    if "agent" in name.lower() or (parameters and _uses(setup, *_KAGGLE_FIELDS)):
        return True
    if setup["in_folder"] or not parameters or not hasattr(function, "__code__"):
        return False
    import dis

    # A function that ignores its arguments cannot be harmed by being given Kaggle's.
    names_used = set()
    for instruction in dis.get_instructions(function):
        names_used.update(instruction.argrepr.replace(",", "").split())
    return names_used.isdisjoint(parameters)


def _format_of_named(name: str, function: Any, setup: Setup) -> str:
    """Detect the format of a bot that was entered as ``FILE:FUNCTION``."""
    if format_name := _format_of_class(function) or _format_of(function):
        return format_name
    if name == "choose":
        return Native.format
    if _takes_histories(name, function):
        return Histories.format
    if len(_parameters(function)) < 2:
        return FreeCodeCamp.format
    if _may_be_kaggle_agent(name, function, setup):
        return Kaggle.format
    raise CallFailed(
        "load",
        f"{setup['file']}: {name} is in a format that rpsls does not know. "
        f"Write it as def {name}(view, moves)",
    )


def _find_bot(callables: dict[str, Any], setup: Setup) -> tuple[str, Any]:
    """Return the format of the file's bot, and its function or class.

    The surest signs are tried first, so the order of the steps matters.
    """
    file, forced = setup["file"], setup["format"]
    own = {
        name: value
        for name, value in callables.items()
        if str(getattr(value, "__module__", "")).startswith(_MODULE)
    }
    formats = {name: _format_of(value) for name, value in callables.items()}
    # Kaggle plays the last callable in a file.
    last = next(reversed(callables), "")
    may_be_kaggle = (
        last in own and not formats[last] and _may_be_kaggle_agent(last, own[last], setup)
    )
    if last and forced == Kaggle.format:
        return Kaggle.format, callables[last]
    if not forced:
        if formats.get("choose") == Native.format:
            return Native.format, callables["choose"]
        is_clear = may_be_kaggle and ("agent" in last.lower() or _uses(setup, "lastOpponentAction"))
        if is_clear or formats.get(last) == Kaggle.format:
            return Kaggle.format, callables[last]
        if "choose" in callables and formats.get("player") != FreeCodeCamp.format:
            return Native.format, callables["choose"]

    players = [name for name in formats if formats[name] == FreeCodeCamp.format]
    if "player" in callables or len(players) == 1:
        return FreeCodeCamp.format, callables.get("player") or callables[players[0]]
    if players:
        raise CallFailed("load", f"{file} has several bots. Pick one, as in {file}:{players[0]}")
    if agents := [name for name in formats if formats[name] == Kaggle.format]:
        raise CallFailed(
            "load",
            f"{file}: Kaggle plays the last function or class in a file, which here is "
            f"{last}. Move {agents[-1]} to the end, or enter the bot as {file}:{agents[-1]}",
        )
    classes = [name for name in own if _format_of_class(own[name])]
    if len(classes) > 1:
        raise CallFailed("several", " ".join(classes))
    if classes:
        return Native.format, own[classes[0]]

    if not forced and _takes_histories("move", own.get("move")):
        return Histories.format, own["move"]
    # A file in a folder may be only a helper, so it does not get the weakest guesses.
    if not (forced or setup["in_folder"]) and last in own and (formats[last] or may_be_kaggle):
        return formats[last] or Kaggle.format, own[last]
    raise _no_bot_error(own, file)


def _no_bot_error(own: dict[str, Any], file: str) -> CallFailed:
    from difflib import get_close_matches

    for name in own:
        if get_close_matches("choose", [name.lower()], cutoff=0.85):
            advice = f"If {name} is your bot, rename it choose"
            return CallFailed("load", f"{file} has no function named choose. {advice}")
    message = f"{file} defines no bot. A bot is a function: def choose(view, moves)"
    if misnamed := [name for name in own if _format_of(own[name])]:
        message += f". If {misnamed[0]} is your bot, rename it choose"
    elif unknown := [name for name in own if len(_parameters(own[name])) == 2]:
        message += f". If {unknown[0]} is your bot, its format is unknown to rpsls"
    return CallFailed("none", message)
