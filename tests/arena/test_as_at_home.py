"""A bot plays as it does on its author's machine, and a comment changes nothing."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.bots import PAPER, ROCK, against_rock, moves_in, run_tournament, write_bots
from tests.support.command import SAMPLES

pytestmark = pytest.mark.usefixtures("folder")

R, P, S = "rock", "paper", "scissors"


def sample(name):
    return (SAMPLES / "more-bots" / f"{name}.py").read_bytes()


@pytest.mark.parametrize(
    ("name", "entry", "kind", "moves"),
    [
        ("same_object", "bot.py", "move-learn", [P, S, R, P]),
        ("cell_magic", "bot.py", "kaggle", [R, P, S, R]),
        ("two_histories", "bot.py", "histories", [S, R, R, R]),
        ("two_histories", "bot.py:move", "histories", [S, R, R, R]),
        ("not_kaggle", "bot.py", "histories", [P, R, R, R]),
        ("py2_quiet_division", "bot.py", "rpscontest", [P, P, P, P]),
        ("py2_quiet_division", "python2:bot.py", "python2", [R, P, R, P]),
    ],
)
def test_each_sample_plays_its_own_moves(name, entry, kind, moves):
    _, row = against_rock(sample(name), entry, rounds=4, out="out")
    assert (row.format, moves_in("out", row.name)) == (kind, [moves])


def test_learn_gets_the_very_object_that_move_returned():
    source = """
        class Bot:
            def move(self):
                self.last = "".join(["Pa", "per"])
                return self.last
            def learn(self, mine, theirs):
                assert mine is self.last
    """
    assert against_rock(source)[1].mean == 10


@pytest.mark.parametrize(
    "source",
    [
        f"# My coding club bot, by Ren\xe9e\n{PAPER}".encode("cp1252"),
        f"# Ren\xe9e, coding: latin-1\n{PAPER}\nassert len('\xe9') == 1".encode("latin-1"),
        '# no __future__ division here\nprint "hi"\noutput = "P" if 1 / 2 == 0 else "R"',
        'from __future__ import division\nprint "hi"\noutput = "P" if 1 / 2 else "R"',
        f"{PAPER.replace('view, moves', 'a, b')}\ndef f(x): return x  # lastOpponentAction",
    ],
)
def test_only_code_decides_how_a_file_is_read(source):
    assert against_rock(source)[1].mean == 10


COMPARES_IN_LOWER_CASE = """
def choose(view, moves):
    last = view.theirs[-1] if view.theirs else "rock"
    {line}
    return "paper" if last == "spock" else "rock"
"""


@pytest.mark.parametrize(
    ("line", "has_tip"),
    [
        ("pass", True),
        ("# Should I use last.lower()?", True),
        ("hint = 'try last.lower()'", True),
        ("last = last.lower()", False),
        ("last = last.lower ()", False),
        ("last = last.casefold()", False),
        ("(last,) = map(str.lower, [last])", False),
    ],
)
def test_only_code_that_changes_case_silences_the_tip_about_spelling(line, has_tip):
    results, _ = against_rock(COMPARES_IN_LOWER_CASE.format(line=line), game="rpsls")
    assert ('Write "Spock"' in str(results.tips)) == has_tip


@pytest.mark.parametrize("mention", ["# I do not use numpy.", "NOTE = 'numpy'"])
@pytest.mark.parametrize("file", ["bot.py", "helper.py", "notes.txt"])
def test_mentioning_numpy_does_not_change_a_bots_random_numbers(mention, file):
    bot = f"import helper, random\nprint(random.Random().random())\nopen('notes.txt')\n{PAPER}"
    files = {"bot.py": bot, "helper.py": "", "notes.txt": "", "stone.py": ROCK}

    def printed(files):
        write_bots(files)
        return run_tournament("bot.py", "stone.py").printed["bot"]

    assert printed(files) == printed(files | {file: f"{files[file]}\n{mention}"})


def test_a_functions_docstring_does_not_change_its_random_numbers():
    def bot(view, moves):
        print(random.Random().random())
        return "paper"

    before = run_tournament(bot, "random").printed["bot"]
    bot.__doc__ = "This does not use numpy."
    assert run_tournament(bot, "random").printed["bot"] == before


@pytest.mark.parametrize("mention", ["# For my class project.", "NOTE = 'class A'"])
def test_mentioning_a_class_does_not_make_one_file_enough_for_a_tournament(mention):
    write_bots({"bot.py": f"{mention}\n{PAPER}"})
    with pytest.raises(ValueError, match="also give it to --against"):
        run_tournament("bot.py")


def test_one_file_of_two_classes_is_enough_however_they_are_spaced():
    method = "    def choose(self, view, moves): return 'rock'\n"
    write_bots({"bot.py": f"class\tA:\n{method}class\tB:\n{method}"})
    assert [row.name for row in run_tournament("bot.py").standings] == ["bot:A", "bot:B"]


def test_mentioning_output_does_not_make_a_file_an_rpscontest_script():
    write_bots({"bot.py": 'print "hi"  # no output yet'})
    (fault,) = run_tournament("rpscontest:bot.py", "random", "nash").faults
    assert fault.kind == "load"


def test_a_docstring_does_not_make_a_folder_one_bot():
    write_bots({"all/__init__.py": '"""Bots of my class."""', "all/a.py": ROCK, "all/b.py": PAPER})
    assert [row.name for row in run_tournament("all").standings] == ["b", "a"]


@pytest.mark.parametrize(
    ("lines", "has_tip"),
    [
        ("x = 3 / 2", True),
        ("x = [3]; x[0] /= 2; assert x == [1.5]", True),
        ("x = 4 / 2 + 3 / 2.0 + 3 // 2  # 3 / 2", False),
        ("from __future__ import division; x = 3 / 2", False),
    ],
)
def test_a_division_that_python_2_would_round_gets_a_tip(lines, has_tip):
    results, row = against_rock(f'\n{lines}\noutput = "P"')
    tips = str(results.tips)
    assert row.mean == 10
    assert ("line 2" in tips and "python2:bot.py" in tips) == has_tip


@pytest.mark.parametrize(("length", "has_tip"), [(999, True), (998, False)])
def test_a_kaggle_bot_that_fails_only_in_round_1000_gets_a_tip(length, has_tip):
    source = f"def agent(obs, conf): return ([1] * {length})[obs.step]"
    results, row = against_rock(source, rounds=1000)
    assert row.forfeits == 1
    assert ("999 rounds" in str(results.tips)) == has_tip


def test_python_2_is_only_for_rpscontest_scripts():
    write_bots({"bot.py": PAPER, "a.py": ROCK, "b.py": ROCK})
    (fault,) = run_tournament("python2:bot.py", "a.py", "b.py").faults
    assert "never sets output" in fault.message


def test_python_2_needs_no_cache_folder():
    # Nobody can make a folder inside a file, not even root.
    Path("file").touch()
    script = (
        "import fissix, pathlib\n"
        "fissix.CACHE_DIR = pathlib.Path('file/cache')\n"
        "from rpsls_arena.running.bot_host.python2 import compile_python2\n"
        "exec(compile_python2(b'print 7', 'bot.py'))"
    )
    process = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert process.stdout == "7\n"
