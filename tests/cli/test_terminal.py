import io
import json
import re
from pathlib import Path

import pexpect
import pytest
from click.testing import CliRunner

import rpsls
from rpsls.present import Choice, Scene
from rpsls_cli.commands import listing
from rpsls_cli.lookup import report_how_it_was_read
from rpsls_cli.terminal.loop import Terminal
from tests.support import form
from tests.support.command import SAMPLES, terminal
from tests.support.games import ALWAYS_SCISSORS, catalogue_with, plugin, write_ruleset
from tests.support.in_process import play


def results(output):
    return [line for line in output.splitlines() if re.search("Wins|a Tie", line)]


def test_the_three_result_lines_and_the_totals(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("rock\npaper\nscissors\nROCK"))
    catalogue = catalogue_with(ALWAYS_SCISSORS)
    Terminal(rpsls.Sitting(catalogue.load("rpsls"), against="snip", catalogue=catalogue)).run()
    output = capsys.readouterr().out
    assert results(output) == [form.WIN, form.LOSS, form.TIE, form.WIN]
    assert output.splitlines()[-4:] == form.totals(4, 2, 1, 1)
    assert output.index("Computer has chosen") < output.index(
        "Rock, Paper, Scissors, Lizard or Spock"
    )


def typed_at_a_keyboard(monkeypatch, capsys, sitting, *lines):
    """Return what the terminal prints for a person, rather than a pipe, who types these lines."""
    keyboard = io.StringIO("".join(f"{line}\n" for line in lines))
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    Terminal(sitting).run()
    return capsys.readouterr().out


def against_snip(**settings):
    catalogue = catalogue_with(ALWAYS_SCISSORS)
    return rpsls.Sitting(catalogue.load("rpsls"), against="snip", catalogue=catalogue, **settings)


def test_quitting_says_how_to_continue_only_if_there_is_a_saved_match(monkeypatch, capsys, home):
    def output(*lines, **settings):
        return typed_at_a_keyboard(monkeypatch, capsys, against_snip(**settings), *lines)

    home.write_text("not a folder")
    assert "match is saved" not in output("rock", "quit", "yes")
    home.unlink()
    assert "saved, continue" in output("quit")
    assert "match is saved" not in output("quit") + output("rock", "quit", best_of=1)
    assert output("rock", "quit", rounds=5).endswith("start rpsls again and type continue.\n")
    assert output("rock", "quit").endswith("type saved, and then continue and its number.\n")


def test_the_terminal_points_to_the_next_step(monkeypatch, capsys):
    lines = "q", "stats", "ladder", "paper", "challenge"
    output = typed_at_a_keyboard(monkeypatch, capsys, against_snip(best_of=1), *lines)
    assert "Type help for the commands, or quit to stop." in output
    assert output.count("On the ladder, not yet beaten") == 6
    assert "Type tells to see your habits" in output
    assert output.count("Ladder: ") == 2
    assert output.count("Type challenge to take on novice.") == 1


def test_a_game_with_buttons_and_no_ladder_has_no_hand_and_no_challenge(monkeypatch, capsys):
    scene = Scene("table", choices=[Choice("Bet", ["bet"])])
    monkeypatch.setattr(rpsls.Screen, "scene", lambda screen: scene)
    monkeypatch.setattr(rpsls.Memory, "rungs", lambda memory: [])
    output = typed_at_a_keyboard(monkeypatch, capsys, against_snip(), "help")
    assert "Your choices: [Bet]" in output
    assert "challenge" not in output


def test_several_warnings_get_one_line(capsys):
    problems = rpsls.Problem(None, "Odd."), rpsls.Problem(None, "Odder.")
    report_how_it_was_read(rpsls.Source({}, "a.xyz", warnings=problems))
    assert capsys.readouterr().err == 'Warning: a.xyz: Odd. For 1 more, run: rpsls check "a.xyz"\n'


def test_a_friend_is_called_a_friend():
    output = play(typed="opponent\nopponent friend\n").stdout
    assert "Against a friend at this screen." in output
    assert "human" not in output.replace("human habits", "")


def test_a_typo_is_not_a_round_and_the_computer_does_not_choose_again():
    clean = play("--seed", 5, typed="rock\n" * 8).stdout
    sloppy = play("--seed", 5, typed="s\nspok\n\n1\nrock\n" * 8).stdout
    assert results(sloppy) == results(clean) != results(play("--seed", 6, typed="r\n" * 8).stdout)
    assert "Scissors or Spock" in sloppy
    assert "Did you mean Spock?" in sloppy


