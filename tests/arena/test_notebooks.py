"""Bots that are handed in as Jupyter notebooks."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from rpsls_arena.entering.notebooks import read_notebook
from tests.support.bots import PAPER, ROCK, run_tournament, write_bots
from tests.support.command import COMMAND

pytestmark = pytest.mark.usefixtures("folder")

AGENT = "def agent(obs, conf): return {}"


def notebook(*cells):
    """Make a notebook that starts with a text cell, so its first code cell is cell 2."""
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Mine"}, *code]}).encode()


def against_rock(*cells, **settings):
    write_bots({"work.ipynb": notebook(*cells), "stone.py": ROCK, "other.py": ROCK})
    return run_tournament("./work.ipynb", "stone.py", "other.py", **settings)


def assert_plays_paper(*cells):
    results = against_rock(*cells)
    assert not results.faults
    assert (results.standings[0].name, results.standings[0].mean) == ("work", 10)


@pytest.mark.parametrize(
    "cells",
    [
        [f"%%writefile mine.py\n{AGENT.format(1)}", AGENT.format(0), "env.run()"],
        [f"%%writefile mine.py\n{AGENT.format(1)}", f"%%writefile rival.py\n{AGENT.format(0)}"],
        [f"%%writefile rival.py\n{ROCK}", f"%%writefile /kaggle/working/submission.py\n{PAPER}"],
        [f"%%writefile mine.py\n{ROCK}", f"%%writefile mine.py\n{PAPER}"],
        [f"%%writefile a.py\n{AGENT.format('N')}", "%%writefile -a a.py\nN = 1"],
        ["%%writefile n.py\nN = 1", f"from n import N\n{AGENT.format('N')}"],
        ["%%writefile data/n.txt\n1", AGENT.format("int(open('data/n.txt').read())")],
        ["%%writefile random.py\n1 / 0", f"import random\n{PAPER}"],
    ],
)
def test_a_writefile_cell_is_a_file(cells):
    assert_plays_paper(*cells)


def test_lines_for_jupyter_do_no_harm():
    assert_plays_paper(
        "pip install numpy\n!pip install a \\\n  b\nls -l\ncd ..\n%matplotlib inline",
        "import random\nrandom.choice?\n??random\nfiles = !ls\ndisplay(files, raw=True)",
        "%%bash\necho it's",
        "if files:\n    !ls\n%time one = 1\ntwo = %time one + 1\nthree = 3  # why?",
        "%%time\nfour = (7\n%three\n!= 0)\nls = five = 7 \\\n%two",
        'text = """\n%d\n!x\nwhy?\n"""\nassert text.split() == ["%d", "!x", "why?"]',
        "assert (two, four, five) == (2, True, 1)",
        PAPER,
    )


def test_each_cell_is_read_by_itself_as_jupyter_does():
    assert_plays_paper(
        " import random",
        "\n    def one():\n        return 1\n    two = 2",
        ">>> def three():\n...     return 3\n...\n>>> four = 4",
        "In [7]: def five():\n   ...:     return 5",
        '"""Mine."""\nfrom __future__ import (\n    annotations,\n)\ndef six() -> Undefined: ...',
        'text = """\n>>> 1\nfrom __future__ import x\n"""',
        'assert text.split()[:3] == [">>>", "1", "from"]',
        "assert (one(), two, three(), four, five()) == (1, 2, 3, 4, 5)",
        f"from __future__ import annotations\n{PAPER}",
    )


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (" from __future__ import annotations\n x = = 2", "cell 3, line 2: SyntaxError"),
        ("%%writefile bot.py\n\ndef choose(view, moves):\n  1 / 0", "cell 3, line 4: ZeroDivision"),
        ("def choose(view, moves): pass", "choose (defined at cell 3, line 1) returned None"),
        ("def choose(view, moves):\n  while True: pass", "cell 3, line 2: the bot took more than"),
    ],
)
def test_an_error_names_the_cell(cell, expected):
    fault, *_ = against_rock("!ls\nimport random", cell, move_seconds=0.3, overage_seconds=0).faults
    assert re.search(f"work.ipynb[,:] {re.escape(expected)}", fault.message)


@pytest.mark.parametrize("name", ["../a.txt", "/tmp/a.txt", "C:\\work\\a.txt", '"./a.txt"'])
def test_files_are_written_only_in_the_bots_own_folder(name):
    assert read_notebook(notebook(f"%%writefile {name}\nx")).files == {"a.txt": b"x\n"}


def test_debug_finds_the_files_that_a_notebook_writes():
    cells = "%%writefile n.py\nN = 1", f"from n import N\n{AGENT.format('N')}"
    write_bots({"work.ipynb": notebook(*cells), "stone.py": ROCK})
    command = [COMMAND, "debug", "./work.ipynb", "--against", "stone.py", "--rounds", "1"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "work wins the match" in process.stdout
    assert not Path("n.py").exists()
