"""Checking and solving large rulesets, beside Nashpy."""

import json
import os
import random
import subprocess
import tempfile
import time
import warnings
from functools import partial
from itertools import combinations
from pathlib import Path

import rpsls
from tests.benchmarks.measure import in_fresh_process, interleaved, seconds, target
from tests.support.command import COMMAND


def lopsided(folder, size):
    """A ruleset in which a coin decides each pair, and its payoffs."""
    coin, payoffs, lines = random.Random(size), [[0] * size for _ in range(size)], []
    for pair in combinations(range(size), 2):
        winner, loser = pair if coin.random() < 0.5 else pair[::-1]
        payoffs[winner][loser], payoffs[loser][winner] = 1, -1
        lines.append(f'"Thing{winner} soundly defeats thing{loser}",\n')
    path = folder / f"lopsided-{size}.toml"
    path.write_text(
        f"gestures = {[f'thing{n}' for n in range(size)]}\nrules = [\n{''.join(lines)}]"
    )
    return path, payoffs


def cold_check(path):
    return seconds(lambda: rpsls.check(path).best_mix.items())


def beside_nashpy(folder):
    import nashpy

    from rpsls_balance.analysis import _cached_balance

    warnings.simplefilter("ignore")
    for size in (5, 7, 25, 101):
        path, payoffs = lopsided(folder, size)
        game = nashpy.Game(payoffs)
        jobs = {
            "rpsls, reading included": lambda p=path: (
                _cached_balance.cache_clear(),
                rpsls.check(p),
            ),
            "Nashpy linear_program": game.linear_program,
        }
        if size < 9:
            jobs["Nashpy support_enumeration"] = lambda g=game: list(g.support_enumeration())
        mix = list(rpsls.check(path).best_mix.values())
        assert max(abs(game.linear_program()[0] - mix)) < 1e-6
        times = interleaved({name: lambda j=job: seconds(j) for name, job in jobs.items()}, 5)
        print(f"{size} gestures: " + "; ".join(f"{n} {t * 1000:.1f} ms" for n, t in times.items()))
    cold = min(in_fresh_process(cold_check, str(path)) for _ in range(3))
    target("5,050 sentences checked and solved, imports included, seconds", cold, at_most=1)


def solving():
    """The solver alone, on each kind of game that needs it."""
    import numpy as np

    from rpsls_balance.equilibrium import solve

    for size, limit in ((101, 1), (1001, 60)):
        draw, shape = np.random.default_rng(0).choice, (size, size)
        cycle = np.where(np.subtract(*np.indices(shape)) % 2, 1, -1)
        cycle[0, 1] *= -1
        kinds = {
            "a cycle with one pair reversed": cycle,
            "random winners": draw([-1, 1], shape),
            "random points from 0 to 5": draw(range(-5, 6), shape),
            "nine pairs in ten tied": draw([-1, 0, 1], shape, p=[0.05, 0.9, 0.05]),
        }
        for kind, results in kinds.items():
            payoffs = (np.triu(results, 1) - np.triu(results, 1).T).astype(float)
            started = time.process_time()
            mix = np.array(solve(payoffs), dtype=float)
            took = time.process_time() - started
            assert (payoffs @ mix).max() < 1e-6
            target(f"Solving {size:,} gestures, {kind}, processor seconds", took, at_most=limit)


def whole_command(path):
    started = time.perf_counter()
    process = subprocess.Popen([COMMAND, "check", "--json", path], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def cycles(folder):
    paths = {size: folder / f"cycle-{size}.toml" for size in (101, 1001)}
    for size, path in paths.items():
        path.write_text(f'gestures = {[f"g{n}" for n in range(size)]}\ncycle = "beats-next"')
    times = interleaved({s: lambda p=path: whole_command(p)[0] for s, path in paths.items()}, 7)
    target("The command on 1,001 gestures over 101", times[1001] / times[101], at_most=10)
    target("Its peak MB", whole_command(paths[1001])[1], at_most=300)


def as_grid(folder, size):
    names = [f"thing{n}" for n in range(size)]
    rows = zip(names, lopsided(folder, size)[1], strict=True)
    lines = [["", *names], *([name, *map(str, row)] for name, row in rows)]
    (path := folder / f"grid-{size}.csv").write_text("\n".join(map(",".join, lines)))
    return str(path)


def grids(folder):
    small, large = as_grid(folder, 101), as_grid(folder, 1001)
    cold = min(in_fresh_process(cold_check, small) for _ in range(3))
    target("A lopsided 101 by 101 grid, imports included, seconds", cold, at_most=0.5)
    took, peak = whole_command(large)
    print(f"The command on 1,001 by 1,001: {took:.1f} s, {peak:.0f} MB")
    target("Time for each cell, 1,001 over 101", took / 1001**2 / (cold / 101**2), at_most=1.5)


def as_readme(folder, sections):
    words = (Path(__file__).parents[2] / "docs" / "rooms.md").read_text("utf-8").split()
    coin = random.Random(sections)
    prose = [
        f"## Part {n}\n\n{' '.join(coin.sample([w for w in words if w.isalpha()], 120))}.\n"
        for n in range(sections)
    ]
    rules = "- Heron beats newt\n- Newt beats gnat\n- Gnat beats heron\n"
    (path := folder / f"readme-{sections}.md").write_text("\n".join([rules, *prose]))
    return path


def in_each_shape(folder, size):
    """Return files with the same rules, whose number grows as the square of the size."""
    payoffs = lopsided(folder, size)[1]
    names = [f"thing{n}" for n in range(size)]
    beats = {
        a: [b for b, gain in zip(names, row, strict=True) if gain > 0]
        for a, row in zip(names, payoffs, strict=True)
    }
    wins = [(a, b) for a in names for b in beats[a]]
    texts = {
        "rows.csv": "\n".join(map(",".join, [("Winner", "Loser"), *wins])),
        "map.json": json.dumps(beats),
        "list.txt": "\n".join(map(" beats ".join, wins)),
    }
    for name, text in texts.items():
        (folder / f"{size}-{name}").write_text(text)
    paths = {name: folder / f"{size}-{name}" for name in texts}
    return paths | {
        "grid.csv": as_grid(folder, size),
        "README.md": as_readme(folder, size**2 // 100),
    }


def growth(folder):
    catalogue = rpsls.Catalogue()

    def read(path):
        gestures = ["heron", "newt", "gnat"] if str(path).endswith(".md") else []
        return seconds(lambda: catalogue.load(path, gestures=gestures))

    small, large = in_each_shape(folder, 100), in_each_shape(folder, 316)
    for name in small:
        times = interleaved({path: partial(read, path) for path in (small[name], large[name])}, 3)
        ratio = times[large[name]] / times[small[name]]
        target(f"{name}: ten times the size over {times[small[name]]:.2f} s", ratio, at_most=13)


def suggestions(folder):
    for size in (24, 25):
        path = lopsided(folder, size)[0]
        took = seconds(lambda p=path: rpsls.check(p, suggest=True))
        target(f"The fewest changes for {size} gestures, seconds", took, at_most=2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cycles(Path(scratch))
        grids(Path(scratch))
        growth(Path(scratch))
        suggestions(Path(scratch))
        beside_nashpy(Path(scratch))
        solving()