def test_the_commands():
    output = play(typed="rock\nrules\nbackground\nABOUT\nhelp\nreset\nquit\nrock\n").stdout
    assert "\n".join(form.COMBINATIONS) in output
    assert all(fact in output for fact in form.BACKGROUND_FACTS)
    assert re.search("^Created By.*\nCreated For.*\nDate Created: 25 December 2026", output, re.M)
    assert output.splitlines()[-4:] == form.totals(0, 0, 0, 0)


def test_a_gesture_wins_over_a_command_unless_there_is_a_slash(folder):
    path = write_ruleset(folder, 'gestures = ["quit", "rules", "x"]\ncycle = "beats-next"')
    output = play(path, typed="quit\nrules\n/rules\n/quit\nx\n").stdout
    assert "\nQuit beats rules\n" in output
    assert output.splitlines()[-4] == "Total Games Played: 2"


def test_a_piped_match_stops_at_its_end():
    output = play("--against", "human", "--best-of", 3, typed="rock\npaper\n" * 50).stdout
    assert results(output) == ["Player 2 Wins - Paper covers rock!"] * 2
    assert "Player 2 Won: 2" in output


def test_a_pipe_gets_no_escape_codes_and_markup_stays_text():
    output = play(SAMPLES / "rulesets/good/markup.toml", typed="[/bold]\n\x1b[31m\n").stdout
    assert "<b>[red]Loud[/red]</b> & {proud}" in output
    assert "\x1b" not in output


def test_a_legacy_console_gets_what_it_can_show():
    output = play(SAMPLES / "rulesets/good/chinese.toml", PYTHONIOENCODING="cp1252").stdout
    assert "Choose ??, ?? or ?." in output


@pytest.mark.parametrize(("key", "status"), [("d", 0), ("c", 130)])
def test_stopping_at_a_real_terminal_shows_the_totals_and_loses_no_round(folder, key, status):
    with terminal("play", "--frontend", "cli", "--record", "a.json") as child:
        child.expect("> ")
        child.send("liz\t\r")
        child.expect("Round 2.*> ")
        child.sendcontrol(key)
        child.expect(pexpect.EOF)
        assert "Total Games Played: 1" in child.before
        assert "Traceback" not in child.before
        assert child.wait() == status
    assert json.loads(Path("a.json").read_bytes())["moves"][0] == ["lizard"]


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_at_a_real_terminal_unless_refused(environment, coloured):
    with terminal("play", SAMPLES / "rulesets/good/markup.toml", **environment) as child:
        child.expect("\n[^\n]*> $")
        assert "<b>[red]Loud[/red]</b> & {proud}" in child.before
        assert bool(re.search(r"\x1b\[(\d;)?3\dm", child.before)) == coloured


def test_a_resumed_match_goes_on_from_its_totals(folder):
    play("--record", "a.json", "--rounds", 3, typed="rock\nrock\n")
    output = play("--resume", "a.json", typed="rock\nrock\n").stdout
    assert len(results(output)) == 1
    assert "Total Games Played: 3" in output


def test_two_people_type_without_echo_and_a_typo_gives_nothing_away():
    with terminal("play", "--frontend", "cli", "--against", "human") as child:
        child.expect(r"\(hidden\) > ")
        shown = ""
        for typed in ("spok", "s", "sPoCk"):
            child.sendline(typed)
            child.expect(r"\(hidden\) > ")
            shown += child.before
        assert "Player 1 has chosen" in shown
        before_the_menu = shown.partition("Player 2, choose")[0].lower()
        assert "spo" not in before_the_menu
        child.sendline("lizard")
        child.expect("Player 2 Wins - Lizard poisons Spock!")


def test_a_group_of_bots_gets_one_line_of_the_list(monkeypatch):
    bots = [rpsls.BotSpec(name, "A clone.", print, group="clones") for name in ("ca", "cb")]
    monkeypatch.setattr(
        listing, "catalogue", lambda: catalogue_with(plugin(bots=bots), folders=None)
    )
    output = CliRunner().invoke(listing.list_command).output
    assert re.search("clones +A group of 2 bots", output)
    assert "A clone." not in output
