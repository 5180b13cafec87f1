"""One state machine holds a room to its rules, over joins, leaves, moves, time and restarts.

It reads only the messages that the pages would get, and keeps its own account of who is where and
how much time has passed. The loop's time is made up, so a minute takes no time at all.
"""

import asyncio
import json
from concurrent.futures import Future
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import rpsls
from rpsls_web import Limits
from rpsls_web.guest import Guest
from rpsls_web.menu import Menu
from rpsls_web.room import Room
from rpsls_web.stored_room import restore, to_stored
from rpsls_web.updates import Updates
from tests.support.examples import NIM
from tests.support.games import catalogue_with

GRACE = 4
CLOCK = 3
LIMITS = Limits(grace_seconds=GRACE)
IDS = count()
ANY = st.integers(0, 11)


class Loop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        # As on a real clock, no two readings are the same.
        self.now += 1e-7
        return self.now


def at_once(job):
    future = Future()
    future.set_result(job())
    return future


def pick(items, number):
    return items[number % len(items)]


class Tab:
    """It remembers what the page does. ``spares`` is its browser's storage."""

    def __init__(self, person, spares):
        self.person, self.spares = person, spares
        self.own = f"{next(IDS):024}"
        self.token, self.watching, self.typed = "", False, ""

    def connect(self, room):
        spares = " ".join(self.spares)
        name = self.typed or self.person
        self.guest = Guest(
            self.own, name, bool(self.typed), self.token, self.own, spares, self.watching
        )
        self.updates = Updates(room, self.guest, ())
        room.join(self.guest)

    def read(self, timed):
        assert not self.guest.close_reason
        if not self.guest.is_stale:
            return
        self.guest.is_stale = False
        self.timed_when_read = timed
        self.state = json.loads(self.updates.encode(self.updates.next()))
        if "setup" in self.state:
            self.setup, self.log = self.state["setup"], []
            self.seat, self.token = self.setup["seat"], self.setup["token"] or ""
            self.watching = not self.token
            self.spares.add(self.token)
        self.log += self.state["log"]


