"""A room as one guest sees it, less whatever that guest has been sent already."""

from dataclasses import is_dataclass, replace
from functools import lru_cache
from hashlib import blake2s
from typing import Any

from rpsls import Screen
from rpsls.present import Choice, Line, Scene, lamp
from rpsls.present.text import counted, fold, listed, without_accents
from rpsls_web.room import Room
from rpsls_web.seats import Guest

Json = dict[str, Any]
_MOST_LOG_ENTRIES = 200
#: More choices than this are shown as a list with a filter, and need no pictures.
_MOST_TILES = 15


class Updates:
    """Everything here comes from the guest's own screen, so nothing can be another's secret."""

    def __init__(self, room: Room, guest: Guest) -> None:
        self._room, self._guest = room, guest
        self._screen = room.sitting.screen_for(None)
        self._set_up_for: tuple[int, int | None] | None = None
        self._logged = 0
        self._choices: object = None
        self._sent_pictures: set[str] = set()
        self._new_pictures: dict[str, str] = {}

    def next(self) -> Json:
        room, seat = self._room, self._room.seat_of(self._guest)
        message: Json = {"type": "state"}
        if self._set_up_for != (room.match_number, seat):
            self._set_up_for, self._logged, self._choices = (room.match_number, seat), 0, None
            self._screen = room.sitting.screen_for(seat)
            message["setup"] = self._setup(self._screen)
        screen = self._screen
        scene, log = screen.scene(), screen.log()
        fresh, self._logged = log[max(self._logged, len(log) - _MOST_LOG_ENTRIES) :], len(log)
        if scene.choices != self._choices:
            self._choices = scene.choices
            tiles = scene.layout != "booths" or len(scene.choices) <= _MOST_TILES
            message["choices"] = [self._choice(choice, tiles) for choice in scene.choices]
        message |= {
            "ticket": None if seat is None else room.ticket(seat),
            "booths": [self._booth(scene, number) for number in (0, 1)],
            "watchers": len(room.guests) - room.is_here(0) - room.is_here(1),
            "emptySeat": room.seats[1] is None,
            "sign": self._sign(seat),
            "status": self._status(scene),
            "open": screen.mover is not None,
            "over": room.match.outcome is not None,
            "record": room.finished_match is not None,
            "scene": {k: self._plain(v) for k, v in vars(scene).items() if k != "choices"},
            "log": [_log_entry(line) for line in fresh],
        }
        message["pictures"], self._new_pictures = self._new_pictures, {}
        return message

    def _plain(self, value: Any) -> Any:
        """The value for JSON, with each picture's key in its place."""
        if isinstance(value, tuple):
            return [self._plain(item) for item in value]
        if isinstance(value, str) or not is_dataclass(value):
            return value
        return {
            key: self._picture(item) if key == "picture" else self._plain(item)
            for key, item in vars(value).items()
            if item != "" and key[0] != "_"
        }

    def _choice(self, choice: Choice, with_picture: bool) -> Json:
        words = [choice.label, *choice.aliases]
        plain: Json = self._plain(choice if with_picture else replace(choice, picture=""))
        return plain | {"aliases": sorted({*words, *(without_accents(fold(w)) for w in words)})}

    def _picture(self, drawing: str) -> str:
        """Its key. The browser is sent each picture once."""
        key = _key_of(drawing)
        if key not in self._sent_pictures:
            self._sent_pictures.add(key)
            self._new_pictures[key] = drawing
        return key

    def _setup(self, screen: Screen) -> Json:
        room, game, presenter = self._room, self._room.match.game, self._room.sitting.presenter
        own = None if screen.seat is None else room.seats[screen.seat]
        return {
            "match": room.match_number,
            "seat": screen.seat,
            "token": own and own.token,
            "title": game.source.title,
            "rulesTitle": presenter.rules_title,
            "pages": [[page.word, page.title] for page in presenter.pages if own],
            "hints": screen.gives_hints and own is not None,
            "game": room.menu.games.index(game),
            "bot": room.bot,
            "length": list(room.menu.lengths(game)).index(room.match.length),
            "lamps": {k: self._picture(lamp(k)) for k in ("here", "chosen", "win", "lose", "tie")},
        }

    def _has_chosen(self, number: int) -> bool:
        return self._room.match.locked(number) is not None or self._room.computer.has_chosen(number)

    def _booth(self, scene: Scene, number: int) -> Json:
        room, outcome = self._room, self._room.match.outcome
        covered, here = room.is_covered(number), room.is_here(number)
        lit = ["here"] * (here or covered) + ["chosen"] * self._has_chosen(number)
        if outcome:
            lit.append({None: "tie", number: "win"}.get(outcome.winner, "lose"))
        elif scene.layout == "booths":
            lit += (panel.tone for panel in scene.panels if panel.seat == number and panel.tone)
        if room.match.bots[number]:
            note = f"bot: {room.bot}"
        else:
            note = "computer stands in" if covered else "" if here else "away"
        you = number == self._screen.seat
        return {"name": room.match.names[number], "note": "you" if you else note, "lit": lit}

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

    def _status(self, scene: Scene) -> str:
        room, match, seat = self._room, self._room.match, self._screen.seat
        if match.outcome:
            return scene.status
        if room.computer.failure:
            return f"{room.computer.failure} Reset the match, or choose another bot."
        if self._screen.mover is not None:
            return (scene.layout == "booths" and scene.prompt) or scene.status
        awaited = [each for each in match.waiting if not self._has_chosen(each)]
        names = ["the computer" if room.is_covered(s) else match.names[s] for s in awaited]
        locked = seat is not None and match.locked(seat) is not None
        return f"{'Your choice is locked. ' * locked}Waiting for {listed(names)}."


@lru_cache(maxsize=512)
def _key_of(drawing: str) -> str:
    return blake2s(drawing.encode("utf-8", "replace"), digest_size=6).hexdigest()


def _log_entry(line: Line) -> Json:
    return {"text": line.brief or line.text, "tone": line.tone}
