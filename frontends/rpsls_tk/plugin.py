"""Registers the desktop frontend, without importing Tk."""

import os
import sys

import rpsls

_INSTEAD = "Or play in the terminal: rpsls play --frontend cli"


def missing() -> str | None:
    needs_x = sys.platform not in ("win32", "darwin")
    if needs_x and not os.environ.get("DISPLAY"):
        return (
            "The window needs a display, and DISPLAY is not set. Run rpsls on a desktop, "
            f"or connect with ssh -X. {_INSTEAD}"
        )
    try:
        import tkinter
    except ImportError:
        return (
            "The window needs Tk, which this Python lacks. On Debian or Ubuntu: apt install "
            "python3-tk. On Fedora: dnf install python3-tkinter. With Homebrew: brew install "
            f"python-tk. On Windows, tick tcl/tk in Python's installer. {_INSTEAD}"
        )
    if needs_x:
        try:
            tkinter.Tk().destroy()
        except tkinter.TclError as error:
            return f"The window cannot open: {error}. Check DISPLAY. {_INSTEAD}"
    return None


def _run(sitting: rpsls.Sitting) -> None:
    from rpsls_tk.window import Window

    Window(sitting).run()


@rpsls.hookimpl
def rpsls_frontends() -> list[rpsls.Frontend]:
    return [rpsls.Frontend("tk", "Plays in a desktop window.", _run, missing=missing)]
