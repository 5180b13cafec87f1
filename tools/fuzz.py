"""Fuzzes one of the project's parsers: ``nox -s fuzz -- ruleset -max_total_time=180``.

Each must answer any input with a result or an RpslsError. A crash leaves its input in a file.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import atheris

WATCHED = ["rpsls", "rpsls_hidden_threat", "rpsls_importers", "rpsls_web", "tomllib"]

with atheris.instrument_imports(include=WATCHED):
    import rpsls
    import rpsls_importers.files  # noqa: F401
    from rpsls._match.record import parse_record
    from rpsls._sitting.narration import narrate
    from rpsls.gestures.presenting.diagram import diagram
    from rpsls_arena.running.process import read_reply
    from rpsls_web.connection import parse

ROOT = Path(__file__).parents[1]
SCRATCH = Path(tempfile.mkdtemp())
CATALOGUE = rpsls.Catalogue(folders=[])
GESTURES, CARDS = CATALOGUE.load("rpsls"), CATALOGUE.load("hidden-threat")


def raise_if_crash(error: rpsls.RpslsError) -> None:
    # The catalogue reports a crash in a family's reader as an RpslsError, which would hide it.
    if "could not read" in str(error):
        raise AssertionError(error)


def ruleset(data: bytes, suffix: str = "toml", *gestures: str) -> None:
    (path := SCRATCH / f"fuzz.{suffix}").write_bytes(data)
    try:
        game = CATALOGUE.load(path, gestures=gestures)
    except rpsls.RpslsError as error:
        return raise_if_crash(error)
    assert rpsls.check(game).valid
    match = rpsls.Match(game, seed=1)
    match.submit(match.waiting[0], str(match.moves(match.waiting[0])[-1]))
    assert rpsls.Match.from_json(match.to_json(), CATALOGUE).view(0) == match.view(0)
    if isinstance(game, rpsls.Ruleset):
        ElementTree.fromstring(diagram(game))
    return None


def shape(data: bytes) -> None:
    for suffix in ("csv", "md", "txt", "json", "yaml"):
        ruleset(data, suffix)
    ruleset(data, "md", "heron", "newt", "gnat")


def record(data: bytes) -> None:
    try:
        list(narrate(parse_record(data), CATALOGUE))
    except rpsls.RpslsError as error:
        raise_if_crash(error)


def card_views() -> list[object]:
    match, chance, views = rpsls.Match(CARDS, seed=5), rpsls.Chance(5), []
    while match.waiting:
        views.append(match.view(seat := match.waiting[0]))
        match.submit(seat, chance.choice(match.moves(seat)))
    return views


VIEWS = card_views()


def move(data: bytes) -> None:
    text = data[1:].decode("utf-8", "surrogateescape")
    with suppress(rpsls.IllegalMove):
        GESTURES.gesture(text)
    with suppress(rpsls.IllegalMove):
        CARDS.read_move(VIEWS[sum(data[:1]) % len(VIEWS)], text)


def message(data: bytes) -> None:
    with suppress(rpsls.RpslsError):
        parse(data.decode("utf-8", "replace"))


def reply(data: bytes) -> None:
    for expected in ("ready", "move"):
        with suppress(rpsls.RpslsError):
            read_reply(data, expected, "bot.py")


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in ROOT.glob(pattern)]


MOVES = ("white b3", "red 2 a1", "shield carrier", "repair b2 red 2 for 3", "discard 2", "mend pt")
TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "ruleset": (ruleset, files("tests/samples/**/*.toml", "*/rpsls_*/[cghw]*.toml")),
    "shape": (shape, files("tests/samples/rulesets/[fgt]*/*.[cjmty]*")),
    "record": (record, files("tests/samples/format-1/*.json")),
    "move": (move, [bytes([n]) + text.encode() for text in MOVES for n in range(0, 90, 9)]),
    "message": (message, [b'{"type": "move", "ticket": "1.0", "move": "rock"}']),
    "reply": (reply, [b"ready kaggle\n", b"move rock\n", b"fault error oops\n"]),
}

if __name__ == "__main__":
    function, seeds = TARGETS[sys.argv[1]]
    (corpus := SCRATCH / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], "-timeout=10", *sys.argv[2:], str(corpus)], function)
    atheris.Fuzz()
