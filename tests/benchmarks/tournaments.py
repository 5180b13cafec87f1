"""Tournaments beside kaggle-environments: the same games, their speed, and how they scale."""

import compileall
import json
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import rpsls
from tests.benchmarks.measure import in_fresh_process, interleaved, megabytes, seconds, target
from tests.support.bots import RANDOM_BOT, write_bots

# Each writes down all that it is shown, and what it plays.
AGENT = """
from kaggle_environments.envs.rps.utils import get_score
diary, tally = [], 0
def agent(observation, configuration):
    global tally
    last = observation.get("lastOpponentAction", 0)
    tally += int(get_score(last, 1))
    move = ({formula}) % configuration.signs
    if {keeps_diary}:
        keys = ("signs", "episodeSteps", "actTimeout", "tieRewardThreshold")
        settings = [configuration[key] for key in keys]
        diary.append([dict(observation), settings, move])
        if observation.step == configuration.episodeSteps - 2:
            import json
            with open({diary!r}, "w") as file:
                json.dump(diary, file)
    return move
"""
KAGGLES_SPARE_SECONDS = 60
FORMULAS = {
    "a": "last * 2 + observation.step // 7 + observation.reward",
    "b": "last + observation.step * observation.step // 5 + tally",
}
BROKEN = {
    "syntax": "def choose(view, moves)",
    "raises": "def choose(view, moves): return view.theirs[5]",
    "illegal": "def choose(view, moves): return 'bazooka'",
    "exits": "import os\ndef choose(view, moves): os._exit(1)",
    "hangs": "def choose(view, moves):\n    while True: pass",
}


def write_agents(keeps_diary):
    for name, formula in FORMULAS.items():
        diary = str(Path(f"{name}.json").resolve())
        write_bots(
            {f"{name}.py": AGENT.format(formula=formula, keeps_diary=keeps_diary, diary=diary)}
        )


def on_kaggle(signs):
    from kaggle_environments import make

    steps = make("rps", {"signs": signs, "episodeSteps": 1001}).run(["a.py", "b.py"])
    assert len(steps) == 1001
    return steps[-1][0].observation.reward


def here(signs, repeats=1, keeps_diary=True):
    game = {3: "classic", 5: "rpsls"}[signs]
    settings = {"repeats": repeats, "jobs": 1, "overage_seconds": KAGGLES_SPARE_SECONDS}
    # The agents write their diaries outside their scratch folders.
    settings["unconfined"] = keeps_diary
    results = rpsls.tournament(["a.py", "b.py"], game=game, **settings)
    assert not results.faults
    return results.pairs[0].mean


def same_as_kaggle():
    write_agents(keeps_diary=True)
    for signs in (3, 5):
        seen = []
        for runner in (on_kaggle, here):
            reward = runner(signs)
            seen.append(
                [reward, *(json.loads(Path(f"{name}.json").read_text()) for name in FORMULAS)]
            )
            for name in FORMULAS:
                Path(f"{name}.json").unlink()
        assert seen[0] == seen[1]
        print(f"{signs} signs: the same observations, moves and running reward in all 1,000 rounds")


def speed():
    compileall.compile_dir(Path(rpsls.__file__).parent, quiet=1)
    write_agents(keeps_diary=False)
    matches = 10
    times = interleaved(
        {
            "rpsls": lambda: seconds(lambda: here(3, matches, keeps_diary=False)) / matches,
            "kaggle-environments": lambda: seconds(lambda: on_kaggle(3)),
        },
        11,
    )
    print("; ".join(f"{name} {1000 / taken:,.0f} rounds a second" for name, taken in times.items()))
    target("Speed over Kaggle's", times["kaggle-environments"] / times["rpsls"], at_least=8)


def two_jobs():
    """Beside the most that this machine allows: two halves in processes that share nothing."""
    bots, repeats = ["random", "novice", "hunter", "nash", "oracle"], 30

    def timed_tournament(jobs):
        return seconds(lambda: rpsls.tournament(bots, repeats=repeats, jobs=jobs, seed=1))

    def halves():
        program = f"import rpsls; rpsls.tournament({bots}, repeats={repeats // 2}, jobs=1, seed=1)"
        pair = [subprocess.Popen([sys.executable, "-c", program]) for _ in range(2)]
        return seconds(lambda: [process.wait() for process in pair])

    times = interleaved(
        {1: partial(timed_tournament, 1), 2: partial(timed_tournament, 2), "halves": halves}, 5
    )
    target("Two jobs over one", times[1] / times[2], at_least=1.7)
    print(f"Two unconnected halves over one job: {times[1] / times['halves']:.2f}")


def whole_class(repeats):
    settings = {"game": "classic", "rounds": 100, "move_seconds": 0.25, "out": f"out-{repeats}"}
    settings["overage_seconds"] = 0
    found = []
    taken = seconds(lambda: found.append(rpsls.tournament(["class"], repeats=repeats, **settings)))
    assert len(found[0].standings) == 29, found[0].faults
    assert {fault.bot for fault in found[0].faults} == set(BROKEN)
    return taken, megabytes()


def growth():
    styles = [
        RANDOM_BOT,
        "import random\ndef agent(obs, conf): return random.randrange(3)",
        "import random\ndef player(prev_play): return prev_play or random.choice('RPS')",
        "import random\noutput = random.choice('RPS' + input)",
    ]
    write_bots({f"class/bot{n}.py": styles[n % 4] for n in range(25)})
    write_bots({f"class/{name}.py": source for name, source in BROKEN.items()})
    short, long = (in_fresh_process(whole_class, repeats) for repeats in (1, 10))
    print(f"Thirty bots: 406 matches in {short[0]:.0f} s; 4,060 in {long[0]:.0f} s")
    target("Ten times the matches, time", long[0] / short[0], at_most=12)
    print(f"The main process's peak memory: {short[1]:.1f} MB, then {long[1]:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for part in (same_as_kaggle, speed, two_jobs, growth):
            part()
