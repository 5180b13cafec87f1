"""A frame that scrolls."""

import tkinter as tk
from tkinter.ttk import Frame

from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane


class Sheet(TextPane):
    """Scrolls its ``frame`` up and down, and keeps the keyboard's focus in sight."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent, theme, 1, 1)
        # A text is the one widget in Tk that scrolls others, with a bar and the wheel.
        self.frame = Frame(self.text, style="Panel.TFrame")
        self.embed(self.frame)
        self.text.configure(state="disabled", takefocus=False, cursor="arrow", spacing3=0)
        self.winfo_toplevel().bind("<KeyRelease>", self._scroll_to_focus)

    def _scroll_to_focus(self, event: "tk.Event[tk.Misc]") -> None:
        if str(event.widget).startswith(str(self.frame)):
            y = event.widget.winfo_rooty() - self.frame.winfo_rooty()
            self.text.yview_moveto((y - self.winfo_height() / 2) / self.frame.winfo_height())