class RoomRules(RuleBasedStateMachine):
    def __init__(self, catalogue, game, clock):
        super().__init__()
        self.loop = Loop()
        self.catalogue, self.game, self.clock = catalogue, game, clock
        self.browsers = {"Ann": set(), "Bo": set(), "Cy": set()}
        self.tabs = []
        #: For the current match: who has been seen in each seat, and its record once it is over.
        self.number, self.people, self.final_record = None, {}, None
        #: The seconds for which each person has been away, and for which this turn has been timed.
        self.away = dict.fromkeys(self.browsers, 0)
        self.turn, self.timed = None, 0

    def teardown(self):
        if hasattr(self, "room"):
            self.do(self.room.close, "The test is over.")
        self.loop.close()

    def do(self, action=lambda: None, *arguments):
        """Do something on the loop, let the computer reply, and bring every tab up to date."""

        async def act():
            result = action(*arguments)
            await asyncio.sleep(0)
            while len(asyncio.all_tasks()) > 1:
                await asyncio.sleep(0)
            if not self.room.close_reason:
                self.observe()
            return result

        return self.loop.run_until_complete(act())

    def observe(self):
        room = self.room
        is_new_match = room.match_number != self.number
        if is_new_match:
            # Those who are away keep their seats, unless they were freed.
            hashes = [seat and seat.token_hash for seat in room.seats.places]
            self.people = {
                hashes.index(token_hash): (person, token_hash)
                for person, token_hash in self.people.values()
                if token_hash in hashes
            }
            self.number, self.final_record = room.match_number, None
        if self.turn != (self.number, room.match.steps):
            self.turn, self.timed = (self.number, room.match.steps), 0
        for tab in self.tabs:
            tab.read(self.timed)
        for tab in self.players:
            self.away[tab.person] = 0
            sitter = tab.person, room.seats.places[tab.seat].token_hash
            if tab.seat not in self.people and not is_new_match:
                assert not room.match.has_begun, "A newcomer sat down to someone else's score."
            assert self.people.setdefault(tab.seat, sitter) == sitter

    @property
    def players(self):
        return [tab for tab in self.tabs if tab.seat is not None]

    @property
    def seated(self):
        return {person: seat for seat, (person, _) in self.people.items()}

    @property
    def absent(self):
        return sorted(set(self.seated) - {tab.person for tab in self.tabs})

    @initialize(
        against=st.sampled_from(["random", "human"]),
        people=st.sampled_from(["Ann Bo", "Ann Bo Bo", "Ann Bo Ann Cy", "Ann"]),
    )
    def open_room(self, against, people):
        game, clock = self.game, self.clock
        length = {"best_of": 3} if game == "classic" else {}
        sitting = rpsls.Sitting(game, against=against, catalogue=self.catalogue, seed=1, **length)
        self.menu = Menu(self.catalogue, [sitting.match.game], clock=clock)
        self.room = Room(sitting, "random", self.menu, LIMITS, is_host_room=True)
        for person in people.split():
            self.open_tab(person)
        if len(self.tabs) > 2:
            self.type_a_name(2)

    @precondition(lambda self: len(self.tabs) < 4)
    @rule(person=st.sampled_from(["Bo", "Ann", "Cy"]))
    def open_tab(self, person):
        tab = Tab(person, self.browsers[person])
        self.tabs.append(tab)
        self.do(tab.connect, self.room)
        self.tell_other_tabs(tab)

    def tell_other_tabs(self, tab):
        for other in self.tabs:
            if other.person == tab.person and other.seat is None:
                self.do(other.connect, self.room)

    @precondition(lambda self: self.tabs)
    @rule(which=ANY)
    def close_tab(self, which):
        tab = pick(self.tabs, which)
        self.tabs.remove(tab)
        self.do(self.room.leave, tab.guest)

    @precondition(lambda self: self.tabs)
    @rule(which=ANY)
    def type_a_name(self, which):
        tab = pick(self.tabs, which)
        # This is like a default name, but it is the player's own.
        tab.typed = "Player" if tab.person == "Bo" else f"{tab.person} B."
        self.do(self.room.rename, tab.guest, tab.typed)

    @precondition(lambda self: any(tab.state["open"] for tab in self.tabs))
    @rule(which=ANY, choice=ANY)
    def move(self, which, choice):
        tab = pick([tab for tab in self.tabs if tab.state["open"]], which)
        move = str(pick(self.room.match.moves(tab.seat), choice))
        ticket = tab.state["ticket"]
        self.do(self.room.move, tab.guest, ticket, move)
        assert str(self.room.match.moves_by(tab.seat)[-1]) == move
        with pytest.raises(rpsls.IllegalMove):
            self.do(self.room.move, tab.guest, ticket, move)

    @precondition(lambda self: self.players)
    @rule(which=ANY, asks_for_more=st.booleans())
    def resign(self, which, asks_for_more):
        with suppress(rpsls.RpslsError):
            self.do(self.room.resign, pick(self.players, which).guest)
        if asks_for_more:
            self.press_reset_or_rematch(which)

    @precondition(lambda self: self.players)
    @rule(which=ANY)
    def press_reset_or_rematch(self, which):
        tab = pick(self.players, which)
        number, seated = self.number, self.seated
        is_accepting = tab.state["offer"] == 1 - tab.seat
        is_offer = tab.state["over"] and len(seated) == 2 and not is_accepting
        self.do(self.room.reset, tab.guest)
        assert self.number == (number if is_offer else number + 1)
        assert self.seated == seated
        assert tab.state["offer"] == (tab.seat if is_offer else None)

    @precondition(lambda self: self.players)
    @rule(which=ANY)
    def free_the_other_seat(self, which):
        tab = pick(self.players, which)
        is_allowed = any(tab.seat == 0 or self.away[person] >= GRACE for person in self.absent)
        assert tab.state["canFree"] == is_allowed
        if not is_allowed:
            with pytest.raises(rpsls.RpslsError):
                self.do(self.room.free, tab.guest)
            return
        self.do(self.room.free, tab.guest)
        assert (self.seated, tab.setup["maker"]) == ({tab.person: 0}, True)
        assert (tab.state["atStake"], tab.state["over"]) == (False, False)
        assert tab.state["booths"][1]["note"] == "bot: random"

    @precondition(lambda self: any(tab.seat == 1 for tab in self.tabs))
    @rule()
    def give_up_the_seat(self):
        (tab,) = (tab for tab in self.tabs if tab.seat == 1)
        self.do(self.room.stand, tab.guest)
        assert tab.person not in self.seated

    @precondition(lambda self: len(self.seated) == 1)
    @rule(which=ANY)
    def take_the_empty_seat(self, which):
        if watchers := [tab for tab in self.tabs if tab.person not in self.seated]:
            tab = pick(watchers, which)
            self.do(self.room.sit, tab.guest)
            assert tab.seat == 1
            self.tell_other_tabs(tab)

    @rule(seconds=st.sampled_from([CLOCK, 1, GRACE]))
    def wait(self, seconds):
        for _ in range(seconds):
            match = self.room.match
            waiting = match.waiting
            if self.clock and len(self.players) == 2 and waiting:
                self.timed += 1
            is_late = self.timed == CLOCK
            self.timed %= CLOCK
            for person in self.absent:
                self.away[person] += 1
            self.loop.now += 1
            self.do()
            has_forfeited = bool(waiting and match.outcome and match.outcome.reason == "forfeited")
            assert has_forfeited == (is_late and len(waiting) == 1)
            if has_forfeited:
                assert match.outcome.winner == 1 - waiting[0]
                assert f"{match.names[waiting[0]]} ran out of time" in self.tabs[0].state["sign"]

    @rule(first_back=ANY, order=st.sampled_from([1, -1]))
    def restart(self, first_back, order):
        def what_players_see():
            return {
                tab.person: (tab.seat, len(tab.log), tab.state["offer"], tab.state["open"])
                for tab in self.players
            }

        def match_so_far():
            match = self.room.match
            return match.seed, match.bots, match.outcome, [*map(str, match.moves_by(0))]

        def crash_and_start():
            stored = to_stored(self.room)
            self.room.close("The server was killed.")
            self.loop.now += 1000
            self.room = restore(stored, self.menu, LIMITS)
            for place in range(len(self.tabs)):
                pick(self.tabs, first_back + place * order).connect(self.room)

        before = what_players_see(), match_so_far(), self.number
        self.do(crash_and_start)
        self.away = dict.fromkeys(self.browsers, 0)
        assert (what_players_see(), match_so_far(), self.number) == before

    @invariant()
    def the_pages_say_what_is_true(self):
        self.a_player_with_any_tab_open_has_their_seat()
        self.each_seat_has_its_own_players_name()
        self.an_empty_seat_never_plays_or_wins()
        self.a_finished_match_never_changes()
        self.an_offer_goes_with_its_player()
        self.the_clock_shows_only_while_both_players_are_here()
        self.the_sign_says_what_happens_to_someone_who_is_away()

    def a_player_with_any_tab_open_has_their_seat(self):
        here = {tab.person for tab in self.tabs} & set(self.seated)
        assert sorted(tab.person for tab in self.players) == sorted(here)

    def each_seat_has_its_own_players_name(self):
        for tab in self.players:
            if not tab.state["over"]:
                name = tab.state["booths"][tab.seat]["name"]
                assert name.startswith(tab.person) or (tab.person, name) == ("Bo", "Player")
                assert name == (tab.typed or name)

    def an_empty_seat_never_plays_or_wins(self):
        match = self.room.match
        if match.has_begun:
            assert all(match.bots[seat] or seat in self.people for seat in (0, 1))

    def a_finished_match_never_changes(self):
        if self.room.match.outcome:
            record = self.room.match.to_json()
            assert record == (self.final_record or record)
            self.final_record = record

    def an_offer_goes_with_its_player(self):
        for tab in self.tabs:
            offer = tab.state["offer"]
            assert offer is None or offer in [player.seat for player in self.players]
            assert ("offers a rematch" in tab.state["sign"]) == (offer not in (None, tab.seat))

    def the_clock_shows_only_while_both_players_are_here(self):
        is_timed = self.clock and len(self.players) == 2
        for tab in self.tabs:
            for seat, booth in enumerate(tab.state["booths"]):
                if is_timed and seat in self.room.match.waiting:
                    left_when_sent = CLOCK - tab.timed_when_read
                    assert booth["seconds"] == pytest.approx(left_when_sent, abs=0.01)
                else:
                    assert booth["seconds"] is None

    def the_sign_says_what_happens_to_someone_who_is_away(self):
        if len(self.players) != 1 or not self.absent or self.room.match.outcome:
            return
        (person,), (stayer,) = self.absent, self.players
        stands_in = self.away[person] >= GRACE
        sign = stayer.state["sign"]
        assert ("is standing in" in sign) == stands_in
        assert (f"After {GRACE} seconds the computer will stand in" in sign) != stands_in
        assert ("the clock has stopped" in sign) == bool(self.clock and not stands_in)
        if stands_in:
            assert stayer.state["open"], "The player who stayed is kept waiting."


@pytest.mark.parametrize(("game", "clock"), [("classic", CLOCK), ("nim", CLOCK), ("classic", 0)])
def test_a_room_keeps_its_rules(monkeypatch, game, clock):
    monkeypatch.setattr("rpsls_web.computer.in_background", at_once)
    monkeypatch.setattr("rpsls._sitting.bot_turn.PAUSE_SECONDS", 0)
    # The same steps must always give the same matches.
    monkeypatch.setattr(rpsls.Sitting, "hide_seeds", lambda sitting: None)
    catalogue = catalogue_with(NIM)
    run_state_machine_as_test(
        lambda: RoomRules(catalogue, game, clock),
        settings=settings(max_examples=40, stateful_step_count=30),
    )
