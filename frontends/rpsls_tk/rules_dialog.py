"""The rules as a list, with their diagram beside it."""

import tkinter as tk
from functools import cache

import ttkbootstrap as ttk

from rpsls.present import Presenter
from rpsls_tk.dialogs import Dialog
from rpsls_tk.field import Field
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane

_MAX_TOPICS_WITHOUT_SEARCH = 15
_WIDTH, _HEIGHT = 560, 540


class RulesDialog(Dialog):
    """The diagram grows with the dialog. A large game also gets a search box."""

    def __init__(self, parent: tk.Tk, theme: Theme, presenter: Presenter) -> None:
        super().__init__(parent, theme, presenter.rules_title)
        self._theme = theme
        self._presenter = presenter
        self._drawing = cache(presenter.diagram)
        # The frame keeps the picture from setting the dialog's size.
        frame = ttk.Frame(self.body, width=theme.px(_WIDTH), height=theme.px(_HEIGHT))
        frame.pack(side="right", fill="both", expand=True, padx=(theme.px(8), 0))
        self._diagram = ttk.Label(frame, style="PanelBody.TLabel", anchor="n")
        self._diagram.place(relwidth=1, relheight=1)
        for sequence in ("<Configure>", "<<ThemeChanged>>"):
            self._diagram.bind(sequence, self._draw)
        self._pane = TextPane(self.body, theme, 32, 10)
        self._pane.pack(side="bottom", fill="both", expand=True)
        self._list_rules("")
        focus: tk.Misc = self._pane.text
        if len(presenter.topics) > _MAX_TOPICS_WITHOUT_SEARCH:
            ttk.Label(self.body, text="Look up ", style="BodyMuted.TLabel").pack(side="left")
            focus = search = Field(self.body, self._list_rules)
            search.pack(fill="x", pady=theme.px(4))
        self.show(focus)

    def _list_rules(self, typed: str) -> None:
        presenter = self._presenter
        typed = typed.strip()
        self._pane.write_cells(presenter.look_up(typed) if typed else presenter.rules())

    def _draw(self, event: object) -> None:
        label = self._diagram
        drawing = self._drawing(self._theme.dark) or ""
        # Steps of 8 make resizing redraw less.
        self._theme.fit(label, drawing, label.winfo_width() // 8 * 8, label.winfo_height() // 8 * 8)
