"""The page keeps still, and nothing on it is covered or cut off."""

import pytest
from playwright.sync_api import expect

from tests.support.cards import position
from tests.support.page import button, change_game, lamps, throw

SIZES = [(1366, 657), (880, 600), (1366, 900)]
POSITIONS = """() => [...document.querySelectorAll('.grid button')].map(element => {
    const { x, y, width } = element.getBoundingClientRect();
    return [x + scrollX, y + scrollY, width];
})"""
HIDDEN = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const clipped = all('.sides .notes, .tray > p, .options')
        .filter(element => element.scrollHeight > element.clientHeight + 1);
    const below = all('.hand button, .options button')
        .filter(element => element.getBoundingClientRect().bottom + scrollY > innerHeight + 1);
    return [...clipped, ...below].map(element => element.outerHTML.slice(0, 80));
}"""


@pytest.mark.parametrize("game", ["hidden-threat", "hidden-threat-simple"])
def test_the_fleets_keep_still_and_all_the_words_are_in_sight(serve, visit, monkeypatch, game):
    if game == "hidden-threat":
        revealed = dict.fromkeys(["A1", "A2", "A3", "A4", "B1"], "")
        state = position(
            "w w w w r4 two three", mine={**revealed, "B1": "r2"}, theirs=revealed
        )._state
        monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    page = visit(serve(games=[game]), reduced_motion="reduce")
    expect(page.locator("#status")).to_contain_text("Your turn")
    hand = page.locator(".hand button").all()
    assert hand
    starts = {}
    for size in SIZES:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.keyboard.press("Escape")
        starts[size] = page.evaluate(POSITIONS)
        for card in hand:
            card.dispatch_event("click")
            assert (page.evaluate(POSITIONS), page.evaluate(HIDDEN)) == (starts[size], [])
    button(page, "Hint").click()
    expect(page.locator("#message")).to_contain_text("The admiral says")
    for size in SIZES:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        assert (page.evaluate(POSITIONS), page.evaluate(HIDDEN)) == (starts[size], [])


def test_the_focus_ring_on_a_target_covers_nothing_on_the_card(serve, visit):
    page = visit(serve(games=["hidden-threat-simple"]), reduced_motion="reduce")
    expect(page.locator("#status")).to_contain_text("Your turn")
    card = page.locator(".side:not(.own) .grid button").first
    box = card.bounding_box()
    # The card's corners are rounded, so the marks show through there.
    face = {"x": box["x"] + 4, "y": box["y"] + 4}
    face |= {"width": box["width"] - 8, "height": box["height"] - 8}
    before = page.screenshot(clip=face)
    page.keyboard.press("1")
    expect(card).to_be_focused()
    assert page.screenshot(clip=face) == before


def test_a_long_list_of_gestures_shows_their_emoji(serve, visit):
    page = visit(serve(games=["rps-25"]))
    expect(page.locator(".choices label", has_text="Dragon")).to_have_text("🐉 Dragon")
    throw(page, "Dragon")
    expect(page.locator("#history")).to_contain_text("1. Dragon vs")


def test_only_lit_lamps_show_and_chosen_never_stands_beside_a_result(serve, visit):
    page = visit(serve())
    change_game(page, bot="snip")
    expect(page.get_by_text("bot: snip")).to_be_visible()
    throw(page, "Rock")
    lamps(page, 0).to_have_text(["Here", "Win"])
    lamps(page, 1).to_have_text(["Here", "Chosen"])
    expect(page.locator(".lamps li:visible")).to_have_count(4)
    throw(page, "Scissors")
    lamps(page, 0).to_have_text(["Here", "Tie"])


def test_the_buttons_below_the_game_are_in_sight_on_a_small_laptop(serve, visit):
    page = visit(serve(), viewport={"width": 1366, "height": 650})
    expect(button(page, "Invite a friend")).to_be_visible()
    expect(page.locator("footer")).to_be_in_viewport(ratio=0.99)
