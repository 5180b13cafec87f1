"""What a program that embeds the library relies on."""

import json
import subprocess
import sys
from collections import Counter

import pytest

import rpsls
from tests.support.examples import NIM
from tests.support.games import bot_spec, catalogue_with, play_rounds, plugin

RPSLS, CARDS = rpsls.load("rpsls"), rpsls.load("hidden-threat")


@pytest.mark.parametrize(("stop", "reason"), [("resign", "resigned"), ("forfeit", "forfeited")])
@pytest.mark.parametrize("game", [RPSLS, CARDS], ids=["gestures", "cards"])
def test_giving_up_ends_the_match_and_the_record_keeps_why(game, stop, reason):
    match = rpsls.Match(game, seed=1)
    match.submit(match.waiting[0], match.moves(match.waiting[0])[0])
    assert json.loads(match.to_json())["format"] == 1
    getattr(match, stop)(1)
    assert (match.waiting, match.outcome.winner, match.outcome.reason) == ((), 0, reason)
    assert (match.moves(0), match.locked(0)) == ((), None)
    assert json.loads(match.to_json())["format"] == 2
    assert rpsls.Match.from_json(match.to_json()).outcome == match.outcome
    with pytest.raises(rpsls.IllegalMove, match="over"):
        match.resign(0)


def test_the_leader_who_resigns_loses_and_the_points_stand():
    match = play_rounds(rpsls.Match(rpsls.load("glico")), ("paper", "rock"))
    match.resign(0)
    assert match.outcome == rpsls.Outcome(1, (6, 0), "resigned")


def test_a_tournaments_forfeit_is_in_its_record(folder):
    catalogue = catalogue_with(plugin(bots=[bot_spec("bad", lambda *_: 1 / 0)]))
    settings = {"game": "glico", "rounds": 5, "repeats": 1, "jobs": 1, "out": "out"}
    results = rpsls.tournament(["bad", "random"], catalogue=catalogue, **settings)
    (path,) = folder.glob("out/matches/*")
    assert rpsls.Match.from_json(path.read_bytes()).outcome.reason == "forfeited"
    # Five rounds, each at the cost of glico's largest loss.
    assert results.pairs[0].mean == -30


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_game_leads_back_to_the_catalogue_that_it_came_from(jobs):
    nim = catalogue_with(NIM).load("nim")
    results = rpsls.tournament(["bouton", "random"], game=nim, seed=1, jobs=jobs)
    assert (results.standings[0].name, results.faults) == ("bouton", ())
    assert rpsls.Sitting(nim).against == "bouton"
    assert rpsls.bot("bouton", nim)


@pytest.mark.parametrize("name", ["nash", "random", "novice"])
def test_a_bot_made_afresh_for_each_round_does_not_repeat_its_opening(name):
    match = rpsls.Match(RPSLS)
    for _ in range(100):
        move = rpsls.bot(name, RPSLS, seed=5).choose(match.view(1), RPSLS.gestures)
        play_rounds(match, ("rock", move))
    counts = Counter(match.view(1).mine)
    assert len(counts) == 5
    assert max(counts.values()) < 70


