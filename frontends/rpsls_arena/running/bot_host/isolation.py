"""Sets up a bot's process so that it harms nothing else, and confines it where Linux can."""

from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, BinaryIO, NoReturn

    from .setup import Setup


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the tournament's pipes off stdin and stdout, and return them.

    After this, the bot's stdin is empty, and whatever it prints goes to stderr.
    """
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        null = os.open(os.devnull, os.O_RDWR)

        def drop_pipes() -> None:
            os.dup2(null, requests)
            os.dup2(null, replies)

        # If a forked child held the pipes open, the tournament would not see this process die.
        # Without them, a child that returns from the bot's function just ends.
        os.register_at_fork(after_in_child=drop_pipes)
    return os.fdopen(requests, "rb"), os.fdopen(replies, "wb", buffering=0)


def prepare(setup: Setup) -> None:
    """Set the folders, the import path, the seed and the limits, before the bot is loaded."""
    home = os.path.abspath(".home")
    for name in ("HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"):
        os.environ[name] = home
    if setup["readable"]:
        _confine(setup["readable"], setup["game_module"])
    os.chdir(setup["folder"])
    sys.argv = [setup["file"]]
    # It goes last, so that a file named random.py does not take the place of the real module.
    sys.path.append(os.getcwd())
    seed_everything(setup["seed"])
    if sys.platform == "linux":
        import resource

        limit = setup["megabytes"] << 20
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        except (ValueError, OSError, OverflowError):
            pass
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _confine(readable: Sequence[str], game_module: str) -> None:
    """Let this process and its children read those paths, and change only the working folder."""
    from importlib import import_module
    from importlib.util import find_spec

    from landlockpy import AccessFS, Ruleset, Scope

    # The game may be in a folder that holds other things too, so it is imported while it can be.
    # Looking for a missing module makes Python list each folder on its path, for the same reason.
    try:
        import_module(game_module)
    except ImportError:
        pass
    find_spec("-")

    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    read_folder = read_file | AccessFS.READ_DIR
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in (*readable, "/proc/self"):
            try:
                rules.allow_path(path, read_folder if os.path.isdir(path) else read_file)
            except (FileNotFoundError, PermissionError):
                pass
        rules.allow_path(os.devnull, read_file | AccessFS.WRITE_FILE)
        # A device's file would lead to the disk that it stands for.
        rules.allow_path(".", rules.handled_fs & ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR))
        rules.restrict()


def seed_everything(seed: int) -> None:
    """Make the usual sources of randomness draw from the seed, instead of from the system.

    That covers ``random.seed()`` and ``Random()`` with no argument, ``secrets``, and numpy, which
    seeds its global stream and each ``default_rng()`` through ``secrets``.
    """
    entropy = random.Random(seed)
    original_seed = random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        original_seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign]
    module = vars(random)
    module.update(seed=module["_inst"].seed, _urandom=entropy.randbytes)
    random.seed()
    # If the fork server has already imported numpy, its global stream was seeded by the system.
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.set_state(numpy_random.MT19937().state)


def exit_process() -> NoReturn:
    """End this process and its children at once, ignoring the bot's threads and exit handlers."""
    if sys.platform == "win32":
        os.system(f"taskkill /F /T /PID {os.getpid()} >NUL")
    elif os.getpgrp() == os.getpid():
        os.killpg(0, 9)
    os._exit(0)
