"""Debugging a bot, measuring it against a field, and the formats that others wrote theirs in."""

import json
import re
import signal
import subprocess
import sys
from random import choice

import psutil
import pytest

import rpsls
from rpsls_arena.debugging import debug
from rpsls_arena.running import starting
from rpsls_arena.running.match import MatchResult
from rpsls_arena.scoring.tally import Tally
from tests.support.bots import PAPER, RANDOM_BOT, moves_in, write_bots
from tests.support.command import COMMAND, SAMPLES, run, wait_until
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import catalogue_with

pytestmark = pytest.mark.usefixtures("folder")
MORE_BOTS = SAMPLES / "more-bots"
SHORT_MATCH = {"game": "classic", "rounds": 6, "repeats": 1, "jobs": 1}


def rock(view, moves):
    return "rock"


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("py2_division.py", "rrppss"),
        ("py2_syntax.py", "ssssss"),
        ("py2_tabs.py", "psrpsr"),
        ("py2_names.py", "psrpsr"),
        ("py2_global.py", "psrpsr"),
        ("kaggle_none.py", "rppppp"),
        ("kaggle_overage.py", "pppppp"),
        ("not_contest.py", "pppppp"),
        ("class_move_learn.py", "prrrrr"),
        ("package_bot", "rrrrrr"),
        ("with_data/reader.py", "pppppp"),
    ],
)
def test_other_peoples_bots_play_as_they_did_at_home(file, expected):
    results = rpsls.tournament([MORE_BOTS / file], against=rock, out="out", **SHORT_MATCH)
    assert not results.faults
    (moves,) = moves_in("out", results.standings[0].name)
    assert "".join(move[0] for move in moves) == expected


def test_an_unknown_format_is_not_guessed_at():
    write_bots({"bot.py": "def pick(a, b): return b[-1]\ndef name(): return 'Mimic'"})
    (fault,) = rpsls.tournament(["bot.py"], check=True, **SHORT_MATCH).faults
    assert "its format is unknown" in fault.message


def test_every_bot_may_be_slow_until_its_spare_time_runs_out():
    source = "import time\ndef choose(view, moves): time.sleep({}); return 'paper'"
    write_bots(
        {"once.py": source.format("0.6 * (view.played == 3)"), "ever.py": source.format(0.6)}
    )
    settings = SHORT_MATCH | {"move_seconds": 0.2, "overage_seconds": 1.4}
    results = rpsls.tournament(["once.py", "ever.py"], against=rock, **settings)
    assert [(fault.bot, fault.kind) for fault in results.faults] == [("ever", "timeout")]
    # Each move takes 0.4 s from its 1.4 s, so it gets further than its first.
    assert re.match(r"ever, round [34]: .*no spare time left", results.faults[0].message)


def test_each_class_in_a_file_is_entered():
    body = "    def choose(self, view, moves): return {!r}\n"
    write_bots({"two.py": f"class A:\n{body.format('rock')}class B:\n{body.format('paper')}"})
    standings = rpsls.tournament(["two.py"], **SHORT_MATCH).standings
    assert [(row.name, row.mean) for row in standings] == [("two:B", 6), ("two:A", -6)]


def test_against_a_field_two_copies_score_alike_and_a_better_bot_stands_out():
    write_bots({"a.py": RANDOM_BOT, "b.py": RANDOM_BOT, "paper.py": PAPER})
    settings = SHORT_MATCH | {"rounds": 100, "repeats": 4, "seed": 1}
    results = rpsls.tournament(["a.py", "b.py", "paper.py"], against=[rock, "a.py"], **settings)
    lead, copies = results.comparisons
    assert lead.a == "paper"
    assert lead.mean > lead.interval
    assert (copies.mean, copies.interval) == (0, 0)


def test_two_leads_that_happen_to_agree_prove_nothing():
    tally = Tally({"a": "", "b": ""}, ["x"])
    for name, first, second in (("a", 3, -1), ("b", 1, -3)):
        tally.add(MatchResult((name, "x"), 0, first, (), ("", ""), None))
        tally.add(MatchResult(("x", name), 1, -second, (), ("", ""), None))
    lead = tally.compare(*tally.standings())
    # Each mean has a variance of 4, and Student's t for two degrees of freedom is 4.303.
    assert (lead.mean, lead.interval) == (2, pytest.approx(4.303 * 8**0.5))


def test_a_function_gets_fresh_luck_in_each_match():
    rpsls.tournament(
        [lambda view, moves: choice(moves), rock], rounds=20, repeats=2, jobs=1, out="o"
    )
    first, second = moves_in("o", "lambda")
    assert first != second


def test_one_match_is_too_few_to_judge_by():
    output = run(
        "tournament", "oracle", "novice", "--repeats", 1, "--rounds", 50, "--jobs", 1
    ).stdout
    assert "too few matches" in output
    assert "~" not in output


def test_a_forked_bot_has_the_luck_of_one_in_a_new_python(monkeypatch):
    source = "import numpy, random\ndef choose(view, moves):\n"
    write_bots(
        {"a.py": source + "    return moves[(numpy.random.randint(3) + random.randrange(3)) % 3]"}
    )
    settings = SHORT_MATCH | {"against": rock, "rounds": 30, "seed": 1}
    rpsls.tournament(["a.py"], out="warm", **settings)
    monkeypatch.setattr(starting, "CAN_FORK", False)
    rpsls.tournament(["a.py"], out="cold", **settings)
    assert moves_in("warm", "a") == moves_in("cold", "a")


