"""The page's part in keeping each seat with the right person, in real Chromium.

The rules themselves are held by test_room_rules.py.
"""

import json
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import rpsls
from rpsls_web import create_app
from tests.support.command import wait_until
from tests.support.examples import NIM
from tests.support.games import play_rounds
from tests.support.page import (
    agree,
    button,
    change_game,
    expect_own_name,
    expect_rounds,
    throw,
    two_players,
)
from tests.support.proxy import Proxy
from tests.support.rooms import hosting, open_room, page_of, room_at, serving


def set_name(page, name):
    page.fill("#name", name)
    page.press("#name", "Enter")


def test_in_a_resumed_match_each_gets_their_own_side_whoever_comes_first(folder, visit, join):
    saved = play_rounds(
        rpsls.Match(rpsls.load("rpsls"), names=["Ann", "Bo"], rounds=2), ("rock", "lizard")
    )
    saved.submit(0, "spock")
    Path("a.json").write_text(saved.to_json())
    with hosting("--resume", "a.json") as (host, anns_link):
        bos_link = host.stdout.readline().split()[-1]
        assert join(room_at(anns_link)).setup["seat"] is None
        ann = visit(anns_link)
        button(ann, "Invite a friend").click()
        assert (ann.input_value("#link"), "#" in ann.url) == (bos_link, False)
        ann.close()
        bo = visit(bos_link)
        expect_own_name(bo, "Bo")
        expect(bo.locator("#booths")).not_to_contain_text("Spock")
        throw(bo, "Scissors")
        expect(bo.locator("#status")).to_contain_text("Ann wins the match! Final score: 0-2")
        wait_until(lambda: json.loads(Path("a.json").read_bytes())["outcome"])
    assert rpsls.Match.from_json(Path("a.json").read_bytes()).names == ("Ann", "Bo")


def test_open_pages_come_through_a_restart_with_another_menu(folder, visit):
    with serving(create_app(games=["rps-101", "classic"], store="a.db", clock=60)) as address:
        ann, bo = two_players(visit, address)
        second_tab = visit(bo.url, bo.context)
        expect(second_tab.locator("#sign")).to_contain_text("open in another tab")
        set_name(second_tab, "Bo")
        throw(ann, "Dragon")
        expect(ann.locator(".clock:visible")).to_have_count(1)
    expect(ann.locator("#offline")).to_be_visible()
    expect(ann.locator(".clock:visible")).to_have_count(0)
    with serving(create_app(games=["classic", "rps-101"], store="a.db"), urlsplit(address).port):
        expect(ann.locator("#watchers")).to_have_text("1 watching")
        expect(ann.locator(".clock:visible")).to_have_count(1)
        bo.close()
        expect_own_name(second_tab, "Bo")
        second_tab.get_by_role("radio", name="Axe", exact=True).check()
        expect(second_tab.locator("#strengths")).to_contain_text("Axe beats")
        button(second_tab, "Play").click()
        expect(ann.locator("#history")).to_contain_text("1. Dragon vs Axe")


def test_the_maker_frees_a_seat_and_watchers_watch_until_they_ask_for_it(serve, visit, join):
    ann = visit(serve())
    bo = join(room_at(ann.url), "Bo")
    cy = visit(ann.url)
    bo.move("paper")
    throw(ann, "Rock")
    bo.socket.close()
    expect(cy.locator("#sign")).to_contain_text("You are watching. Bo is away.")
    expect(cy.locator("#signboard :is(button, a):visible")).to_have_count(0)
    button(ann, "Free their seat").click()
    agree(ann)
    expect(cy.locator("#news")).to_contain_text("freed Bo's seat")
    cy.reload()
    other_tab = visit(ann.url, cy.context)
    button(cy, "Take the empty seat").click()
    expect_own_name(cy, "Player 2")
    expect(cy.locator("#totals")).to_contain_text("Player 2 Won: 0")
    expect(other_tab.locator("#sign")).to_contain_text("open in another tab")
    throw(cy, "Lizard")
    cy.reload()
    expect(cy.locator(".stage").first).to_have_text("Lizard")
    button(cy, "Give up seat").click()
    agree(cy)
    expect(ann.get_by_text("bot: random")).to_be_visible()


