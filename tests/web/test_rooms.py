import gc
import json
import socket
import subprocess
import sys
import threading
import weakref
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr
import pytest
from websockets.exceptions import InvalidStatus

import rpsls
from rpsls_web import server
from rpsls_web.listener import own_addresses
from tests.support import form
from tests.support.command import COMMAND, run, wait_until
from tests.support.games import bot_spec, plugin
from tests.support.rooms import fetch, hosting, open_room, room_at


def test_results_and_totals_against_the_computer_have_the_standard_wording(serve, join):
    player = join(open_room(serve()))
    lines = []
    player.configure(bot="snip")
    for gesture in ("rock", "paper", "scissors"):
        player.sees_lamp(1, "chosen")
        player.move(gesture)
        lines.append(player.state["scene"]["message"]["text"])
    assert lines == [form.WIN, form.LOSS, form.TIE]
    assert player.totals == form.totals(3, 1, 1, 1)


def test_nobody_inherits_the_stand_ins_choice(serve, join):
    room = open_room(serve(grace_seconds=0.05))
    stayer = join(room)
    stayer.configure(bot="snip")
    leaver = join(room)
    leaver.socket.close()
    stayer.until(lambda state: "standing in" in state["sign"])
    stayer.sees_lamp(1, "chosen")
    back = join(room, token=leaver.setup["token"])
    assert back.state["booths"][1]["lit"] == ["here"]
    back.move("paper")
    stayer.move("rock")
    assert stayer.log == ["1. Rock vs Paper"]


def test_a_choice_locked_before_leaving_is_the_one_that_counts(serve, join):
    room = open_room(serve(grace_seconds=0.05))
    stayer = join(room)
    stayer.configure(bot="snip")
    leaver = join(room)
    leaver.move("lizard")
    leaver.socket.close()
    stayer.until(lambda state: "standing in" in state["sign"])
    for count in (1, 2):
        stayer.move("rock")
        stayer.until(lambda state, count=count: len(stayer.log) == count)
    assert stayer.log == [
        "1. Rock vs Lizard",
        "2. Rock vs Scissors (the computer played for Player 2)",
    ]
    back = join(room, token=leaver.setup["token"])
    assert back.state["sign"] == "While you were away, the computer made 1 move for you."
    back.move("rock")
    assert back.state["sign"] == ""


def test_the_stand_in_takes_a_card_players_turns(serve, join):
    room = open_room(serve(games=["hidden-threat-simple"], grace_seconds=0.05))
    stayer, leaver = join(room, "Stayer"), join(room, "Leaver")
    leaver.socket.close()
    stayer.until(lambda state: "standing in" in state["sign"] and state["open"])
    stayer.move(stayer.choices[0]["moves"][0]["text"])
    stayer.until(lambda state: state["open"])
    assert [line["seat"] for line in stayer.state["log"]] == [1]
    assert stayer.log[-1].endswith("(the computer played for Leaver)")


def test_a_bad_message_is_refused_and_play_goes_on(serve, join):
    def settings(**changes):
        usual = {key: player.setup[key] for key in ("game", "bot", "length")}
        return json.dumps({"type": "configure", **usual, **changes})

    player = join(open_room(serve(games=["rpsls"])))
    for message, expected in [
        ("{", "JSON"),
        (b"\x00", "JSON"),
        ("[" * 2000, "JSON"),
        ('{"type": []}', "known type"),
        ('{"type": "close"}', "known type"),
        ('{"type": "move", "ticket": "1.0", "move": 3}', "needs move"),
        ('{"type": "move", "ticket": "1.0", "move": "\\ud800"}', "no gesture"),
        (settings(game=0), "needs game"),
        (settings(game="mine.toml"), "does not offer"),
        (settings(bot="bot.py"), "does not offer"),
        (settings(bot="human"), "does not offer"),
        (settings(length="Best of 99"), "does not offer"),
        (settings(clock=-1), "that clock"),
    ]:
        player.socket.send(message)
        assert expected in player.wait_for_message("refusal")
    player.move("rock")


