import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from tests.support import form
from tests.support.command import COMMAND, SAMPLES, wait_until
from tests.support.games import bot_spec, plugin
from tests.support.needs import need


def shows_totals(window, *numbers):
    return set(form.totals(*numbers)) <= set(window.texts())


def test_at_launch_the_computer_has_chosen_and_the_player_has_not(open_window):
    window = open_window(against="snip")
    window.wait(lambda: window.lit_lamps() == ["Chosen"])
    assert [text for text in window.texts() if text in form.GESTURES] == form.GESTURES
    assert (window.selected(), window.enabled("Play")) == ([], False)
    assert shows_totals(window, 0, 0, 0, 0)


def test_a_round_shows_its_line_lamps_and_totals(open_window):
    window = open_window(against="snip")
    for label, line, totals, mine, theirs in (
        ("Rock", form.WIN, (1, 1, 0, 0), "Win", "Lose"),
        ("Paper", form.LOSS, (2, 1, 1, 0), "Lose", "Win"),
        ("Scissors", form.TIE, (3, 1, 1, 1), "Tie", "Tie"),
    ):
        window.throw(label)
        lamps = [mine, "Ready for the next round", theirs]
        window.wait(lambda lamps=lamps: window.lit_lamps() == lamps)
        assert line in window.texts()
        assert window.shows(f"{totals[0]}. {label} vs Scissors")
        assert shows_totals(window, *totals)
        assert (window.selected(), window.enabled("Play")) == ([], False)


def test_one_choice_is_one_round_however_fast_the_clicks_come(open_window):
    window = open_window(against="snip")
    window.throw("Rock")
    for _ in range(5):
        window.click("Play")
        window.press("Return")
    assert shows_totals(window, 1, 1, 0, 0)


def test_reset_leaves_nothing_behind(open_window):
    window = open_window(against="snip")
    window.wait(window.lit_lamps)
    at_launch = window.texts()
    window.throw("Rock")
    for value in ("Rock Paper Scissors", "hunter", "Best of 3"):
        window.pick(value)
    window.click("Paper")
    window.click("Reset")
    window.wait(window.lit_lamps)
    # The match that was left can still be continued.
    texts = [text for text in window.texts() if text != "Continue" and "after 1 round" not in text]
    assert list(filter(None, texts)) == list(filter(None, at_launch))
    assert (window.selected(), window.enabled("Play")) == ([], False)
    assert (window.sitting.against, window.sitting.match.best_of) == ("snip", None)


def test_the_rules_background_and_about_buttons_show_their_text(open_window):
    window = open_window()
    for title in ("Winning Combinations", "Background", "About"):
        window.click(title)
    assert "\n".join(form.COMBINATIONS) in window.texts()
    assert all(map(window.shows, form.BACKGROUND_FACTS))
    assert all(map(window.shows, ["Created By", "Created For", "Date Created: 25 December 2026"]))


def test_game_opponent_and_length_are_chosen_in_the_window(open_window):
    window = open_window()
    for value in ("Rock Paper Scissors", "snip", "Best of 3"):
        window.pick(value)
    assert "Spock" not in window.texts()
    window.throw("Rock")
    window.throw("Rock")
    assert window.shows("Player wins the match!")
    assert not window.enabled("Rock")
    assert window.shows("This Match: 2-0")
    window.click("Rematch")
    assert shows_totals(window, 2, 2, 0, 0)
    assert window.shows("This Match: 0-0")


def test_the_keyboard_alone_plays(open_window):
    window = open_window(against="snip")
    window.press("s", "p")
    assert window.selected() == ["Spock"]
    window.press("Right")
    window.wait(lambda: window.enabled("Play"))
    window.press("Return")
    assert form.WIN in window.texts()
    reached = set()
    for _ in range(30):
        window.press("Tab")
        reached.add(window.root.focus_get())
    for text in ("Rock", "Winning Combinations", "Background", "About", "Reset", "Exit"):
        assert window.button(text) in reached
    window.press("Control-r")
    assert shows_totals(window, 0, 0, 0, 0)