def test_the_second_player_takes_over_and_a_deserted_room_is_no_dead_end(serve, visit, join):
    address = serve(grace_seconds=0.2)
    room = open_room(address)
    ann = join(room, "Ann")
    bo = visit(page_of(room))
    ann.socket.close()
    expect(bo.locator("#sign")).to_contain_text("standing in until Ann comes back")
    throw(bo, "Rock")
    expect(bo.locator("#history")).to_contain_text("(the computer played for Ann)")
    button(bo, "Take over the room").click()
    agree(bo)
    expect(button(bo, "Change game")).to_be_visible()
    expect_own_name(bo, "Player")

    room = open_room(address)
    for player in (join(room), join(room)):
        player.socket.close()
    bo.goto(page_of(room))
    expect(bo.locator("#sign")).to_contain_text("use the browser that you played in")
    bo.get_by_role("link", name="Open a new room").click()
    expect_own_name(bo, "Player")


def test_the_maker_keeps_their_seat_when_their_second_tab_takes_the_other(serve, visit):
    first = visit(serve())
    set_name(first, "Ann")
    expect_own_name(first, "Ann")
    second = visit(first.url, first.context)
    button(second, "Take the empty seat").click()
    expect_own_name(second, "Ann 2")
    set_name(second, "Bo")
    first.close()
    expect(second.locator("#sign")).to_contain_text("Ann is away")
    again = visit(second.url, second.context)
    expect_own_name(again, "Ann")
    expect(button(again, "Change game")).to_be_visible()


def test_reset_and_a_change_of_game_ask_first(serve, visit):
    page = visit(serve(NIM, games=["nim"]))
    button(page, "take 1 from heap 3").click()
    expect(page.locator("#history")).to_contain_text("Player")
    for buttons in (["Reset"], ["Change game", "Start a new match"]):
        for name in buttons:
            button(page, name).click()
        button(page, "Cancel").click()
        page.keyboard.press("Escape")
    expect(page.locator("#history")).to_contain_text("Player")
    button(page, "Reset").click()
    agree(page)
    expect(page.locator("#history")).not_to_contain_text("Player")
    expect(page.locator("#record")).to_have_text("Download the previous match")


def test_holding_enter_in_the_name_field_stays_within_the_message_limit(serve, visit):
    page = visit(serve(messages_a_second=3))
    page.fill("#name", "Ann")
    for _ in range(20):
        page.keyboard.down("Enter")
    throw(page, "Rock")
    expect_rounds(page, 1)
    expect_own_name(page, "Ann")


def test_what_is_done_on_a_connection_that_dies_silently_counts_once(serve, browser, visit, stack):
    def notice_and_reconnect():
        # The page is promised to notice within 8 seconds.
        page.clock.run_for(8000)
        expect(page.locator("#offline")).to_be_in_viewport(timeout=1000)
        proxy.dropping = set()
        page.clock.run_for(7000)
        expect(page.locator("#offline")).to_be_hidden()

    proxy = Proxy(serve())
    stack.callback(proxy.close)
    context = stack.enter_context(browser.new_context())
    context.clock.install()
    page = visit(proxy.address, context)
    change_game(page, bot="snip")
    expect(page.get_by_text("bot: snip")).to_be_visible()
    # The first move never arrives. The second does, but its answer is lost.
    for count, (gesture, dropped) in enumerate([("Rock", {"up", "down"}), ("Paper", {"down"})], 1):
        proxy.dropping = dropped
        throw(page, gesture)
        expect(page.locator("#status")).to_have_text("Sending your move…")
        expect(page.get_by_role("radio", name=gesture)).to_be_checked()
        notice_and_reconnect()
        expect_rounds(page, count)
    expect(page.locator("#watchers")).to_be_empty()
    proxy.dropping = {"up", "down"}
    set_name(page, "Bo")
    button(page, "Resign").click()
    agree(page)
    expect(page.locator("#status")).to_have_text("Sending…")
    notice_and_reconnect()
    expect(page.locator("#status")).to_contain_text("Bo resigned.")
    expect(page.locator("#history li")).to_have_text(
        ["2. Paper vs Scissors", "1. Rock vs Scissors"]
    )
