"""Which file is entered, and which other files it is given."""

import os
import tracemalloc

import pytest

from rpsls_arena.entering.entrants import from_files
from rpsls_arena.entering.sources import Holds, what_it_holds
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots

pytestmark = pytest.mark.usefixtures("folder")
HEAD = "from pathlib import Path\ndef choose(view, moves): return "
# Nothing in its source names the file.
READS_BY_GAME = HEAD + "open(view.ruleset.name + '.' + 'txt').read()"
READS_BY_STEM = HEAD + "Path(__file__).with_suffix('.txt').read_text()"


def play(*entrants):
    """Each bot's mean in one round against rock, its fault, and the results."""
    write_bots({"field/stone.py": ROCK})
    results = run_tournament(*entrants, against="field/stone.py", rounds=1)
    means = {row.name: row.mean for row in results.standings if not row.forfeits}
    return means, {fault.bot: fault.message for fault in results.faults}, results


def test_a_submission_goes_whole():
    above = HEAD + "(Path(__file__).parents[1] / 'data' / 'best').read_text()"
    write_bots(
        {
            "class/ann/bot.py": READS_BY_GAME,
            "class/ann/classic.txt": "paper",
            "class/bo/bot.py": READS_BY_GAME,
            "class/bo/classic.txt": "scissors",
            "class/cy/src/bot.py": above,
            "class/cy/data/best": "paper",
        }
    )
    assert play("class")[:2] == ({"ann": 1, "bo": -1, "cy": 1}, {})


def test_a_plain_folder_shares_all_but_its_bots_and_results():
    write_bots(
        {
            "all/data.py": READS_BY_GAME,
            "all/classic.txt": "paper",
            # This looks like a bot until it is loaded.
            "all/plans.py": 'def cover(view, moves): return "paper"',
            "all/planner.py": "from plans import cover as choose",
            "all/importer.py": "import data\ndef choose(view, moves): return 'paper'",
            "all/reader.py": HEAD + "open('data.py') and 'paper'",
            "all/seer.py": HEAD + "open('out/tournament.json') and 'paper'",
            "all/out/tournament.json": "{}",
        }
    )
    means, faults, _ = play("all")
    assert means == {"data": 1, "planner": 1}
    assert set(faults) == {"importer", "reader", "seer"}
    assert all("no other bot and no results" in message for message in faults.values())


def test_results_that_are_written_among_the_bots_and_old_versions_are_kept_from_them():
    lister = (
        f"import os\nprint(*sorted(os.listdir()))\n{PAPER}\n'tournament.json', 'matches', '*.html'"
    )
    write_bots({"all/a.py": lister, "all/b.py": ROCK, "all/old/b.py": PAPER, "all/data.csv": ""})
    run_tournament("all", out="all")
    for entrants, listing in [
        (["all"], ".home a.py data.csv"),
        (["all/a.py", "nash"], ".home a.py"),
    ]:
        results = run_tournament(*entrants)
        assert (results.printed["a"].strip(), len(results.standings)) == (listing, 2)


def test_a_bot_at_the_top_of_a_class_gets_no_students_file():
    late = HEAD + "open('ann/bot.py') and 'paper'"
    write_bots({"class/ann/bot.py": PAPER, "class/bo/bot.py": ROCK, "class/late.py": late})
    means, faults, _ = play("class")
    assert (means, list(faults)) == ({"ann": 1, "bo": 0}, ["late"])


def test_a_late_entry_gets_no_other_loose_file_and_takes_no_students_name():
    write_bots(
        {
            f"class/{name}_1{n}_900{n}_bot.py": ROCK
            for n, name in enumerate(["ann", "bo", "cy", "di"])
        }
    )
    lister = f"import os\nprint(*sorted(os.listdir()))\n{PAPER}"
    write_bots({"class/ann.py": lister, "class/marks.csv": "dummy", "class/late.js": ""})
    means, _, results = play("class")
    assert means == {"ann": 0, "bo": 0, "cy": 0, "di": 0, "class/ann": 1}
    assert results.printed["class/ann"].split() == [".home", "ann.py"]


