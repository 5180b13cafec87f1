"""Builds the state messages for one guest, leaving out what that guest has been sent already."""

from collections.abc import Sequence
from dataclasses import is_dataclass, replace
from functools import lru_cache
from hashlib import blake2s
from typing import Any

from rpsls import IllegalMove, Screen
from rpsls.present import Choice, Line, Presenter, Scene, lamp
from rpsls.present.text import counted
from rpsls_web.room import Room
from rpsls_web.seats import Guest, invitation_from

Json = dict[str, Any]
_MAX_LOG_ENTRIES = 200
#: More choices than this are shown as a list with a filter, and need no pictures.
_MAX_TILES = 15
#: Most of a scene is of these types, and ``is_dataclass`` is slow to rule them out.
_PLAIN = (str, int, type(None))
_LAMPS = ("here", "chosen", "win", "lose", "tie")


class Updates:
    """Everything about the match comes from the guest's own screen, so no secret can leak."""

    def __init__(self, room: Room, guest: Guest, addresses: Sequence[str]) -> None:
        self._room = room
        self._guest = guest
        self._addresses = addresses
        self._screen = room.sitting.screen_for(None)
        self._setup_key: tuple[int, int | None, int] | None = None
        self._log_lines_sent = 0
        self._sent_choices: object = None
        self._sent_pictures: set[str] = set()
        self._new_pictures: dict[str, str] = {}

    def next(self) -> Json:
        """Return the message that brings the guest's page up to date."""
        room = self._room
        seat = room.seats.number_of(self._guest)
        message: Json = {"type": "state"}
        # Handing a seat on changes the names in the history, so that starts the page again too.
        setup_key = room.match_number, seat, len(room.match.earlier_players)
        if self._setup_key != setup_key:
            self._setup_key = setup_key
            self._log_lines_sent = 0
            self._sent_choices = None
            self._screen = room.sitting.screen_for(seat)
            message["setup"] = self._setup(self._screen)
        scene = self._scene()
        if self._choices_changed(scene):
            message["choices"] = [self._choice(scene, choice) for choice in scene.choices]
        scene_fields = {key: value for key, value in vars(scene).items() if key != "choices"}
        message |= {
            "ticket": None if seat is None else room.ticket(seat),
            "booths": [self._booth(scene, number) for number in (0, 1)],
            "watchers": room.seats.watchers,
            **self._seating(seat),
            "sign": self._sign(seat),
            "status": self._status(scene),
            "open": self._screen.mover is not None,
            "over": room.match.outcome is not None,
            "rematch": self._rematch_label(seat),
            "clockRuns": room.clock.is_running,
            "atStake": room.is_under_way,
            "record": self._downloadable_record(),
            "scene": {key: self._to_json(value) for key, value in scene_fields.items()},
            "log": [_log_entry(line, scene.layout) for line in self._new_log_lines()],
        }
        message["pictures"] = self._new_pictures
        self._new_pictures = {}
        return message

    def _scene(self) -> Scene:
        room = self._room
        stand_ins = {
            number: room.computer.has_chosen(number)
            for number in (0, 1)
            if room.is_played_by_computer(number)
        }
        return self._screen.scene(stand_ins=stand_ins)

    def _choices_changed(self, scene: Scene) -> bool:
        """Return whether the choices must be sent again, and note them as sent."""
        targets = []
        if scene.layout == "table":
            # A table's choices include their aims, which depend on the panels too.
            for panel in scene.panels:
                targets.append((panel.title, [cell.name for cell in panel.cells]))
        changed = (scene.choices, targets) != self._sent_choices
        self._sent_choices = (scene.choices, targets)
        return changed

    def _new_log_lines(self) -> Sequence[Line]:
        log = self._screen.log()
        start = max(self._log_lines_sent, len(log) - _MAX_LOG_ENTRIES)
        self._log_lines_sent = len(log)
        return log[start:]

    def _downloadable_record(self) -> str | None:
        if self._room.match.outcome:
            return "this"
        return "earlier" if self._room.previous_record else None

    def _to_json(self, value: Any) -> Any:
        """Return part of a scene as plain data, with each picture replaced by its key."""
        if isinstance(value, tuple):
            return [self._to_json(item) for item in value]
        if isinstance(value, _PLAIN) or not is_dataclass(value):
            return value
        fields = {}
        for key, item in vars(value).items():
            if item == "" or key[0] == "_":
                continue
            fields[key] = self._picture(item) if key == "picture" else self._to_json(item)
        return fields

    def _choice(self, scene: Scene, choice: Choice) -> Json:
        if scene.layout == "booths" and len(scene.choices) > _MAX_TILES:
            choice = replace(choice, picture="")
        data: Json = self._to_json(choice)
        if scene.layout == "table":
            data["aims"] = [
                _aims_at_panel(scene, choice, panel) for panel in range(len(scene.panels))
            ]
        return data

    def _picture(self, drawing: str) -> str:
        """Return the picture's key, and add the picture to the next message if it is new."""
        key = _key_of(drawing)
        if key not in self._sent_pictures:
            self._sent_pictures.add(key)
            self._new_pictures[key] = drawing
        return key

    def _setup(self, screen: Screen) -> Json:
        """Return what stays the same throughout a match."""
        room = self._room
        game = room.match.game
        presenter = room.sitting.presenter
        is_player = screen.seat is not None
        lengths = list(presenter.lengths(room.menu.length, room.match.length))
        return {
            "match": room.match_number,
            "seat": screen.seat,
            "token": self._guest.token if is_player else None,
            "maker": screen.seat == room.maker,
            "addresses": self._addresses if is_player else (),
            "title": game.source.title,
            "rulesTitle": presenter.rules_title,
            "hasBackground": _has_background(presenter),
            "pages": [[page.word, page.title] for page in presenter.pages if is_player],
            "hints": screen.gives_hints and is_player,
            "game": room.menu.number_of(game),
            "bot": room.bot,
            "clock": room.clock.seconds,
            "length": lengths.index(room.match.length),
            "lamps": {kind: self._picture(lamp(kind)) for kind in _LAMPS},
        }

    def _booth(self, scene: Scene, number: int) -> Json:
        """Return what the page shows about one player."""
        return {
            "name": self._room.match.names[number],
            "note": self._booth_note(number),
            "lit": self._lit_lamps(scene, number),
            "seconds": self._room.clock.seconds_left(number),
        }

    def _booth_note(self, number: int) -> str:
        room = self._room
        if number == self._screen.seat:
            return "you"
        if room.match.bots[number]:
            return f"bot: {room.bot}"
        if room.is_played_by_computer(number):
            return "computer stands in"
        return "" if room.seats.is_here(number) else "away"

    def _lit_lamps(self, scene: Scene, number: int) -> list[str]:
        room = self._room
        lit = []
        if room.seats.is_here(number) or room.is_played_by_computer(number):
            lit.append("here")
        if room.match.locked(number) is not None or room.computer.has_chosen(number):
            lit.append("chosen")
        outcome = room.match.outcome
        if outcome and outcome.winner is None:
            lit.append("tie")
        elif outcome:
            lit.append("win" if outcome.winner == number else "lose")
        elif scene.layout == "booths":
            lit += [panel.tone for panel in scene.panels if panel.seat == number and panel.tone]
        return lit

    def _rematch_label(self, seat: int | None) -> str:
        if self._room.rematch_offer is None:
            return "Rematch"
        return "Rematch offered" if self._room.rematch_offer == seat else "Accept rematch"

    def _sign(self, seat: int | None) -> str:
        """Return the text of the sign above the game: every notice that applies."""
        room = self._room
        outcome = room.match.outcome
        names = room.match.names
        absence = self._absence()
        notices = []
        if seat is None:
            notices.append(
                "You are watching." if absence else "Both seats are taken, so you are watching."
            )
        if seat is not None:
            notices.append(room.describe_missed_moves(seat))
        if room.clock.seconds and outcome and outcome.reason == "forfeited":
            loser = 0 if outcome.winner == 1 else 1
            notices.append(f"{names[loser]} ran out of time.")
        if room.rematch_offer is not None and room.rematch_offer != seat:
            notices.append(f"{names[room.rematch_offer]} offers a rematch.")
        notices.append(absence)
        if self._is_deserted() and any(place and place.claimed for place in room.seats.places):
            notices.append("To get your seat back, use the browser that you played in.")
        return " ".join(filter(None, notices))

    def _is_deserted(self) -> bool:
        """Whether both seats are kept for people who are away, so that nobody can free one."""
        return all(place and not place.guest for place in self._room.seats.places)

    def _absence(self) -> str:
        """Say who is missing, and what is being done about it."""
        room = self._room
        seats = room.seats
        names = room.match.names
        if any(room.match.bots):
            return "The second seat is empty, so the computer is playing it."
        for number, place in enumerate(seats.places):
            if place is None:
                then = "A new match begins" if room.match.outcome else "The match goes on"
                return f"{then} when someone takes the empty seat."
            if not place.claimed:
                return f"This saved match goes on when {names[number]} opens their own link."
            if place.guest:
                continue
            if room.match.outcome:
                return f"{names[number]} is away."
            if room.is_played_by_computer(number):
                return f"The computer is standing in until {names[number]} comes back."
            if not seats.is_here(1 - number):
                return "Both players are away. Their seats are kept for them."
            grace = counted(room.limits.grace_seconds, "second")
            lost = f"{names[number]} has lost the connection."
            return f"{lost} After {grace} the computer will stand in."
        return ""

    def _seating(self, seat: int | None) -> Json:
        """Return what this guest may do about the seats."""
        room = self._room
        second = room.seats.places[1]
        can_free = False
        invitation = None
        if seat == 0 and room.maker == 0 and second is not None and not second.guest:
            can_free = True
            if not second.claimed:
                invitation = invitation_from(self._guest.token or "")
        return {
            "emptySeat": None in room.seats.places,
            "deserted": self._is_deserted(),
            "canFree": can_free,
            "canTakeOver": room.can_take_over(seat),
            "keepsScore": can_free and room.can_be_handed_on,
            "invitation": invitation,
        }

    def _status(self, scene: Scene) -> str:
        failure = self._room.computer.failure
        if failure and not self._room.match.outcome:
            return f"{failure} Reset the match, or choose another bot."
        return scene.cue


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
            moves = scene.aim(choice, panel, cell.name)
            aims[cell.name] = [
                {"text": move.text, "label": move.label or move.text} for move in moves
            ]
        except IllegalMove as refusal:
            if panel != choice.panel:
                return str(refusal)
            aims[cell.name] = str(refusal)
    return aims


@lru_cache(maxsize=512)
def _key_of(drawing: str) -> str:
    return blake2s(drawing.encode("utf-8", "replace"), digest_size=6).hexdigest()


def _log_entry(line: Line, layout: str) -> Json:
    if layout == "booths":
        return {"text": line.brief or line.text, "tone": line.tone}
    return {"text": line.text, "tone": line.tone, "brief": line.brief, "seat": line.seat}
