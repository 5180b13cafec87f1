"""Decides what a confined bot may read. The bot's own process then has Linux enforce that."""

import os
import site
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from rpsls._engine.errors import RpslsError
from rpsls_arena.running.languages import LANGUAGES

# Software is installed in these parts of a prefix. Others, such as /usr/src, may hold anything.
_PARTS = (
    "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "etc", "conf",
    "pyvenv.cfg",
)  # fmt: skip
_SYSTEM = (
    "/dev/random", "/dev/urandom", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat",
    "/sys/devices/system/cpu", "/nix/store",
)  # fmt: skip


class CannotConfine(RpslsError):
    """A folder of bots was not run, because this system cannot confine them."""


@cache
def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    import landlockpy

    try:
        return landlockpy.supported()
    # A container may forbid even the question.
    except OSError:
        return False


@lru_cache(maxsize=4)
def readable_paths(private: tuple[str, ...], game_module: str) -> tuple[str, ...]:
    """Return the system's and Python's files, without the private paths or the user's folders."""
    roots = {path.resolve() for path in _installed(game_module) if os.access(path, os.R_OK)}
    personal = ("", "~", tempfile.gettempdir())
    hidden = {Path(os.path.realpath(os.path.expanduser(path))) for path in (*private, *personal)}  # noqa: PTH111
    # Whoever works in /usr/bin has not made it private.
    hidden -= {root for root in roots if root.name in _PARTS}
    allowed = {path for root in roots for path in _without(root, hidden)}
    return tuple(str(path) for path in allowed if allowed.isdisjoint(path.parents))


def _installed(game_module: str) -> Iterator[Path]:
    tools = [tool for language in LANGUAGES.values() for tool in language.tools if tool]
    yield from map(Path, (*_SYSTEM, *tools))
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    prefixes = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix]
    prefixes += [str(Path(tool).resolve().parent.parent) for tool in tools]
    # ~/.local/share is where programs keep the user's own data.
    parts = (Path(prefix, part) for prefix in prefixes for part in _PARTS)
    yield from (path for path in parts if not path.match(".local/share"))
    yield from (Path(folder) for folder in libraries if Path(folder).name in _PARTS)

    # Any folder can be on Python's path, so only those where packages were installed count.
    for folder in map(Path, {*sys.path, *site.getsitepackages()}):
        if folder.name.endswith("-packages") or any(folder.glob("*.dist-info")):
            yield folder
            # An editable install names its project's folder, which holds more than its packages.
            for file in folder.glob("*.pth"):
                for line in set(file.read_text(errors="replace").splitlines()) & set(sys.path):
                    yield from (init.parent for init in (folder / line).glob("*/__init__.py"))
    for name in ("rpsls", "rpsls_arena", game_module.partition(".")[0]):
        yield from map(Path, getattr(sys.modules.get(name), "__path__", []))


def _without(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """Yield paths that cover all of the root but the hidden paths. Linux can only allow paths."""
    if root in hidden:
        return
    if not any(path.is_relative_to(root) for path in hidden):
        yield root
        return
    for child in root.glob("*"):
        if not child.is_symlink():
            yield from _without(child, hidden)
