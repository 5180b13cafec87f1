"""The first screen, the ladder, the saved games and the change-over, as a player meets them."""

import gc
import threading

from tests.support import form

GESTURES = {"Rock", "Paper", "Scissors", "Lizard", "Spock"}
FORM_BUTTONS = {"Play", "Winning Combinations", "Background", "About", "Reset", "Exit"}


def buttons(window):
    from tkinter import ttk

    kinds = ttk.Button | ttk.Radiobutton | ttk.Checkbutton | ttk.Combobox
    return {str(widget["text"]) for widget in window.widgets(kinds)}


def win_the_match(window):
    match = window.sitting.match
    while not match.outcome:
        window.wait(lambda: match.locked(1))
        window.throw(match.game.loses_to(match.locked(1))[0].label)


def collect_on_another_thread():
    collector = threading.Thread(target=gc.collect)
    collector.start()
    collector.join()


def test_no_tk_object_is_freed_on_another_thread(open_window, monkeypatch):
    import tkinter as tk
    from tkinter import font

    from PIL import ImageTk

    freed_elsewhere = []
    for kind in (tk.Image, tk.Variable, font.Font, ImageTk.PhotoImage):

        def free(self, original=kind.__del__):
            if threading.current_thread() is threading.main_thread():
                original(self)
            else:
                freed_elsewhere.append(type(self).__name__)

        monkeypatch.setattr(kind, "__del__", free)
    monkeypatch.setattr("rpsls_tk.theme._MAX_CACHED_PIXELS", 50_000)
    gc.collect()
    gc.disable()
    try:
        window = open_window(against="snip")
        for item in ("Winning Combinations", "All games", "Statistics", "Dark", "RPS-25", "Reset"):
            if item == "Dark":
                window.throw("Rock")
            window.pick(item)
            collect_on_another_thread()
        window.throw("Rock")
        window.close()
        collect_on_another_thread()
        open_window(against="snip").throw("Rock")
        collect_on_another_thread()
    finally:
        gc.enable()
    assert not freed_elsewhere


def test_the_first_screen_has_the_form_and_little_else(open_window):
    window = open_window(against="snip", rounds=5)
    assert buttons(window) - GESTURES - FORM_BUTTONS == {"All games", "Challenge novice"}
    assert window.shows("press Play")
    window.throw("Rock")
    assert "Rematch" in buttons(window)
    window.click("Reset")
    assert {"Continue", "Recent rounds"} <= set(window.texts())
    assert "Match" in window.menus()
    window.pick("Battleship Hidden Threat")
    assert "Match" not in window.menus()


def test_the_ladder_is_climbed_to_the_top(open_window):
    window = open_window("classic")
    window.pick("Motion")
    window.click("Challenge novice")
    for beaten, name, next_name in ((1, "novice", "hunter"), (2, "hunter", "oracle")):
        assert f"Computer: {name}" in window.texts()
        assert "Best of 19: first to 10 wins. Ties are replayed." in window.texts()
        win_the_match(window)
        assert {f"You beat {name}!", f"Ladder: {beaten} of 3 beaten"} <= set(window.texts())
        window.click(f"Next: {next_name}")
    win_the_match(window)
    assert {"Champion of the ladder!", "Ladder: 3 of 3 beaten"} <= set(window.texts())


def test_a_saved_game_is_stepped_through_and_then_continued(open_window):
    window = open_window(against="snip")
    for gesture in ("Rock", "Paper"):
        window.throw(gesture)
    window.click("Reset")
    window.press("Control-e")
    window.click("Step through")
    assert window.shows(form.WIN) and window.shows("Move 1 of 2")
    window.press("Right")
    assert window.shows("Paper against Scissors") and window.shows("Move 2 of 2")
    window.click("Continue this game")
    assert set(form.totals(2, 1, 1, 0)) <= set(window.texts())


def test_no_key_or_click_of_one_turn_passes_the_change_over(open_window, monkeypatch):
    window = open_window("hidden-threat-simple", against="human", seed=2)
    window.change_over()
    window.press("Key-1", "c", "Key-4")
    waiting = window.sitting.screen.passing_to
    assert waiting is not None
    window.press("Return", "space")
    window.wait(
        lambda: window.button(f"Show Player {waiting + 1}'s side (F2)").instate(["!pressed"])
    )
    assert window.sitting.screen.passing_to == waiting
    monkeypatch.setattr("rpsls_tk.layouts.layout.CHANGE_OVER_SECONDS", 600)
    window.click(f"Show Player {waiting + 1}'s side (F2)")
    assert window.sitting.screen.passing_to == waiting
    monkeypatch.setattr("rpsls_tk.layouts.layout.CHANGE_OVER_SECONDS", 0)
    window.press("F2")
    assert window.sitting.screen.passing_to is None
