"""Imitates what Kaggle gives an agent: its arguments, and the package that it may import."""

from __future__ import annotations

import random
import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import NoReturn

# What each gesture beats. They are numbered from 0: rock, paper, scissors, Spock, lizard.
_BEATS = ((2, 4), (0, 3), (1, 4), (0, 2), (1, 3))
_DEFAULT_ROUNDS = 1000
ROUNDS_ON_KAGGLE = 999


class Struct(dict[str, object]):
    """A dict whose keys can also be read as attributes."""

    def __init__(self, entries: Mapping[str, object]) -> None:
        super().__init__(entries)
        self.__dict__ = self


def get_score(left_move: int, right_move: int) -> float:
    """Return 1 if the left move wins, -1 if the right one does, and 0 for a tie."""
    if left_move == right_move:
        return 0
    return 1.0 if right_move in _BEATS[int(left_move)] else -1.0


class Episode:
    """One match, as a Kaggle agent sees it."""

    def __init__(self, signs: int, rounds: int | None, move_seconds: float) -> None:
        self.step = 0
        self._reward = 0
        self._configuration = {
            "episodeSteps": (rounds or _DEFAULT_ROUNDS) + 1,
            "actTimeout": move_seconds,
            "runTimeout": 1200,
            "signs": signs,
            "tieRewardThreshold": 20,
            "agentTimeout": 60,
        }

    def arguments(
        self, mine: int | None, theirs: int | None, spare_seconds: float
    ) -> tuple[Struct, Struct]:
        """Record the last round, and return the observation and configuration for the next."""
        observation = Struct({"remainingOverageTime": spare_seconds})
        if mine is not None and theirs is not None:
            self.step += 1
            self._reward += int(get_score(mine, theirs))
            observation["lastOpponentAction"] = theirs
        observation.update(step=self.step, reward=self._reward)
        return observation, Struct(self._configuration)


_MODULES: dict[str, dict[str, object]] = {
    "kaggle_environments": {},
    "kaggle_environments.utils": {"Struct": Struct},
    "kaggle_environments.helpers": {},
    "kaggle_environments.envs": {},
    "kaggle_environments.envs.rps": {},
    "kaggle_environments.envs.rps.rps": {},
    "kaggle_environments.envs.rps.helpers": {},
    "kaggle_environments.envs.rps.utils": {"get_score": get_score},
    "kaggle_environments.envs.rps.agents": {"get_score": get_score, "random": random},
}


def install_stub_package() -> None:
    """Replace ``kaggle_environments``, even if it is installed: the real one is slow to import."""
    for name, contents in _MODULES.items():
        module = sys.modules[name] = _StubModule(name)
        vars(module).update(contents, __path__=[], __all__=list(contents))
        if "." in name:
            parent, _, child = name.rpartition(".")
            setattr(sys.modules[parent], child, module)


class _StubModule(ModuleType):
    """A module that has every name, because bots often import things that they never use."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return _unavailable


def _unavailable(*arguments: object, **options: object) -> NoReturn:
    raise RuntimeError("this part of kaggle_environments is not available here. Remove this call")
