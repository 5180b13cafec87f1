"""Rooms outlast their server."""

import json
import shutil
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from threading import Barrier, Event
from urllib.parse import urlsplit

import pytest

import rpsls
from rpsls_web import Limits, create_app
from rpsls_web.store import Store
from tests.support.command import SAMPLES, run, wait_until
from tests.support.examples import NIM
from tests.support.games import bot_spec, catalogue_with, play_rounds, plugin, write_ruleset
from tests.support.pictures import write_pets
from tests.support.rooms import fetch, hosting, open_room, room_at, serving


def moved_to(address, room):
    return f"{address}rooms/{room.split('/')[-2]}/"


def rows(path, table):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT * FROM {table}").fetchall()


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("BEGIN EXCLUSIVE")
        yield


def stored_moves():
    """Return the text of the first seat's moves, in all of the stored rooms."""
    sittings = [rpsls.Sitting.from_json(row[4]) for row in rows("rooms.db", "rooms")]
    return [str(move) for sitting in sittings for move in sitting.match.moves_by(0)]


def two_friends(join, room):
    """Play a round, lock in Bo's Spock, leave, and return the tokens."""
    ann, bo = join(room, "Ann"), join(room, "Bo")
    ann.until(lambda state: not state["emptySeat"])
    for player, move in ((ann, "rock"), (bo, "paper"), (bo, "spock")):
        player.move(move)
    for player in (ann, bo):
        player.socket.close()
    return [player.setup["token"] for player in (ann, bo)]


def assert_friends_play_on(join, room, tokens):
    ann, _ = (join(room, token=token) for token in tokens)
    ann.move("lizard")
    assert ann.log == ["1. Rock vs Paper", "2. Lizard vs Spock"]
    assert ann.totals[1:3] == ["Ann Won: 1", "Bo Won: 1"]


def is_gone(room):
    return fetch(f"{room}record.json")[0] == 404


def says_unsaved(state):
    return "cannot save" in state["sign"]


def test_after_a_kill_each_player_has_their_seat_score_and_locked_choice(home, join):
    with hosting("--best-of", 3) as (_, link):
        ann, bo = join(room_at(link), "Ann"), join(room_at(link), "Bo")
        ann.until(lambda state: not state["emptySeat"])
        for player, move in ((ann, "rock"), (bo, "paper"), (bo, "lizard")):
            player.move(move)
    tokens = [player.setup["token"] for player in (ann, bo)]
    stored = b"".join(path.read_bytes() for path in home.glob("rooms.sqlite3*"))
    assert not any(token.encode() in stored for token in tokens)
    if sys.platform != "win32":
        assert {path.stat().st_mode & 0o777 for path in home.glob("rooms.sqlite3*")} == {0o600}
    with hosting(port=urlsplit(link).port):
        assert join(room_at(link)).setup["seat"] is None
        bo, ann = (join(room_at(link), token=token) for token in tokens[::-1])
        assert (ann.setup["seat"], bo.setup["seat"], ann.totals[2]) == (0, 1, "Bo Won: 1")
        assert bo.state["scene"]["panels"][0]["cells"][0]["label"] == "Lizard"
        ann.move("spock")
        assert ann.state["status"] == "Bo wins the match! Final score: 0-2."


def test_a_card_game_with_a_stand_in_and_a_resignation_comes_back(folder, join, monkeypatch):
    monkeypatch.setattr("rpsls._sitting.bot_turn.PAUSE_SECONDS", 0)
    settings = {
        "games": ["hidden-threat"],
        "store": "rooms.db",
        "limits": Limits(grace_seconds=0.05),
    }
    with serving(create_app(**settings)) as address:
        room = open_room(address)
        ann, bo = join(room), join(room)
        bo.socket.close()
        while not any("computer played for" in line for line in ann.log):
            ann.until(lambda state: state["open"] and not state["emptySeat"])
            ann.move(next(move["text"] for card in ann.choices for move in card["moves"]))
        ann.send("resign", match=ann.setup["match"])
        ann.until(lambda state: state["over"])
        record = fetch(f"{room}record.json")[1]
    with serving(create_app(**settings)) as address:
        assert join(moved_to(address, room), token=ann.setup["token"]).log == ann.log
        assert fetch(f"{moved_to(address, room)}record.json")[1] == record
    match = rpsls.Match.from_json(record)
    assert (match.stood_in(0), match.stood_in(1)[0], match.outcome.reason) == ((), 0, "resigned")
    (folder / "a.json").write_text(record)
    assert "(the computer played for Player 2)" in run("replay", "a.json").stdout


