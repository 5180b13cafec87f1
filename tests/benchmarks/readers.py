"""The oracle against an archive of rpscontest bots, and those of them that read it best.

Give the archive's folder, and any other bots' files to try with the closest. They run in this
process, so they must be harmless.
"""

import io
import random
import statistics
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path

from rpsls._engine.game import Length
from rpsls_arena.entering.entrants import from_files
from rpsls_arena.running.bot_host import formats
from rpsls_arena.running.file_bot import BotLimits, setup_for
from tests.benchmarks.archive import our_half
from tests.benchmarks.measure import mean_and_error, target
from tests.benchmarks.oracle import FIRST_SEED, GAME, RIVALS, ROUNDS, contender, load

# Matches against each of so many bots, in the search for the closest.
SEARCH = ((450, 2), (150, 5), (40, 15))
CLOSEST, CLOSE_MATCHES = 10, 300


@cache
def setup(file):
    (entrant,), length = from_files(str(file)), Length(rounds=ROUNDS)
    quiet = {"home": ".", "send_note": lambda *_: None, "built": {}}
    return setup_for(entrant, load("classic"), length, 1, 0, BotLimits()) | quiet


def net_wins(name, file, seed):
    """Its net wins, and for the oracle their expected value over its own dice. None on a fault."""
    random.seed(seed)
    player, state, last, expected = contender(name, seed), GAME.new_initial_state(), [], 0
    try:
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            other = formats.load(dict(setup(file)))
            for _ in range(ROUNDS):
                actions = [player.step(state), load("classic").gestures.index(other.move(last))]
                if name == "oracle":
                    expected += worth_of_plan(player, actions[1])
                state.apply_actions(actions)
                player.saw(actions)
                last = [actions[::-1]]
    except Exception:
        return None
    return state.returns()[0], expected


def worth_of_plan(player, theirs):
    """What is not staked on the plan goes on the unbeatable mix, which is worth nothing."""
    replier, against = player.bot._replier, player.gestures[theirs].position
    return replier._plan_chance * replier._payoffs.item(replier._planned or 0, against)


def returns(pool, files):
    """Each rival plays each bot once. Gives the oracle's expected result against each."""
    seeds = range(FIRST_SEED, FIRST_SEED + len(files))
    rows = zip(*(pool.map(partial(net_wins, name), files, seeds) for name in RIVALS), strict=True)
    played = {file: row for file, row in zip(files, rows, strict=True) if all(row)}
    for place, name in enumerate(RIVALS):
        mean = statistics.fmean(row[place][0] for row in played.values())
        print(f"{name}: a mean return of {mean:.1f} against {len(played)} bots")
    lead, error = mean_and_error([row[0][0] - row[1][0] for row in played.values()])
    target(f"Lead over greenberg (± {error:.1f})", lead, at_least=0)
    return {file: [row[0][1]] for file, row in played.items()}


def series(pool, name, file, first, count):
    seeds = range(FIRST_SEED + first, FIRST_SEED + first + count)
    return list(filter(None, pool.map(partial(net_wins, name, file), seeds)))


def closest(pool, results):
    def ranked():
        return sorted(results, key=lambda file: statistics.fmean(results[file]))

    for stage, (bots, matches) in enumerate(SEARCH, 1):
        for file in ranked()[:bots]:
            played = series(pool, "oracle", file, 10_000 * stage, matches)
            results[file] += [expected for _, expected in played]
    return [file for file in ranked() if len(results[file]) > SEARCH[-1][1]][:CLOSEST]


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        files = closest(pool, returns(pool, our_half(sys.argv[1])))
        worst = 0
        for file in (*files, *map(Path, sys.argv[2:])):
            # Fresh matches, so that picking the closest does not bias their means.
            played = series(pool, "oracle", file, 100_000, CLOSE_MATCHES)
            nets, expected = map(mean_and_error, zip(*played, strict=True))
            print(
                "{}: {:.1f} ± {:.1f}; expected {:.1f} ± {:.1f}".format(file.name, *nets, *expected)
            )
            worst = min(worst, nets[0])
        target("The most that any wins a match", -worst, at_most=5)
