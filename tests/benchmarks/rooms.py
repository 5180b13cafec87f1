"""Many rooms at once on loopback, each with two players who play a round a second."""

import argparse
import asyncio
import gc
import json
import statistics
import subprocess
import sys
import time

from websockets.asyncio.client import connect

from tests.benchmarks.measure import megabytes, target
from tests.support.rooms import open_room

# With as many rooms allowed as a wave has, the second wave must replace the first.
SERVER = """
import asyncio, sys
from rpsls_web import Limits, create_app
from rpsls_web.server import listen, server_for
listener = listen("127.0.0.1", 0)
app = create_app(limits=Limits(rooms=int(sys.argv[1]), grace_seconds=1))
print(listener.getsockname()[1], flush=True)
asyncio.run(server_for(app).serve([listener]))
"""


class Player:
    def __init__(self, socket):
        self.socket, self.state, self.log = socket, None, []

    async def until(self, condition):
        while not (self.state and condition()):
            message = json.loads(await self.socket.recv())
            assert message["type"] in ("state", "news"), message
            if message["type"] == "state":
                self.state = message
                self.log += [entry["text"] for entry in message["log"]]

    async def send(self, **message):
        await self.socket.send(json.dumps(message))


async def join(room):
    player = Player(await connect(f"ws{room[4:]}socket", proxy=None, compression=None))
    await player.send(type="hello", name="", token="", spare="")
    await player.until(lambda: True)
    return player


async def play(first, second, start, rounds, waits):
    await first.until(lambda: not first.state["emptySeat"])
    expected = []
    for number in range(1, rounds + 1):
        await asyncio.sleep(start + number - time.monotonic())
        gesture = ("Rock", "Paper", "Spock")[number % 3]
        await first.send(type="move", ticket=first.state["ticket"], move=gesture)
        await second.until(lambda: "chosen" in second.state["booths"][0]["lit"])
        chosen = time.monotonic()
        await second.send(type="move", ticket=second.state["ticket"], move="lizard")
        for player in (first, second):
            await player.until(lambda p=player, n=number: len(p.log) >= n)
        waits.append(time.monotonic() - chosen)
        expected.append(f"{number}. {gesture} vs Lizard")
    assert first.log == expected
    assert second.state["scene"]["totals"][0]["text"] == f"Total Games Played: {rounds}"


async def wave(address, count, rounds):
    rooms = [await asyncio.to_thread(open_room, address) for _ in range(count)]
    pairs = [(await join(room), await join(room)) for room in rooms]
    start, waits = time.monotonic(), []
    async with asyncio.timeout(rounds + 60):
        await asyncio.gather(
            *(play(*p, start + n / count, rounds, waits) for n, p in enumerate(pairs))
        )
    await asyncio.gather(*(player.socket.close() for pair in pairs for player in pair))
    print(f"{len(waits):,} rounds, none lost or counted twice")
    print(f"Median wait: {statistics.median(waits) * 1000:.1f} ms")
    target("99% of results within, ms", statistics.quantiles(waits, n=100)[98] * 1000, at_most=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--waves", type=int, default=2)
    asked = parser.parse_args()
    # The client's own pauses would be counted as the server's.
    gc.disable()
    command = [sys.executable, "-c", SERVER, str(asked.rooms)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            address, peaks = f"http://127.0.0.1:{int(server.stdout.readline())}/", []
            for _ in range(asked.waves):
                asyncio.run(wave(address, asked.rooms, asked.seconds))
                peaks.append(megabytes(server.pid))
                target("The server's peak MB so far", peaks[-1], at_most=250)
                time.sleep(2)
            print(f"After the last wave, {peaks[-1] / peaks[0]:.3f} times the first")
        finally:
            server.terminate()