def test_a_room_keeps_its_rules_though_their_file_has_changed(folder, join):
    path = write_ruleset(folder, 'gestures = ["a", "b", "c"]\ncycle = "beats-next"')
    with serving(create_app(games=[path], store="rooms.db")) as address:
        room = open_room(address)
        token = join(room).setup["token"]
    with serving(create_app(games=["classic"], store="rooms.db")) as address:
        player = join(moved_to(address, room), token=token)
        assert [choice["label"] for choice in player.choices] == ["A", "B", "C"]
        assert "A beats b" in fetch(f"{moved_to(address, room)}game/rules")[1]


def test_a_room_keeps_its_photos_and_its_place_in_the_menu(folder, join):
    pets = write_pets(folder)
    with serving(create_app(games=[pets], store="rooms.db")) as address:
        room = open_room(address)
    with serving(create_app(games=["classic", pets], store="rooms.db")) as address:
        player = join(moved_to(address, room))
        assert "data:image/jpeg" in player.state["pictures"][player.choices[0]["picture"]]
        assert player.setup["game"] == "pets"


def test_two_servers_on_one_store_leave_each_others_rooms_alone(folder, stack, join):
    first = join(open_room(stack.enter_context(serving(create_app(store="rooms.db")))))
    first.move("rock")
    with serving(create_app(store="rooms.db")) as address:
        join(open_room(address)).move("paper")
    first.move("spock")
    assert len(rows("rooms.db", "rooms")) == 2
    assert {"rock", "paper", "Spock"} <= set(stored_moves())


def test_play_goes_on_while_the_store_is_locked_and_is_saved_with_no_further_move(folder, join):
    with serving(create_app(store="rooms.db")) as address:
        players = [join(open_room(address)) for _ in range(3)]
        with locked("rooms.db"):
            began = time.monotonic()
            players.append(join(open_room(address)))
            for player in players:
                player.move("rock")
                assert says_unsaved(player.state)
            assert time.monotonic() - began < 3
        for player in players:
            player.until(lambda state: not says_unsaved(state))
        assert stored_moves() == ["rock"] * 4


def test_a_server_starts_and_a_stored_room_opens_while_the_store_is_locked(folder, stack, join):
    with serving(create_app(store="rooms.db")) as address:
        room = open_room(address)
        ann = join(room)
        ann.move("rock")
    with locked("rooms.db"):
        address = stack.enter_context(serving(create_app(store="rooms.db")))
        ann = join(moved_to(address, room), token=ann.setup["token"])
        assert (ann.setup["seat"], says_unsaved(ann.state)) == (0, True)
        ann.until(lambda state: state["open"])
        ann.move("paper")
    ann.until(lambda state: not says_unsaved(state))
    assert stored_moves() == ["rock", "paper"]


def test_a_visitor_is_told_to_try_again_while_the_store_cannot_be_read(folder, join):
    def rename_table(old, new):
        with closing(sqlite3.connect("rooms.db")) as database:
            database.execute(f"ALTER TABLE {old} RENAME TO {new}")

    with serving(create_app(store="rooms.db")) as address:
        room = open_room(address)
        token = join(room).setup["token"]
    with serving(create_app(store="rooms.db")) as address:
        room = moved_to(address, room)
        rename_table("rooms", "missing")
        assert "Try again" in join(room, token=token).received[0]["message"]
        status, text, _ = fetch(f"{room}record.json")
        assert status == 503
        assert "Try again" in text
        rename_table("missing", "rooms")
        assert join(room, token=token).setup["seat"] == 0


def test_a_room_opened_on_a_second_server_leaves_the_first(folder, stack, join):
    first, second = (stack.enter_context(serving(create_app(store="rooms.db"))) for _ in range(2))
    room = open_room(first)
    ann = join(room)
    ann.sees_lamp(1, "chosen")
    join(moved_to(second, room), token=ann.setup["token"]).move("paper")
    ann.send("move", ticket=ann.state["ticket"], move="rock")
    assert "another server" in ann.wait_for_message("closed")
    assert stored_moves() == ["paper"]


def test_servers_that_make_the_store_at_once_all_get_it(folder):
    together = Barrier(4)

    def start(path):
        together.wait(timeout=20)
        Store(path, 1)

    with ThreadPoolExecutor(4) as pool:
        for attempt in range(10):
            list(pool.map(start, [folder / f"{attempt}.db"] * 4))
            assert rows(folder / f"{attempt}.db", "rooms") == []


