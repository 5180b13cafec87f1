"""The standings, the JSON, the spreadsheet and the report."""

import csv
import json
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import rpsls
from rpsls_arena.running.confinement import CannotConfine
from rpsls_cli.command import command
from tests.support.bots import PAPER, RANDOM_BOT, ROCK, run_tournament, write_bots
from tests.support.command import run

pytestmark = pytest.mark.usefixtures("folder")


def test_the_json_has_its_promised_shape():
    write_bots({"rocky.py": ROCK, "sheet.py": PAPER})
    arguments = ["rocky.py", "sheet.py", "--game", "glico", "--rounds", 10, "--repeats", 2]
    counts = {"format": "rpsls", "matches": 2, "ties": 0, "forfeits": 0, "interval": 0}
    assert json.loads(run("tournament", *arguments, "--seed", 7, "--json").stdout) == {
        "seed": 7,
        "standings": [
            {"name": "sheet", "wins": 2, "losses": 0, "mean": 60, **counts},
            {"name": "rocky", "wins": 0, "losses": 2, "mean": -60, **counts},
        ],
        "pairs": [{"a": "rocky", "b": "sheet", "mean": -60}],
        "faults": [],
    }


def test_the_result_is_the_same_whatever_the_jobs_and_the_order():
    write_bots({"dice.py": RANDOM_BOT, "x/twin.py": RANDOM_BOT, "y/twin.py": RANDOM_BOT})
    entrants = ["oracle", "dice.py", "x", "y/twin.py"]
    settings = {"rounds": 50, "repeats": 2}
    alone = run_tournament(*entrants, **settings)
    assert {row.name for row in alone.standings} == {"oracle", "dice", "x/twin", "y/twin"}
    assert run_tournament(*entrants[::-1], **settings, jobs=2) == alone
    with ThreadPoolExecutor(3) as threads:
        assert run_tournament(*entrants, **settings, executor=threads) == alone
    assert run_tournament(*entrants, **settings, seed=2).pairs != alone.pairs


def test_the_interval_uses_students_t_and_the_seats_swap():
    (row, _) = run_tournament("random", "nash", rounds=100, repeats=10, out="out").standings
    matches = [rpsls.Match.from_json(path.read_bytes()) for path in Path("out/matches").iterdir()]
    views = [match.view(match.names.index(row.name)) for match in matches]
    nets = [view.wins - view.losses for view in views]
    assert sum(view.seat for view in views) == 5
    assert row.mean == pytest.approx(statistics.mean(nets))
    # From a table of Student's t, for nine degrees of freedom.
    assert row.interval == pytest.approx(2.262 * statistics.stdev(nets) / 10**0.5, rel=1e-3)


def test_it_says_which_differences_are_within_chance():
    assert len(run_tournament("random", "nash", rounds=200, repeats=8).within_chance) == 1
    assert run_tournament("oracle", "novice", rounds=200, repeats=8).within_chance == ()
    process = run("tournament", "random", "nash", "--rounds", 200, "--seed", 1, "--jobs", 1)
    *_, headings, first, second = process.stdout.splitlines()
    assert headings.endswith("Lead")
    assert first.endswith("~ may be chance")
    assert "~" not in second


def test_with_a_field_the_summary_is_one_table():
    write_bots({"rocky.py": ROCK, "sheet.py": PAPER})
    field = ["--against", "rocky.py", "--against", "sheet.py"]
    output = run("tournament", "rocky.py", "sheet.py", *field, "--rounds", 10, "--jobs", 1).stdout
    assert [line.split()[:10] for line in output.splitlines()[3:]] == [
        ["1", "sheet", "rpsls", "5", "5", "0", "0", "+5.00", "0.00", "+0.00"],
        ["2", "rocky", "rpsls", "0", "5", "5", "0", "-5.00", "0.00", "+10.00"],
    ]


@pytest.mark.parametrize("answer", ["y", "n", None])
def test_bots_that_cannot_be_confined_run_only_after_a_yes(monkeypatch, answer):
    def tournament(*entrants, **settings):
        if not settings["unconfined"]:
            raise CannotConfine("No Landlock here.")
        return real(*entrants, **settings)

    real = rpsls.tournament
    monkeypatch.setattr(rpsls, "tournament", tournament)
    terminal = SimpleNamespace(isatty=lambda: answer is not None)
    system = SimpleNamespace(stdin=terminal, stdout=sys.stdout, stderr=terminal)
    monkeypatch.setattr("rpsls_cli.commands.tournament.sys", system)
    arguments = ["random", "novice", "--rounds", "1", "--jobs", "1"]
    result = CliRunner().invoke(command.commands["tournament"], arguments, input=answer)
    assert ("unconfined?" in result.output) == (answer is not None)
    assert (result.exit_code == 0) == ("Forfeits" in result.output) == (answer == "y")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags = set()
        self.words = []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.words.append(data)


def test_names_and_output_stay_text_in_the_csv_and_the_report():
    loud = "print('<script>')\ndef choose(view, moves): raise ValueError('<img src=x>')"
    # Windows allows no angle brackets in a file's name.
    markup = "&lt;b&gt;" if sys.platform == "win32" else "<b>"
    write_bots({"=1+1.py": PAPER, f"{markup}.py": ROCK, "loud.py": loud})
    run_tournament("=1+1.py", f"{markup}.py", "loud.py", out="out")
    with Path("out/standings.csv").open(newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=1+1", markup, "loud"]
    assert Path("out/students.csv").read_text("utf-8").count("'=1+1") == 2
    page = Page("out/report.html")
    assert not page.tags & {"b", "script", "img", "link", "src", "href"}
    assert {"=1+1", markup, "Head to head"} <= set(page.words)
    assert "&lt;script&gt;" in Path("out/feedback/loud.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        (["random"], 2, "two different bots"),
        (["random", "orakle"], 2, "Did you mean oracle"),
        (["random", "ensign"], 2, "does not play rpsls"),
        (["random", "gone.py"], 1, "no file or folder gone.py"),
        (["random", "nash", "--repeats", 0], 2, "from 1 up"),
        (["random", "nash", "--move-seconds", "nan"], 2, "time limit"),
    ],
)
def test_a_wrong_call_is_explained(arguments, status, expected):
    assert expected in run("tournament", *arguments, status=status).stderr
