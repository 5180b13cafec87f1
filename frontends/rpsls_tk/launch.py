"""``rpsls-window [GAME]``, which opens no console on Windows."""

import sys

import rpsls
from rpsls_tk.plugin import missing


def main() -> None:
    if lacking := missing():
        sys.exit(lacking)
    from tkinter import Tk, messagebox

    from rpsls_tk.window import Window

    # With no console, whatever goes wrong must be shown in a window.
    warnings: list[str] = []
    catalogue = rpsls.Catalogue(warn=warnings.append)
    try:
        game = catalogue.load(sys.argv[1] if len(sys.argv) > 1 else "rpsls")
        sitting = rpsls.Sitting(game, catalogue=catalogue)
    except rpsls.RpslsError as error:
        Tk().withdraw()
        messagebox.showerror("rpsls", str(error)[:2000])
        sys.exit(1)
    window = Window(sitting)
    if warnings:
        sitting.tell(" ".join(warnings))
    with sitting:
        window.run()
