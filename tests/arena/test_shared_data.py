"""Data that many bots name is held once."""

import tracemalloc

import pytest

from rpsls_arena.entering.entrants import from_files
from tests.support.bots import run_tournament, write_bots

pytestmark = pytest.mark.usefixtures("folder")
READER = "def choose(view, moves): return open('data.txt').read(5).strip()"


def test_memory_grows_with_the_data_and_not_with_the_scripts_that_name_it():
    size = 2 << 20
    write_bots({f"class/bot{n}.py": READER for n in range(30)} | {"class/data.txt": b"x" * size})
    tracemalloc.start()
    try:
        entrants = list(from_files("class"))
        peak = tracemalloc.get_traced_memory()[1]
        assert [len(entrant.helpers["data.txt"]) for entrant in entrants] == [size] * 30
        del entrants
        left = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert peak < 4 * size
    assert left < size


def test_files_of_one_name_keep_their_own_contents_on_a_worker():
    for student, move in (("ann", "paper"), ("bob", "rock")):
        write_bots({f"class/{student}/bot.py": READER, f"class/{student}/data.txt": move})
    standings = run_tournament("class", jobs=2).standings
    assert [(row.name, row.mean) for row in standings] == [("ann", 10), ("bob", -10)]
