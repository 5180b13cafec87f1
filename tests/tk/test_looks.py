"""How the window looks: in its smallest size, and after a change between light and dark."""

import pytest

from tests.support.command import SAMPLES

tk = pytest.importorskip("tkinter")
LONG_NAMES = SAMPLES / "rulesets/names/long-gestures.toml"


def check_that_nothing_is_clipped(window):
    from tkinter import ttk

    for widget in window.widgets(ttk.Button | ttk.Radiobutton | ttk.Label):
        text = str(widget["text"])
        assert widget.winfo_height() >= widget.winfo_reqheight(), text
        # A label that wraps asks for no width, so ask what it would need.
        width = widget["width"]
        widget["width"] = 0
        needed = widget.winfo_reqwidth()
        widget["width"] = width
        assert widget.winfo_width() >= needed, text
        assert widget.winfo_y() + widget.winfo_height() <= widget.master.winfo_height(), text


@pytest.mark.parametrize(
    ("game", "against", "keys"),
    [
        ("rpsls", "human", ["a", "u"]),
        ("rps-15", "snip", ["r", "Return"]),
        ("rps-101", "snip", ["r", "Return"]),
        (LONG_NAMES, "random", ["g", "Return"]),
    ],
    ids=["two people", "tiles", "a list", "long names"],
)
def test_the_smallest_window_has_large_hands_and_clips_nothing(open_window, game, against, keys):
    window = open_window(game, against=against, best_of=5, seed=1)
    window.resize(880, 600)
    if game == LONG_NAMES:
        # Long names wrap by a style, which each look has to make for itself.
        window.pick("Dark")
    window.wait(lambda: against == "human" or window.lit_lamps())
    window.press(*keys)
    window.wait(lambda: against == "human" or len(window.lit_lamps()) == 3)
    window.settle()
    assert "Total Games Played: 1" in window.texts()
    check_that_nothing_is_clipped(window)
    for booth in window.window._layout._booths:
        assert booth.figure.winfo_reqwidth() >= 88


def test_changing_the_look_gives_the_same_window_as_starting_in_it(open_window):
    def colours_and_borders(window):
        options = ("background", "foreground", "borderwidth", "highlightthickness", "relief")
        return [
            {option: str(widget[option]) for option in options if option in widget.configure()}
            for widget in window.widgets(tk.Text | tk.Canvas)
        ]

    window = open_window("hidden-threat", against="human")
    window.pick("Dark")
    changed = colours_and_borders(window)
    window.click("Exit")
    assert len(changed) == 3
    assert changed == colours_and_borders(open_window("hidden-threat", against="human"))
