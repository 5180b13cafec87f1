"""The plain layout: the panels as text, and the moves as a list."""

import ttkbootstrap as ttk

from rpsls.present import Choice, Move
from rpsls_tk.layouts.ending import Ending
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.scoreboard import Scoreboard
from rpsls_tk.right_to_left import for_display
from rpsls_tk.widgets import TextPane, Words, enable


class Plain(Layout):
    def build(self) -> None:
        gap = self.theme.px(12)
        self._moves: list[Move] = []
        self._pane = TextPane(self, self.theme, 20, 12)
        self._pane.text.configure(font="TkFixedFont")
        self._list = ttk.Treeview(self, show="tree", selectmode="browse")
        bar = ttk.Scrollbar(self, command=self._list.yview)
        self._list.configure(yscrollcommand=bar.set)
        self._status = Words(self, "Result")
        self._button = ttk.Button(self, style="Play.primary.TButton")
        self.scoreboard = Scoreboard(self, self.theme, has_rounds=False)
        self._pane.grid(row=0, column=0, sticky="nsew", padx=(0, gap))
        self._list.grid(row=0, column=1, sticky="nsew")
        bar.grid(row=0, column=2, sticky="ns")
        self.scoreboard.grid(row=0, column=3, sticky="nsew", padx=(gap, 0))
        self._status.grid(row=1, column=0, sticky="ew")
        self._button.grid(row=1, column=1, columnspan=2, sticky="ew", pady=(gap, 0))
        self.hint_button.grid(row=1, column=3, sticky="e")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self._list.bind("<<TreeviewSelect>>", lambda event: self._draw_button())
        self._list.bind("<Down>", self._enter_list)
        for sequence in ("<Return>", "<Double-Button-1>"):
            self._list.bind(sequence, lambda event: self._play_selected())

    def draw(self) -> None:
        self._draw_panels()
        self._draw_moves()
        chosen = [
            f"{name} has chosen."
            for seat, name in enumerate(self.match.names)
            if self.match.locked(seat) is not None
        ]
        self._status.say(" ".join([*chosen, self.scene.status]))
        self._draw_button()

    def _draw_panels(self) -> None:
        lines: list[str] = []
        for panel in self.scene.panels:
            lines += [panel.title, panel.caption, *(cell.label for cell in panel.cells)]
            lines += [note.text for note in panel.notes]
        if self.scene.message:
            lines.append(f"\n{self.scene.message.text}")
        self._pane.write_cells(filter(None, lines))

    def _draw_moves(self) -> None:
        self._moves = []
        self._list.delete(*self._list.get_children())
        if self.screen.mover is None:
            return
        for choice in self.scene.choices:
            for move in choice.moves:
                label = for_display(move.label or choice.label)
                self._list.insert("", "end", str(len(self._moves)), text=label)
                self._moves.append(move)

    def place_ending(self, ending: Ending) -> None:
        ending.grid(row=1, columnspan=4, sticky="nsew", pady=(self.theme.px(12), 0))

    def take_focus(self) -> None:
        self._list.focus_set()

    def show_hint(self, choice: Choice, move: Move, sentence: str) -> None:
        self._select(self._moves.index(move))
        self.take_focus()
        self._status.say(sentence)

    def _select(self, row: int) -> None:
        self._list.selection_set(str(row))
        self._list.focus(str(row))
        self._list.see(str(row))

    def _enter_list(self, event: object) -> str | None:
        """Make the Down key select the first move when none is selected."""
        if self._list.selection() or not self._moves:
            return None
        self._select(0)
        return "break"

    def _draw_button(self) -> None:
        """Label the one button, which plays a move or shows the next person's side."""
        actions = self.change_over_actions()
        text, command = actions[0] if actions else ("Play", self._play_selected)
        self._button.configure(text=for_display(text), command=command)
        enable(self._button, bool(actions or self._list.selection()))

    def _play_selected(self) -> None:
        if chosen := self._list.selection():
            self.submit(self._moves[int(chosen[0])].text)
