"""What a check can tell about someone else's code: where it is, and what its values hold."""

import gc
import re
import sysconfig
import traceback
from pathlib import Path
from random import Random
from types import FunctionType, ModuleType

from rpsls._engine.chance import Chance
from rpsls._engine.source import Source

_RPSLS, _STANDARD_LIBRARY = Path(__file__).parents[1], sysconfig.get_path("stdlib")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def raised_at(error: BaseException) -> str:
    """The innermost line of the author's own code, or nothing."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        standard = file.is_relative_to(_STANDARD_LIBRARY) and "-packages" not in frame.filename
        if not (standard or file.is_relative_to(_RPSLS) or file.name.startswith("<frozen")):
            return f"{file.name}, line {frame.lineno}"
    return ""


def defined_at(owner: object, method: str) -> str:
    code = getattr(getattr(owner, method, None), "__code__", None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else ""


def snapshot(value: object) -> str:
    """Text that changes when the value does, and is the same for one with the same contents."""
    plain = type(value).__repr__ is object.__repr__
    return _ADDRESS.sub("", f"{getattr(value, '__dict__', '') if plain else value!r} {value}")


def holds_dice(value: object, game: object) -> bool:
    """Whether the value leads to a random stream, from which every later deal could be read."""
    pending, seen = [value], {id(game)}
    while pending:
        each = pending.pop()
        if isinstance(each, Chance | Random):
            return True
        if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType | Source):
            seen.add(id(each))
            pending += gc.get_referents(each)
    return False
