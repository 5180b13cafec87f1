"""A room as one guest sees it, less whatever that guest has been sent already."""

from hashlib import blake2s

from rpsls._engine.text import counted
from rpsls.present import lamps
from rpsls_display.wording import Cast, outcome_line, rules_title
from rpsls_web.room import Room
from rpsls_web.scenes.cards import CardScene
from rpsls_web.scenes.gestures import GestureScene
from rpsls_web.scenes.scene import Json, Scene, Sight
from rpsls_web.seats import Guest

_SCENES = {"gestures": GestureScene(), "hidden-threat": CardScene()}
_MOST_LOG_ENTRIES = 200


class Presenter:
    def __init__(self, room: Room, guest: Guest) -> None:
        self._room, self._guest = room, guest
        self._set_up_for: tuple[int, int | None] | None = None
        self._logged = 0
        self._sent_pictures: set[str] = set()
        self._new_pictures: dict[str, str] = {}

    def state(self) -> Json:
        room, seat = self._room, self._room.seat_of(self._guest)
        scene = _SCENES.get(room.match.game.source.family) or Scene()
        sight = self._sight(seat)
        message: Json = {"type": "state"}
        if self._set_up_for != (room.match_number, seat):
            self._set_up_for, self._logged = (room.match_number, seat), 0
            message["setup"] = self._setup(scene, sight)
        length = scene.log_length(sight)
        fresh = range(max(self._logged, length - _MOST_LOG_ENTRIES), length)
        self._logged = length
        message |= {
            "ticket": None if seat is None else room.ticket(seat),
            "booths": [self._booth(scene, sight, number) for number in (0, 1)],
            "watchers": len(room.guests) - room.is_here(0) - room.is_here(1),
            "emptySeat": room.seats[1] is None,
            "sign": self._sign(seat),
            "status": self._status(scene, sight),
            "over": sight.outcome is not None,
            "record": room.finished_match is not None,
            "scene": scene.state(sight),
            "log": [scene.log_entry(sight, index) for index in fresh],
        }
        message["pictures"], self._new_pictures = self._new_pictures, {}
        return message

    def _sight(self, seat: int | None) -> Sight:
        match, computer = self._room.match, self._room.computer
        return Sight(
            seat=seat,
            view=match.view(seat),
            public=match.view(None),
            moves=() if seat is None else match.moves(seat),
            locked=None if seat is None else match.locked(seat),
            chosen=tuple(match.locked(s) is not None or computer.has_chosen(s) for s in (0, 1)),
            outcome=match.outcome,
            cast=Cast.of(match),
            picture=self._picture,
        )

    def _picture(self, drawing: str) -> str:
        key = blake2s(drawing.encode(), digest_size=6).hexdigest()
        if key not in self._sent_pictures:
            self._sent_pictures.add(key)
            self._new_pictures[key] = drawing
        return key

    def _setup(self, scene: Scene, sight: Sight) -> Json:
        room, game = self._room, self._room.match.game
        own = None if sight.seat is None else room.seats[sight.seat]
        return {
            "match": room.match_number,
            "seat": sight.seat,
            "token": own and own.token,
            "kind": scene.kind,
            "title": game.source.title,
            "rulesTitle": rules_title(game),
            "game": room.menu.games.index(game),
            "bot": room.bot,
            "length": room.menu.lengths(game).index(room.match._length),
            "lamps": {kind: self._picture(lamps.lit_lamp(kind)) for kind in lamps.ROOM_LAMPS},
            **scene.setup(game, sight),
        }

    def _booth(self, scene: Scene, sight: Sight, number: int) -> Json:
        room = self._room
        covered, here = room.is_covered(number), room.is_here(number)
        lit = ["here"] * (here or covered) + ["chosen"] * sight.chosen[number]
        if room.match.bots[number]:
            note = f"bot: {room.bot}"
        else:
            note = "computer stands in" if covered else "" if here else "away"
        return {
            "name": sight.cast.names[number],
            "note": "you" if number == sight.seat else note,
            "lit": [*lit, *filter(None, [scene.result(sight, number)])],
        }

    def _sign(self, seat: int | None) -> str:
        """Who is missing, and what is being done about it."""
        room = self._room
        if room.seats[1] is None and not (room.match.bots[1] or room.is_covered(1)):
            return f"This saved match goes on when {room.match.names[1]} opens the link."
        if room.seats[1] is None:
            return "The second seat is empty, so the computer is playing it."
        for number in (0, 1):
            name = room.match.names[number]
            if room.is_covered(number):
                return f"The computer is standing in until {name} comes back."
            if not room.is_here(number):
                if not room.is_here(1 - number):
                    return "Both players are away. Their seats are kept for them."
                grace = counted(room.limits.grace_seconds, "second")
                return f"{name} has lost the connection. After {grace} the computer will stand in."
        return "Both seats are taken, so you are watching." if seat is None else ""

    def _status(self, scene: Scene, sight: Sight) -> str:
        room = self._room
        if sight.outcome:
            return outcome_line(sight.outcome, sight.cast)
        if room.computer.failure:
            return f"{room.computer.failure} Reset the match, or choose another bot."
        if sight.moves:
            return scene.invitation(sight)
        awaited = [seat for seat in room.match.waiting if not sight.chosen[seat]]
        names = ["the computer" if room.is_covered(s) else sight.cast.names[s] for s in awaited]
        locked = "Your choice is locked. " if sight.locked is not None else ""
        return f"{locked}Waiting for {' and '.join(names)}."
