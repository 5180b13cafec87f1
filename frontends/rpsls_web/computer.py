"""The computer's part in one match of a room: its own seat, and standing in for another's."""

import asyncio
from collections.abc import Callable

from rpsls import RpslsError, Sitting
from rpsls.present import in_background
from rpsls_web.errors import reported


class Computer:
    def __init__(
        self, sitting: Sitting, bot: str, covers: Callable[[int], bool], moved: Callable[[], None]
    ) -> None:
        self._sitting, self._match = sitting, sitting.match
        self._bot, self._covers, self._moved = bot, covers, moved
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
        self._task = self._thinking_for = None

    async def _think(self, seat: int) -> None:
        match = self._match
        turn = self._sitting.bot_turn() or self._sitting.stand_in_turn(seat, self._bot)
        try:
            thought = asyncio.wrap_future(in_background(turn.think))
            await asyncio.sleep(turn.pause)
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

    def _play(self, seat: int, move: object) -> None:
        try:
            self._sitting.submit(seat, move)
            self.has_stood_in = True
        except RpslsError as error:
            self.failure = f"The bot {self._bot} made an illegal move. {error}"
