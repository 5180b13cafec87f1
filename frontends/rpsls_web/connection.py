"""One browser's websocket: parsing and limiting what it sends, and sending it updates."""

import asyncio
import json
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from rpsls import RpslsError
from rpsls.present import in_background
from rpsls_web.errors import log_failure
from rpsls_web.room import ROOM_CLOSED, Room
from rpsls_web.updates import Updates

# The fields of each type of message, in the order in which its handler takes them.
_MESSAGE_FIELDS: dict[str, dict[str, type]] = {
    "hello": {"name": str, "token": str, "spare": str, "own": str, "watching": bool},
    "ping": {},
    "move": {"ticket": str, "move": str},
    "rename": {"name": str},
    "reset": {"match": int},
    "resign": {"match": int},
    "configure": {"game": int, "bot": str, "length": int, "clock": int},
    "sit": {},
    "stand": {},
    "free": {},
    "take over": {},
    "hint": {},
    "page": {"word": str},
    "find": {"typed": str},
}
_DEFAULTS = {"watching": False, "own": "", "clock": -1, "id": ""}
_MAX_ID_LENGTH = 24
_POLICY_VIOLATION = 1008
_MAX_QUEUED_MESSAGES = 20
#: What writing to a socket raises once the other end has gone.
SOCKET_ERRORS = (WebSocketDisconnect, RuntimeError, OSError)


class BadMessage(RpslsError):
    """A message that the page would never send."""


def parse(text: str | None) -> tuple[str, list[Any], str]:
    """Return a message's type, its fields and its id. ``text`` is None for a binary message."""
    try:
        message = json.loads(text or "")
    except (ValueError, RecursionError):
        raise BadMessage("A message must be JSON text.") from None
    kind = message.get("type") if isinstance(message, dict) else None
    if not isinstance(kind, str) or kind not in _MESSAGE_FIELDS:
        raise BadMessage(
            f"A message is an object whose type is one of: {', '.join(_MESSAGE_FIELDS)}."
        )
    message = _DEFAULTS | message
    for field, expected in (_MESSAGE_FIELDS[kind] | {"id": str}).items():
        if type(message.get(field)) is not expected:
            raise BadMessage(f"A {kind} message needs {field}, as {expected.__name__}.")
    fields = [message[field] for field in _MESSAGE_FIELDS[kind]]
    return kind, fields, message["id"][:_MAX_ID_LENGTH]


class _Disconnect(Exception):
    """Ends the connection. Its text, if it has any, is the reason that the guest is given."""


