"""The computer's part in one match of a room: its own seat, and standing in for another's."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from rpsls import RpslsError, Sitting
from rpsls._sitting.sitting import BotTurn
from rpsls.present.background import PAUSE_BETWEEN_MOVES_SECONDS, in_background
from rpsls_display.wording import unexpected


class Computer:
    def __init__(
        self, sitting: Sitting, bot: str, covers: Callable[[int], bool], moved: Callable[[], None]
    ) -> None:
        self._sitting, self._match = sitting, sitting.match
        self._bot, self._covers, self._moved = bot, covers, moved
        self._stand_ins: dict[int, Any] = {}
        self._task: asyncio.Task[None] | None = None
        self._thinking_for: int | None = None
        # A stand-in's choice stays out of the match until the round ends, so that a player who
        # comes back first is free to make their own.
        self._held: dict[int, object] = {}
        self.has_stood_in = False
        self.failure: str | None = None

    def has_chosen(self, seat: int) -> bool:
        return seat in self._held

    def act(self) -> None:
        """Do whatever the computer owes. Call it after every change in the room."""
        match = self._match
        if not any(map(self._covers, (0, 1))):
            self.failure = None
        for seat in list(self._held):
            if not self._covers(seat):
                del self._held[seat]
            elif match.waiting == (seat,):
                self._play(seat, self._held.pop(seat))
        owing = [s for s in match.waiting if self._covers(s) and s not in self._held]
        if self._thinking_for not in (None, *owing):
            self.stop()
        if owing and not self._task and not self.failure:
            self._thinking_for = owing[0]
            self._task = asyncio.create_task(self._think(owing[0]))

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            # It may still be thinking on its thread, so it must not be asked again.
            self._stand_ins.clear()
        self._task = self._thinking_for = None

    async def _think(self, seat: int) -> None:
        match = self._match
        alone = len(match.waiting) == 1 and match.locked(1 - seat) is None
        turn = self._sitting.bot_turn() or self._stand_in_turn(seat)
        try:
            thought = asyncio.wrap_future(in_background(turn.think))
            if alone:
                await asyncio.sleep(PAUSE_BETWEEN_MOVES_SECONDS)
            move = await thought
            if match.bots[seat]:
                self._sitting.finish_turn(turn, move)
            else:
                self._held[seat] = move
        except RpslsError as error:
            self.failure = str(error)
        except Exception as error:
            self.failure = reported(error)
        self._task = self._thinking_for = None
        self._moved()

    def _stand_in_turn(self, seat: int) -> BotTurn:
        match = self._match
        if seat not in self._stand_ins:
            self._stand_ins[seat] = self._sitting._new_bot(self._bot, match, seat)
        return BotTurn(self._bot, seat, self._stand_ins[seat], match.view(seat), match.moves(seat))

    def _play(self, seat: int, move: object) -> None:
        try:
            self._sitting.submit(seat, move)
            self.has_stood_in = True
        except RpslsError as error:
            self.failure = f"The bot {self._bot} made an illegal move. {error}"


def reported(error: Exception) -> str:
    """Log a fault for the host. The players are not told its words, which may hold a secret."""
    logging.getLogger("rpsls_web").error("A game failed.", exc_info=error)
    return unexpected(error)
