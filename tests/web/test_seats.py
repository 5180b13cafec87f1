"""Each seat stays with the right person, in real Chromium."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import rpsls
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
from tests.support.rooms import hosting, open_room


def test_in_a_resumed_match_each_gets_their_own_side_whoever_comes_first(folder, visit):
    saved = play_rounds(
        rpsls.Match(rpsls.load("rpsls"), names=["Ann", "Bo"], rounds=2), ("rock", "lizard")
    )
    saved.submit(0, "spock")
    Path("a.json").write_text(saved.to_json())
    with hosting("--resume", "a.json") as (host, anns_link):
        bos_link = host.stdout.readline().split()[-1]
        stranger = visit(anns_link.partition("#")[0])
        expect(stranger.locator("#sign")).to_contain_text("You are watching")
        ann = visit(anns_link)
        button(ann, "Invite a friend").click()
        assert (ann.input_value("#link"), "#" in ann.url) == (bos_link, False)
        ann.close()
        bo = visit(bos_link)
        expect_own_name(bo, "Bo")
        expect(bo.locator("#booths")).not_to_contain_text("Spock")
        throw(bo, "Scissors")
        expect(bo.locator("#status")).to_contain_text("Ann wins the match! Final score: 2-0")
        wait_until(lambda: json.loads(Path("a.json").read_bytes())["outcome"])
    assert rpsls.Match.from_json(Path("a.json").read_bytes()).names == ("Ann", "Bo")


def test_the_pages_reconnect_by_themselves_after_a_kill(visit):
    with hosting() as (_, link):
        ann, bo = two_players(visit, link)
        throw(bo, "Lizard")
        expect(bo.locator("#status")).to_contain_text("locked")
    expect(ann.locator("#offline")).to_be_visible()
    with hosting(port=urlsplit(link).port):
        throw(ann, "Spock")
        expect(bo.locator("#result")).to_have_text("Player 2 Wins - Lizard poisons Spock!")


def test_the_maker_frees_the_seat_for_a_friend_in_another_browser(serve, visit):
    ann, bo = two_players(visit, serve())
    throw(ann, "Rock")
    throw(bo, "Paper")
    expect_rounds(bo, 1)
    bo.close()
    bo = visit(ann.url)
    expect(bo.locator("#sign")).to_contain_text("You are watching")
    expect(button(bo, "Free their seat")).to_be_hidden()
    expect(bo.locator("#new-room")).to_be_hidden()
    button(ann, "Free their seat").click()
    button(bo, "Take the empty seat").click()
    agree(bo)
    expect_own_name(bo, "Player 2")
    expect(bo.locator("#totals")).to_contain_text("Player 2 Won: 1")


def test_a_room_that_both_players_have_left_is_no_dead_end(serve, visit, join):
    address = serve()
    room = open_room(address)
    for player in (join(room), join(room)):
        player.socket.close()
    page = visit(f"{address}?room={room.split('/')[-2]}")
    expect(page.locator("#sign")).to_contain_text("use the browser that you played in")
    page.get_by_role("link", name="Open a new room").click()
    expect_own_name(page, "Player")


def test_a_freed_seat_never_hands_on_a_locked_choice(serve, visit):
    ann, bo = two_players(visit, serve())
    throw(bo, "Lizard")
    expect(bo.locator("#status")).to_contain_text("locked")
    bo.close()
    newcomer = visit(ann.url)
    button(ann, "Free their seat").click()
    agree(ann)
    button(newcomer, "Take the empty seat").click()
    expect(newcomer.locator(".stage").first).to_contain_text("Yet to choose")


def test_watchers_who_reload_go_on_watching(serve, visit):
    ann, bo = two_players(visit, serve())
    watcher = visit(ann.url)
    button(bo, "Give up seat").click()
    expect(ann.get_by_text("bot: random")).to_be_visible()
    throw(ann, "Rock")
    for page in (bo, watcher):
        page.reload()
        expect(page.locator("#sign")).to_contain_text("You are watching")
    expect(visit(ann.url, watcher.context).locator("#sign")).to_contain_text("You are watching")
    expect_rounds(ann, 1)


def test_the_maker_keeps_their_seat_when_their_second_tab_takes_the_other(serve, visit):
    first = visit(serve())
    first.fill("#name", "Ann")
    expect_own_name(first, "Ann")
    second = visit(first.url, first.context)
    button(second, "Take the empty seat").click()
    expect_own_name(second, "Ann 2")
    first.close()
    expect(second.locator("#sign")).to_contain_text("Ann has lost the connection")
    again = visit(second.url, second.context)
    expect_own_name(again, "Ann")
    expect(button(again, "Change game")).to_be_visible()


def begin_nim(page):
    button(page, "take 1 from heap 3").click()


def begin_cards(page):
    expect(page.locator("#status")).to_contain_text("Your turn")
    page.locator(".hand button").first.click()
    page.locator(".target").first.click()


@pytest.mark.parametrize(
    ("game", "begin"), [("nim", begin_nim), ("hidden-threat-simple", begin_cards)]
)
def test_reset_and_a_change_of_bot_ask_first(serve, visit, game, begin):
    page = visit(serve(NIM, games=[game]))
    begin(page)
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


def test_giving_up_the_seat_asks_and_a_player_can_resign(serve, visit):
    ann, bo = two_players(visit, serve())
    throw(ann, "Rock")
    throw(bo, "Paper")
    expect_rounds(bo, 1)
    button(bo, "Give up seat").click()
    button(bo, "Cancel").click()
    button(bo, "Resign").click()
    agree(bo)
    expect(ann.locator("#status")).to_contain_text("Player 2 resigned. Player 1 wins the match!")
    expect(ann.locator("#record")).to_have_text("Download this match")


def test_holding_enter_in_the_name_field_stays_within_the_message_limit(serve, visit):
    page = visit(serve(messages_a_second=3))
    page.fill("#name", "Ann")
    for _ in range(60):
        page.keyboard.down("Enter")
    throw(page, "Rock")
    expect_rounds(page, 1)
    expect_own_name(page, "Ann")


@pytest.mark.parametrize("dropped", [{"up", "down"}, {"down"}], ids=["never arrived", "arrived"])
def test_a_move_over_a_connection_that_dies_silently_counts_once(serve, visit, stack, dropped):
    proxy = Proxy(serve())
    stack.callback(proxy.close)
    page = visit(proxy.address)
    change_game(page, bot="snip")
    expect(page.get_by_text("bot: snip")).to_be_visible()
    proxy.dropping = dropped
    throw(page, "Rock")
    expect(page.locator("#status")).to_have_text("Sending your move…")
    expect(page.get_by_role("radio", name="Rock")).to_be_checked()
    expect(page.locator("#offline")).to_be_in_viewport(timeout=10_000)
    proxy.dropping = set()
    expect(page.locator("#offline")).to_be_hidden()
    expect_rounds(page, 1)
    throw(page, "Paper")
    expect(page.locator("#history li")).to_have_text(
        ["2. Paper vs Scissors", "1. Rock vs Scissors"]
    )


def test_names_follow_their_players_into_the_next_match(serve, join):
    room = open_room(serve(grace_seconds=0))
    ann, bo = join(room, "Ann"), join(room, "Bo")
    bo.send("resign", match=bo.setup["match"])
    bo.until(lambda state: state["over"])
    bo.send("rename", name="Bob")
    ann.socket.close()
    bo.until(lambda state: state["canTakeOver"])
    assert [booth["name"] for booth in bo.state["booths"]] == ["Ann", "Bo"]
    bo.send("take over")
    bo.until(lambda state: not state["over"])
    assert [booth["name"] for booth in bo.state["booths"]] == ["Bob", "Computer"]
    assert [booth["name"] for booth in join(room).state["booths"]] == ["Bob", "Player 2"]
