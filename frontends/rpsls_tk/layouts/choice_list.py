"""Choosing among many things: a filter, a list, and help on the selected one."""

import tkinter as tk
from collections.abc import Callable
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Choice, Presenter, Scene
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Page


class ChoiceList(Frame):
    advice = "Type to filter the list. The arrow keys move in it, and Enter plays."

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        scene: Scene,
        presenter: Presenter,
        changed: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._scene, self._presenter = scene, presenter
        self._rows = {
            choice.label: str(row) for row, choice in enumerate(scene.choices) if choice.moves
        }
        self._changed = changed
        self._enabled = True
        gap = theme.px(8)
        self._filter = tk.StringVar(self)
        self._entry = ttk.Entry(self, textvariable=self._filter, width=16)
        self._list = ttk.Treeview(self, show="tree", selectmode="browse", height=6, takefocus=False)
        self._list.column("#0", width=theme.px(190))
        bar = ttk.Scrollbar(self, command=self._list.yview)
        self._list.configure(yscrollcommand=bar.set)
        self._detail = Page(self, theme, 20, 5)
        ttk.Label(self, text="Filter", style="BodyMuted.TLabel").grid(
            row=0, column=0, padx=(0, gap)
        )
        self._entry.grid(row=0, column=1, columnspan=2, sticky="ew")
        self._list.grid(row=1, column=0, columnspan=2, sticky="nsew", pady=(gap // 2, gap))
        bar.grid(row=1, column=2, sticky="ns", pady=(gap // 2, gap))
        self._detail.grid(row=0, column=3, rowspan=2, sticky="nsew", padx=(gap, 0), pady=(0, gap))
        self.columnconfigure(3, weight=1)
        for label, row in self._rows.items():
            self._list.insert("", "end", row, text=label)
        self._filter.trace_add("write", lambda *_: self._narrow())
        self._list.bind("<<TreeviewSelect>>", lambda event: self._show_selected())
        self._entry.bind("<Up>", lambda event: self._step(-1))
        self._entry.bind("<Down>", lambda event: self._step(1))
        self._describe()

    @property
    def selected(self) -> Choice | None:
        chosen = self._list.selection()
        return self._scene.choices[int(chosen[0])] if chosen and self._enabled else None

    def clear(self) -> None:
        """Leave no trace of the last choice, not even the scroll position."""
        self._filter.set("")
        self._list.focus("")
        self._describe()
        self.take_focus()

    def set_enabled(self, enabled: bool) -> None:
        self._enabled = enabled
        self._entry.configure(state="normal" if enabled else "disabled")
        self._list.configure(selectmode="browse" if enabled else "none")

    def take_focus(self) -> None:
        self._entry.focus_set()

    def select(self, choice: Choice) -> None:
        self._filter.set(choice.label)

    def type_letter(self, letter: str) -> None:
        if self.focus_get() is not self._entry:
            self.take_focus()
            self._entry.insert("end", letter)

    def _narrow(self) -> None:
        typed = self._filter.get().strip()
        fits = self._scene.fitting(typed) if typed else self._scene.choices
        rows = [self._rows[choice.label] for choice in fits if choice.moves]
        self._list.selection_set(())
        self._list.set_children("", *rows)
        self._list.selection_set(rows[:1] if typed else ())
        self._list.yview_moveto(0)
        self._describe()

    def _step(self, step: int) -> None:
        rows, chosen = self._list.get_children(), self._list.selection()
        if rows:
            row = rows[(rows.index(chosen[0]) + step) % len(rows) if chosen else 0]
            self._list.selection_set(row)
            self._list.see(row)

    def _show_selected(self) -> None:
        self._describe()
        self._changed()

    def _describe(self) -> None:
        if choice := self.selected:
            self._detail.write(
                [choice.help] if choice.help else self._presenter.look_up(choice.label)
            )
        elif self._list.get_children():
            self._detail.write([f"Select one of the {len(self._rows):,} to see how it fares."])
        else:
            self._detail.write(["Nothing has those letters."])
