import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from rpsls_cli.command import command
from tests.support import form
from tests.support.command import COMMAND
from tests.support.in_process import play, run


def test_list_gives_json_and_nothing_else():
    listing = json.loads(run("list", "--json").stdout)
    names = {kind: [item["name"] for item in items] for kind, items in listing.items()}
    assert {"rpsls", "classic"} <= set(names["games"])
    assert "random" in names["bots"]
    assert {"cli", "tk"} <= set(names["frontends"])
    assert all(item["summary"] for items in listing.values() for item in items)


def test_rules_are_the_ten_sentences():
    assert run("rules", "rpsls").stdout.splitlines() == form.COMBINATIONS


def test_version():
    from importlib.metadata import version

    assert run("--version").stdout == f"rpsls {version('rpsls')}\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["play", "clasic"], 2, "Did you mean classic?"),
        (["classic"], 2, "rpsls play classic"),
        (["play", "--against", "nobody"], 2, 'no bot named "nobody"'),
        (["play", "--frontend", "qt"], 2, 'no frontend named "qt"'),
        (["play", "--best-of", "4"], 2, "odd number"),
        (["play", "--best-of", "3", "--rounds", "3"], 2, "not both"),
        (["play", "--resume", "a.json", "--seed", "1"], 2, "saved game decides --seed"),
        (["play", "gone.toml"], 1, "gone.toml: There is no such file"),
        (["play", "--record", "no/such/a.json"], 1, "does not exist"),
        (["play", "--record", "."], 1, "Cannot write"),
        (["play", "--resume", "gone.json"], 1, "no such file"),
        (["replay", "."], 1, "It is a folder"),
    ],
)
def test_a_mistake_gets_its_message_and_status(folder, arguments, status, message):
    result = run(*arguments, status=status)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("typed", "status", "message"),
    [
        ("--against oracle --frontend cli", 0, "Against oracle"),
        ("--frontend=cli classic", 0, "Rock, Paper or Scissors"),
        ("--verison", 2, "--version"),
        ("help", 0, "Commands:"),
        ("help play", 0, "--best-of"),
        ("continue", 2, "Run rpsls, and then type continue"),
        ("play hidden threat --seed 1 --frontend cli", 2, "Did you mean hidden-threat?"),
        ("chekc well", 2, "Did you mean check?"),
        ("--frontend terminal", 2, "cli (terminal), tk (window) or web (browser)"),
        ("--frontend cli --against friend", 2, "To play a friend, choose human."),
    ],
)
def test_a_newcomers_guess_works_or_says_what_to_type(typed, status, message):
    result = CliRunner().invoke(command, typed.split())
    assert result.exit_code == status
    assert message in result.output


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname == "Darwin", reason="needs X11")
@pytest.mark.parametrize(
    ("name", "message"), [("", "DISPLAY is not set"), (":9871", "Check DISPLAY")]
)
def test_without_a_display_the_terminal_plays(name, message):
    assert "Total Games Played: 1" in run(typed="rock\n", DISPLAY=name).stdout
    assert message in run("play", "--frontend", "tk", status=1, DISPLAY=name).stderr


def test_without_tk_the_terminal_plays_and_the_window_says_how_to_get_it(folder):
    Path("tkinter.py").write_text("raise ImportError('no _tkinter')")
    environment = {"PYTHONPATH": str(folder), "DISPLAY": ":9871"}
    assert "Total Games Played: 1" in run(typed="rock\n", **environment).stdout
    assert "python3-tk" in run("play", "--frontend", "tk", status=1, **environment).stderr


def test_an_installed_plugin_that_cannot_import_costs_one_warning(folder):
    info = folder / "wobbly-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: wobbly\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[rpsls]\nwobbly = wobbly\n")
    Path("wobbly.py").write_text("print('hello')\nimport nowhere")
    result = run("list", "--json", PYTHONPATH=str(folder))
    assert json.loads(result.stdout)["games"]
    assert result.stderr.count("plugin wobbly is broken") == 1
    result = run("tournament", "random", "nash", "--jobs", 2, "--json", PYTHONPATH=str(folder))
    assert json.loads(result.stdout)["standings"]
    assert result.stderr.count("plugin wobbly is broken") == 1


def test_replay_shows_the_rounds_that_were_played(folder):
    play("--against", "human", "--best-of", "1", "--record", "a.json", typed="r\nr\nsc\nr\n")
    lines = run("replay", "a.json").stdout.splitlines()
    assert "2. Scissors against Rock: Player 2 Wins - Rock crushes scissors!" in lines
    assert lines[-1] == "Player 2 wins the match! Final score: 0-1."


def test_replay_shows_no_moves_from_a_record_that_breaks_its_rules(folder):
    play("--record", "a.json", typed="rock\n")
    record = json.loads(Path("a.json").read_bytes())
    record["moves"][0][0] = "bazooka"
    Path("a.json").write_text(json.dumps(record))
    result = run("replay", "a.json", status=1)
    assert result.stdout == ""
    assert "a.json: The record breaks its rules" in result.stderr


@pytest.mark.parametrize(
    ("words", "offered"),
    [("rpsls play cl", "classic"), ("rpsls play --against ra", "random"), ("rpsls rep", "replay")],
)
def test_the_shell_completes_names(words, offered):
    position = str(len(words.split()) - 1)
    result = run(_RPSLS_COMPLETE="bash_complete", COMP_WORDS=words, COMP_CWORD=position)
    assert result.stdout.split() == [f"plain,{offered}"]


def test_a_closed_pipe_is_no_crash():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "rules"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