# In its first match only, this bot suspends the tournament and then runs out of time. Sending the
# signal from inside the move makes sure that the pause and the timeout overlap.
SUSPENDS_THE_TOURNAMENT = """
import os, signal, time
from pathlib import Path
tournament_pid, bot_pid = Path({tournament_pid!r}), Path({bot_pid!r})
while not tournament_pid.exists():
    time.sleep(0.01)
def choose(view, moves):
    if not bot_pid.exists():
        os.kill(int(tournament_pid.read_text()), signal.SIGSTOP)
        bot_pid.with_suffix(".new").write_text(str(os.getpid()))
        bot_pid.with_suffix(".new").rename(bot_pid)
        time.sleep(60)
    return "rock"
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Ctrl-Z")
def test_a_timeout_while_the_tournament_is_suspended_is_not_a_fault(folder, unconfined):
    tournament_pid, bot_pid = folder / "tournament.pid", folder / "bot.pid"
    paths = {"tournament_pid": str(tournament_pid), "bot_pid": str(bot_pid)}
    write_bots({"a.py": SUSPENDS_THE_TOURNAMENT.format(**paths)})
    options = ["--rounds", "5", "--repeats", "1", "--jobs", "1", "--overage-seconds", "1", "--json"]
    command = [COMMAND, "tournament", "a.py", "random", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tournament:
        try:
            tournament_pid.with_suffix(".new").write_text(str(tournament.pid))
            tournament_pid.with_suffix(".new").rename(tournament_pid)
            wait_until(bot_pid.exists)
            # The bot's process reports its own timeout and exits. Nobody reaps it during the pause.
            bot = psutil.Process(int(bot_pid.read_text()))
            wait_until(lambda: bot.status() == psutil.STATUS_ZOMBIE)
        finally:
            tournament.send_signal(signal.SIGCONT)
        output, _ = tournament.communicate()
    assert tournament.returncode == 0
    assert json.loads(output)["faults"] == []


def test_a_fault_in_the_game_is_charged_to_no_bot(monkeypatch):
    monkeypatch.setattr(rpsls.Ruleset, "step", lambda *arguments: 1 / 0)
    with pytest.raises(rpsls.RpslsError, match=r"no bot's fault\. ZeroDivisionError"):
        rpsls.tournament(["nash", "random"], **SHORT_MATCH)


def test_debug_shows_prints_breakpoints_and_the_whole_traceback():
    source = """
        def choose(view, moves):
            print("thinking", view.played)
            if view.played == 1:
                breakpoint()
            return ["rock", "paper"][view.played]
    """
    write_bots({"a.py": source})
    result = subprocess.run(
        [COMMAND, "debug", "a.py"], input="p 6 * 7\nc\n", capture_output=True, text=True
    )
    assert result.stdout.index("thinking 0") < result.stdout.index("Round 1: Rock against")
    assert "(Pdb) 42" in result.stdout
    assert '["rock", "paper"][view.played]' in result.stderr
    assert "input()" not in result.stderr
    assert result.returncode == 1


def test_debug_takes_a_folder_and_warns_of_input():
    source = "name = input()\ndef choose(view, moves): return open(name + '.txt').read()"
    write_bots({"ann/bot.py": source, "ann/plan.txt": "paper", "ann/old/bot.py": RANDOM_BOT})
    result = run("debug", "ann", "--rounds", 1, typed="plan\n")
    assert result.stdout.startswith("Round 1: Paper against")
    assert "the bot calls input()" in result.stderr
    assert "That is bot.py, and not old/bot.py." in result.stderr


def test_a_files_name_without_its_suffix_is_suggested():
    write_bots({"bot.py": PAPER})
    with pytest.raises(ValueError, match=r"Did you mean bot\.py\?"):
        rpsls.tournament(["bot", "random"])


def test_the_roshambo_bots_are_a_field():
    pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel is not installed")
    settings = SHORT_MATCH | {"against": "roshambo", "seed": 1}
    write_bots({"paper.py": PAPER})
    results = rpsls.tournament(["paper.py"], **settings)
    assert sorted(results.against) == sorted(pyspiel.roshambo_bot_names())
    assert (results.faults, {p.b: p.mean for p in results.pairs}["rockbot"]) == ((), 6)
    assert results.exploitability["paper"] >= 4
    assert results == rpsls.tournament(["paper.py"], **settings)


def test_without_the_extra_a_roshambo_bot_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("rpsls_roshambo.find_spec", lambda name: None)
    with pytest.raises(ValueError, match=r"\[roshambo\]"):
        rpsls.tournament(["greenberg", "random"], **SHORT_MATCH)


def test_debug_shows_both_the_moves_and_the_view():
    catalogue = catalogue_with(NIM, GOOFSPIEL)

    def lines(name, bot, length):
        said = []
        debug(bot, "random", catalogue.load(name), catalogue, length, 1, said.append, print)
        return "\n".join(said).splitlines()

    view, bids = lines("goofspiel", "matcher", rpsls.Length(rounds=2))[:2]
    # The view is the one that the bot chose from, so nobody has scored yet.
    assert re.fullmatch(r"Round 1: The prize is \d+\. Points: 0 to 0\.", view)
    assert re.fullmatch(r" +matcher: \d+; random: \d+", bids)
    move, *view = lines("nim", "random", rpsls.Length())[:6]
    assert move.startswith("random: take")
    assert "Last move: take" in "".join(view)


def test_two_bots_made_from_one_name_both_play_with_fresh_luck_in_each_match():
    game = rpsls.load("rpsls")
    bots = [rpsls.bot("random", game, seed) for seed in (1, 2)]
    rpsls.tournament(bots, rounds=20, repeats=2, jobs=1, out="out")
    assert len({tuple(moves) for n in (1, 2) for moves in moves_in("out", f"random~{n}")}) == 4