def test_the_window_answers_while_the_computer_thinks(open_window):
    go = threading.Event()

    def choose_when_told(view, moves):
        assert go.wait(30)
        return "scissors"

    slow = bot_spec("slow", choose_when_told)
    window = open_window("rpsls", plugin(bots=[slow]), against="slow")
    window.click("Rock")
    assert (window.selected(), window.enabled("Play"), window.lit_lamps()) == (["Rock"], False, [])
    go.set()
    window.throw("Rock")
    assert form.WIN in window.texts()


def test_a_failing_bot_is_explained(open_window):
    window = open_window("rpsls", plugin(bots=[bot_spec("bad", lambda *_: 1 / 0)]), against="bad")
    window.wait(lambda: window.shows("The bot bad failed"))
    window.pick("snip")
    window.throw("Rock")
    assert form.WIN in window.texts()


def test_the_dark_look_keeps_the_match(open_window):
    window = open_window(against="snip")
    window.throw("Rock")
    before = window.root["background"]
    window.pick("Dark")
    assert window.root["background"] != before
    assert form.WIN in window.texts()


@pytest.mark.parametrize("size", ["880x600", "1500x1100"])
def test_everything_stays_inside_the_window(open_window, size):
    window = open_window()
    root = window.root
    root.geometry(size)
    window.settle()
    for text in (*form.GESTURES, "Play", "Exit", "Background"):
        widget = window.button(text)
        assert widget.winfo_width() >= widget.winfo_reqwidth()
        assert (
            widget.winfo_rootx() + widget.winfo_width() <= root.winfo_rootx() + root.winfo_width()
        )
        assert (
            widget.winfo_rooty() + widget.winfo_height() <= root.winfo_rooty() + root.winfo_height()
        )


def test_markup_shows_as_typed(open_window):
    window = open_window(SAMPLES / "rulesets/good/markup.toml")
    assert {"<b>[red]Loud[/red]</b> & {proud}", "<i>", "[/bold]", "=1+1"} <= set(window.texts())


def test_the_real_command_opens_the_window_and_ctrl_c_loses_nothing(display, folder):
    need(display and shutil.which("xdotool"), "xdotool is not installed")
    environment = {**os.environ, "DISPLAY": display}

    def xdotool(*arguments):
        return subprocess.check_output(["xdotool", *arguments], env=environment, timeout=60)

    def one_round_is_saved():
        xdotool("windowfocus", window, "key", "l", "Return")
        return json.loads(Path("a.json").read_bytes())["moves"][0] == ["lizard"]

    command = [COMMAND, "play", "--rounds", "1", "--record", "a.json"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "Spock").split()[0]
            wait_until(one_round_is_saved)
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"Interrupted.\n", 130)


def test_the_window_describes_the_opponent_and_the_players_habits(open_window):
    window = open_window()
    window.pick("novice")
    assert window.shows("novice: Has human habits")
    for _ in range(10):
        window.throw("Lizard")
    window.pick("Your tells")
    assert window.shows("You play lizard: 100% of 10 times, where chance is 20%.")


@pytest.mark.parametrize(
    ("against", "ending"),
    [("snip", "Player resigned. Computer wins"), ("human", "Player 1 resigned. Player 2 wins")],
)
def test_resigning_asks_first_and_ends_the_match(open_window, monkeypatch, against, ending):
    window = open_window(against=against, best_of=3)
    for is_sure in (False, True):
        monkeypatch.setattr("tkinter.messagebox.askyesno", lambda *_, sure=is_sure, **more: sure)
        window.pick("Resign")
        assert window.shows(ending) == is_sure
    menu, items = window.menus()["File"]
    assert menu.entrycget(items["Resign"], "state") == "disabled"
