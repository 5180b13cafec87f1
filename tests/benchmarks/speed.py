"""Rounds a second beside OpenSpiel and PettingZoo, growth with length, and start-up time."""

import compileall
import random
import sys
import time

import rpsls
from tests.benchmarks.measure import in_fresh_process, interleaved, megabytes, seconds, target

ROUNDS = 1000
STAGE = f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS})"


def play(rules, rounds):
    match = rpsls.Match(rules, rounds=rounds, seed=1)
    bots = [rpsls.bot("random", rules, seed) for seed in (1, 2)]
    while match.outcome is None:
        for seat, bot in enumerate(bots):
            match.submit(seat, bot.choose(match.view(seat), match.moves(seat)))
    return match


def peers():
    import pyspiel
    from open_spiel.python import rl_environment
    from pettingzoo.classic import rps_v2

    rules, game = rpsls.load("classic"), pyspiel.load_game(STAGE)
    spiel, zoo = rl_environment.Environment(game), rps_v2.parallel_env(max_cycles=ROUNDS)

    def environment():
        step = spiel.reset()
        while not step.last():
            step = spiel.step(
                [random.choice(legal) for legal in step.observations["legal_actions"]]
            )

    def raw_state():
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_actions([random.choice(state.legal_actions(seat)) for seat in (0, 1)])

    def petting_zoo():
        zoo.reset()
        while zoo.agents:
            zoo.step({agent: random.randrange(3) for agent in zoo.agents})

    matches = {
        "rpsls Match": lambda: play(rules, ROUNDS),
        "OpenSpiel rl_environment": environment,
        "OpenSpiel raw state": raw_state,
        "PettingZoo rps_v2": petting_zoo,
    }
    times = interleaved({name: lambda job=job: seconds(job) for name, job in matches.items()}, 40)
    for name, taken in times.items():
        ratio = taken / times["rpsls Match"]
        print(f"{name}: {ROUNDS / taken:,.0f} rounds a second; rpsls is {ratio:.2f} times that")
    ratio = times["OpenSpiel rl_environment"] / times["rpsls Match"]
    target("Speed over rl_environment", ratio, at_least=2)


def long_match(rounds):
    rules, before = rpsls.load("classic"), megabytes()
    started = time.perf_counter()
    match = play(rules, rounds)
    played = time.perf_counter()
    again = rpsls.Match.from_json(match.to_json())
    stored = time.perf_counter()
    assert again.outcome == match.outcome
    return played - started, stored - played, megabytes() - before, megabytes()


def growth():
    short, long = (
        [min(column) for column in zip(*runs, strict=True)]
        for runs in (
            [in_fresh_process(long_match, rounds) for _ in range(3)] for rounds in (10**5, 10**6)
        )
    )
    for number, label in enumerate(["time to play", "time to save and load", "added memory"]):
        target(f"Ten times the rounds, {label}", long[number] / short[number], at_most=13)
    target("A million rounds played, saved and loaded, peak MB", long[3], at_most=300)


def rematches(count):
    sitting = rpsls.Sitting(rpsls.load("classic"))
    for _ in range(count):
        sitting.play_bots()
        sitting.submit(0, "rock")
        sitting.rematch()


def many_matches():
    times = interleaved({n: lambda n=n: seconds(lambda: rematches(n)) for n in (300, 3000)}, 5)
    target("Ten times the rematches, time", times[3000] / times[300], at_most=13)


def start_up():
    import pexpect

    from tests.support.command import COMMAND, ROOT

    def until_prompt(*command):
        started = time.perf_counter()
        with pexpect.spawn(command[0], list(command[1:])) as child:
            child.expect("> ")
            return time.perf_counter() - started

    imports = "import click, pluggy, tomllib, importlib.metadata, rich.console; input('> ')"
    jobs = {
        "rpsls": lambda: until_prompt(COMMAND, "play", "--frontend", "cli"),
        "imports": lambda: until_prompt(sys.executable, "-c", imports),
    }
    # pip compiles what it installs, the peers included, but not an editable checkout.
    for root in ("core", "frontends", "rulesets"):
        compileall.compile_dir(ROOT / root, quiet=1)
    times = interleaved(jobs, 31)
    print(
        f"First prompt: {times['rpsls'] * 1000:.0f} ms; imports: {times['imports'] * 1000:.0f} ms"
    )
    target("Start-up over the bare imports", times["rpsls"] / times["imports"], at_most=1.6)


if __name__ == "__main__":
    peers()
    growth()
    many_matches()
    start_up()
