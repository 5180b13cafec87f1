"""A round robin of six small files, beside an earlier rpsls. Give the path of its command."""

import compileall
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


def hold(command, folder):
    arguments = [command, "tournament", folder, "--seed", "1"]
    return seconds(partial(subprocess.run, arguments, check=True, capture_output=True))


if __name__ == "__main__":
    # pip compiles what it installs, the earlier rpsls included, but not an editable checkout.
    for root in ("core", "frontends", "rulesets"):
        compileall.compile_dir(ROOT / root, quiet=1)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for imports in ("random", "random,numpy"):
            head = f"import {imports}\ndef choose(view, moves):\n    return "
            write_bots({f"with-{imports}/bot{n}.py": head + move for n, move in enumerate(MOVES)})
            jobs = {"now": COMMAND, "then": sys.argv[1]}
            times = interleaved(
                {k: partial(hold, v, f"with-{imports}") for k, v in jobs.items()},
                int(sys.argv[2]) if sys.argv[2:] else 3,
            )
            label = f"Importing {imports}: {times['then']:.1f} s over {times['now']:.1f} s"
            target(label, times["then"] / times["now"], at_least=4)
