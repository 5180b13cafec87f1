"""The page, in real Chromium."""

import re
from pathlib import Path

from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

import rpsls
from rpsls.present import Choice, Presenter, Scene
from rpsls_web import create_app
from tests.support import form
from tests.support.cards import position
from tests.support.command import SAMPLES
from tests.support.examples import GOOFSPIEL, NIM
from tests.support.games import Pennies, plugin
from tests.support.page import PHONE, button, change_game, lamps, throw, two_players
from tests.support.rooms import serving


def test_a_whole_best_of_3_with_names_a_watcher_and_the_record(serve, visit):
    ann, bo = two_players(visit, serve(), **PHONE)
    bo.fill("#name", "<b>Bo</b>")
    bo.press("#name", "Enter")
    change_game(ann, length="Best of 3")
    expect(bo.get_by_text("Best of 3: first to 2")).to_be_visible()
    watcher = visit(ann.url)
    expect(watcher.locator("#sign")).to_contain_text("You are watching")
    for count, (first, second) in enumerate(
        [("Rock", "Paper"), ("Spock", "Spock"), ("Lizard", "Rock")]
    ):
        expect(ann.get_by_text("Download this match")).to_be_hidden()
        throw(ann, first)
        lamps(bo, 1).to_contain_text(["Chosen"])
        throw(bo, second)
        expect(ann.locator("#history li")).to_have_count(count + 1)
    for page in (ann, bo, watcher):
        expect(page.locator("#result")).to_have_text("<b>Bo</b> Wins - Rock crushes lizard!")
        expect(page.locator("#status")).to_contain_text("<b>Bo</b> wins the match!")
    lamps(ann, 0).to_have_text(["Here", "Lose"])
    lamps(bo, 0).to_have_text(["Here", "Win"])
    assert bo.evaluate("document.documentElement.scrollWidth") <= 360
    with ann.expect_download() as download:
        ann.get_by_text("Download this match").click()
    assert rpsls.Match.from_json(Path(download.value.path()).read_bytes()).outcome.winner == 1
    button(bo, "Rematch").click()
    expect(ann.locator("#sign")).to_contain_text("<b>Bo</b> offers a rematch.")
    button(ann, "Accept rematch").click()
    expect(ann.locator("#totals")).to_contain_text("Total Games Played: 0")


def test_double_clicks_play_one_round_and_the_keyboard_plays_the_next(serve, visit):
    page = visit(serve())
    expect(button(page, "Play")).to_be_disabled()
    page.get_by_role("radio", name="Rock").dblclick()
    button(page, "Play").click(click_count=3)
    expect(page.locator("#history li")).to_have_count(1)
    expect(page.locator(":checked[type=radio]")).to_have_count(0)
    page.get_by_role("radio", name="Rock").focus()
    page.keyboard.press("ArrowRight")
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator("#history li")).to_have_text(
        [re.compile("2. Paper"), re.compile("1. Rock")]
    )


def test_a_card_game_between_two_browsers(serve, visit, monkeypatch):
    # Only the PT Boat is left, face down at A1.
    sunk = dict.fromkeys(["A2", "A3", "A4", "B1"], "sunk")
    state = position("w w w w r4", theirs=sunk)._state
    monkeypatch.setattr("rpsls_hidden_threat.game.deal", lambda variant, chance: state)
    ann, bo = two_players(visit, serve(games=["hidden-threat"]), **PHONE)
    for page, card in [(ann, "White"), (bo, "White"), (ann, "Red 4")]:
        expect(page.locator("#status")).to_contain_text("Your turn")
        page.locator(".hand").get_by_role("button", name=card).first.click()
        page.locator(".target").first.click()
    expect(bo.locator("#status")).to_contain_text("Player 1 wins")
    expect(ann.locator(".side:not(.own) [aria-label$=sunk]")).to_have_count(5)
    expect(bo.locator("#history li")).to_have_count(3)
    lamps(ann, 0).to_have_text(["Here", "Win"])


def test_a_card_player_gets_hints_and_reasons(serve, visit):
    page = visit(serve(games=["hidden-threat-simple"]))
    button(page, "Hint").click()
    expect(page.locator("#message")).to_contain_text("The admiral says")
    expect(page.locator(".side:not(.own) .target")).to_have_count(1)
    page.locator(".own .grid button").first.click()
    expect(page.locator("#message")).to_contain_text("Aim this at the other side: Computer’s fleet")


def test_a_hint_goes_when_its_move_is_made(serve, visit):
    page = visit(serve(NIM, games=["nim"]))
    button(page, "Hint").click()
    expect(page.get_by_text("The planner says")).to_be_visible()
    button(page, "take 1 from heap 3").click()
    expect(page.locator("#history")).to_contain_text("Player")
    assert page.get_by_text("The planner says").count() == 0


