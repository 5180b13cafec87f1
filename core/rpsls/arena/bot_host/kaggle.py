"""What a Kaggle agent expects to be handed, and to import."""

from __future__ import annotations

import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import NoReturn

# By number: rock, paper, scissors, Spock, lizard.
_BEATS = ((2, 4), (0, 3), (1, 4), (0, 2), (1, 3))
_USUAL_ROUNDS = 1000


class Struct(dict[str, object]):
    """Its keys are attributes too."""

    def __init__(self, entries: Mapping[str, object]) -> None:
        super().__init__(entries)
        self.__dict__ = self


def get_score(left_move: int, right_move: int) -> float:
    """1 if the left wins, -1 if the right does, and 0 for a tie."""
    return 0 if left_move == right_move else 1.0 if right_move in _BEATS[int(left_move)] else -1.0


class Episode:
    def __init__(self, signs: int, rounds: int | None, move_seconds: float) -> None:
        self._step = self._reward = 0
        self._configuration = {
            "episodeSteps": (rounds or _USUAL_ROUNDS) + 1,
            "actTimeout": move_seconds,
            "runTimeout": 1200,
            "signs": signs,
            "tieRewardThreshold": 20,
            "agentTimeout": 60,
        }

    def arguments(self, mine: int | None, theirs: int | None) -> tuple[Struct, Struct]:
        observation = Struct({"remainingOverageTime": 60})
        if mine is not None and theirs is not None:
            self._step += 1
            self._reward += int(get_score(mine, theirs))
            observation["lastOpponentAction"] = theirs
        observation.update(step=self._step, reward=self._reward)
        return observation, Struct(self._configuration)


def stand_in_for_the_package() -> None:
    """Even where the real one is installed, since importing it takes seconds."""
    name, parent = "", None
    for part in ("kaggle_environments", "envs", "rps", "utils"):
        name = f"{name}.{part}".lstrip(".")
        module = sys.modules[name] = ModuleType(name)
        module.__path__ = []
        if parent:
            setattr(parent, part, module)
        else:
            vars(module).update(make=_unavailable, evaluate=_unavailable)
        parent = module
    vars(module).update(get_score=get_score)


def _unavailable(*arguments: object, **options: object) -> NoReturn:
    raise RuntimeError("a bot cannot run Kaggle's own matches here. Remove this call")
