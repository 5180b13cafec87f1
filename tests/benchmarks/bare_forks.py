"""A round robin of six small files, beside the least that forks and pipes can do. Linux only."""

import compileall
import os
import random
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial

from tests.benchmarks.measure import interleaved, seconds, target
from tests.support.bots import write_bots
from tests.support.command import COMMAND, ROOT

MOVES = (
    "moves[0]",
    "random.choice(moves)",
    "view.theirs[-1] if view.theirs else moves[1]",
    "moves[view.played % len(moves)]",
    "view.mine[-1] if view.wins > view.losses else random.choice(moves)",
    "moves[view.wins % len(moves)]",
)
# Six bots make 15 pairs, and each pair plays five times.
MATCHES, ROUNDS, JOBS = 75, 1000, 2


def fork(job):
    if process := os.fork():
        return process
    try:
        job()
    finally:
        os._exit(0)


def bare_bot(requests, replies, rounds):
    for _ in range(rounds):
        os.read(requests, 1)
        os.write(replies, random.choice((b"0", b"1", b"2", b"3", b"4")))


def bare_match(rounds):
    """Two fresh processes, and a byte each way for each of them in each round."""
    pipes = [(*os.pipe(), *os.pipe()) for _ in range(2)]
    bots = [fork(partial(bare_bot, each[0], each[3], rounds)) for each in pipes]
    (_, to_first, from_first, _), (_, to_second, from_second, _) = pipes
    first = second = b"0"
    for _ in range(rounds):
        os.write(to_first, second)
        os.write(to_second, first)
        first, second = os.read(from_first, 1), os.read(from_second, 1)
    for bot in bots:
        os.waitpid(bot, 0)
    for end in (*pipes[0], *pipes[1]):
        os.close(end)


def bare_tournament(rounds):
    def work(job):
        for _ in range(job, MATCHES, JOBS):
            bare_match(rounds)

    for worker in [fork(partial(work, job)) for job in range(JOBS)]:
        os.waitpid(worker, 0)


def real_tournament(rounds, *more):
    options = [*more, "--seed", "1", "--rounds", str(rounds), "--jobs", str(JOBS)]
    subprocess.run([COMMAND, "tournament", "six", *options], check=True, capture_output=True)


if __name__ == "__main__":
    # pip compiles what it installs, but not an editable checkout.
    for root in ("core", "frontends", "rulesets"):
        compileall.compile_dir(ROOT / root, quiet=1)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        head = "import random\ndef choose(view, moves):\n    return "
        write_bots({f"six/bot{n}.py": head + move for n, move in enumerate(MOVES)})
        jobs = {
            "rpsls": partial(real_tournament, ROUNDS),
            "unconfined": partial(real_tournament, ROUNDS, "--unconfined"),
            "bare": partial(bare_tournament, ROUNDS),
            "rpsls, one round a match": partial(real_tournament, 1),
            "bare, one round a match": partial(bare_tournament, 1),
        }
        times = interleaved(
            {name: partial(seconds, job) for name, job in jobs.items()},
            int(sys.argv[1]) if sys.argv[1:] else 5,
        )
    for name, taken in times.items():
        print(f"{name}: {taken:.2f} s")
    target("Times as long as unconfined", times["rpsls"] / times["unconfined"], at_most=1.1)
    target("Times as long as bare forks and pipes", times["rpsls"] / times["bare"], at_most=3)
