"""Builds the state messages for one guest, leaving out what that guest has been sent already."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rpsls import IllegalMove
from rpsls.present import Choice, Presenter, Scene, lamp
from rpsls_web import sign
from rpsls_web.guest import Guest
from rpsls_web.room import NO_OPPONENT, Room
from rpsls_web.seats import invitation_from

Json = dict[str, Any]
_MAX_LOG_ENTRIES = 200
#: More choices than this are shown as a list with a filter, and need no pictures.
_MAX_TILES = 15
_LAMPS = ("here", "chosen", "win", "lose", "tie")


class Updates:
    """Everything about the match comes from the guest's own screen, so no secret can leak."""

    def __init__(self, room: Room, guest: Guest, addresses: Sequence[str]) -> None:
        self._room = room
        self._guest = guest
        self._addresses = addresses
        self._screen = room.sitting.screen_for(None)
        self._setup_key: object = None
        self._log_lines_sent = 0
        self._sent_choices: object = None
        #: Each picture is sent once, and from then on only its key.
        self._sent_pictures: set[str] = set()
        self._new_pictures: dict[str, str] = {}
        self._encoder = json.JSONEncoder(default=self._fields, separators=(",", ":"))

    def next(self) -> Json:
        """Return the message that brings the guest's page up to date, for ``encode``."""
        room = self._room
        seat = room.seats.number_of(self._guest)
        message: Json = {"type": "state"}
        if self._setup_key != (room.match_number, seat):
            self._setup_key = room.match_number, seat
            self._log_lines_sent = 0
            self._sent_choices = None
            self._screen = room.sitting.screen_for(seat)
            message["setup"] = self._setup(seat)
        stand_ins = {
            number: room.computer.has_chosen(number)
            for number in (0, 1)
            if room.is_played_by_computer(number)
        }
        scene = self._screen.scene(stand_ins=stand_ins)
        # A table's choices include their aims, which depend on the panels too.
        choices = scene.choices, scene.layout == "table" and scene.panels
        if choices != self._sent_choices:
            self._sent_choices = choices
            message["choices"] = [self._choice(scene, choice) for choice in scene.choices]
        log = self._screen.log()
        message["log"] = log[max(self._log_lines_sent, len(log) - _MAX_LOG_ENTRIES) :]
        self._log_lines_sent = len(log)
        return message | {
            "scene": vars(scene) | {"choices": None},
            "booths": [self._booth(scene, number, number in stand_ins) for number in (0, 1)],
            "status": self._status(scene),
            "sign": " ".join(sign.notices(room, self._guest)),
            "ticket": None if seat is None else room.ticket(seat),
            "open": self._screen.mover is not None and not room.lacks_a_player,
            "over": room.match.outcome is not None,
            "atStake": room.is_under_way,
            "hasRecord": room.previous_record is not None,
            "offer": room.rematch_offer,
            "watchers": len(room.seats.watchers),
            "emptySeat": None in room.seats.places,
            "deserted": sign.is_deserted(room),
            "canFree": seat is not None and room.can_free(seat),
            "invitation": self._invitation(seat),
        }

    def encode(self, message: Json) -> str:
        """Return the message's text. Call this after the save, which may have failed."""
        if self._room.unsaved:
            message["sign"] = f"The server cannot save this room. {message['sign']}".strip()
        text = self._encoder.encode(message)
        if self._new_pictures:
            text = self._encoder.encode(message | {"pictures": self._new_pictures})
            self._new_pictures = {}
        return text

    def _fields(self, part: object) -> Json:
        """Return a part of a scene without its empty fields, and with a key for its picture."""
        fields = {name: value for name, value in vars(part).items() if value != ""}
        if "picture" in fields:
            fields["picture"] = self._picture(fields["picture"])
        return fields

    def _picture(self, drawing: str) -> str:
        """Return the picture's key, and add the picture to the next message if it is new."""
        key = f"{hash(drawing):x}"
        if key not in self._sent_pictures:
            self._sent_pictures.add(key)
            self._new_pictures[key] = drawing
        return key

    def _choice(self, scene: Scene, choice: Choice) -> object:
        if scene.layout == "table":
            aims = [_aims_at_panel(scene, choice, panel) for panel in range(len(scene.panels))]
            return self._fields(choice) | {"aims": aims}
        return replace(choice, picture="") if len(scene.choices) > _MAX_TILES else choice

    def _setup(self, seat: int | None) -> Json:
        """Return what stays the same throughout a match."""
        room = self._room
        match = room.match
        presenter = room.sitting.presenter
        is_player = seat is not None
        return {
            "match": room.match_number,
            "seat": seat,
            "token": None if seat is None else self._token(seat),
            "maker": seat == room.maker,
            "addresses": self._addresses if is_player else (),
            "title": match.game.source.title,
            "rulesTitle": presenter.rules_title,
            "hasBackground": _has_background(presenter),
            "pages": [[page.word, page.title] for page in presenter.pages if is_player],
            "hints": self._screen.gives_hints and is_player,
            "game": room.menu.title_of(match.game),
            "bot": room.bot,
            "clock": room.clock.seconds,
            "length": presenter.lengths(match.length).get(match.length),
            "lamps": {kind: self._picture(lamp(kind)) for kind in _LAMPS},
        }

    def _token(self, number: int) -> str:
        seat = self._room.seats.places[number]
        return self._guest.tokens[seat.token_hash] if seat else ""

    def _invitation(self, number: int | None) -> str | None:
        """Return the token with which the maker of a resumed match invites the other player."""
        second = self._room.seats.places[1]
        if number == 0 and second and not second.claimed:
            return invitation_from(self._token(0))
        return None

    def _booth(self, scene: Scene, number: int, is_computer: bool) -> Json:
        """Return what the page shows about one player."""
        room = self._room
        match = room.match
        is_here = room.seats.is_here(number)
        note = "" if is_here else "away"
        if number == self._screen.seat:
            note = "you"
        elif is_computer:
            note = f"bot: {match.bots[number]}" if match.bots[number] else "computer stands in"
        elif not room.seats.places[number]:
            note = "empty"
        lit = ["here"] if is_here or is_computer else []
        if match.locked(number) is not None or room.computer.has_chosen(number):
            lit.append("chosen")
        if outcome := match.outcome:
            lit.append({None: "tie", number: "win"}.get(outcome.winner, "lose"))
        elif scene.layout == "booths":
            lit += [panel.tone for panel in scene.panels if panel.seat == number and panel.tone]
        is_timed = room.clock.is_running and number in match.waiting
        seconds = room.clock.seconds_left if is_timed else None
        return {"name": match.names[number], "note": note, "lit": lit, "seconds": seconds}

    def _status(self, scene: Scene) -> str:
        room = self._room
        if room.computer.failure and not room.match.outcome:
            return f"{room.computer.failure} Reset the match, or choose another bot."
        return NO_OPPONENT if room.lacks_a_player else scene.cue


def _has_background(presenter: Presenter) -> bool:
    source = presenter.game.source
    writes_its_own = type(presenter).background is not Presenter.background
    return writes_its_own or bool(source.background or source.credit)


def _aims_at_panel(scene: Scene, choice: Choice, panel: int) -> Json | str:
    """Return, by cell, the moves that aiming the choice there would make, or why there are none.

    If the choice cannot be aimed at this panel at all, return only the reason.
    """
    aims: Json = {}
    for cell in scene.panels[panel].cells:
        try:
            aims[cell.name] = scene.aim(choice, panel, cell.name)
        except IllegalMove as refusal:
            if panel != choice.panel:
                return str(refusal)
            aims[cell.name] = str(refusal)
    return aims
