"""Games in which each bot scores its own points, and what forfeits and seats do to a mark."""

import csv
import statistics
from dataclasses import astuple, replace
from pathlib import Path

import pytest

import rpsls
from rpsls.testing import check_game
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots
from tests.support.examples import DILEMMA, NIM
from tests.support.games import catalogue_with, plugin

pytestmark = pytest.mark.usefixtures("folder")

CRASH = "def choose(view, moves): 1 / 0"
BOTS = {
    "sheet.py": PAPER,
    "stone.py": ROCK,
    "crash.py": CRASH,
    "shy.py": "def choose(view, moves): return 1 / 0 if 'paper' in view.theirs else 'scissors'",
}


def dilemma(*entrants, **settings):
    defaults = {"game": "dilemma", "rounds": 200, "repeats": 2, "seed": 1, "jobs": 1}
    return rpsls.tournament(entrants, catalogue=catalogue_with(DILEMMA), **defaults | settings)


def test_the_example_keeps_the_contract():
    check_game(catalogue_with(DILEMMA).load("dilemma"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_dilemma_gives_axelrods_results(jobs):
    results = dilemma("tit-for-tat", "defector", "cooperator", jobs=jobs)
    assert set(map(astuple, results.pairs)) == {
        ("tit-for-tat", "defector", 199),
        ("defector", "tit-for-tat", 204),
        ("tit-for-tat", "cooperator", 600),
        ("cooperator", "tit-for-tat", 600),
        ("defector", "cooperator", 1000),
        ("cooperator", "defector", 0),
    }
    assert [(row.name, row.mean, row.wins) for row in results.standings] == [
        ("defector", 602, 4),
        ("tit-for-tat", 399.5, 0),
        ("cooperator", 300, 0),
    ]
    assert results.exploitability == {"defector": 199, "tit-for-tat": 600, "cooperator": 1000}


def test_own_points_are_in_the_files_and_survive_resuming():
    first = dilemma("grudger", "defector", out="out")
    stamps = {path: path.stat().st_mtime_ns for path in Path("out/matches").iterdir()}
    assert dilemma("grudger", "defector", out="out") == first
    assert {path: path.stat().st_mtime_ns for path in stamps} == stamps
    with Path("out/standings.csv").open(newline="") as file:
        assert [float(row["mean"]) for row in csv.DictReader(file)] == [204, 199]
    assert "own points" in Path("out/report.html").read_text("utf-8")
    assert "<td>199.0</td>" in Path("out/feedback/grudger.html").read_text("utf-8")
    assert first.to_dict()["scoring"] == "own"


def test_own_points_against_a_field():
    results = dilemma("grudger", "cooperator", against=["defector", "cooperator"])
    assert [row.mean for row in results.standings] == [399.5, 300]
    assert list(map(astuple, results.comparisons)) == [("grudger", "cooperator", 99.5, 0)]
    assert results.exploitability == {"grudger": 600, "cooperator": 1000}


def test_the_interval_is_that_of_the_bots_own_points():
    row = dilemma("random", "cooperator", rounds=20, repeats=10, out="out").standings[0]
    catalogue = catalogue_with(DILEMMA)
    matches = [
        rpsls.Match.from_json(path.read_bytes(), catalogue=catalogue)
        for path in Path("out/matches").iterdir()
    ]
    points = [match.points[match.names.index(row.name)] for match in matches]
    # From a table of Student's t, for nine degrees of freedom.
    assert row.interval == pytest.approx(2.262 * statistics.stdev(points) / 10**0.5, rel=1e-3)


@pytest.mark.parametrize(
    "source", [CRASH, "def choose(view, moves): return 'defect' if view.played < 199 else 1 / 0"]
)
def test_a_bot_that_fails_comes_last_in_the_dilemma(source):
    write_bots({"broken.py": source})
    assert dilemma("broken.py", "cooperator", "defector").standings[-1].name == "broken"


@pytest.mark.parametrize("sides", [{"entrants": ["bouton"]}, {"against": ["bouton"]}])
def test_failing_does_not_pay_where_losing_costs_more_than_a_forfeit(sides):
    def score(view, outcome):
        stake = 1 if outcome.reason else 56
        return stake if outcome.winner == 0 else -stake

    write_bots({"broken.py": CRASH})
    (family,) = NIM.rpsls_games()
    results = rpsls.tournament(
        ["broken.py", "random", *sides.get("entrants", [])],
        against=sides.get("against", []),
        game={"game": "nim", "heaps": [3, 4, 5]},
        catalogue=catalogue_with(
            plugin(games=[replace(family, score=score)], bots=NIM.rpsls_bots())
        ),
        repeats=2,
        seed=1,
        jobs=1,
        out="out",
    )
    *_, loser, broken = results.standings
    assert (loser.name, broken.name) == ("random", "broken")
    assert loser.mean < broken.mean
    assert ("random", "broken") not in results.within_chance
    assert "more forfeits ranks lower" in Path("out/report.html").read_text("utf-8")


def test_own_scoring_needs_points():
    (family,) = NIM.rpsls_games()
    games = [replace(family, scoring="own")]
    catalogue = catalogue_with(plugin(games=games, bots=NIM.rpsls_bots()))
    game = {"game": "nim", "heaps": [3]}
    with pytest.raises(rpsls.RpslsError, match="gives no points"):
        rpsls.tournament(["random", "bouton"], game=game, catalogue=catalogue, jobs=1)


def test_an_unknown_scoring_is_refused():
    with pytest.raises(ValueError, match='"net" or "own"'):
        rpsls.Family("dilemma", DILEMMA.Dilemma, scoring="total")


@pytest.mark.parametrize(
    ("entrants", "field"),
    [
        (["crash.py", "shy.py"], []),
        (["crash.py"], ["novice"]),
        ([], ["novice", "shy.py"]),
    ],
)
def test_a_bot_that_forfeits_changes_no_other_mean_or_place(entrants, field):
    def marks(results):
        rows = [(row.name, row.mean, row.interval) for row in results.standings[:3]]
        return rows, [results.exploitability[name] for name, _, _ in rows]

    write_bots(BOTS)
    sound = ["sheet.py", "random", "hunter"]
    before = run_tournament(*sound, against=field[:1], repeats=2)
    after = run_tournament(*sound, *entrants, against=field, repeats=2)
    assert marks(after) == marks(before)
    assert "forfeit" in after.remarks[-1]


def test_a_bot_that_forfeits_is_measured_against_those_that_do_not():
    write_bots(BOTS)
    results = run_tournament("sheet.py", "stone.py", "crash.py", "shy.py")
    # Its scissors lose ten rounds to the rock. Against paper it wins one, and forfeits nine.
    assert [(row.name, row.mean, row.forfeits) for row in results.standings] == [
        ("sheet", 10, 0),
        ("stone", -10, 0),
        ("shy", -9, 1),
        ("crash", -10, 3),
    ]


@pytest.mark.parametrize("against", [[], ["bouton"]])
def test_by_default_identical_bots_are_level_where_the_first_mover_wins(against):
    (bouton,) = NIM.rpsls_bots()
    twins = [replace(bouton, name=name) for name in "abc"]
    game = {"game": "nim", "heaps": [3, 4, 5]}
    results = rpsls.tournament(
        twins, against=against, game=game, catalogue=catalogue_with(NIM), jobs=1
    )
    assert [(row.mean, row.wins - row.losses) for row in results.standings] == [(0, 0)] * 3