def test_an_action_that_is_sent_twice_is_done_once(serve, join):
    maker = join(open_room(serve()))
    settings = {key: maker.setup[key] for key in ("game", "bot", "length")}
    for _ in range(2):
        maker.send("configure", **settings, match=1, id="abc")
        while maker.receive()["type"] != "done":
            pass
    assert maker.setup["match"] == 2


def test_a_friend_whose_first_reply_is_lost_still_gets_the_seat(serve, join):
    room, own = open_room(serve()), "a token that the page made itself"
    join(room)
    assert [join(room, own=own).setup["seat"] for _ in range(2)] == [1, 1]


def test_someone_whose_seat_was_freed_is_told_how_their_match_ended(serve, join):
    room = open_room(serve())
    ann, bo = join(room, "Ann"), join(room, "Bo")
    bo.send("resign", match=bo.setup["match"])
    bo.socket.close()
    ann.until(lambda state: state["over"] and state["canFree"])
    ann.send("free")
    ann.until(lambda state: state["emptySeat"])
    news = join(room, token=bo.setup["token"]).wait_for_message("news")
    assert news.startswith("While you were away: Bo resigned. Ann wins the match!")
    assert "Ann freed Bo's seat." in news
    assert json.loads(fetch(f"{room}record.json")[1])["outcome"]["winner"] == 0


def test_a_newcomer_is_not_shown_the_leavers_tells(serve, join):
    def tells(player):
        player.send("page", word="tells")
        while (reply := player.receive())["type"] != "page":
            pass
        return reply["cells"][0]["label"]

    room = open_room(serve())
    ann, bo = join(room), join(room)
    ann.until(lambda state: not state["emptySeat"])
    for player in (ann, bo):
        player.move("rock")
    bo.send("stand")
    ann.until(lambda state: state["emptySeat"])
    cy = join(room)
    assert "after 1 round" in tells(ann)
    assert "after 0 rounds" in tells(cy)


def test_two_games_with_one_title_can_each_be_chosen(serve, join):
    games = [
        {"title": "Mine", "gestures": [*names], "cycle": "beats-next"} for names in ("abc", "xyz")
    ]
    address = serve(games=games)
    player = join(open_room(address))
    player.configure(game=json.loads(fetch(f"{address}menu")[1])["games"][1]["title"])
    assert [choice["label"] for choice in player.choices] == ["X", "Y", "Z"]


def test_only_the_maker_changes_the_game(serve, join):
    room = open_room(serve())
    join(room)
    friend = join(room)
    friend.send("configure")
    assert "maker" in friend.wait_for_message("refusal")


def test_going_past_a_limit_is_explained_and_disturbs_no_other_room(serve, join):
    address = serve(rooms=2, watchers=0, messages_a_second=5, stall_seconds=0.7)
    room, bystander = open_room(address), join(open_room(address))
    large, fast = join(room), join(room)
    assert "full" in join(room).received[0]["message"]
    large.send("rename", name="x" * 3000)
    assert "limit of 2048 bytes" in large.wait_for_message("closed")
    # Forty websocket frames that each say "{}", written at once.
    fast.socket.socket.sendall(b"\x81\x82\0\0\0\0{}" * 40)
    assert "limit of 5 a second" in fast.wait_for_message("closed")
    assert "too long to join" in join(room, hello=False).wait_for_message("closed")
    assert fetch(f"{address}rooms", "POST")[:2] == (503, "All 2 rooms are in use. Try again later.")
    bystander.move("rock")


def test_a_player_gets_into_a_full_room_and_puts_out_no_watcher(serve, join):
    room = open_room(serve(watchers=1))
    first_tab, _, watcher = join(room), join(room), join(room)
    second_tab = join(room, token=first_tab.setup["token"])
    assert "full" in first_tab.wait_for_message("closed")
    second_tab.move("rock")
    watcher.sees_lamp(0, "chosen")


