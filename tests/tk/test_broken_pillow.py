"""What happens where Pillow cannot work with Tk, as in Pythons installed by uv before 0.8.7."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import COMMAND, run

# Each program runs as Python starts, and breaks Pillow in a way that its users have reported.
BREAKAGES = {
    # github.com/astral-sh/python-build-standalone/issues/533
    "TypeError: bad argument type for built-in operation": """
import sys

class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "PIL._imagingtk":
            raise TypeError("bad argument type for built-in operation")

sys.meta_path.insert(0, Finder())
""",
    'TclError: invalid command name "PyImagingPhoto"': """
import sys, types

sys.modules["PIL._imagingtk"] = types.SimpleNamespace(tkinit=lambda interpreter: None)
""",
    "PIL._imagingtk": "import sys; sys.modules['PIL._imagingtk'] = None",
    "PIL.ImageTk": "import sys; sys.modules['PIL.ImageTk'] = None",
}
UV_BUILD, NO_COMMAND, NO_BRIDGE, NO_IMAGETK = BREAKAGES


@pytest.fixture
def break_pillow(display, folder, monkeypatch):
    """A function that breaks Pillow in the programs that the test starts.

    Every way of starting the window meets one check, so each test takes a different breakage.
    """
    monkeypatch.setenv("PYTHONPATH", str(folder))
    if display:
        monkeypatch.setenv("DISPLAY", display)
    return lambda symptom: (folder / "sitecustomize.py").write_text(BREAKAGES[symptom])


def assert_says_why_and_what_to_do(message, symptom):
    assert "Pillow" in message
    assert symptom in message
    assert "uv python install --reinstall" in message
    assert "Traceback" not in message


def test_plain_rpsls_warns_and_plays_in_the_terminal(break_pillow):
    break_pillow(UV_BUILD)
    result = run(typed="rock\n")
    assert "Total Games Played: 1" in result.stdout
    assert_says_why_and_what_to_do(result.stderr, UV_BUILD)


def test_asking_for_the_window_gives_an_error_and_plays_nothing(break_pillow):
    break_pillow(NO_COMMAND)
    result = run("play", "--frontend", "tk", typed="rock\n", status=1)
    assert result.stdout == ""
    assert_says_why_and_what_to_do(result.stderr, NO_COMMAND)


@pytest.mark.skipif(sys.platform == "win32", reason="it may show a dialog and wait for a click")
def test_rpsls_window_gives_the_same_error(break_pillow):
    break_pillow(NO_IMAGETK)
    command = Path(COMMAND).with_name("rpsls-window")
    result = subprocess.run([command], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert_says_why_and_what_to_do(result.stderr, NO_IMAGETK)


def test_with_no_console_rpsls_window_shows_the_error_in_a_dialog(break_pillow):
    break_pillow(NO_BRIDGE)
    program = (
        "import sys, tkinter.messagebox, rpsls_tk.launch\n"
        "sys.stderr = None\n"
        "tkinter.messagebox.showerror = lambda title, message: print(message)\n"
        "rpsls_tk.launch.main()"
    )
    command = [sys.executable, "-c", program]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert_says_why_and_what_to_do(result.stdout, NO_BRIDGE)