def test_a_file_by_itself_gets_what_it_names_and_what_shares_its_stem():
    write_bots(
        {
            "stem.py": READS_BY_STEM,
            "stem.txt": "paper",
            "game.py": READS_BY_GAME,
            "classic.txt": "paper",
            "seer.py": HEAD + "open('out/tournament.json') and 'paper'",
            "out/tournament.json": "{}",
            "nosy.py": HEAD + "open('.secrets/key') and 'paper'",
            ".secrets/key": "dummy",
        }
    )
    means, faults, _ = play("stem.py", "game.py", "seer.py", "nosy.py")
    assert (means, set(faults)) == ({"stem": 1}, {"game", "seer", "nosy"})
    assert "enter the folder" in faults["game"]


def test_in_a_folder_too_large_to_share_each_bot_gets_what_it_names():
    write_bots({"all/a.py": READS_BY_STEM, "all/a.txt": "paper", "all/film": bytes(21 << 20)})
    assert play("all")[:2] == ({"a": 1}, {})


def test_each_student_enters_their_uppermost_and_then_latest_bot():
    method = "    def choose(self, view, moves): return {!r}\n"
    # In order of time.
    files = {
        "deep/bot.py": PAPER,
        "deep/old/bot.py": ROCK,
        "late/z.py": ROCK,
        "late/final.py": PAPER,
        "late/test_final.py": "from final import choose",
        "late/notes.py": "this does not parse",
        "importer/bot.py": f"import baseline\n{PAPER}",
        "importer/baseline.py": ROCK,
        "played/bot.py": PAPER,
        "played/play.py": "from bot import choose\nchoose(input(), [])",
        "tools/src/bot.py": PAPER,
        "tools/board.py": "class Board(set): pass",
        "classes/bot.py": f"class A:\n{method.format('rock')}class B:\n{method.format('paper')}",
        "broken/old/bot.py": PAPER,
        "broken/bot.py": "def choose(view, moves) return 'paper'",
    }
    for time, (name, source) in enumerate(files.items()):
        write_bots({f"class/{name}": source})
        os.utime(f"class/{name}", (1e9 + time,) * 2)
    means, faults, _ = play("class")
    assert means == dict.fromkeys(["deep", "late", "importer", "played", "tools", "classes"], 1)
    assert list(faults) == ["broken"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("if True:\n    def choose(a, b): pass", Holds.OWN_BOT),
        ("def go(observation, configuration): pass", Holds.OWN_BOT),
        ("class Mine(Player): pass", Holds.OWN_BOT),
        ("print 'hi'\noutput = 'R'", Holds.OWN_BOT),
        ("def f():\n    x = 1\n  y = 2\ndef choose(view, moves): pass", Holds.OWN_BOT),
        ("from brain import choose", Holds.IMPORTED_BOT),
        ("from bot import choose\nprint(choose(0, 0))", Holds.NO_BOT),
        ("def count(items):\n    output = 'R'\n    choose = 1", Holds.NO_BOT),
        ("# def choose(view, moves):\n'agent' +", Holds.NO_BOT),
    ],
)
def test_only_code_says_whether_a_file_is_a_bot(source, expected):
    assert what_it_holds(source) is expected


@pytest.mark.parametrize("arguments", [["all"], [f"all/bot{n}.py" for n in range(30)]])
def test_data_that_many_bots_use_is_held_once(arguments):
    size = 2 << 20
    reader = HEAD + "open('data.txt').read(5)"
    write_bots({f"all/bot{n}.py": reader for n in range(30)} | {"all/data.txt": b"x" * size})
    tracemalloc.start()
    try:
        entrants = [entrant for argument in arguments for entrant in from_files(argument)]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [len(entrant.helpers["data.txt"]) for entrant in entrants] == [size] * 30
    assert peak < 4 * size
