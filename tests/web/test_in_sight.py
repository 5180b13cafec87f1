"""Nothing that matters is cut off, out of view or too small to read, on any screen."""

import pytest
from playwright.sync_api import expect

from rpsls_web import Limits, create_app
from tests.support.cards import position
from tests.support.command import SAMPLES
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import catalogue_with
from tests.support.page import agree, button, next_game, on_phone, throw
from tests.support.rooms import serving

SIZES = [(320, 568), (375, 553), (568, 320), (553, 375), (1366, 657)]
NAMES = ["Wolfgang Wommelsdorf", "Maximiliana_Mumbauer"]
#: Looks at the open dialog, or else the first screen. Only lists of any length may scroll.
FIND_PROBLEMS = """async () => {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const root = document.querySelector('dialog[open]') ?? document.querySelector('#first-screen');
    const lists = '.body, .choices.many, .many ~ #strengths, .tight, .tight ~ #strengths';
    const problems = [];
    scrollTo(0, 0);
    if (document.documentElement.scrollWidth > innerWidth) problems.push('the page is too wide');
    const notices = document.querySelectorAll('#news *');
    for (const element of [...root.querySelectorAll('*'), ...notices]) {
        if (!element.checkVisibility() || element.closest('.unseen')) continue;
        const report = (what) => problems.push(`${what}: ${element.outerHTML.slice(0, 70)}`);
        const texts = [...element.childNodes].filter((node) => node.data?.trim());
        const isControl = element.matches('button, input, select');
        if (texts.length && parseFloat(getComputedStyle(element).fontSize) < 12) report('small');
        if (element.closest(lists) || !(texts.length || isControl)) continue;
        const range = document.createRange();
        range.selectNodeContents(element);
        const box = (isControl ? element : range).getBoundingClientRect();
        const within = ({ left, top, right, bottom }) => box.left > left - 2 && box.top > top - 2
            && box.right < right + 2 && box.bottom < bottom + 2;
        const holders = [];
        for (let node = element; node !== document.body; node = node.parentElement) {
            const clips = getComputedStyle(node).overflow !== 'visible';
            if (clips || node.matches('.panel, .sign, button, label')) holders.push(node);
        }
        const middle = [box.x + box.width / 2, box.y + box.height / 2];
        // Beside a desktop's card table, the score and the players may lie below the game.
        const isScore = innerWidth > 760
            && element.closest('[data-layout=table] :is(#totals, .booth)');
        if (!holders.every((node) => within(node.getBoundingClientRect()))) report('clipped');
        else if (isScore && !element.matches('.clock')) continue;
        else if (!within(new DOMRect(0, 0, innerWidth, innerHeight))) report('out of view');
        else if (isControl && getComputedStyle(element).pointerEvents !== 'none'
            && !element.contains(document.elementFromPoint(...middle))) report('covered');
    }
    return problems;
}"""


@pytest.fixture
def room(stack, visit):
    """Opens a room for one player or two, with long names and a clock."""

    def open_room(*games, names=NAMES):
        catalogue = catalogue_with(GOOFSPIEL, NIM)
        limits = Limits(grace_seconds=0.1)
        app = create_app(games=games, catalogue=catalogue, limits=limits, clock=120)
        address, pages = stack.enter_context(serving(app)), []
        for name in names:
            page = visit(address, reduced_motion="reduce", **on_phone(*SIZES[0]))
            page.fill("#name", name)
            page.press("#name", "Enter")
            address = page.url
            pages.append(page)
        expect(pages[0].locator("#booths")).to_contain_text(names[-1])
        return pages

    return open_room


def test_every_screen_is_in_sight_at_every_size(room, monkeypatch):
    problems = []

    def examine(page, screen):
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            problems.extend(
                f"{screen}, {width}x{height}, {problem}" for problem in page.evaluate(FIND_PROBLEMS)
            )

    walk_gestures(*room("rpsls"), examine)
    long_names = SAMPLES / "rulesets/good/long-gestures.toml"
    games = long_names, "rps-15", "goofspiel", "nim", "rps-101"
    walk_games(*room(*games, names=NAMES[:1]), examine)
    revealed = dict.fromkeys(["A1", "A2", "A3", "A4", "B1"], "")
    mine = {**revealed, "B1": "r1 r2 w"}
    state = position("w w w w w two three", mine=mine, theirs=revealed)._state
    monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    walk_cards(*room("hidden-threat"), examine)
    assert not problems, "\n".join(problems)


def walk_gestures(ann, bo, examine):
    throw(ann, "Scissors")
    throw(bo, "Lizard")
    expect(bo.locator("#result")).to_contain_text("decapitates")
    bo.get_by_role("radio", name="Scissors").check()
    examine(bo, "a result")
    for name in ("Invite", "Change game", "How this works"):
        button(ann, name).click()
        expect(ann.locator("dialog[open]")).to_be_visible()
        examine(ann, name)
        ann.keyboard.press("Escape")
    button(ann, "Resign").click()
    agree(ann)
    button(ann, "Rematch").click()
    expect(button(bo, "Accept rematch")).to_be_visible()
    examine(bo, "an offer")
    ann.close()
    expect(button(bo, "Take over the room")).to_be_visible()
    bo.evaluate(
        """texts => document.querySelector('#news').append(...texts.map(
            textContent => Object.assign(document.createElement('span'), { textContent })))""",
        [f"While you were away: {name} resigned, and a new match began." for name in NAMES * 2],
    )
    examine(bo, "the maker gone")
    bo.close()


def walk_games(page, examine):
    for following in (1, 2, 3, 4):
        examine(page, page.title())
        next_game(page, following)
    throw(page, "Dragon")
    expect(page.locator("#history")).to_contain_text("Dragon")
    examine(page, "many gestures")
    button(page, "Winning Combinations").click()
    lines = page.locator("#rules-text p")
    page.get_by_label("Filter the rules").fill("dragon")
    expect(lines).to_have_count(1)
    expect(lines).to_contain_text("Dragon")
    examine(page, "filtered rules")
    page.get_by_label("Filter the rules").fill("qq")
    expect(lines).to_have_text("Nothing matches.")
    page.get_by_label("Filter the rules").fill("")
    expect(lines).to_have_count(101)


def walk_cards(ann, bo, examine):
    examine(ann, "two fleets")
    ann.get_by_role("button", name="Discard or Play Two").click()
    expect(ann.locator(".options button")).to_have_count(6)
    examine(ann, "discards")
    ann.get_by_role("button", name="Repair or Draw Three").click()
    ann.locator(".own .target").click()
    expect(ann.locator("#message")).to_have_text("Which one?")
    examine(ann, "repairs")
    ann.set_viewport_size({"width": 320, "height": 568})
    ann.locator(".own .more").click()
    expect(ann.locator("#page-text p")).to_have_count(ann.locator(".own .notes li").count())
    button(ann, "Close").click()
    ann.locator(".options button").first.click()
    button(ann, "Resign").click()
    agree(ann)
    expect(button(bo, "Rematch")).to_be_visible()
    examine(bo, "the cards' ending")
