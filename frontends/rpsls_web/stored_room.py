"""A room's stored form: its sitting's JSON, with the room's own state beside it."""

import json
import time

from rpsls import Sitting
from rpsls_web import format_1
from rpsls_web.limits import Limits
from rpsls_web.menu import FILE_BOT_PREFIX, Menu
from rpsls_web.room import Room
from rpsls_web.seats import Seat
from rpsls_web.store import StoredRoom

#: How long a room is kept, once anything has been played in it.
PLAYED_SECONDS = 30 * 86_400
#: How long the room that the command printed waits for its server, if nothing has.
_HOST_ROOM_SECONDS = 7 * 86_400
_ACTIONS_STORED = 6


def to_stored(room: Room) -> StoredRoom:
    state = {
        "hosts": room.is_host_room,
        "bot": room.bot,
        "match": room.match_number,
        "notices": room.seats.notices,
        "offer": room.rematch_offer,
        "done": list(room.done_actions)[-_ACTIONS_STORED:],
        "clock": room.clock.seconds,
        "time_left": room.clock.to_data(),
        "seats": [seat and seat.to_data() for seat in room.seats.places],
    }
    return StoredRoom(
        _expiry(room), json.dumps(state), room.sitting.to_json(), room.previous_record
    )


def _expiry(room: Room) -> float:
    if room.is_closed:
        return 0
    longer = _HOST_ROOM_SECONDS if room.is_host_room else 0
    if room.was_played_in:
        longer = PLAYED_SECONDS
    return time.time() + max(room.limits.idle_seconds, room.limits.empty_seconds, longer)


def restore(stored: StoredRoom, menu: Menu, limits: Limits) -> Room:
    """Rebuild a room from the store. Keys that an older rpsls did not write get defaults."""
    state = json.loads(stored.state)
    record = json.loads(stored.sitting)
    if "record" not in record:
        record = json.loads(format_1.as_record(state, record, menu.catalogue))
    game = menu.game_with(record["ruleset"])

    def available(bot: str) -> str:
        is_allowed = state["hosts"] or not bot.startswith(FILE_BOT_PREFIX)
        return bot if is_allowed and bot in menu.bots(game) else menu.catalogue.default_bot(game)

    for seat in record["seats"]:
        seat["bot"] = seat["bot"] and available(seat["bot"])
    sitting = Sitting.from_json(json.dumps(record), menu.catalogue)

    room = Room(sitting, available(state["bot"]), menu, limits, is_host_room=state["hosts"])
    room.match_number = state["match"]
    room.previous_record = stored.previous
    room.expiry_read = stored.expires
    room.rematch_offer = state.get("offer")
    room.done_actions.extend(state.get("done", ()))
    room.is_reopening = True
    room.seats.places = [
        seat and Seat(seat["token_hash"], seat["claimed"]) for seat in state["seats"]
    ]
    room.seats.notices = state.get("notices", {})
    room.clock.seconds = state.get("clock", 0)
    room.clock.restore(state.get("time_left", {}))
    return room
