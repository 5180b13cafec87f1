"""Tables, grids and the notice of slow work, in a pipe and at a terminal."""

import re
import time
from pathlib import Path

import pexpect

from rpsls.present import Cell, Panel
from rpsls_cli import output
from rpsls_cli.terminal.panels import draw_panels
from tests.support.command import run, terminal

NAME = "[bold]a_student_with_a_very_long_name_and_then_some_more"


def tournament(folder):
    bot = Path(folder, f"{NAME}.py")
    bot.write_text("def choose(view, moves):\n    return moves[0]\n")
    return "tournament", bot, "nash", "random", "--rounds", 5, "--seed", 1, "--jobs", 1


def test_a_piped_table_is_plain_and_uncut(capsys):
    long = "[red]word :smile: " * 30 + "[/end]"
    output.say_table([["a\x1b[2J", "1", long], ["日本", "-20", ""]], ["[b]", "N", "Text"], [1])
    assert capsys.readouterr().out.splitlines() == [
        "[b]      N  Text",
        f"a\ufffd[2J    1  {long}",
        "日本   -20",
    ]


def test_a_piped_table_ignores_the_screens_width_and_colours(tmp_path):
    shown = run(*tournament(tmp_path), COLUMNS="30", FORCE_COLOR="1", PYTHONIOENCODING="cp1252")
    assert re.search(rf"(?m)^\d  {re.escape(NAME)}  rpsls( +\S+){{6}}", shown.stdout)
    assert "\x1b" not in shown.stdout


def test_a_long_name_wraps_within_its_column_at_a_terminal(tmp_path):
    with terminal(*tournament(tmp_path), size=(24, 80), NO_COLOR="1") as child:
        child.expect(pexpect.EOF)
    shown = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", child.before)
    assert re.search(r"Bot .* Mean +± 95%", shown)
    assert "[bold]a_student" in shown


def test_a_grid_wider_than_the_screen_keeps_every_cell(capsys):
    names = [f"[cell{number}]" for number in range(40)]
    draw_panels([Panel(title="Wide", cells=tuple(map(Cell, names)), columns=40)])
    assert re.findall(r"\[cell\d+\]", capsys.readouterr().out) == names


def test_a_long_note_under_a_grid_has_a_hanging_indent(capsys):
    panel = Panel("Fleet", [Cell("A1")], notes=["Hidden: " + "Submarine, " * 6, "Short"])
    draw_panels([panel, panel])
    first, rest, short = capsys.readouterr().out.splitlines()[-3:]
    assert (first[:7], rest[:6], short[:5]) == ("Hidden:", "   Sub", "Short")


def test_only_slow_work_is_announced(capsys, monkeypatch):
    with output.show_elapsed_time("Quick"):
        pass
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    with output.show_elapsed_time("Checking [/x]"):
        time.sleep(0.2)
    assert capsys.readouterr() == ("", "Checking [/x]...\n")
