"""The editor's report on whether the game is fair."""

import tkinter as tk
from collections.abc import Callable
from itertools import combinations
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls import Report
from rpsls.editing import Draft
from rpsls.present import Cell
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, enable, outline_button
from rpsls_tk.worker import Worker

# Long enough that a word which is being typed is checked only once.
_PAUSE_MS = 150


class Fairness(Frame):
    """Works out the report on another thread. ``on_fair`` is given a draft that is made fair."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_fair: Callable[[Draft], None]) -> None:
        super().__init__(parent)
        self._on_fair = on_fair
        self._worker = Worker(self)
        self._notes: list[Cell] = []
        self._findings: list[Cell] = []
        self._verdict = ttk.Label(self, style="Result.TLabel")
        self._verdict.grid(row=0, column=0, sticky="w")
        self.button = outline_button(self, "Make it fair", self._make_fair)
        self.button.grid(row=0, column=1)
        self._pane = TextPane(self, theme, 1, 1)
        self._pane.grid(row=1, columnspan=2, sticky="nsew", pady=(theme.px(6), 0))
        self.columnconfigure(0, weight=1)
        self.rowconfigure(1, weight=1)

    def follow(self, draft: Draft) -> None:
        """Report on this draft, and drop any work on an earlier one."""
        self._draft = draft
        self._notes = []
        self._verdict.configure(style="ResultMuted.TLabel")
        self._worker.start(draft.report, self._show, delay_ms=_PAUSE_MS)

    def tell(self, lines: list[str], tone: str) -> None:
        """Show a message above the report, until the next change."""
        self._notes = [*(Cell(line, tone=tone) for line in lines), Cell("")]
        self._pane.write_cells([*self._notes, *self._findings])

    def destroy(self) -> None:
        self._worker.cancel()
        super().destroy()

    def _show(self, report: Report) -> None:
        if report.errors:
            verdict, tone = "Not ready", "Muted"
        elif not report.balanced:
            verdict, tone = "Not fair yet", "Lose"
        elif len(set((report.best_mix or {}).values())) > 1:
            verdict, tone = "Fair in wins", "Tie"
        else:
            verdict, tone = "Fair", "Win"
        self._verdict.configure(text=verdict, style=f"Result{tone}.TLabel")
        enable(self.button, report.balanced is False)
        # The report's first paragraph says who beats whom, which the grid shows already.
        lines = report.findings[report.findings.index("") + 1 :] if "" in report.findings else ()
        problems = [*report.errors, *report.warnings]
        self._findings = [*(Cell(each.message, tone="tie") for each in problems), *map(Cell, lines)]
        self._pane.write_cells([*self._notes, *self._findings])

    def _make_fair(self) -> None:
        self._verdict.configure(text="Working…", style="ResultMuted.TLabel")
        self._worker.start(self._draft.made_fair, self._show_changes)

    def _show_changes(self, fair: Draft) -> None:
        pairs = combinations(range(len(fair.names)), 2)
        changes = [
            fair.rule(*pair) for pair in pairs if fair.rule(*pair) != self._draft.rule(*pair)
        ]
        self._on_fair(fair)
        self.tell(["Changed to:", *(rule.says for rule in changes)], "accent")
