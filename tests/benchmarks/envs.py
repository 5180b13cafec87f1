"""The environments' steps a second, beside PettingZoo's own through the same calls."""

import random
import time
from functools import partial

from pettingzoo.classic import rps_v2

from rpsls import envs
from tests.benchmarks.measure import interleaved, target

ROUNDS = 1000


def at_once(env):
    env.reset()
    while env.agents:
        env.step({agent: random.getrandbits(1) for agent in env.agents})


def in_turn(env):
    env.reset()
    for _ in env.agent_iter():
        _, _, ended, cut, _ = env.last()
        env.step(None if ended or cut else random.getrandbits(1))


def seconds(loop, env):
    started = time.process_time()
    loop(env)
    return time.process_time() - started


if __name__ == "__main__":
    for form, loop in (("parallel_env", at_once), ("env", in_turn)):
        made = {
            "ours": getattr(envs, form)("classic", rounds=ROUNDS),
            "theirs": getattr(rps_v2, form)(max_cycles=ROUNDS),
        }
        times = interleaved({k: partial(seconds, loop, v) for k, v in made.items()}, 15)
        target(f"{form} over rps_v2", times["theirs"] / times["ours"], at_least=4)
