"""The card table keeps still, and nothing on it is covered or cut off."""

from itertools import combinations

import pytest

from tests.support.cards import position

SMALLEST, LAPTOP = (880, 600), (1366, 700)


def box(widget):
    left, top = widget.winfo_rootx(), widget.winfo_rooty()
    return left, top, left + widget.winfo_width(), top + widget.winfo_height()


def tile_positions(window):
    return [box(tile) for tile in window.styled("Tile.Toolbutton")]


def check_that_all_is_in_sight(window):
    layout = window.window._layout
    for widget in (layout._help, layout._actions):
        assert widget.winfo_reqheight() <= widget.winfo_height()
    for grid, panel in zip(layout._grids, layout.scene.panels, strict=True):
        notes = grid._notes.text
        assert notes.yview() == (0, 1)
        assert all(note.text in notes.get("1.0", "end") for note in panel.notes)


def try_every_card(window, start):
    for number in range(1, min(len(window.window._layout.scene.choices), 9) + 1):
        for key in (f"Key-{number}", "Escape"):
            window.press(key)
            assert tile_positions(window) == start
            check_that_all_is_in_sight(window)


@pytest.mark.parametrize(
    ("game", "size", "seed", "turns"),
    [
        ("hidden-threat", SMALLEST, 0, 15),
        ("hidden-threat", LAPTOP, 1, 15),
        ("hidden-threat-simple", SMALLEST, 5, 4),
    ],
    ids=str,
)
def test_enter_plays_each_hint_and_the_fleets_keep_still(open_window, game, size, seed, turns):
    window = open_window(game, seed=seed)
    window.pick("Motion")
    window.resize(*size)
    match, start = window.sitting.match, tile_positions(window)
    advised = []
    for count in range(1, turns + 1):
        window.wait(lambda: window.enabled("Hint"))
        if count == 4:
            try_every_card(window, start)
        # Asking twice in one position gives the same advice.
        advised.append(window.sitting.screen.hint()().move)
        window.press("h")
        window.wait(lambda: window.shows("The admiral says"))
        window.settle()
        check_that_all_is_in_sight(window)
        assert tile_positions(window) == start
        window.press("Return")
        window.wait(lambda count=count: match.moves_made(0) == count)
        assert tile_positions(window) == start
    assert [str(event.move) for event in match.view(0).log if event.seat == 0] == advised


def test_every_power_and_every_button_fits(open_window, monkeypatch):
    revealed = dict.fromkeys(["A1", "A2", "A3", "A4", "B1"], "")
    state = position("w w w w r4 two three", mine={**revealed, "B1": "r2"}, theirs=revealed)._state
    monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    window = open_window("hidden-threat")
    assert len(window.window._layout.scene.panels[1].notes) >= 5
    for size in (LAPTOP, SMALLEST):
        window.resize(*size)
        try_every_card(window, tile_positions(window))


def test_aiming_says_one_thing_and_no_mark_or_key_covers_a_card(open_window):
    from tkinter import ttk

    window = open_window("hidden-threat-simple", seed=2)
    window.resize(*SMALLEST)
    window.wait(lambda: window.enabled("Hint"))
    window.press("Key-1", "Right")
    assert "A2: turns it over, and does no damage." in window.texts()
    scene = window.sitting.screen.scene()
    cards = [*(cell for panel in scene.panels for cell in panel.cells), *scene.choices]
    buttons = [*window.styled("Tile.Toolbutton"), *window.styled("Card.Toolbutton")]
    drawings = [window.window._theme.showing(button)[0] for button in buttons]
    assert drawings == [card.picture for card in cards]
    assert min(button.winfo_width() for button in buttons) >= 60
    keys = [label for label in window.widgets(ttk.Label) if str(label["text"]).isdigit()]
    assert [str(key["text"]) for key in keys] == list("12345")
    for a, b in combinations(map(box, (*buttons, *keys)), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