def test_idle_rooms_close_and_say_so(serve, join):
    address = serve(idle_seconds=0.7, empty_seconds=0.7)
    room = open_room(address)
    assert "nobody was using it" in join(room).wait_for_message("closed")
    assert "room is gone" in join(room).received[0]["message"]


def test_an_abandoned_room_gives_way_to_a_new_one(serve):
    address = serve(rooms=1, grace_seconds=0)
    old, new = open_room(address), open_room(address)
    assert [fetch(f"{room}record.json")[0] for room in (old, new)] == [404, 409]


def test_a_slow_bot_and_a_client_that_never_reads_block_nobody(serve, join):
    go = threading.Event()

    def choose_when_allowed(view, moves):
        assert go.wait(30)
        return "rock"

    slow = plugin(bots=[bot_spec("slow", choose_when_allowed)])
    address = serve(slow, messages_a_second=10_000)
    waiting = join(open_room(address))
    waiting.configure(bot="slow")
    waiting.move("paper")
    assert waiting.state["status"] == "Your choice is locked. Waiting for the computer."
    room = open_room(address)
    one, other = join(room), join(room)
    join(room, max_queue=1, close_timeout=0)
    one.until(lambda state: state["watchers"])
    for count in range(1, 201):
        for player in (one, other):
            player.move("rock")
        one.until(lambda state, count=count: len(one.log) == count)
    go.set()
    waiting.until(lambda state: waiting.log)


def test_a_failing_bot_is_explained(serve, join):
    player = join(open_room(serve(plugin(bots=[bot_spec("bad", lambda *_: 1 / 0)]))))
    player.configure(bot="bad")
    player.until(lambda state: "The bot bad failed" in state["status"])


def test_a_foreign_origin_is_refused_and_a_proxys_is_not(serve, join):
    address = serve()
    room, public = open_room(address), "https://games.example"
    with pytest.raises(InvalidStatus, match="403"):
        join(room, origin=public)
    for origin in (public, "null"):
        assert fetch(f"{address}rooms", "POST", Origin=origin)[0] == 403
    assert join(room, origin=address.rstrip("/")).setup
    assert join(room, origin=public, additional_headers={"X-Forwarded-Host": "games.example"}).setup


def test_every_reply_has_a_policy_and_nothing_else_is_served(serve):
    address = serve()
    for path, status in [
        ("", 200),
        ("static/main.js", 200),
        ("static/..%2Fapp.py", 404),
        ("rooms/nothing/game/rules", 404),
    ]:
        actual_status, _, headers = fetch(address + path)
        assert actual_status == status
        assert "default-src 'none'" in headers["Content-Security-Policy"]


def test_the_command_opens_a_room_with_its_settings_and_records_it(folder, join):
    arguments = "play classic --frontend web --port 0 --no-browser --rounds 1 --record a.json"
    with subprocess.Popen([COMMAND, *arguments.split()], stdout=subprocess.PIPE, text=True) as host:
        try:
            address, _, code = host.stdout.readline().split()[-1].partition("?room=")
            assert address.startswith("http://127.0.0.1:")
            player = join(f"{address}rooms/{code}/", "Ann")
            player.move("paper")
            player.until(lambda state: state["over"])
            wait_until(lambda: json.loads(Path("a.json").read_bytes())["outcome"])
        finally:
            host.terminate()
    match = rpsls.Match.from_json(Path("a.json").read_bytes())
    assert (match.game.name, match.names, match.view(0).mine) == (
        "classic",
        ("Ann", "Computer"),
        ["paper"],
    )


def test_a_host_who_lets_other_devices_in_is_told_what_they_need(monkeypatch, capsys, tmp_path):
    def press_ctrl_c(app):
        raise KeyboardInterrupt

    # Tests listen only on loopback, so this one pretends that it is something else.
    monkeypatch.setattr(server, "is_loopback", lambda listener: False)
    monkeypatch.setattr(server, "make_server", press_ctrl_c)
    sitting = rpsls.Sitting(rpsls.load("rpsls"))
    options = {"clock": 0, "no_browser": True, "origin": "", "store": str(tmp_path / "rooms")}
    server.serve(sitting, host="127.0.0.1", port=0, **options)
    notes = capsys.readouterr().err
    assert "same Wi-Fi or network" in notes
    assert "firewall" in notes


