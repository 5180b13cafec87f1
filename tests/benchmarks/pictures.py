"""Loading a game with five phone photos, beside Pillow's decoding them, and playing it."""

import random
import tempfile
import time
from pathlib import Path

from PIL import Image

import rpsls
from tests.benchmarks.measure import interleaved, target

NAMES = ("cat", "dog", "mouse", "parrot", "goldfish")


def processor_seconds(job):
    started = time.process_time()
    job()
    return time.process_time() - started


def write_game(folder):
    """Each photo has 12 megapixels, and enough grain to be as large as a phone's."""
    for name in NAMES:
        grain = random.Random(name).randbytes(800 * 600 * 3)
        photo = Image.frombytes("RGB", (800, 600), grain).resize((4000, 3000))
        photo.save(folder / f"{name}.jpg", quality=85)
    entries = ", ".join(f'{{ name = "{name}", picture = "{name}.jpg" }}' for name in NAMES)
    (folder / "pets.toml").write_text(f'gestures = [{entries}]\ncycle = "beats-next"')
    return folder / "pets.toml"


def load_afresh(path):
    for photo in path.parent.glob("*.jpg"):
        photo.touch()
    return rpsls.load(path)


def decode(folder):
    for photo in folder.glob("*.jpg"):
        with Image.open(photo) as image:
            image.load()


def play(game):
    sitting = rpsls.Sitting(game, seed=1)
    for _ in range(500):
        sitting.play_bots()
        sitting.submit(0, "cat")
        sitting.screen.scene()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        path = write_game(Path(scratch))
        game = rpsls.load(path)
        jobs = {
            "load": lambda: load_afresh(path),
            "Pillow": lambda: decode(path.parent),
            "photos": lambda: play(game),
            "badges": lambda: play(game.source.table),
        }
        times = interleaved({k: lambda j=j: processor_seconds(j) for k, j in jobs.items()}, 5)
        megabytes = (path.parent / "cat.jpg").stat().st_size / 1e6
    kilobytes = len(game.gestures[0].picture) / 1e3
    print(f"A photo of {megabytes:.1f} MB is sent as {kilobytes:.0f} kB.")
    print(f"Loading takes {times['load']:.2f} s, and Pillow's decoding {times['Pillow']:.2f} s.")
    target("A round with photos, over one without", times["photos"] / times["badges"], at_most=2)
