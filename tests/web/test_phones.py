"""The page on small screens, by keyboard, and for a screen reader."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.cards import cards, position
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.page import agree, button, change_game, next_game, on_phone, throw
from tests.support.rooms import open_room, page_of, room_at

SIZES = [(320, 568), (375, 553), (390, 720), (568, 320), (553, 375), (720, 390)]
#: The elements whose corners or middle are off the screen, or under something else.
COVERED = """selector => [...document.querySelectorAll(selector)].filter(element => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const points = [[(left + right) / 2, top + 3], [(left + right) / 2, bottom - 3]];
    return points.some(([x, y]) => !element.contains(document.elementFromPoint(x, y)));
}).map(element => element.outerHTML.slice(0, 80))"""
POSITIONS = "s => [...document.querySelectorAll(s)].map(e => e.offsetLeft + ' ' + e.offsetTop)"


def at_every_size(page):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        yield width


def test_the_gestures_are_in_sight_and_each_total_is_under_its_own_booth(serve, visit, join):
    room = open_room(serve())
    first = join(room)
    second = visit(page_of(room), **on_phone(*SIZES[0]))
    first.until(lambda state: not state["emptySeat"])
    first.move("rock")
    throw(second, "Paper")
    expect(second.locator("#result")).to_contain_text("Player 2 Wins")
    for width in at_every_size(second):
        parts = ".choices label, .controls .big:not([hidden]), #result, #totals li"
        assert second.evaluate(COVERED, parts) == []
        for name in ("Player 1", "Player 2"):
            booth = second.locator(".booth", has_text=name).bounding_box()
            total = second.get_by_text(f"{name} Won").bounding_box()
            assert booth["x"] < total["x"] + total["width"] / 2 < booth["x"] + booth["width"]
        assert second.evaluate("document.documentElement.scrollWidth") <= width


def test_both_fleets_are_in_sight_and_a_double_tap_moves_and_plays_nothing(
    serve, visit, monkeypatch
):
    state = position("w w w two three", mine={"B1": "r2"})._state
    monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    page = visit(serve(games=["hidden-threat"]), reduced_motion="reduce", **on_phone(*SIZES[0]))
    parts = ".grid button, .hand button"
    for _ in at_every_size(page):
        page.keyboard.press("Escape")
        before = page.evaluate(POSITIONS, parts)
        box = page.get_by_role("button", name="Discard or Play Two").bounding_box()
        for _ in range(2):
            page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] - 8)
        expect(button(page, "Play two")).to_be_visible()
        assert (page.evaluate(POSITIONS, parts), page.locator("#history li").count()) == (before, 0)
        page.get_by_role("button", name="Repair or Draw Three").tap()
        assert page.evaluate(COVERED, f"{parts}, .options button") == []
    page.locator(".own .target").tap()
    expect(page.locator("#history")).to_contain_text("repairs the Aircraft Carrier")


def test_all_of_the_computers_last_turn_stays_in_sight(serve, visit, monkeypatch):
    state = position("w w w w w")._state
    theirs = state.sides[1]._replace(hand=cards("r2 r2 two two"))
    monkeypatch.setattr(
        "rpsls_hidden_threat.game.deal",
        lambda *_: state._replace(sides=(state.sides[0], theirs), mover=1),
    )
    page = visit(serve(games=["hidden-threat"]), **on_phone(320, 568))
    expect(page.locator("#status")).to_contain_text("Your turn")
    page.locator(".hand button").first.tap()
    last_turn = page.locator("#last-turn")
    assert last_turn.inner_text().count(";") + 1 == page.locator("#history li").count() >= 3
    assert last_turn.evaluate("e => e.scrollHeight <= e.clientHeight + 1")
    page.keyboard.press("Escape")
    expect(page.locator(".target")).to_have_count(0)


def test_the_winner_is_announced_once_and_the_focus_never_drops(serve, visit, join):
    ann = visit(serve())
    change_game(ann, length="Best of 1")
    expect(ann.get_by_text("Best of 1: first")).to_be_visible()
    ann.get_by_role("radio", name="Rock").focus()
    bo = join(room_at(ann.url))
    expect(ann.locator(".booth h2")).to_have_text(["Player 1", "Player 2"])
    expect(ann.get_by_role("radio", name="Rock")).to_be_focused()
    bo.move("paper")
    throw(ann, "Rock")
    expect(ann.get_by_text("wins the match")).to_have_count(1)
    expect(ann.locator("#status")).to_be_focused()
    # An Enter that comes twice must not ask for a rematch.
    ann.keyboard.press("Enter")
    bo.send("reset", match=bo.setup["match"])
    expect(button(ann, "Accept rematch")).to_be_enabled()
    ann.keyboard.press("Tab")
    ann.keyboard.press("Enter")
    expect(ann.get_by_role("radio", name="Rock")).to_be_focused()


def test_a_long_list_a_long_dialog_and_a_new_match_are_each_shown_at_the_right_place(serve, visit):
    page = visit(serve(games=["rps-101"]), **on_phone(320, 568))
    page.get_by_role("searchbox").fill("qq")
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    # Many names before it have this letter in them.
    page.get_by_role("searchbox").fill("t")
    expect(page.locator(".choices label:has(:checked)")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("searchbox").fill("video")
    expect(page.locator("#strengths")).to_contain_text("Video game beats")
    page.keyboard.press("Enter")
    expect(page.locator("#history")).to_contain_text("1. Video game vs")
    button(page, "Reset").click()
    agree(page)
    expect(page.locator("#history li")).to_have_count(0)
    assert page.evaluate("scrollY") == 0
    for _ in range(2):
        button(page, "Winning Combinations").click()
        expect(page.locator("#rules-text p").first).to_be_in_viewport()
        page.locator("#rules-text p").last.scroll_into_view_if_needed()
        expect(button(page, "Close")).to_be_in_viewport()
        button(page, "Close").click()


@pytest.mark.parametrize(("look", "screen"), [("light", {}), ("dark", on_phone(375, 553))])
def test_axe_finds_nothing_on_any_screen(serve, visit, monkeypatch, look, screen):
    state = position("w w r2 two three", mine={"B1": "r2"})._state
    monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    problems = []

    def examine(page, what, part=None):
        violations = Axe().run(page, part).response["violations"]
        problems.extend((what, v["id"], v["nodes"][0]["target"]) for v in violations)

    options = {"color_scheme": look, "reduced_motion": "reduce", **screen}
    games = ["rps-25", "hidden-threat", "goofspiel", "nim", "rpsls"]
    page = visit(serve(GOOFSPIEL, NIM, games=games), **options)
    for index, game in enumerate(games):
        if index:
            next_game(page, index)
        examine(page, game)
    throw(page, "Rock")
    for name in (
        "Winning Combinations",
        "Background",
        "How this works",
        "Invite",
        "Change game",
        "Your tells",
        "Resign",
    ):
        button(page, name).click()
        expect(page.locator("dialog[open]")).to_be_visible()
        examine(page, name, "dialog[open]")
        page.keyboard.press("Escape")
    button(page, "Resign").click()
    agree(page)
    expect(button(page, "Rematch")).to_be_visible()
    examine(page, "the ending")
    page.goto(page.url + "x")
    expect(page.locator("#ended")).to_be_visible()
    examine(page, "a room that is gone")
    assert problems == []