class Connection:
    """A guest in a room. One task reads its messages while another writes to it."""

    def __init__(self, socket: WebSocket, room: Room, addresses: Sequence[str]) -> None:
        self.name = ""
        self.token: str | None = None
        self.own_token = ""
        self.spare_tokens: Sequence[str] = ()
        self._socket = socket
        self._room = room
        self._limits = room.limits
        self._updates = Updates(room, self, addresses)
        self._wake = asyncio.Event()
        self._stale = False
        self._outbox: deque[dict[str, Any]] = deque(maxlen=_MAX_QUEUED_MESSAGES)
        self._close_reason: str | None = None
        #: A token bucket: how many more messages the guest may send at this moment.
        self._allowance = 2 * self._limits.messages_a_second
        self._last_received = time.monotonic()

    def refresh(self) -> None:
        # A flag and not a queue: a slow client is sent the latest state, and costs no memory.
        self._stale = True
        self._wake.set()

    def notify(self, message: str) -> None:
        self._queue(type="news", message=message)

    def dismiss(self, reason: str) -> None:
        self._close_reason = self._close_reason or reason
        self._wake.set()

    async def run(self) -> None:
        reader = asyncio.create_task(self._read())
        try:
            with suppress(*SOCKET_ERRORS):
                await self._write()
        finally:
            reader.cancel()
            self._room.leave(self)
        # A server that is stopping waits for its connections, and so for this last save.
        await self._room.saved()
        if reader.done() and not reader.cancelled():
            reader.result()

    def _queue(self, **message: Any) -> None:
        self._outbox.append(message)
        self._wake.set()

    async def _write(self) -> None:
        while not self._close_reason:
            await self._wake.wait()
            self._wake.clear()
            state = self._updates.next() if self._stale and not self._close_reason else None
            self._stale = False
            messages = list(self._outbox)
            self._outbox.clear()
            # Nobody hears of a change that a power cut could still undo, without being warned.
            await self._room.saved()
            if self._room.is_closed:
                break
            if state:
                if self._room.unsaved:
                    state["sign"] = f"The server cannot save this room. {state['sign']}".strip()
                await self._send(state)
            for message in messages:
                await self._send(message)
        async with asyncio.timeout(self._limits.stall_seconds):
            await close_with_reason(self._socket, self._close_reason or ROOM_CLOSED)

    async def _send(self, message: dict[str, Any]) -> None:
        async with asyncio.timeout(self._limits.stall_seconds):
            await self._socket.send_text(json.dumps(message, separators=(",", ":")))

    async def _read(self) -> None:
        try:
            async with asyncio.timeout(self._limits.stall_seconds):
                kind, fields, _ = parse(await self._receive())
            if kind != "hello":
                raise BadMessage("The first message must be a hello.")
            self.name, token, spare_tokens, self.own_token, watching = fields
            self.spare_tokens = spare_tokens.split()
            self._room.join(self, token, watching)
            while True:
                await self._handle(await self._receive())
        except TimeoutError:
            self.dismiss("Your browser took too long to join the room. Try again.")
        except (RpslsError, _Disconnect) as error:
            self.dismiss(str(error))
        finally:
            self.dismiss("The connection has ended.")

    async def _handle(self, text: str | None) -> None:
        """Carry out a message, unless its id shows that it has been carried out already.

        The page sends each action again until it is told that the action is done.
        """
        action_id = ""
        try:
            kind, fields, action_id = parse(text)
            if action_id not in self._room.done_actions:
                if action_id:
                    self._room.done_actions.append(action_id)
                await self._dispatch(kind, fields)
        except RpslsError as error:
            self._refuse(action_id, str(error))
        except Exception as error:
            self._refuse(action_id, log_failure(error))
        if action_id:
            self._queue(type="done", id=action_id)

    def _refuse(self, action_id: str, message: str) -> None:
        # If this refusal is lost, the page sends the action again, and it must be refused again.
        if action_id in self._room.done_actions:
            self._room.done_actions.remove(action_id)
        self._queue(type="refusal", message=message)

    async def _receive(self) -> str | None:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect" or self._close_reason:
            raise _Disconnect
        text: str | None = message.get("text")
        self._check_size(text.encode() if text else message.get("bytes") or b"")
        self._check_rate()
        return text

    def _check_size(self, data: bytes) -> None:
        limit = self._limits.message_bytes
        if len(data) > limit:
            raise _Disconnect(f"Your browser sent a message over the limit of {limit} bytes.")

    def _check_rate(self) -> None:
        now = time.monotonic()
        rate = self._limits.messages_a_second
        earned = (now - self._last_received) * rate
        self._allowance = min(self._allowance + earned, 2 * rate) - 1
        self._last_received = now
        if self._allowance < 0:
            raise _Disconnect(
                f"Your browser sent messages faster than the limit of {rate:g} a second."
            )

    async def _dispatch(self, kind: str, fields: list[Any]) -> None:
        room = self._room
        actions: dict[str, Callable[..., None]] = {
            "move": room.move,
            "rename": room.rename,
            "reset": room.reset,
            "configure": room.configure,
            "sit": room.sit,
            "stand": room.stand,
            "free": room.free,
            "take over": room.take_over,
            "resign": room.resign,
        }
        screen = room.sitting.screen_for(room.seats.number_of(self))
        if kind == "ping":
            self._queue(type="pong")
        elif kind == "hint":
            hint = await asyncio.wrap_future(in_background(screen.hint()))
            self._queue(type=kind, move=hint.move, message=hint.sentence)
        elif kind == "page":
            cells = await asyncio.wrap_future(in_background(screen.page(*fields)))
            self._queue(type=kind, word=fields[0], cells=list(map(asdict, cells)))
        elif kind == "find":
            scene = screen.scene()
            index_by_id = {id(choice): index for index, choice in enumerate(scene.choices)}
            indexes = [index_by_id[id(choice)] for choice in scene.fitting(*fields)]
            self._queue(type=kind, typed=fields[0], places=indexes)
        elif kind in actions:
            actions[kind](self, *fields)
        else:
            raise BadMessage("You have already said hello.")


async def close_with_reason(socket: WebSocket, reason: str) -> None:
    """Tell the page why its socket is closing, and close it. The page will not reconnect."""
    with suppress(*SOCKET_ERRORS):
        await socket.send_json({"type": "closed", "message": reason})
        await socket.close(_POLICY_VIOLATION)
