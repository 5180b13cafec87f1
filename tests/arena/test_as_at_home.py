"""A bot plays as it does on its author's machine, and a comment changes nothing."""

import random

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
        ("py2_quiet_division", "bot.py", "rpscontest", [R, P, R, P]),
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


def test_a_script_is_python_2_unless_only_python_3_can_parse_it():
    halves = 'output = "P" if 1 / 2 == 0 else "S"'
    first_lines = {
        "plain": "print('hi')",
        "old": "print None < 0, [a for a in 1, 2 for b in 3, 4]",
        "future": "from __future__ import division",
        "f_string": "name = f'{input}'",
        "keyword": "print('hi', end='')",
        "starred": "first, *rest = 'RPS'",
    }
    write_bots({f"all/{name}.py": f"{line}\n{halves}" for name, line in first_lines.items()})
    write_bots({"stone.py": ROCK})
    results = run_tournament("all", against="stone.py", rounds=2)
    assert (results.faults, results.tips) == ((), {})
    assert {row.name for row in results.standings if row.mean == 2} == {"plain", "old"}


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