def test_expired_rooms_leave_the_store_with_or_without_their_server(folder):
    limits = Limits(empty_seconds=0.5, idle_seconds=0.5)
    with serving(create_app(store="rooms.db", limits=limits)) as address:
        open_room(address)
        wait_until(lambda: not rows("rooms.db", "rooms"))
        open_room(address)
    (expires,) = (row[2] for row in rows("rooms.db", "rooms"))
    wait_until(lambda: time.time() > expires)
    create_app(store="rooms.db")
    assert rows("rooms.db", "rooms") == []


def newer(path):
    create_app(store=path.with_name("made.db"))
    with (
        closing(sqlite3.connect(path.with_name("made.db"))) as made,
        closing(sqlite3.connect(path)) as copy,
    ):
        made.backup(copy)
        copy.execute("PRAGMA user_version = 3")


def foreign_with_a_journal(path):
    """Copy a database that is in use, as its program would leave it if it were killed."""
    with closing(sqlite3.connect(path.with_name("live.db"))) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE grades (name)")
        for ending in ("", "-wal"):
            shutil.copy(path.with_name(f"live.db{ending}"), f"{path}{ending}")


def foreign_with(script):
    def spoil(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script)

    return spoil


def cut_short(path):
    path.write_bytes((SAMPLES / "room-store-1.sqlite3").read_bytes()[:9000])


