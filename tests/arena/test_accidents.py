"""What a beginner's file can do by accident, and what it costs the bot."""

import re
import sys
from dataclasses import astuple
from pathlib import Path

import psutil
import pytest

import rpsls
from tests.support.bots import (
    PAPER,
    RANDOM_BOT,
    ROCK,
    against_rock,
    moves_in,
    run_tournament,
    write_bots,
)
from tests.support.command import SAMPLES, wait_until

pytestmark = pytest.mark.usefixtures("folder")
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux does this")


def test_the_sample_folder_gives_its_known_results():
    results = run_tournament(
        SAMPLES / "bots", rounds=15, move_seconds=0.5, overage_seconds=0, out="out", jobs=2
    )
    rows = {row.name: (row.format, row.forfeits) for row in results.standings}
    assert rows == {
        "copycat": ("rpsls", 0),
        "chatty": ("rpsls", 0),
        "kaggle_style": ("kaggle", 0),
        "contest_style": ("rpscontest", 0),
        "camp_style": ("fcc", 0),
        "hangs": ("rpsls", 5),
        "raises": ("rpsls", 7),
        "illegal": ("rpsls", 7),
    }
    faults = {fault.bot: f"{fault.kind} {fault.message}" for fault in results.faults}
    assert re.match(r"timeout hangs, round 4: hangs.py, line [23]", faults["hangs"])
    assert re.match(r"error raises, round 1: raises.py, line 2: IndexError", faults["raises"])
    assert re.match(r"illegal illegal, round 1: .*bazooka", faults["illegal"])
    assert re.match(r"load does_not_parse.py, line 1", faults["does_not_parse"])
    complete = [moves for moves in moves_in("out", "camp_style") if len(moves) == 15]
    assert complete == [["rock"] * 10 + ["paper"] * 5] * 4
    assert "thinking" not in str(results.to_dict())
    assert len(results.printed["chatty"]) == 4000


def bot_that_runs_in_round_3(statement):
    lines = [
        "import os, sys, time",
        "def choose(view, moves):",
        f" if view.played == 2: {statement}",
    ]
    return "\n".join([*lines, " return 'paper'"])


@pytest.mark.parametrize(
    ("statement", "kind", "expected"),
    [
        ("sys.exit(0)", "exit", "line 3: the bot called exit"),
        ("os._exit(0)", "exit", "ended or crashed"),
        ("input('move? ')", "error", "line 3: EOFError.*no keyboard"),
        ("choose(view, moves)", "error", "RecursionError"),
        ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
        ("view.mine.append('rock')", "error", "AttributeError"),
        ("xrange(3)", "error", "Python 2"),
        ("return None", "illegal", "returned None"),
        ("return True", "illegal", "returned True"),
        ("return 0", "illegal", "returned 0"),
        ("return 'r'", "illegal", "returned 'r'"),
        ("return object()", "illegal", "returned <object object>,"),
        ("time.sleep(60)", "timeout", "line 3: the bot took more than 0.5 s"),
        ("import re; re.match('(a+)+b', 'a' * 99)", "timeout", "took more than 0.5 s"),
        ("os.write(4, b'\\xff' * 50_000)", "error", "wrote into the pipe"),
        pytest.param("bytearray(1 << 32)", "error", "MemoryError.*1,024 MB", marks=on_linux),
    ],
)
def test_a_failure_forfeits_the_rounds_that_are_left(statement, kind, expected):
    results, row = against_rock(
        bot_that_runs_in_round_3(statement), move_seconds=0.5, overage_seconds=0
    )
    (fault,) = results.faults
    assert (fault.kind, row.mean, row.forfeits, row.losses) == (kind, 2 - 8, 1, 1)
    assert re.search(f"^bot, round 3: bot.py.*{expected}", fault.message)


@pytest.mark.parametrize(
    "statement",
    [
        "os.write(1, b'move rock\\n')",
        "sys.stdout.close()",
        "os.chdir(os.sep)",
        "sys.stdin.read()",
        "time.monotonic = time.sleep = None",
        "import threading; threading.Thread(target=time.sleep, args=(99,)).start()",
        "import numpy; return numpy.random.choice(['PAPER'])",
        "print('\\ud800 石头'.encode('utf-8', 'replace').decode())",
        pytest.param("os.fork()", marks=on_posix),
    ],
)
def test_odd_but_harmless_code_is_not_a_fault(statement):
    results, row = against_rock(bot_that_runs_in_round_3(statement), move_seconds=10)
    assert (results.faults, row.mean) == ((), 10)


