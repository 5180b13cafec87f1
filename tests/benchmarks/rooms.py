"""Many rooms at once on loopback, with the store on: ``load``, ``kills`` and ``abandoned``."""

import argparse
import asyncio
import gc
import json
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.benchmarks.measure import megabytes, target
from tests.support.rooms import open_room

SERVER = """
import asyncio, json, sys
from rpsls_web import Limits, create_app
from rpsls_web.listener import listen
from rpsls_web.server import make_server
port, store, game, limits = sys.argv[1:]
listener = listen("127.0.0.1", int(port))
app = create_app(games=[game], store=store, limits=Limits(**json.loads(limits)))
print(flush=True)
asyncio.run(make_server(app).serve([listener]))
"""
LOST = (OSError, WebSocketException)


class Server:
    def __init__(self, python, folder, game, **limits):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.address = f"http://127.0.0.1:{port}/"
        self._command = [
            python,
            "-c",
            SERVER,
            str(port),
            f"{folder}/rooms.db",
            game,
            json.dumps(limits),
        ]

    def __enter__(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE)
        self.process.stdout.readline()
        return self

    def cpu_seconds(self):
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def kill_and_restart(self):
        self.__exit__()
        self.__enter__()


class Player:
    """It reconnects and sends its move again, as the page does."""

    def __init__(self, room):
        self.room, self.token, self.state, self.log = room, "", None, []
        #: How many of its moves the server has acknowledged, and how often it then forgot one.
        self.acknowledged = self.forgotten = 0

    async def join(self):
        async with asyncio.timeout(60):
            while True:
                try:
                    self.socket = await connect(
                        f"ws{self.room[4:]}socket", proxy=None, compression=None
                    )
                    await self.send(type="hello", name="", token=self.token, spare="")
                    await self.receive()
                    return self
                except LOST:
                    await asyncio.sleep(0.5)

    async def receive(self):
        message = json.loads(await self.socket.recv())
        assert message["type"] in ("state", "news"), message
        if message["type"] == "state":
            if "setup" in message:
                self.token, self.log, self.setup = message["setup"]["token"], [], message["setup"]
            self.state, made = message, int(message["ticket"].partition(".")[2])
            if made < self.acknowledged:
                self.forgotten += 1
            self.acknowledged = made
            self.log += [line.get("brief", line["text"]) for line in message["log"]]

    async def until(self, condition):
        while not condition():
            try:
                await self.receive()
            except LOST:
                await self.join()

    async def move(self, text):
        ticket = self.state["ticket"]
        while self.state["ticket"] == ticket:
            try:
                await self.send(type="move", ticket=ticket, move=text)
                while self.state["ticket"] == ticket:
                    await self.receive()
            except LOST:
                await self.join()

    async def send(self, **message):
        await self.socket.send(json.dumps(message))


async def play(first, second, start, rounds, waits):
    await first.until(lambda: not first.state["emptySeat"])
    expected = []
    for number in range(1, rounds + 1):
        await asyncio.sleep(start + number - time.monotonic())
        gesture = ("Rock", "Paper", "Spock")[number % 3]
        await first.move(gesture)
        chosen = time.monotonic()
        await second.move("lizard")
        await first.until(lambda n=number: len(first.log) >= n)
        waits.append(time.monotonic() - chosen)
        expected.append(f"{number}. {gesture} vs Lizard")
    errors = first.forgotten + second.forgotten
    if first.log != expected:
        errors += 1
    return errors


async def wave(server, count, rounds, kills=0):
    rooms = [await asyncio.to_thread(open_room, server.address) for _ in range(count)]
    pairs = [(await Player(room).join(), await Player(room).join()) for room in rooms]
    start, waits = time.monotonic(), []
    async with asyncio.timeout(rounds + 180):
        games = asyncio.gather(
            *(play(*p, start + n / count, rounds, waits) for n, p in enumerate(pairs))
        )
        for _ in range(kills):
            await asyncio.sleep(rounds / (kills + 2) - 0.5)
            assert not games.done()
            await asyncio.to_thread(server.kill_and_restart)
        wrong = sum(await games)
    await asyncio.gather(*(player.socket.close() for pair in pairs for player in pair))
    median = statistics.median(waits) * 1000
    print(f"{len(waits):,} rounds through {kills} kills; median wait {median:.1f} ms")
    target("Moves lost or counted twice", wrong, at_most=0)
    return statistics.quantiles(waits, n=100)[98] * 1000


def load(python, folder, arguments):
    # With as many rooms allowed as a wave has, the second wave must replace the first.
    with Server(python, folder, "rpsls", rooms=arguments.rooms, grace_seconds=1) as server:
        for _ in range(2):
            target(
                "99% of results within, ms",
                asyncio.run(wave(server, arguments.rooms, arguments.seconds)),
                at_most=100,
            )
            target("The server's peak MB so far", megabytes(server.process.pid), at_most=250)
            time.sleep(2)
        rounds = 2 * arguments.rooms * arguments.seconds
        print(f"The server's CPU time: {server.cpu_seconds() / rounds * 1000:.2f} ms a round")


def kills(python, folder, arguments):
    with Server(python, folder, "rpsls", grace_seconds=600) as server:
        asyncio.run(wave(server, arguments.rooms, arguments.seconds, kills=10))


def abandoned(python, folder, arguments):
    async def visit(server, places):
        async with places:
            player = await Player(await asyncio.to_thread(open_room, server.address)).join()
            settings = {key: player.setup[key] for key in ("game", "length")}
            await player.send(type="configure", bot="oracle", **settings)
            await player.until(lambda: player.setup["bot"] == "oracle")
            for number in (1, 2):
                await player.move("rock")
                await player.until(lambda n=number: len(player.log) == n)
            await player.socket.close()

    async def crowd(server):
        places = asyncio.Semaphore(20)
        await asyncio.gather(*(visit(server, places) for _ in range(1000)))

    with Server(python, folder, "rps-101") as server:
        asyncio.run(crowd(server))
        target("1,000 abandoned rooms, peak MB", megabytes(server.process.pid), at_most=300)
        print(f"The store: {Path(folder, 'rooms.db').stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parts = {"load": load, "kills": kills, "abandoned": abandoned}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--rooms", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--beside", metavar="PYTHON", help="first run another install's server")
    arguments = parser.parse_args()
    # The client's own pauses would be counted as the server's.
    gc.disable()
    for python in filter(None, [arguments.beside, sys.executable]):
        print(f"The server of {python}, with a load average of {psutil.getloadavg()[0]:.1f}:")
        with tempfile.TemporaryDirectory() as folder:
            parts[arguments.part](python, folder, arguments)
