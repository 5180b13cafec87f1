"""Nothing that leaves the server carries a choice, a hand or a seed that still matters."""

import json
import re

import rpsls
from tests.support.rooms import fetch, open_room


def test_all_that_others_receive_before_the_reveal_is_the_same_for_every_gesture(serve, join):
    address, received = serve(), []
    for gesture in ("rock", "paper", "scissors", "lizard", "Spock"):
        room = open_room(address)
        chooser, other, watcher = join(room), join(room), join(room)
        for client in (chooser, other, watcher):
            client.until(lambda state: state["watchers"] == 1)
            client.received.clear()
        chooser.move(gesture)
        for client in (other, watcher):
            client.sees_lamp(0, "chosen")
        latecomer = join(room)
        for client in (other, watcher):
            client.until(lambda state: state["watchers"] == 2)
        download = fetch(f"{room}record.json")[:2]
        received.append(
            json.dumps([other.received, watcher.received, latecomer.received, download])
        )
        other.move("rock")
        watcher.until(lambda state: state["log"])
        assert watcher.log[0] == f"1. {gesture.capitalize()} vs Rock"
    assert received == [received[0]] * 5
    assert download[0] == 409


def test_each_card_player_gets_only_their_own_hand_and_a_watcher_none(serve, join):
    room = open_room(serve(games=["hidden-threat"]))
    players, watcher = [join(room), join(room)], join(room)
    for player in players:
        player.until(lambda state: state["watchers"])
    hands = [[card["label"].lower() for card in p.choices] for p in players]
    assert watcher.choices == []
    assert {spot["label"][4:] for spot in watcher.state["scene"]["panels"][0]["cells"]} == {
        "face down"
    }
    assert not re.search(r"red \d|white", json.dumps(watcher.received).lower())
    mover = next(player for player in players if player.state["open"])
    mover.move(next(m["text"] for card in mover.choices for m in card["moves"]))
    mover.send("reset", match=mover.setup["match"])
    mover.until(lambda state: "setup" in state)
    seed = json.loads(fetch(f"{room}record.json")[1])["seed"]
    dealt = rpsls.Match(rpsls.load("hidden-threat"), seed=seed)
    assert hands == [[str(card).lower() for card in dealt.view(seat).hand] for seat in (0, 1)]
    assert not any(str(seed) in json.dumps(client.received) for client in (*players, watcher))


def test_a_downloaded_record_does_not_give_the_next_seed(serve, join):
    room, seeds = open_room(serve()), []
    player = join(room)
    for _ in range(2):
        player.move("rock")
        player.send("reset", match=player.setup["match"])
        player.until(lambda state: "setup" in state)
        seeds.append(json.loads(fetch(f"{room}record.json")[1])["seed"])
    at_home = rpsls.Sitting(rpsls.load("rpsls"), seed=seeds[0])
    at_home.rematch()
    assert seeds[1] not in (seeds[0], at_home.match.seed)


def test_a_seat_needs_its_token(serve, join):
    room = open_room(serve())
    first, second = join(room), join(room)
    first.socket.close()
    stranger = join(room, token="é" + first.setup["token"][1:])
    assert (stranger.setup["seat"], stranger.setup["token"]) == (None, None)
    assert first.setup["token"] not in json.dumps(second.received + stranger.received)
    stranger.send("move", ticket="2.0", move="rock")
    assert "watching" in stranger.wait_for_message("refusal")
    assert join(room, token=first.setup["token"]).setup["seat"] == 0
