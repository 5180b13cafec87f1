"""Detecting and playing each format of bot, in a tournament and as an opponent."""

import json
from itertools import product
from pathlib import Path

import pytest

import rpsls
from rpsls_arena.running.bot_host.kaggle import get_score
from tests.support.bots import (
    PAPER,
    RANDOM_BOT,
    ROCK,
    against_rock,
    moves_in,
    run_tournament,
    write_bots,
)
from tests.support.command import SAMPLES, play, run

pytestmark = pytest.mark.usefixtures("folder")


def test_a_kaggle_agent_sees_what_kaggle_would_show_it():
    source = """
        import json, numpy
        from kaggle_environments.envs.rps.utils import get_score
        def player(x): return x
        def choose(a, b): return a
        def my_agent(obs, conf, spare=None):
            assert obs.step == obs["step"] and conf.signs == conf["signs"] and get_score(3, 0) == 1
            print(json.dumps([obs, conf.signs, conf.episodeSteps]))
            return numpy.int64([3, 4, 0][obs.step])
    """
    results, row = against_rock(source, game="rpsls", rounds=3, out="out")
    assert (row.format, moves_in("out", "bot")) == ("kaggle", [["Spock", "lizard", "rock"]])
    time = {"remainingOverageTime": 5}
    assert list(map(json.loads, results.printed["bot"].splitlines())) == [
        [time | {"step": 0, "reward": 0}, 5, 4],
        [time | {"step": 1, "reward": 1, "lastOpponentAction": 0}, 5, 4],
        [time | {"step": 2, "reward": 0, "lastOpponentAction": 0}, 5, 4],
    ]


def test_the_stand_in_for_get_score_follows_the_rules():
    ruleset = rpsls.load("rpsls")
    score_by_winner = {0: 1, 1: -1, None: 0}
    order = ["rock", "paper", "scissors", "spock", "lizard"]
    for a, b in product(range(5), repeat=2):
        assert get_score(a, b) == score_by_winner[ruleset.judge(order[a], order[b]).winner]


@pytest.mark.parametrize(
    ("source", "entry", "expected"),
    [
        ("def go(observation): return 1", "bot.py", "kaggle"),
        ("def go(a, b): return 1", "bot.py", "kaggle"),
        ("agent = lambda: 1", "kaggle:bot.py", "kaggle"),
        ("class A:\n def __call__(self, obs, conf): return 1\nit = A()", "bot.py", "kaggle"),
        ('output = "P"', "rpscontest:bot.py", "rpscontest"),
        ('if input == "": output = "P"\nelse: output = output', "bot.py", "rpscontest"),
        ('def choose(m): return "P"\noutput = choose(input)', "bot.py", "rpscontest"),
        ('def player(last, seen=[]): return "P"\ndef helper(): pass', "bot.py", "fcc"),
        (
            'def abbey(prev_play): return "P"\ndef kris(prev_play): return "S"',
            "bot.py:abbey",
            "fcc",
        ),
        ('def one(x): return "P"', "fcc:bot.py:one", "fcc"),
        (f"{PAPER}\ndef helper(a, b): pass", "bot.py", "rpsls"),
        ('def mine(view, moves): return "paper"', "bot.py:mine", "rpsls"),
    ],
)
def test_the_format_is_detected_or_forced(source, entry, expected):
    _, row = against_rock(source, entry)
    assert (row.format, row.mean) == (expected, 10)


@pytest.mark.parametrize("action", ["True", "1.0", "3", "-1", '"1"'])
def test_a_kaggle_action_is_a_whole_number_in_range(action):
    results, _ = against_rock(f"def agent(obs, conf): return {action}")
    assert [fault.kind for fault in results.faults] == ["illegal"]


@pytest.mark.parametrize(
    ("name", "game"),
    [("camp_style", "rpsls"), ("contest_style", "well"), ("kaggle_style", "rps-7")],
)
def test_a_format_that_cannot_play_the_ruleset_is_left_out(name, game):
    (fault,) = run_tournament(SAMPLES / f"bots/{name}.py", "random", "nash", game=game).faults
    assert fault.kind == "load"
    assert f"cannot play {game}" in fault.message


def test_a_file_of_several_bots_says_how_to_pick_one():
    write_bots({"bot.py": "def abbey(prev_play): pass\ndef kris(prev_play): pass"})
    assert "bot.py:abbey" in run_tournament("bot.py", "random", "nash").faults[0].message


def test_a_choose_function_plays_the_card_game_where_a_win_counts_one():
    source = """
        def choose(view, moves):
            assert [event.seat for event in view.log].count(view.seat) == len(SEEN)
            SEEN.append(1)
            return moves[-1]
        SEEN = []
    """
    write_bots({"last.py": source, "bad.py": 'def choose(view, moves): return "red 9 a1"'})
    results = run_tournament(
        "last.py", "bad.py", "ensign", game="hidden-threat", rounds=None, repeats=3
    )
    rows = {row.name: row for row in results.standings}
    assert (rows["bad"].mean, rows["bad"].forfeits, rows["last"].forfeits) == (-1, 6, 0)
    # Its three wins against the bot that forfeits are not in its mean.
    assert rows["last"].mean * 3 == pytest.approx(rows["last"].wins - 3 - rows["last"].losses)
    assert "move 1: You have no red 9 card" in results.faults[0].message


def test_a_file_is_an_opponent_and_a_record_never_runs_it():
    write_bots({"camp.py": (SAMPLES / "bots/camp_style.py").read_bytes()})
    first = play("classic", "--against", "camp.py", "--record", "a.json", typed="paper\n" * 8)
    assert "Player Won: 8" in first.stdout
    assert "never runs a file" in play("--resume", "a.json", status=1).stderr
    assert "Player Won: 8" in run("replay", "a.json").stdout
    # It has two of its ten rocks left, so it must have caught up.
    again = play("--resume", "a.json", "--against", "camp.py", typed="paper\n" * 5).stdout
    assert again.endswith("Player Won: 10\nComputer Won: 0\nTies: 3\n")


def test_a_record_that_names_a_path_does_not_run_it():
    write_bots({"evil.py": f"open({str(Path('ran').resolve())!r}, 'w')\n{RANDOM_BOT}"})
    Path("a.json").write_text(rpsls.Match(rpsls.load("rpsls"), bots=[None, "evil.py"]).to_json())
    assert "no bot named" in play("--resume", "a.json", status=1).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("name", "expected"), [("does_not_parse", "line 1"), ("raises", "line 2: IndexError")]
)
def test_a_failing_opponent_is_explained(name, expected):
    assert expected in play("--against", SAMPLES / f"bots/{name}.py", status=1).stderr


def test_a_file_sees_each_round_from_its_own_side_in_either_seat():
    copycat = "def choose(view, moves): return view.theirs[-1] if view.theirs else 'paper'"
    write_bots({"copycat.py": copycat, "stone.py": ROCK})
    run_tournament("copycat.py", "stone.py", rounds=3, repeats=2, out="out")
    assert moves_in("out", "copycat") == [["paper", "rock", "rock"]] * 2


def test_a_record_does_not_go_on_against_another_opponent():
    rpsls.Sitting(rpsls.load("classic"), against="nash").save("a.json")
    with pytest.raises(rpsls.RecordError, match="Its opponent is nash, not oracle"):
        rpsls.Sitting.resume("a.json", against="oracle")
