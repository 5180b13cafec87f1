import ctypes
import os
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest
from hypothesis import settings

from rpsls_arena.running.confinement import can_confine
from tests.support.needs import need

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# No test may see the rulesets or the desktop of whoever runs it. This is set before the tests are
# collected, since some take their cases from the catalogue.
_HOME = tempfile.TemporaryDirectory()
os.environ["RPSLS_HOME"] = _HOME.name
if "RPSLS_UNDER_WINE" in os.environ:
    # Wine starts its desktop on first use. Started by a command under test, it would hold that
    # command's pipes open.
    ctypes.windll.user32.GetDesktopWindow()
    # These drive a browser, Dask, PettingZoo, mypy, pip or a POSIX shell, none of which is
    # installed there.
    collect_ignore = [
        "web",
        "arena/test_cluster.py",
        "test_install.py",
        "test_core_alone.py",
        "test_envs.py",
        "test_public_face.py",
        "test_docs.py",
    ]
for variable in ("RPSLS_PATH", "DISPLAY", "NO_COLOR", "FORCE_COLOR"):
    os.environ.pop(variable, None)
# Where bots cannot be confined, the tests' own folders of them must still run.
os.environ["RPSLS_UNCONFINED"] = "" if can_confine() else "1"


# A shell starts a background job with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# nohup does the same with a hang-up. A handler, unlike ignoring, is not inherited.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_unconfigure():
    _HOME.cleanup()


@pytest.fixture(scope="session")
def display():
    """The name of a virtual X display; None on systems whose windows need none."""
    try:
        import tkinter
    except ImportError:
        need(False, "this Python has no Tk")
    if sys.platform in ("win32", "darwin"):
        yield None
        return
    need(shutil.which("Xvfb"), "Xvfb is not installed")
    command = "Xvfb -displayfd 1 -screen 0 1600x1200x24 -nolisten tcp -terminate"
    server = subprocess.Popen(command.split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with server.stdout:
        number = server.stdout.readline().decode().strip()
    # Tk keeps its connection until the process ends, and dies if the server goes first. So the
    # server is left to end by itself, which it does when this first client has gone.
    import tkinter

    tkinter.Tk(screenName=f":{number}").destroy()
    server.returncode = 0
    yield f":{number}"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The user's data folder, which starts out missing in every test."""
    path = tmp_path_factory.mktemp("home") / "rpsls"
    monkeypatch.setenv("RPSLS_HOME", str(path))
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def unconfined(monkeypatch):
    """For a test that follows its bots through files outside their own folders."""
    monkeypatch.setenv("RPSLS_UNCONFINED", "1")