def test_a_bot_made_afresh_does_not_repeat_itself_when_the_view_has_no_history():
    nim = catalogue_with(NIM).load({"game": "nim", "heaps": [1] * 60})
    match = rpsls.Match(nim)
    # Which quarter of the list each move came from. A repeating bot would stay in one.
    quarters = set()
    for _ in range(20):
        seat = match.waiting[0]
        moves = match.moves(seat)
        move = rpsls.bot("random", nim, seed=5).choose(match.view(seat), moves)
        quarters.add(4 * moves.index(move) // len(moves))
        match.submit(seat, move)
    assert quarters == {0, 1, 2, 3}


def test_a_slice_of_a_history_equals_a_list_and_a_tuple():
    match = play_rounds(rpsls.Match(RPSLS), ("rock", "paper"), ("rock", "spock"), ("rock", "rock"))
    view = match.view(0)
    assert view.theirs[-2:] == ["Spock", "rock"] == view.theirs[1:][:2]
    assert view.theirs[-2:] == ("Spock", "rock")
    assert not view.theirs[-2:] != ["Spock", "rock"]  # noqa: SIM202
    assert view.theirs[-2:] != ["rock", "Spock"]
    assert {("Spock", "rock"): 1}[view.theirs[-2:]] == 1


@pytest.mark.parametrize(
    ("thrown", "winners"),
    [
        ("rock scissors rock", [0, 2]),
        ("rock paper scissors", []),
        ("rock rock rock", []),
        ("lizard ROCK scissors", [1]),
        ("rock paper scissors lizard spock", []),
        ("rock", []),
        ("", []),
    ],
)
def test_one_throw_is_settled_among_any_number(thrown, winners):
    assert RPSLS.winners(thrown.split()) == winners


def test_a_gesture_that_only_ties_does_not_win_the_throw():
    rules = rpsls.load({"gestures": ("a", "b", "c"), "rules": ["a beats b"], "unlisted": "tie"})
    assert rules.winners(["c", "b", "a"]) == (2,)


def test_changing_a_dict_after_loading_it_does_not_change_the_record():
    table = {"name": "trio", "gestures": ["a", "b", "c"], "cycle": "beats-next", "title": None}
    rules = rpsls.load(table)
    table["gestures"].clear()
    again = rpsls.Match.from_json(rpsls.Match(rules).to_json()).game
    assert (again.name, again.beats("a")) == ("trio", ("b",))


@pytest.mark.parametrize(
    ("table", "message"),
    [({}, "no gestures"), ({1: 2}, "not text"), ({"gestures": {"a", "b"}}, "gestures holds")],
)
def test_a_bad_dict_is_explained(table, message):
    with pytest.raises(rpsls.RulesetError, match=message):
        rpsls.load(table)


def test_a_gesture_view_as_data_has_no_locked_move():
    match = play_rounds(rpsls.Match(rpsls.load("glico"), rounds=3), ("paper", "rock"))
    match.submit(0, "scissors")
    assert json.loads(json.dumps(match.view(1).to_dict())) == {
        "ruleset": "glico",
        "seat": 1,
        "mine": ["rock"],
        "theirs": ["paper"],
        "played": 1,
        "wins": 0,
        "losses": 1,
        "ties": 0,
        "my_points": 0,
        "their_points": 6,
        "best_of": None,
        "rounds": 3,
    }


def test_a_card_view_as_data_reveals_nothing_of_the_deal_except_the_hand():
    views = [rpsls.Match(CARDS, seed=seed).view(0).to_dict() for seed in range(9)]
    assert len({json.dumps(view | {"hand": 0, "to_move": 0}) for view in views}) == 1
    assert [len(view["hand"]) for view in views] == [5] * 9
    match = rpsls.Match(CARDS, seed=3)
    while match.waiting:
        match.submit(match.waiting[0], match.moves(match.waiting[0])[-1])
    data = json.loads(json.dumps(match.view(None).to_dict()))
    assert data["hand"] == []
    assert data["log"][-1]["sunk"] is True
    assert data["mine"]["grid"][0]["cell"] == "A1"


def test_a_sitting_goes_through_json_with_the_computers_locked_choice():
    sitting = rpsls.Sitting(RPSLS, against="nash", rounds=30, seed=2)
    while not sitting.match.outcome:
        sitting.play_bots()
        chosen = sitting.match.locked(1)
        sitting = rpsls.Sitting.from_json(sitting.to_json())
        sitting.play_bots()
        sitting.submit(0, "rock")
        assert sitting.match.view(0).theirs[-1] == chosen
    assert (sitting.against, len(set(sitting.match.view(0).theirs))) == ("nash", 5)


CORRECT_PROGRAM = """
import rpsls

rules = rpsls.load("rpsls")
match: rpsls.Match = rpsls.Match(rules, rounds=3)
view = rpsls.Match(rules, rounds=3).view(0)
left: int = (view.rounds or 0) - view.played
winner = rules.judge("rock", "paper").winner
name = "Nobody" if winner is None else ["Ann", "Bo"][winner]
emoji: str | None = rules.gestures[0].emoji
pair: tuple[str, ...] = view.theirs[-2:] + ("rock",)
same = view.theirs[-2:] == ["rock"] or view.theirs == ("rock",) or view.rounds is None
other = rpsls.Match(rules)
other = rpsls.Match(rpsls.load("hidden-threat"))
hand = rpsls.Match(rpsls.load("hidden-threat")).view(0).hand
mine = rpsls.load("classic")
mine = rpsls.load("mine.toml")
sitting: rpsls.Sitting = rpsls.Sitting("mine.toml", against=lambda view, moves: moves[0])
sitting.match.view(0).hand
"""
TYPOS = """
rpsls.load("rpsls").judeg()
rpsls.Match(rules).view(0).winz
rpsls.bot("random", rules).chose
rpsls.tournament([]).standings[0].maen
rules.judge("rock", "rock").winner + 1
rpsls.Sitting(rules).match.view(0).nonsense
rpsls.Sitting("rpsls", names=["Ann"]).match.view(0).rubbish
rpsls.Match("classic").view(0).twaddle
"""


def test_a_type_checker_finds_typos_and_nothing_else(folder):
    pytest.importorskip("mypy", reason="mypy is not installed")
    (folder / "app.py").write_text(CORRECT_PROGRAM + TYPOS)
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "app.py"]
    errors = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    errors = [line for line in errors if ": error: " in line]
    typos = ("judeg", "winz", "chose", "maen", '"None"', "nonsense", "rubbish", "twaddle")
    assert len(errors) == len(typos), errors
    for typo, error in zip(typos, errors, strict=True):
        assert typo in error