def test_a_rulesets_markup_stays_text(serve, visit):
    page = visit(serve(games=[SAMPLES / "rulesets/good/markup.toml"]))
    expect(page.locator("h1")).to_have_text("<b>[red]Loud[/red]</b> & {proud}")
    throw(page, "<i>")
    expect(page.locator("#history")).to_contain_text("1. <i> vs")


def test_mounted_in_another_app_it_has_its_rules_background_and_invitation(stack, visit):
    address = stack.enter_context(serving(Starlette(routes=[Mount("/fun/rps", create_app())])))
    page = visit(f"{address}fun/rps", color_scheme="dark")
    for opener, dialog, words in [
        ("Winning Combinations", "#rules", form.COMBINATIONS[-1]),
        ("Background", "#background", "Sam Kass"),
        ("How this works", "#help", "Created By"),
        ("Invite a friend", "#invite", "only on this computer"),
    ]:
        button(page, opener).click()
        expect(page.locator(dialog)).to_be_visible()
        expect(page.locator(dialog)).to_contain_text(words)
        page.keyboard.press("Escape")
    page.wait_for_function(
        "() => ['qr', 'diagram'].every(id => document.getElementById(id).naturalWidth)"
    )
    assert page.input_value("#link") == page.url
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 21, 31)"
    throw(page, "Rock")
    expect(page.locator("#history li")).to_have_count(1)


def test_the_page_says_when_its_room_is_gone(serve, visit):
    page = visit(f"{serve()}?room=nothing")
    expect(page.get_by_role("alert")).to_contain_text("is gone, or its link is incomplete")
    page.get_by_role("link", name="Open a new room").click()
    expect(button(page, "Play")).to_be_visible()


def test_your_tells_and_the_opponents_description(serve, visit):
    page = visit(serve())
    button(page, "Change game").click()
    page.select_option("#bot", label="oracle")
    expect(page.locator("#bot-summary")).to_contain_text("Learns any pattern")
    button(page, "Start a new match").click()
    expect(page.get_by_text("bot: oracle")).to_be_visible()
    for count in range(1, 11):
        expect(page.locator("#status")).to_contain_text("Choose a gesture")
        page.get_by_role("radio", name="Lizard").dispatch_event("click")
        button(page, "Play").dispatch_event("click")
        expect(page.locator("#history li")).to_have_count(count)
    button(page, "Your tells").click()
    expect(page.locator("#page")).to_contain_text("You play lizard: 100% of 10 times")
    expect(page.locator("#page img")).to_be_visible()


def test_a_plugins_game_is_played_on_the_plain_screen(serve, visit):
    first, second = two_players(visit, serve(NIM, games=["nim"]))
    for page, move in [
        (first, "3 from heap 1"),
        (second, "4 from heap 2"),
        (first, "5 from heap 3"),
    ]:
        button(page, f"take {move}").click()
    expect(second.locator("pre")).to_contain_text("Last move: take 5 from heap 3")
    expect(second.locator("#status")).to_have_text("Player 1 wins the match!")


def test_goofspiel_is_played_in_the_booths_with_its_own_pictures(serve, visit):
    pages = two_players(visit, serve(GOOFSPIEL, games=["goofspiel"]), **PHONE)
    for page, bid in zip(pages, "92", strict=True):
        page.get_by_role("radio", name=bid).check()
        button(page, "Play").click()
    expect(pages[1].locator("#result")).to_contain_text("Player 1 takes the")
    expect(pages[1].get_by_role("radio")).to_have_count(8)
    pages[1].wait_for_function("() => document.querySelector('.between img').naturalWidth")


def test_the_filter_reads_names_as_the_terminal_does_even_with_a_quick_enter(serve, visit):
    gestures = ["Straße", *(f"thing {number}" for number in range(16))]
    page = visit(serve(games=[{"gestures": gestures, "cycle": "beats-next"}]))
    page.get_by_role("searchbox").press_sequentially("STRAß")
    page.keyboard.press("Enter")
    expect(page.locator("#history")).to_contain_text("1. Straße vs")


class WordyTable(Presenter):
    def scene(self, seen):
        choices = [Choice(f"Call {move} this time", [move]) for move in seen.moves]
        return Scene("table", choices=choices)


def test_a_choice_with_no_picture_is_a_readable_button_and_plays_in_one_step(serve, visit):
    pennies = plugin(games=[rpsls.Family("pennies", Pennies, presenter=WordyTable)])
    pages = two_players(visit, serve(pennies, games=[{"game": "pennies"}]), **PHONE)
    assert button(pages[0], "Call tails this time").bounding_box()["width"] > 100
    for page in pages:
        button(page, "Call tails this time").click()
    expect(pages[0].locator("#history li")).to_have_count(1)