def with_schema_changed(old, new):
    def spoil(path):
        path.write_bytes((SAMPLES / "room-store-1.sqlite3").read_bytes().replace(old, new))

    return spoil


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda path: path.write_text("precious" * 99), "damaged"),
        (cut_short, "damaged"),
        (with_schema_changed(b"CREATE TABLE", b"CREATE \xffABLE"), "damaged"),
        (with_schema_changed(b"owner TEXT", b"ow\xffer TEXT"), "damaged"),
        (with_schema_changed(b"stand_in", b"stand_up"), "damaged"),
        (with_schema_changed(b"records", b"rewards"), "damaged"),
        (newer, "newer"),
        (foreign_with("CREATE TABLE grades (name)"), "another program"),
        (foreign_with("PRAGMA journal_mode = WAL; CREATE TABLE rooms (a)"), "another program"),
        (foreign_with("PRAGMA application_id = 7"), "another program"),
        (foreign_with_a_journal, "another program"),
        (lambda path: path.write_text("1"), "not a store"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(folder, spoil, expected):
    def files():
        # The -shm file is SQLite's scratch space, and holds no data.
        paths = [path for path in folder.glob("grades.db*") if not path.name.endswith("-shm")]
        return {path: (path.read_bytes(), path.stat().st_mode) for path in paths}

    spoil(folder / "grades.db")
    before = files()
    with pytest.raises(rpsls.RpslsError, match=expected):
        create_app(games=["classic"], store="grades.db")
    assert files() == before


def test_an_unusable_default_store_stays_and_rooms_are_kept_beside_it(home, folder, join):
    home.mkdir(parents=True, exist_ok=True)
    (home / "rooms.sqlite3").write_text("precious")
    with (folder / "notes").open("w") as notes, hosting(stderr=notes) as (_, link):
        tokens = two_friends(join, room_at(link))
    assert "left as it is. Using rooms-2.sqlite3" in (folder / "notes").read_text()
    with hosting(port=urlsplit(link).port):
        assert_friends_play_on(join, room_at(link), tokens)
    assert (home / "rooms.sqlite3").read_text() == "precious"


def test_an_unwritable_store_stops_the_server_only_if_the_host_named_it(home, folder):
    home.write_text("not a folder")
    arguments = ["play", "--frontend", "web", "--port", 0, "--store", home / "rooms.db"]
    assert "Cannot keep the rooms" in run(*arguments, status=1).stderr
    with hosting() as (_, link):
        assert fetch(link)[0] == 200


def test_a_store_of_format_1_opens_whole(folder, join):
    shutil.copy(SAMPLES / "room-store-1.sqlite3", "rooms.db")
    known = json.loads((SAMPLES / "room-store-1.json").read_text())
    with serving(create_app(store="rooms.db")) as address:
        room = f"{address}rooms/{known['room']}/"
        ann, bo = (join(room, token=token) for token in known["tokens"])
        assert (ann.totals[1:3], bo.state["open"]) == (["Ann Won: 1", "Bo Won: 0"], False)
        assert json.loads(fetch(f"{room}record.json")[1])["moves"][0] == ["lizard"]
        ann.move("rock")
        assert ann.log[-1] == "2. Rock vs Paper"


def test_a_store_with_a_clock_opens_whole(folder, join):
    shutil.copy(SAMPLES / "added-in-1.2/room-store.sqlite3", "rooms.db")
    known = json.loads((SAMPLES / "added-in-1.2/room-store.json").read_text())
    with serving(create_app(store="rooms.db")) as address:
        room = f"{address}rooms/{known['room']}/"
        _, bo = (join(room, token=token) for token in known["tokens"])
        assert bo.setup["clock"] == 60
        assert 50 < bo.state["booths"][1]["seconds"] < 59.997
        bo.move("rock")
        assert bo.log == ["1. Paper vs Rock", "2. Rock vs Spock"]


@pytest.mark.parametrize("sample", ["room-store-2", "added-in-2.0/room-store"])
def test_a_store_of_format_2_opens_whole(folder, join, sample):
    shutil.copy(SAMPLES / f"{sample}.sqlite3", "rooms.db")
    known = json.loads((SAMPLES / f"{sample}.json").read_text())
    with serving(create_app(store="rooms.db")) as address:
        room = f"{address}rooms/{known['room']}/"
        assert json.loads(fetch(f"{room}record.json")[1])["moves"][0] == ["lizard"]
        assert_friends_play_on(join, room, known["tokens"])


@pytest.mark.parametrize(
    ("changes", "notes", "ending"),
    [
        ({"resigned": 0}, ["away", "you"], "resigned"),
        ({"forfeited": 0}, ["away", "you"], "forfeited"),
        ({"resigned": 1, "against": "novice", "seats": None}, ["bot: novice", "you"], "resigned"),
    ],
)
def test_format_1_keeps_its_endings_past_its_old_expiry(folder, join, changes, notes, ending):
    shutil.copy(SAMPLES / "room-store-1.sqlite3", "rooms.db")
    known = json.loads((SAMPLES / "room-store-1.json").read_text())
    state = json.loads(rows("rooms.db", "rooms")[0][4])
    changed = state | changes
    changed["seats"] = changed["seats"] or [None, state["seats"][1]]
    with closing(sqlite3.connect("rooms.db")) as database, database:
        values = (json.dumps(changed), time.time() - 86_400)
        database.execute("UPDATE rooms SET state = ?, expires = ?", values)
        database.execute("UPDATE moves SET stand_in = 1 WHERE seat = 1 AND place = 0")
    # The first server migrates the file, and the second reads what the first wrote.
    for _ in range(2):
        with serving(create_app(games=["classic"], store="rooms.db")) as address:
            room = f"{address}rooms/{known['room']}/"
            bo = join(room, token=known["tokens"][1])
            assert [booth["note"] for booth in bo.state["booths"]] == notes
            match = rpsls.Match.from_json(fetch(f"{room}record.json")[1])
            assert (match.outcome.reason, match.stood_in(1)) == (ending, (0,))


def test_the_planner_is_offered_and_is_still_the_opponent_after_a_restart(folder, join):
    settings = {"games": ["nim"], "catalogue": catalogue_with(NIM), "store": "rooms.db"}
    with serving(create_app(**settings)) as address:
        room = open_room(address)
        ann = join(room)
        ann.configure(bot="planner")
    with serving(create_app(**settings)) as address:
        ann = join(moved_to(address, room), token=ann.setup["token"])
        assert (ann.state["booths"][1]["note"], ann.setup["bot"]) == ("bot: planner", "planner")


def test_a_restart_never_changes_the_bot(folder, join):
    spec = bot_spec("guest", lambda view, moves: "rock")
    with_bot = catalogue_with(plugin(bots=[spec]))
    # Menus leave out a bot that is in a group, but it can still play.
    again = catalogue_with(plugin(bots=[replace(spec, group="more")]))

    def server(catalogue):
        return serving(create_app(games=["classic"], catalogue=catalogue, store="rooms.db"))

    with server(with_bot) as address:
        room = open_room(address)
        ann = join(room)
        ann.configure(bot="guest")
        ann.sees_lamp(1, "chosen")
        ann.move("paper")
        ann.sees_lamp(1, "chosen")
    with server(catalogue_with()) as address:
        ann = join(moved_to(address, room), token=ann.setup["token"])
        ann.move("paper")
        assert ann.state["status"].startswith("This server does not have the bot guest. Reset")
    with server(again) as address:
        ann = join(moved_to(address, room), token=ann.setup["token"])
        ann.sees_lamp(1, "chosen")
        ann.move("paper")
        assert ann.log == [f"{number}. Paper vs Rock" for number in (1, 2, 3)]
        assert (ann.state["booths"][1]["note"], ann.setup["bot"]) == ("bot: guest", "guest")


def test_moves_are_confirmed_only_after_a_commit_which_they_share(folder, join, monkeypatch):
    write, commits, disk = Store.write, [], Event()

    def slow_write(store, changes):
        commits.append(len(changes))
        assert disk.wait(20)
        # 2 is FULL.
        assert store._writer.execute("PRAGMA synchronous").fetchone() == (2,)
        return write(store, changes)

    with serving(create_app(games=["classic"], store="rooms.db")) as address:
        players = [join(open_room(address)) for _ in range(5)]
        for player in players:
            player.sees_lamp(1, "chosen")
        monkeypatch.setattr(Store, "write", slow_write)
        for player in players:
            player.send("move", ticket=player.state["ticket"], move="rock", id="a")
        assert fetch(f"{address}menu")[0] == 200
        for player in players:
            with pytest.raises(TimeoutError):
                player.socket.recv(timeout=0.05)
        assert stored_moves() == []
        disk.set()
        for player in players:
            player.until(lambda state: state["log"])
            assert not says_unsaved(player.state)
        assert stored_moves() == ["rock"] * 5
        assert sum(commits[:2]) >= 5


@pytest.mark.parametrize("store", ["rooms.db", None])
def test_friends_who_step_away_find_their_match(folder, join, store):
    limits = Limits(empty_seconds=0.4)
    with serving(create_app(games=["rpsls"], store=store, limits=limits)) as address:
        room = open_room(address)
        tokens = two_friends(join, room)
        unused = open_room(address)
        wait_until(lambda: is_gone(unused))
        if store:
            wait_until(lambda: len(rows(store, "rooms")) == 1)
            assert (rows(store, "rooms")[0][2] - time.time()) / 86_400 == pytest.approx(
                30, abs=0.01
            )
        assert_friends_play_on(join, room, tokens)


@pytest.mark.parametrize("store", ["rooms.db", None])
def test_idle_players_are_told_that_their_match_is_kept(folder, join, store):
    limits = Limits(idle_seconds=0.7)
    with serving(create_app(games=["rpsls"], store=store, limits=limits)) as address:
        room = open_room(address)
        tokens = two_friends(join, room)
        assert "match is kept" in join(room, token=tokens[0]).wait_for_message("closed")
        assert_friends_play_on(join, room, tokens)


@pytest.mark.parametrize("store", ["rooms.db", None])
def test_a_match_outlasts_any_number_of_unused_rooms(folder, join, store):
    limits = Limits(rooms=2, grace_seconds=0.2)
    with serving(create_app(games=["rpsls"], store=store, limits=limits)) as address:
        room = open_room(address)
        tokens = two_friends(join, room)
        unused = open_room(address)
        for _ in range(3):
            wait_until(lambda: fetch(f"{address}rooms", "POST")[0] == 201)
        assert is_gone(unused)
        assert_friends_play_on(join, room, tokens)


def test_a_full_store_refuses_new_rooms_and_keeps_its_matches(folder, join):
    limits = Limits(store_megabytes=0.1, grace_seconds=0.2)
    with serving(create_app(games=["rpsls"], store="rooms.db", limits=limits)) as address:
        room = open_room(address)
        tokens = two_friends(join, room)
        unused = open_room(address)
        time.sleep(0.2)
        for _ in range(100):
            status, text, _ = fetch(f"{address}rooms", "POST")
            if status != 201:
                break
            join(f"{address}rooms/{json.loads(text)['room']}/").move("rock")
        assert (status, "no space" in text, is_gone(unused)) == (503, True, True)
        assert_friends_play_on(join, room, tokens)
        assert "lizard" in stored_moves()
    with closing(sqlite3.connect("rooms.db")) as database:
        database.execute("PRAGMA wal_checkpoint")
    assert 80_000 < (folder / "rooms.db").stat().st_size <= 100_000


def test_a_resumed_match_with_the_computer_first_keeps_its_seats(folder, home, join):
    match = rpsls.Match(rpsls.load("classic"), names=["Computer", "Ann"], bots=["novice", None])
    (folder / "a.json").write_text(play_rounds(match, ("rock", "paper")).to_json())
    with hosting("--resume", "a.json") as (_, link):
        token = link.partition("#seat=")[2]
        join(room_at(link), token=token)
    with hosting(port=urlsplit(link).port):
        ann = join(room_at(link), token=token)
        assert [booth["note"] for booth in ann.state["booths"]] == ["bot: novice", "you"]
        assert "Ann Won: 1" in ann.totals
        ann.move("rock")
