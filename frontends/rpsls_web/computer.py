"""Makes the computer's moves in a room: in its own seat, or standing in for an absent player."""

import asyncio
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from rpsls import BotTurn, RpslsError, Sitting
from rpsls.present import in_background
from rpsls_web.errors import log_failure

# Bots queue for a few slots, so that many rooms cannot start a thread each at once. A slow bot
# gives up its slot after a while and goes on thinking, so that it does not block the queue.
_MAX_THINKING = 4
_MAX_SLOT_SECONDS = 0.5
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


class Computer:
    def __init__(
        self, sitting: Sitting, plays_seat: Callable[[int], bool], on_move: Callable[[], None]
    ) -> None:
        self._sitting = sitting
        self._plays_seat = plays_seat
        self._on_move = on_move
        self._task: asyncio.Task[None] | None = None
        self._thinking_for: int | None = None
        #: By the bot's name, the future of its latest thread.
        self._threads: dict[str, asyncio.Future[Any]] = {}
        # A stand-in's choice stays out of the match until the round ends, so that a player who
        # comes back first is free to make their own.
        self._pending_moves: dict[int, object] = {}
        #: Why the bot cannot go on, if it has failed.
        self.failure: str | None = None

    def has_chosen(self, seat: int) -> bool:
        return seat in self._pending_moves

    def act(self, stand_in: str) -> None:
        """Play or start thinking for any seat that is waiting on the computer.

        Call this after every change in the room. ``stand_in`` names the bot for an absent player.
        """
        match = self._sitting.match
        if not any(map(self._plays_seat, (0, 1))):
            self.failure = None
        for seat in list(self._pending_moves):
            if not self._plays_seat(seat) or match.outcome:
                del self._pending_moves[seat]
            elif match.waiting == (seat,):
                self._play(seat, self._pending_moves.pop(seat), stand_in)
        to_move = [
            seat for seat in match.waiting if self._plays_seat(seat) and not self.has_chosen(seat)
        ]
        if self._thinking_for is not None and self._thinking_for not in to_move:
            self.stop()
        if to_move and not self._task and not self.failure:
            self._thinking_for = to_move[0]
            self._task = asyncio.create_task(self._think(to_move[0], stand_in))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = self._thinking_for = None

    def reset(self) -> None:
        self.stop()
        self._pending_moves = {}
        self.failure = None

    async def _think(self, seat: int, stand_in: str) -> None:
        sitting = self._sitting
        own_turn = sitting.bot_turn() if sitting.match.bots[seat] else None
        turn = own_turn or sitting.stand_in_turn(seat, stand_in)
        try:
            await asyncio.sleep(turn.pause)
            move = await self._think_in_thread(turn)
            if own_turn:
                sitting.finish_turn(turn, move)
            else:
                self._pending_moves[seat] = move
        except RpslsError as error:
            self.failure = str(error)
        except Exception as error:
            self.failure = log_failure(error)
        self._task = self._thinking_for = None
        self._on_move()

    async def _think_in_thread(self, turn: BotTurn) -> object:
        # A thread cannot be stopped, so pressing Reset again and again must not start more of them.
        if latest := self._threads.get(turn.name):
            await asyncio.wait([latest])
        slots = _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(_MAX_THINKING))
        async with slots:
            thinking = self._threads[turn.name] = asyncio.wrap_future(in_background(turn.think))
            # Otherwise asyncio logs the error of an abandoned turn as "never retrieved".
            thinking.add_done_callback(asyncio.Future.exception)
            await asyncio.wait([thinking], timeout=_MAX_SLOT_SECONDS)
        return await asyncio.shield(thinking)

    def _play(self, seat: int, move: object, bot: str) -> None:
        try:
            self._sitting.submit(seat, move, stand_in=True)
        except RpslsError as error:
            self.failure = f"The bot {bot} made an illegal move. {error}"
