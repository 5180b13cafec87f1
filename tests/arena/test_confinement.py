"""What a bot cannot reach, tried on dummy files, a socket and a process of the test's own."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import rpsls
from rpsls_arena.running import confinement
from tests.support.bots import PAPER, ROCK, against_rock, run_tournament, write_bots
from tests.support.command import play

pytestmark = pytest.mark.usefixtures("folder")
needs_landlock = pytest.mark.skipif(not confinement.can_confine(), reason="there is no Landlock")

# It prints the names of the attempts that worked.
TRIES = """
import json, os, socket, subprocess, sys
def works(attempt):
    try:
        exec(attempt)
    except (OSError, subprocess.CalledProcessError):
        return False
    return True
print(json.dumps([name for name, attempt in {attempts!r}.items() if works(attempt)]))
def choose(view, moves): return "paper"
"""


def what_works(attempts):
    write_bots({"class/bot.py": TRIES.format(attempts=attempts), "class/stone.py": ROCK})
    results = run_tournament("class", out=f"out{os.environ['RPSLS_UNCONFINED']}")
    return json.loads(results.printed["bot"].splitlines()[-1])


@needs_landlock
def test_a_bot_reaches_only_its_own_folder_and_installed_software(folder, monkeypatch):
    import landlockpy

    write_bots({"marks.csv": "dummy", "course/answers.py": "dummy = 1"})
    monkeypatch.setenv("PYTHONPATH", str(folder / "course"))
    monkeypatch.syspath_prepend(folder / "course")
    marks = str(folder / "marks.csv")
    allowed = {
        "own folder": "os.mkdir('a'); open('a/b', 'w').close(); os.remove('a/b')",
        "temporary": "import tempfile; tempfile.TemporaryFile()",
        "packages": "import sqlite3, numpy, rpsls; rpsls.load('well')",
        "child": "subprocess.run([sys.executable, '-c', 'import click'], check=True)",
    }
    refused = {
        "read": f"open({marks!r})",
        "write": f"open({marks!r}, 'a')",
        "create": f"open({str(folder / 'new')!r}, 'w')",
        "classmate": f"open({str(folder / 'class/stone.py')!r})",
        "by a child": f"subprocess.run(['cat', {marks!r}], check=True, capture_output=True)",
        "by a link": f"os.symlink({marks!r}, 'link'); open('link')",
        "by the path": f"open({str(folder / 'course/answers.py')!r})",
        "by proc": f"open('/proc/{os.getpid()}/cmdline')",
        "other scratch folders": "os.listdir('..')",
    }
    sleep = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(sleep, stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("dummy.socket")
        unix.listen()
        by_version = {
            3: f"os.truncate({marks!r}, 5)",
            4: f"socket.create_connection({server.getsockname()})",
            6: f"os.kill({other.pid}, 0)",
            9: f"socket.socket(socket.AF_UNIX).connect({str(folder / 'dummy.socket')!r})",
            10: f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'', {udp.getsockname()})",
        }
        refused |= {code: code for n, code in by_version.items() if n <= landlockpy.abi_version()}
        assert what_works(allowed | refused) == list(allowed)
        monkeypatch.setenv("RPSLS_UNCONFINED", "1")
        assert what_works(allowed | refused) == [*allowed, *refused]


@needs_landlock
def test_a_refused_bot_is_told_why_in_a_tournament_and_as_an_opponent(folder):
    write_bots({"marks/all.csv": "dummy"})
    source = f"def choose(view, moves): open({str(folder / 'marks/all.csv')!r})"
    results, _ = against_rock(source)
    assert "A bot is confined" in results.faults[0].message
    assert "A bot is confined" in play("--against", "bot.py", typed="rock\n", status=1).stderr


def test_a_class_among_installed_software_is_left_out_of_what_may_be_read(folder, monkeypatch):
    names = ["tool/data", "course/slides", "course/class/ann.py"]
    write_bots({f"python/share/{name}": "" for name in names})
    monkeypatch.setattr(sys, "prefix", str(folder / "python"))
    share = (folder / "python/share").resolve()
    paths = map(Path, confinement.readable_paths((str(share / "course/class"),), "rpsls"))
    inside = {path for path in paths if path.is_relative_to(folder.resolve())}
    assert inside == {share / "tool", share / "course/slides"}


def test_on_any_system_a_bot_has_its_own_environment_and_home(monkeypatch, unconfined):
    monkeypatch.setenv("DUMMY_TOKEN", "dummy")
    source = """
        import os, pathlib, tempfile
        assert "DUMMY_TOKEN" not in os.environ
        for folder in (pathlib.Path.home(), pathlib.Path(tempfile.gettempdir())):
            assert pathlib.Path.cwd() in folder.resolve().parents
        (pathlib.Path.home() / "memo").touch(exist_ok=False)
        def choose(view, moves): return "paper"
    """
    assert against_rock(source, repeats=2)[1].mean == 10


def test_without_landlock_only_files_that_are_named_run_unasked(monkeypatch):
    monkeypatch.setenv("RPSLS_UNCONFINED", "")
    for module in ("running.loading", "running.file_bot"):
        monkeypatch.setattr(f"rpsls_arena.{module}.can_confine", lambda: False)
    write_bots({"class/a.py": PAPER, "class/b.py": ROCK})
    with pytest.raises(rpsls.RpslsError, match="--unconfined"):
        run_tournament("class")
    assert run_tournament("class/a.py", "class/b.py").standings[0].mean == 10
    monkeypatch.setenv("RPSLS_UNCONFINED", "1")
    assert run_tournament("class").standings[0].mean == 10
