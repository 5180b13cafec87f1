"""The oracle against scripts that may read it, beside the reply rule of another checkout.

Give the other checkout's reply.py (or "" for none), the matches, and the bots' files,
which must be harmless.
"""

import random
import runpy
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import rpsls
from rpsls._engine.game import Length
from rpsls.arena.bot_host import formats
from rpsls.arena.entrants import from_files
from rpsls.arena.file_bot import BotLimits, Requests, setup_for
from rpsls.gestures.bots.oracle import bot
from tests.benchmarks.measure import mean_and_error

FIRST_SEED = 50_000_000
RULES, OURS = rpsls.load("classic"), bot.Replier


def net_wins(reply, file, seed):
    bot.Replier = runpy.run_path(reply)["Replier"] if reply else OURS
    setup = setup_for(next(from_files(file)), RULES, Length(rounds=1000), 1, seed, BotLimits())
    random.seed(seed)
    other = formats.load(setup | {"home": ".", "note": lambda *_: None, "allow": lambda _: None})
    match, requests, oracle = (
        rpsls.Match(RULES, rounds=1000),
        Requests(),
        rpsls.bot("oracle", RULES, seed),
    )
    while match.waiting:
        match.submit(0, oracle.choose(match.view(0), RULES.gestures))
        match.submit(1, other.move(requests.next(match.view(1), RULES.gestures)))
    return match.view(0).wins - match.view(0).losses


if __name__ == "__main__":
    earlier, matches, *files = sys.argv[1:]
    with ProcessPoolExecutor() as pool:
        for file in files:
            for label, reply in (("now", ""), ("then", earlier))[: 1 + bool(earlier)]:
                nets = pool.map(
                    partial(net_wins, reply, file), range(FIRST_SEED, FIRST_SEED + int(matches))
                )
                print(
                    "{}, {}: {:.1f} ± {:.1f}".format(
                        Path(file).name, label, *mean_and_error(list(nets))
                    )
                )