def test_a_busy_port_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        result = run("play", "--frontend", "web", "--no-browser", "--port", port, status=1)
    assert f"Port {port} is in use" in result.stderr


def test_when_both_press_rematch_the_second_press_wipes_out_nothing(serve, join):
    room = open_room(serve())
    quick, slow = join(room), join(room)
    number = slow.setup["match"]
    quick.send("reset", match=number)
    quick.until(lambda state: quick.setup["match"] > number)
    quick.move("rock")
    slow.send("reset", match=number)
    slow.send("rename", name="Slow")
    quick.until(lambda state: state["booths"][1]["name"] == "Slow")
    assert "chosen" in quick.state["booths"][0]["lit"]


def test_there_are_no_hints_against_a_person(serve, join):
    room = open_room(serve(games=["hidden-threat"]))
    players = [join(room), join(room)]
    players[0].until(lambda state: not state["emptySeat"])
    mover = next(player for player in players if player.state["open"])
    mover.send("hint")
    while (reply := mover.receive())["type"] not in ("hint", "refusal"):
        pass
    assert reply == {"type": "refusal", "message": "There are no hints against another person."}


def test_pressing_reset_again_and_again_starts_no_more_thinking(serve, join):
    go = threading.Event()
    started = []

    def choose_when_allowed(view, moves):
        started.append(view)
        assert go.wait(30)
        return "rock"

    slow = plugin(bots=[bot_spec("slow", choose_when_allowed)])
    player = join(open_room(serve(slow, messages_a_second=1000)))
    player.configure(bot="slow")
    wait_until(lambda: started)
    for _ in range(20):
        number = player.setup["match"]
        player.send("reset", match=number)
        player.until(lambda state, number=number: player.setup["match"] > number)
    assert len(started) == 1
    go.set()
    player.sees_lamp(1, "chosen")


def test_an_empty_room_keeps_no_bot(serve, join):
    alive = weakref.WeakSet()

    class Counted:
        def __init__(self, game, chance):
            alive.add(self)

        def choose(self, view, moves):
            return "scissors"

    room = open_room(serve(plugin(bots=[rpsls.BotSpec("counted", "", Counted)])))
    player = join(room)
    player.configure(bot="counted")
    player.sees_lamp(1, "chosen")
    assert len(alive) == 1
    player.socket.close()

    def bot_is_freed():
        gc.collect()
        return not alive

    wait_until(bot_is_freed)
    back = join(room, token=player.setup["token"])
    for count in (1, 2):
        back.move("rock")
        back.until(lambda state, count=count: len(back.log) == count)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files to set")
def test_at_the_limit_of_open_files_visitors_are_turned_away_and_play_goes_on(stack, join):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    with hosting(stderr=subprocess.PIPE, preexec_fn=limit) as (host, link):
        address = link.partition("?")[0]
        player = join(room_at(link))
        with ExitStack() as crowd:
            for _ in range(60):
                crowd.enter_context(socket.create_connection(("127.0.0.1", urlsplit(link).port)))
            wait_until(lambda: fetch(address)[0] == 503)
            player.move("rock")
        wait_until(lambda: fetch(address)[0] == 200)
        host.kill()
        log = host.stderr.read()
    assert log.count("turned away") == 1
    assert "Traceback" not in log


def test_every_likely_address_is_offered_with_virtual_adapters_last(monkeypatch):
    adapters = {
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "Software Loopback": "127.0.0.1",
        "vEthernet (WSL)": "192.168.80.1",
        "Ethernet": "169.254.3.3",
        "Intel(R) Wi-Fi 6": "10.20.3.7",
    }
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: found)
    assert own_addresses() == ["10.20.3.7", "192.168.56.1", "192.168.80.1"]
