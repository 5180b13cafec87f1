"""The windows that open beside the game."""

import tkinter as tk
from collections.abc import Iterable
from tkinter import messagebox

import ttkbootstrap as ttk

from rpsls.present import Cell
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, as_cells


def ask(parent: tk.Misc, question: str) -> bool:
    """Ask a yes-or-no question, with No as the default, and wait for the answer."""
    return messagebox.askyesno("rpsls", question, parent=parent, default="no", icon="warning")


class Dialog(ttk.Toplevel):
    """A window with a title and a Close button. The game goes on while it is open.

    A subclass fills ``body``, may add to ``buttons``, and then calls ``show``.
    """

    def __init__(self, parent: tk.Tk | tk.Toplevel, theme: Theme, title: str) -> None:
        # Tkinter destroys any earlier widget of the same name, so each dialog is open only once.
        super().__init__(master=parent, title=title, name=f"dialog{hash(title)}")
        self.withdraw()
        self._parent = parent
        self.transient(parent)
        frame = ttk.Frame(self, padding=theme.px(16))
        frame.pack(fill="both", expand=True)
        ttk.Label(frame, text=title, style="Title.TLabel").pack(anchor="w")
        self.buttons = ttk.Frame(frame)
        self.buttons.pack(side="bottom", fill="x")
        self.close_button = ttk.Button(
            self.buttons, text="Close", command=self.destroy, bootstyle="primary"
        )
        self.close_button.pack(side="right")
        self.body = ttk.Frame(frame)
        self.body.pack(fill="both", expand=True, pady=theme.px(12))
        self.bind("<Escape>", lambda event: self.destroy())

    def show(self, focus: tk.Misc) -> None:
        """Show the dialog over the main window, and give this widget the keyboard focus."""
        self.update_idletasks()
        parent = self._parent
        x = parent.winfo_rootx() + (parent.winfo_width() - self.winfo_reqwidth()) // 2
        y = parent.winfo_rooty() + (parent.winfo_height() - self.winfo_reqheight()) // 3
        # A monitor to the left of the first, or above it, has negative coordinates.
        left, top = min(parent.winfo_rootx(), 0), min(parent.winfo_rooty(), 0)
        self.geometry(f"+{max(x, left)}+{max(y, top)}")
        self.deiconify()
        focus.focus_force()


class TextDialog(Dialog):
    """A dialog of text to read, sized to fit it."""

    def __init__(
        self, parent: tk.Tk, theme: Theme, title: str, content: Iterable[str | Cell]
    ) -> None:
        super().__init__(parent, theme, title)
        cells = as_cells(content)
        pane = TextPane(self.body, theme, *_size_for(cells))
        pane.write_cells(cells)
        pane.pack(fill="both", expand=True)
        self.show(pane.text)


def _size_for(cells: Iterable[Cell]) -> tuple[int, int]:
    """Return the width in characters and the height in lines that suit these cells."""
    lines: list[str] = []
    for cell in cells:
        lines += cell.label.split("\n")
        if cell.picture:
            lines += ["", ""]
    longest = max(map(len, lines), default=0)
    width = min(72, max(34, longest + 2))
    wrapped_lines = sum(len(line) // width + 1 for line in lines)
    return width, min(24, wrapped_lines + 1)


def close_dialogs(parent: tk.Tk) -> None:
    for child in parent.winfo_children():
        if isinstance(child, Dialog):
            child.destroy()