@pytest.mark.parametrize("detached", [False, pytest.param(True, marks=on_linux)])
def test_a_bots_child_process_ends_with_it(detached):
    command = [sys.executable, "-c", "import time; time.sleep(99)"]
    start = f"import subprocess; child = subprocess.Popen({command}, start_new_session={detached})"
    results, row = against_rock(
        bot_that_runs_in_round_3(f"{start}; print(child.pid)"), move_seconds=10
    )
    child = int(results.printed["bot"])
    wait_until(lambda: not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie")
    assert row.mean == 10


def test_when_both_fail_in_one_round_the_rest_score_nothing():
    write_bots(
        {
            "a.py": bot_that_runs_in_round_3("1 / 0"),
            "b.py": bot_that_runs_in_round_3("1 / 0").replace("paper", "rock"),
        }
    )
    rows = [
        (row.name, row.mean, row.forfeits, row.wins)
        for row in run_tournament("a.py", "b.py").standings
    ]
    assert rows == [("a", 2, 1, 0), ("b", -2, 1, 0)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import nowhere", "line 1: ModuleNotFoundError"),
        ('print "hello"', "line 1.*Python 2"),
        ("while True: pass", "line 1: the bot took more than 2 s to load"),
        ("name = input()", "no keyboard"),
        ("exit()", "called exit"),
        (b"\0\1\2", "null bytes"),
        ("x = 1", "defines no bot"),
    ],
)
def test_a_file_that_does_not_load_is_left_out(source, expected):
    write_bots({"bot.py": source})
    results = run_tournament("bot.py", "random", "nash", load_seconds=2)
    assert [(fault.bot, fault.kind) for fault in results.faults] == [("bot", "load")]
    assert re.search(expected, results.faults[0].message)
    assert len(results.standings) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_loads_however_it_was_saved(encoding):
    source = f"# café\r\n{PAPER}\r\nif __name__ == '__main__': input()\r\n"
    assert against_rock(source.encode(encoding))[1].mean == 10


def test_a_bot_gets_its_helpers_and_data_but_no_classmates_file_hides_a_module():
    reader = "from pathlib import Path\nBEST = Path(__file__).with_name('best.txt').read_text()"
    write_bots(
        {
            "class/random.py": ROCK,
            "class/numpy.py": ROCK,
            "class/plan.py": reader,
            "class/best.txt": "paper",
            "class/ann.py": "import random, numpy, plan\nrandom.random(), numpy.zeros(1)\n"
            "def choose(view, moves): return plan.BEST",
        }
    )
    notes = []
    results = run_tournament("class", "random", tell=notes.append)
    assert {row.name for row in results.standings} == {"ann", "numpy", "class/random", "random"}
    assert results.faults == ()
    assert ("ann", "numpy", 10) in map(astuple, results.pairs)
    assert any("Skipped: plan.py" in note for note in notes)


def test_nothing_carries_over_from_one_match_to_the_next():
    source = """
        import os
        FIRST = not os.path.exists("seen.txt")
        open("seen.txt", "w").close()
        def choose(view, moves): return "paper" if FIRST else "scissors"
    """
    assert against_rock(source, repeats=3)[1].mean == 10
    assert not Path("seen.txt").exists()


def test_the_seed_reaches_every_source_of_chance_in_a_bot():
    source = """
        import random, secrets, numpy
        random.seed()
        draws = [
            random.getrandbits(50), random.Random().getrandbits(50), secrets.randbits(50),
            numpy.random.randint(2**30), numpy.random.default_rng().integers(2**50), hash("word"),
        ]
        print(*draws)
        def choose(view, moves): return moves[0]
    """
    first, same_seed, other_seed = (
        against_rock(source, seed=seed)[0].printed["bot"].split() for seed in (1, 1, 2)
    )
    assert first == same_seed
    assert [a != b for a, b in zip(first, other_seed, strict=True)] == [True] * 6


def test_a_newcomer_changes_no_other_pairs_result():
    write_bots(
        {
            "a.py": RANDOM_BOT,
            "b.py": RANDOM_BOT,
            "c.py": f"import random\nrandom.seed(0)\n{RANDOM_BOT}",
        }
    )
    before = run_tournament("a.py", "b.py", rounds=99)
    after = run_tournament("c.py", "b.py", "a.py", rounds=99)
    assert before.pairs[0] == after.pairs[0]


def test_too_few_bots_is_explained():
    write_bots({"bad.py": "def"})
    with pytest.raises(rpsls.RpslsError, match=r"(?s)two bots that load.*bad.py, line 1"):
        run_tournament("bad.py", "random")


def test_a_forfeited_round_costs_the_largest_loss():
    _, row = against_rock("def choose(view, moves): return 1 / 0", game="glico")
    assert row.mean == -6 * 10


def test_common_mistakes_come_with_their_fix():
    head = "import random\ncount = 0\ndef choose(view, moves): "
    mistakes = {
        "key": (head + "return {'rock': 1, 'spock': 2}[moves[4]]", '"lizard" and "Spock"'),
        "bare": ("def choose(): return 'rock'", "Write def choose(view, moves)"),
        "several": (head + "return view.ruleset.loses_to('rock')", "Return just one item"),
        "typo": (head + "return 'scisors'", 'They are "rock", "paper", "scissors"'),
        "shuffle": (head + "random.shuffle(moves)", "list(moves)"),
        "counter": (head + "count += 1", '"global count"'),
        "swapped": ("def choose(moves, view): return moves[0]", "wrong way round"),
        "silent": (head + "pass", "bot.py: choose (defined at line 3) returned None"),
    }
    write_bots({f"class/{name}/bot.py": source for name, (source, _) in mistakes.items()})
    write_bots({"class/unnamed/bot": ROCK})
    results = run_tournament("class", against="random", game="rpsls")
    messages = {fault.bot: fault.message for fault in results.faults}
    for name, (_, fix) in mistakes.items():
        assert fix in messages[name]
    assert "If bot is the bot, end its name with .py." in messages["unnamed"]
    (tip,) = results.tips["key"]
    assert 'never matches the key "spock"' in tip
