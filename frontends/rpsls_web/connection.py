"""One browser's websocket: parsing and limiting what it sends, and sending it updates."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from rpsls import RpslsError
from rpsls.present import in_background
from rpsls_web.errors import log_failure
from rpsls_web.guest import Guest
from rpsls_web.room import Room
from rpsls_web.updates import Updates

# The fields of each type of message, in the order in which its handler takes them. A message that
# leaves one out gets the value here. Each action is the name of a method of Room.
_ACTIONS: dict[str, dict[str, object]] = {
    "move": {"ticket": "", "move": ""},
    "rename": {"name": ""},
    "reset": {},
    "resign": {},
    "configure": {"game": "", "bot": "", "length": "", "clock": 0},
    "sit": {},
    "stand": {},
    "free": {},
}
_MESSAGES: dict[str, dict[str, object]] = _ACTIONS | {
    "hello": {
        "page": "",
        "name": "",
        "named": False,
        "token": "",
        "own": "",
        "spare": "",
        "watching": False,
    },
    "ping": {},
    "hint": {"ticket": ""},
    "page": {"word": ""},
    "find": {"typed": ""},
}
_POLICY_VIOLATION = 1008
#: What writing to a socket raises once the other end has gone.
_SOCKET_ERRORS = (WebSocketDisconnect, RuntimeError, OSError)


def parse(text: str) -> tuple[str, list[Any], dict[str, Any]]:
    """Return a message's type, its handler's arguments and the whole of it, or raise RpslsError."""
    try:
        message = json.loads(text)
        kind = message["type"]
        defaults = _MESSAGES[kind]
    except (ValueError, RecursionError, TypeError, KeyError):
        raise RpslsError("A message must be a JSON object of a known type.") from None
    for field, default in defaults.items():
        if type(message.setdefault(field, default)) is not type(default):
            raise RpslsError(f"A {kind} message needs {field}, as {type(default).__name__}.")
    return kind, [message[field] for field in defaults], message


class Connection:
    """One task reads a guest's messages while another writes to it."""

    def __init__(self, socket: WebSocket, room: Room) -> None:
        self._socket = socket
        self._room = room
        self._limits = room.limits
        #: A token bucket: how many more messages the guest may send at this moment.
        self._allowance = 2 * self._limits.messages_a_second
        self._last_received = time.monotonic()

    async def run(self, addresses: Sequence[str]) -> None:
        try:
            async with asyncio.timeout(self._limits.stall_seconds):
                kind, fields, _ = parse(await self._receive())
            if kind != "hello":
                raise RpslsError("The first message must be a hello.")
        except (RpslsError, TimeoutError) as error:
            too_slow = "Your browser took too long to join the room. Try again."
            await close_with_reason(self._socket, str(error) or too_slow)
            return
        guest = Guest(*fields)
        reader = asyncio.create_task(self._read(guest))
        try:
            with suppress(*_SOCKET_ERRORS):
                await self._write(guest, Updates(self._room, guest, addresses))
        finally:
            reader.cancel()
            self._room.leave(guest)
        # A server that is stopping waits for its connections, and so for this last save.
        await self._room.saved()

    async def _write(self, guest: Guest, updates: Updates) -> None:
        while not guest.close_reason:
            await guest.wake.wait()
            guest.wake.clear()
            state = updates.next() if guest.is_stale else None
            guest.is_stale = False
            texts = list(map(json.dumps, guest.outbox))
            guest.outbox.clear()
            # Nobody hears of a change that a power cut could still undo, without being warned.
            await self._room.saved()
            if self._room.close_reason:
                break
            if state:
                texts.insert(0, updates.encode(state))
            async with asyncio.timeout(self._limits.stall_seconds):
                for text in texts:
                    await self._socket.send_text(text)
        async with asyncio.timeout(self._limits.stall_seconds):
            await close_with_reason(self._socket, guest.close_reason)

    async def _read(self, guest: Guest) -> None:
        try:
            self._room.join(guest)
            while True:
                text = await self._receive()
                if guest.close_reason:
                    return
                await self._handle(guest, text)
        except RpslsError as error:
            guest.dismiss(str(error))
        except Exception as error:
            guest.dismiss(log_failure(error))

    async def _receive(self) -> str:
        """Return the next message's text, or raise RpslsError if the connection must end."""
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise RpslsError("The connection has ended.")
        text: str = message.get("text") or ""
        size = self._limits.message_bytes
        if len(message.get("bytes") or text.encode()) > size:
            raise RpslsError(f"Your browser sent a message over the limit of {size} bytes.")
        now = time.monotonic()
        rate = self._limits.messages_a_second
        earned = (now - self._last_received) * rate
        self._allowance = min(self._allowance + earned, 2 * rate) - 1
        self._last_received = now
        if self._allowance < 0:
            raise RpslsError(
                f"Your browser sent messages faster than the limit of {rate:g} a second."
            )
        return text

    async def _handle(self, guest: Guest, text: str) -> None:
        """Carry out a message. The page sends an action again until it hears that it is done.

        Doing one twice is harmless: it is for one match, which it either ends or changes only once.
        """
        room = self._room
        message: dict[str, Any] = {}
        try:
            kind, fields, message = parse(text)
            if kind not in _ACTIONS:
                await self._answer(guest, kind, *fields[:1])
            elif message.get("match", room.match_number) == room.match_number:
                getattr(room, kind)(guest, *fields)
            else:
                raise RpslsError("That came too late: a new match had already begun.")
        except RpslsError as error:
            guest.send("refusal", message=str(error))
        except Exception as error:
            guest.send("refusal", message=log_failure(error))
        if "id" in message:
            guest.send("done", id=str(message["id"]))

    async def _answer(self, guest: Guest, kind: str, asked: str = "") -> None:
        """Answer a query. The answer repeats what was asked, as the page may have moved on."""
        screen = self._room.sitting.screen_for(self._room.seats.number_of(guest))
        if kind == "hint":
            hint = await asyncio.wrap_future(in_background(screen.hint()))
            guest.send(kind, ticket=asked, move=hint.move, message=hint.sentence)
        elif kind == "page":
            cells = await asyncio.wrap_future(in_background(screen.page(asked)))
            guest.send(kind, word=asked, cells=list(map(asdict, cells)))
        elif kind == "find":
            labels = [choice.label for choice in screen.scene().fitting(asked)]
            guest.send(kind, typed=asked, labels=labels)
        else:
            guest.send("pong")


async def close_with_reason(socket: WebSocket, reason: str) -> None:
    """Tell the page why its socket is closing, and close it. The page will not reconnect."""
    with suppress(*_SOCKET_ERRORS):
        await socket.send_json({"type": "closed", "message": reason})
        await socket.close(_POLICY_VIOLATION)
