"""Sets up a bot's process so that its accidents harm nothing else. It is not a sandbox."""

from __future__ import annotations

import os
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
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
        os.register_at_fork(after_in_child=drop_pipes)
    return os.fdopen(requests, "rb"), os.fdopen(replies, "wb", buffering=0)


def prepare(setup: Setup) -> None:
    """Set the import path, the seed and the memory limit, before the bot is loaded."""
    sys.argv = [setup["file"]]
    sys.path.insert(0, os.getcwd())
    seed_everything(setup["seed"])
    if sys.platform == "linux":
        import resource

        limit = setup["megabytes"] << 20
        try:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        except (ValueError, OSError, OverflowError):
            pass
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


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


def flush_output() -> None:
    # The bot may have closed or replaced sys.stdout.
    try:
        sys.stdout.flush()
    except Exception:
        pass


def exit_process() -> NoReturn:
    """End this process and its children at once, ignoring the bot's threads and exit handlers."""
    if sys.platform == "win32":
        os.system(f"taskkill /F /T /PID {os.getpid()} >NUL")
    elif os.getpgrp() == os.getpid():
        os.killpg(0, 9)
    os._exit(0)
