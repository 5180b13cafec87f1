import threading

import pytest

import rpsls
from rpsls.present import Hint


@pytest.fixture
def table(open_window):
    def open_table(game="hidden-threat", **settings):
        window = open_window(game, **settings)
        window.wait(lambda: settings.get("against") == "human" or window.enabled("Hint"))
        return window

    return open_table


def hand(window):
    return window.styled("Card.Toolbutton")


def tiles(window, *, enemy):
    both = window.styled("Tile.Toolbutton")
    return {tile["text"][:2]: tile for tile in (both[12:] if enemy else both[:12])}


def marked_cells(window, *, enemy):
    return {cell for cell, tile in tiles(window, enemy=enemy).items() if tile.instate(["selected"])}


def click_through(window, move):
    from rpsls_hidden_threat.presenting.sentences import advice

    match = window.sitting.match
    view = match.view(0)
    label = str(move.card or move.action).lower()
    before = len(view.log)
    window.click(
        next(card for card in hand(window) if card["text"].lower().split(" ×")[0] == label)
    )
    if move.cell:
        enemy = move.action == "fire"
        legal = {m.cell for m in match.moves(0) if m.card == move.card and m.cell}
        assert (marked_cells(window, enemy=enemy), marked_cells(window, enemy=not enemy)) == (
            legal,
            set(),
        )
        window.click(tiles(window, enemy=enemy)[move.cell])
    if len(match.view(0).log) == before:
        window.click(advice(move, view))
    assert match.view(0).log[before].move == move


def test_a_whole_game_through_the_window(table):
    window = table(seed=5)
    match = window.sitting.match
    player = rpsls.bot("random", match.game, 2)
    while not match.outcome:
        click_through(window, player.choose(match.view(0), match.moves(0)))
        window.wait(lambda: match.waiting != (1,))
    assert window.shows(f"{match.names[match.outcome.winner]} wins the match!")
    (log,) = (text for text in window.texts() if text.count(" fires ") > 5)
    assert len(log.splitlines()) == len(match.view(0).log)
    window.click("Rematch")
    assert not window.shows("sinks!")


def test_the_keyboard_plays_and_an_illegal_try_says_why(table):
    window = table("hidden-threat-simple", seed=2)
    match = window.sitting.match
    while "open sea" not in tiles(window, enemy=True)["A1"]["text"]:
        window.press("Control-r")
        match = window.sitting.match
        window.wait(lambda: window.enabled("Hint"))
        window.press("Key-1", "a", "Key-1")
        window.wait(lambda: window.enabled("Hint"))
    moves_made = len(match.view(0).log)
    window.press("Key-1", "a", "Key-1")
    assert window.shows("A1 is open sea. Aim at")
    window.click(tiles(window, enemy=False)["B2"])
    assert window.shows("Aim this at the other side")
    assert len(match.view(0).log) == moves_made


def test_the_hint_is_the_admirals_move_and_plays_nothing(table):
    window = table(seed=5)
    match = window.sitting.match
    before = match.view(0)
    advised = rpsls.bot("admiral", match.game).choose(before, match.moves(0))
    window.click("Hint")
    window.wait(lambda: window.shows("The admiral says"))
    assert window.sitting.match.view(0) == before
    assert sum(card.instate(["selected"]) for card in hand(window)) == 1
    marked = marked_cells(window, enemy=True) | marked_cells(window, enemy=False)
    window.press("space")
    window.wait(lambda: len(match.view(0).log) > len(before.log))
    assert not window.shows("The admiral says")
    assert not any(card.instate(["selected"]) for card in hand(window))
    made = match.view(0).log[len(before.log)].move
    # Face-down cards are all alike, so the admiral picks among them at random.
    assert (made.action, made.card, marked) == (advised.action, advised.card, {made.cell} - {None})


def test_hands_are_hidden_while_two_people_change_over(table):
    window = table("hidden-threat-simple", against="human", seed=1)
    match = window.sitting.match
    for cell in ("A1", "A1", "A2"):
        (seat,) = match.waiting
        assert hand(window) == []
        window.change_over()
        assert [card["text"].lower() for card in hand(window)] == list(
            map(str, match.view(seat).hand)
        )
        window.click(hand(window)[0])
        window.click(tiles(window, enemy=seat == 0)[cell])
    assert match.view(None).turn == 4


def test_the_variant_and_the_bot_are_chosen_in_the_window(open_window):
    window = open_window(best_of=3)
    window.pick("Battleship Hidden Threat, simple")
    assert window.sitting.against == "ensign"
    window.pick("admiral")
    assert (window.sitting.match.game.source.name, window.sitting.against) == (
        "hidden-threat-simple",
        "admiral",
    )


def test_a_stray_letter_does_not_swallow_the_next_number(table):
    window = table(seed=5)
    assert not any(card.instate(["selected"]) or card.instate(["focus"]) for card in hand(window))
    for letter, number in (("x", 2), ("b", 5), ("q", 1)):
        window.press(letter, f"Key-{number}")
        assert hand(window)[number - 1].instate(["selected"])


def test_a_hint_that_comes_after_the_move_is_not_shown(table, monkeypatch):
    window = table("hidden-threat-simple", seed=2)
    may_answer = threading.Event()
    answered = threading.Event()

    def slow_hint():
        may_answer.wait(30)
        answered.set()
        return Hint(str(window.sitting.match.moves(0)[0]), "Too late.")

    monkeypatch.setattr(window.sitting.screen, "hint", lambda: slow_hint)
    window.press("h", "Key-1", "a", "Key-1")
    window.wait(lambda: window.enabled("Hint"))
    may_answer.set()
    window.wait(answered.is_set)
    window.root.after(50)
    window.settle()
    assert not window.shows("Too late.")
