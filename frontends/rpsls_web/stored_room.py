"""A room's stored form: its sitting's JSON, with the room's own state beside it."""

import json
import time
from typing import Any, NoReturn

from rpsls import BotSpec, Catalogue, RecordError, Sitting
from rpsls_web import format_1
from rpsls_web.limits import Limits
from rpsls_web.menu import HUMAN, Menu
from rpsls_web.room import Room
from rpsls_web.seats import Seat
from rpsls_web.store import StoredRoom

#: How long a room is kept, once anything has been played in it.
PLAYED_SECONDS = 30 * 86_400
#: How long the room that the command printed waits for its server, if nothing has.
_HOST_ROOM_SECONDS = 7 * 86_400


def to_stored(room: Room) -> StoredRoom:
    state = {
        "hosts": room.is_host_room,
        "bot": room.bot,
        "match": room.match_number,
        "notices": room.seats.notices,
        "offer": room.offered_by,
        "clock": room.clock.seconds,
        "seconds_left": room.clock.seconds_left,
        "seats": [
            seat and {"token_hash": seat.token_hash, "name": seat.name, "claimed": seat.claimed}
            for seat in room.seats.places
        ],
    }
    return StoredRoom(
        _expiry(room), json.dumps(state), room.sitting.to_json(), room.previous_record
    )


def _expiry(room: Room) -> float:
    if room.close_reason:
        return 0
    longer = _HOST_ROOM_SECONDS if room.is_host_room else 0
    if room.was_played_in:
        longer = PLAYED_SECONDS
    return time.time() + max(room.limits.idle_seconds, room.limits.empty_seconds, longer)


def restore(stored: StoredRoom, menu: Menu, limits: Limits) -> Room:
    """Rebuild a room from the store. Keys that an older rpsls did not write get defaults."""
    state = json.loads(stored.state)
    sitting, failure = _restore_sitting(state, stored.sitting, menu.catalogue)
    game = sitting.match.game
    bot = state["bot"] if sitting.against == HUMAN else sitting.against
    if not menu.has_bot(bot, game):
        bot = menu.catalogue.default_bot(game)
    room = Room(sitting, bot, menu, limits, is_host_room=state["hosts"])
    room.computer.failure = failure
    room.match_number = state["match"]
    room.previous_record = stored.previous
    room.expiry_read = stored.expires
    room.offered_by = state.get("offer")
    room.seats.notices = state.get("notices", {})
    for number, name in room.given_names().items():
        if fields := state["seats"][number]:
            seat = Seat(fields["token_hash"], fields.get("name", name), fields["claimed"])
            room.seats.places[number] = seat
            room.seats.start_grace(seat)
    room.clock.seconds = state.get("clock", 0)
    # An older rpsls had a countdown for each seat.
    countdowns = [seconds for _, seconds in state.get("time_left", {}).values()]
    room.clock.set(room.turn, state.get("seconds_left", min([room.clock.seconds, *countdowns])))
    return room


def _restore_sitting(
    state: dict[str, Any], text: str, catalogue: Catalogue
) -> tuple[Sitting, str | None]:
    """Return the sitting, and why its bot cannot play on, if it cannot."""
    record = json.loads(text)
    if "record" not in record:
        return _restore_sitting(state, format_1.as_record(state, record, catalogue), catalogue)
    try:
        return Sitting.from_json(text, catalogue), None
    except RecordError:
        # No other bot may play under its name. The match waits for a server that has it again.
        name = record["seats"][0]["bot"] or record["seats"][1]["bot"]
        if not name:
            raise
        family = catalogue.load(record["ruleset"]).source.family
        absent = BotSpec(name, "", _never_made, family=family)
        sitting = Sitting.from_json(text, catalogue.with_more([absent]))
        return sitting, f"This server does not have the bot {name}."


def _never_made(game: object, chance: object) -> NoReturn:
    raise NotImplementedError
