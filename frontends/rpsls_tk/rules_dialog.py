"""The rules as a list, with their diagram beside it."""

import tkinter as tk
from functools import cache

import ttkbootstrap as ttk

from rpsls.present import Presenter, svg
from rpsls_tk.dialogs import Dialog
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, WidgetVar, scroll_with_wheel

_MAX_TOPICS_WITHOUT_TOOLS = 15
_WIDTH, _HEIGHT = 560, 540
_ZOOMED_WIDTH = 1700


class RulesDialog(Dialog):
    """Lists the rules beside their diagram. A large game also gets a search box and a zoom."""

    def __init__(self, parent: tk.Tk, theme: Theme, presenter: Presenter) -> None:
        super().__init__(parent, theme, presenter.rules_title)
        self._theme = theme
        self._presenter = presenter
        self._diagram = cache(presenter.diagram)
        self._filter = WidgetVar(self)
        self._zoomed = WidgetVar(self, "0")
        body = self.body
        gap = theme.px(8)
        self._pane = TextPane(body, theme, 32, 10)
        self._canvas = tk.Canvas(body, width=theme.px(_WIDTH), height=theme.px(_HEIGHT))
        self._canvas.configure(highlightthickness=0)
        self._pane.grid(row=1, column=0, sticky="nsew", padx=(0, gap))
        self._canvas.grid(row=1, column=1, sticky="nsew")
        body.rowconfigure(1, weight=1)
        body.columnconfigure(1, weight=1)
        self._canvas.bind("<Configure>", lambda event: self._draw())
        self._pane.bind("<<ThemeChanged>>", lambda event: self._draw(), add=True)
        self._list_rules()
        is_large = len(presenter.topics) > _MAX_TOPICS_WITHOUT_TOOLS
        self.show(self._add_tools() if is_large else self._pane.text)

    def _add_tools(self) -> tk.Misc:
        """Add the search box, the zoom switch and the scroll bars. Return the search box."""
        body = self.body
        canvas = self._canvas
        gap = self._theme.px(8)
        row = ttk.Frame(body)
        row.grid(row=0, column=0, sticky="ew", padx=(0, gap), pady=(0, gap))
        ttk.Label(row, text="Look up", style="BodyMuted.TLabel").pack(side="left", padx=(0, gap))
        entry = ttk.Entry(row, textvariable=self._filter)
        entry.pack(fill="x")
        self._filter.trace_add("write", lambda *_: self._list_rules())
        ttk.Checkbutton(
            body, text="Zoom", variable=self._zoomed, command=self._draw, bootstyle="round-toggle"
        ).grid(row=0, column=1, sticky="e")
        x_bar = ttk.Scrollbar(body, orient="horizontal", command=canvas.xview)
        y_bar = ttk.Scrollbar(body, command=canvas.yview)
        x_bar.grid(row=2, column=1, sticky="ew")
        y_bar.grid(row=1, column=2, sticky="ns")
        canvas.configure(xscrollcommand=x_bar.set, yscrollcommand=y_bar.set)
        canvas.configure(xscrollincrement=1, yscrollincrement=1)
        scroll_with_wheel(canvas, canvas)
        canvas.bind("<ButtonPress-1>", lambda event: canvas.scan_mark(event.x, event.y))
        canvas.bind("<B1-Motion>", lambda event: canvas.scan_dragto(event.x, event.y, 1))
        return entry

    def _list_rules(self) -> None:
        presenter = self._presenter
        typed = self._filter.get().strip()
        self._pane.write_cells(presenter.look_up(typed) if typed else presenter.rules())

    def _draw(self) -> None:
        canvas = self._canvas
        theme = self._theme
        drawing = self._diagram(theme.dark) or ""
        if self._zoomed.get() == "1":
            width = theme.px(_ZOOMED_WIDTH)
        else:
            width = _fitting_width(drawing, canvas.winfo_width(), canvas.winfo_height())
        left = max(0, (canvas.winfo_width() - width) // 2)
        canvas.delete("all")
        canvas.create_image(left, 0, image=theme.image(drawing, width), anchor="nw")
        canvas.configure(
            background=theme.colours.panel, scrollregion=(0, 0, *canvas.bbox("all")[2:])
        )


def _fitting_width(drawing: str, max_width: int, max_height: int) -> int:
    """Return the widest that the drawing can be, in steps of 8 so that resizing redraws less."""
    svg_width, svg_height = svg.size(drawing)
    width = int(min(max_width, max_height * svg_width / svg_height))
    return max(40, width // 8 * 8)
