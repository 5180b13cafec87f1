"""The table layout: pick something from the hand, then one of the targets that light up."""

import tkinter as tk
from collections.abc import Sequence
from functools import partial
from tkinter.ttk import Frame

from rpsls import IllegalMove
from rpsls.present import Choice, Move
from rpsls_tk.layouts.cards import KEYS, Grid, Hand
from rpsls_tk.layouts.ending import Ending
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.scoreboard import Scoreboard
from rpsls_tk.widgets import BUTTONS_IN_A_COLUMN, ActionButtons, Words


def _plays_at_once(choice: Choice) -> bool:
    """Whether one click plays this choice: it is a text button with one move and no target."""
    return not choice.picture and len(choice.moves) == 1 and not choice.moves[0].cell


class Table(Layout):
    def build(self) -> None:
        theme = self.theme
        self._picked: int | None = None
        self._hinted_move: Move | None = None
        #: The last key, if it may be the start of a cell's name, such as the B of B3.
        self._typed = ""
        self._grids: list[Grid] = []
        self._stage = Frame(self)
        self._status = Words(self, "Result")
        self._help = Words(self, "Body", anchor="nw")
        tray = Frame(self)
        self._hand = Hand(tray, theme, self._pick)
        self._actions = ActionButtons(tray)
        self.scoreboard = Scoreboard(self, theme, has_rounds=False)

        self._stage.grid(row=0, sticky="nsew")
        self.scoreboard.grid(row=0, column=1, sticky="nsew")
        self._status.grid(row=1, columnspan=2, sticky="ew", pady=(theme.px(2), 0))
        self._help.grid(row=2, columnspan=2, sticky="nsew")
        tray.grid(row=3, columnspan=2, sticky="nsew")
        self._hand.grid(row=0, column=0, sticky="nsew")
        self._actions.grid(row=0, column=1, sticky="s")
        self.hint_button.grid(in_=tray, row=0, column=2, sticky="s", padx=(theme.px(10), 0))
        for stretching in (self, tray):
            stretching.columnconfigure(0, weight=1)
            stretching.rowconfigure(0, weight=1)
        # The help and the tray have room for the most that they hold, so the grids never move.
        self.rowconfigure(2, minsize=2 * theme.fonts["Body"].metrics("linespace") + theme.px(4))
        buttons = BUTTONS_IN_A_COLUMN * (self.hint_button.winfo_reqheight() + 3)
        self.bind(
            "<Configure>",
            lambda event: self.rowconfigure(3, minsize=max(buttons, event.height // 5)),
        )

    @property
    def _picked_choice(self) -> Choice | None:
        return None if self._picked is None else self.scene.choices[self._picked]

    @property
    def _how_to_pick(self) -> str:
        if any(choice.picture for choice in self.scene.choices):
            return "Click a card in your hand, or press its number."
        return "Click a button to choose it."

    def place_ending(self, ending: Ending) -> None:
        ending.grid(row=3, columnspan=2, sticky="nsew")
        self._status.grid_remove()

    def take_focus(self) -> None:
        self._hand.focus_set()

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        key = event.char.upper()
        # A key such as Shift has no character, and must not forget the key before it.
        if not key:
            return
        typed = self._typed + key
        self._typed = ""
        choice = self._picked_choice
        names = []
        if choice and choice.panel is not None:
            names = [cell.name.upper() for cell in self.scene.panels[choice.panel].cells]
            if typed in names:
                self._aim(choice.panel, names.index(typed))
                return
        if event.keysym == "Escape":
            self._unpick()
        elif key in KEYS[: len(self.scene.choices)]:
            self._pick(KEYS.index(key))
        elif any(name.startswith(key) for name in names):
            self._typed = key
        elif key == "H":
            self.hint_button.invoke()

    def _unpick(self) -> None:
        if self._picked is not None:
            self._hand.focus_on(self._picked)
            self._picked = None
            self.draw()

    def draw(self) -> None:
        scene = self.scene
        if self.screen.mover is None:
            self._picked = None
        choice = self._picked_choice
        if len(self._grids) != len(scene.panels):
            self._make_grids()
        for index, panel in enumerate(scene.panels):
            self._grids[index].draw(panel, self._targets(index))
        self._hand.draw(scene.choices, [self._picked])
        self._status.say(scene.status)
        if choice is None:
            sentences = [scene.message.text] if scene.message else []
            if self.screen.mover is not None:
                sentences += [scene.prompt, self._how_to_pick]
            self._help.say(" ".join(filter(None, sentences)))
            self._actions.set_actions(self.change_over_actions())
            return
        if choice.moves:
            self._help.say(f"{choice.label}: {choice.help}")
        else:
            self._help.say(f"{choice.label} cannot be played now: {choice.help}", "lose")
        self._show_move_buttons([move for move in self._offered_moves(choice) if not move.cell])

    def _offered_moves(self, choice: Choice) -> Sequence[Move]:
        """Return the choice's moves. After a hint, only the hinted one is offered."""
        return [self._hinted_move] if self._hinted_move else choice.moves

    def _targets(self, panel: int) -> list[int]:
        """Return the indexes of the panel's cells that the picked card can be played on."""
        choice = self._picked_choice
        if choice is None or choice.panel != panel:
            return []
        names = {move.cell for move in self._offered_moves(choice) if move.cell}
        cells = self.scene.panels[panel].cells
        return [index for index, cell in enumerate(cells) if cell.name in names]

    def show_hint(self, choice: Choice, move: Move, sentence: str) -> None:
        self._pick(self.scene.choices.index(choice), hinted_move=move)
        self._help.say(sentence, "accent")

    def _make_grids(self) -> None:
        for old in self._grids:
            old.destroy()
        self._grids = []
        count = len(self.scene.panels)
        for panel in range(count):
            grid = Grid(
                self._stage, self.theme, partial(self._aim, panel), partial(self._preview, panel)
            )
            grid.place(
                relx=panel / count, relwidth=1 / count, width=-self.theme.px(10), relheight=1
            )
            self._grids.append(grid)

    def _preview(self, panel: int, index: int) -> None:
        """Say what the picked card would do to the cell that is aimed at, in place of its help."""
        choice = self._picked_choice
        if choice is None or self._hinted_move:
            return
        cell = self.scene.panels[panel].cells[index].name
        previews = [move.preview for move in choice.moves if move.cell == cell]
        rest = "Now choose a marked target." if previews else f"{cell} is not a target."
        self._help.say(next(filter(None, previews), f"{choice.label}: {choice.help} {rest}"))

    def _show_move_buttons(self, moves: Sequence[Move]) -> None:
        self._actions.set_actions(
            [(move.label or move.text, partial(self._try_move, move)) for move in moves]
        )

    def _pick(self, index: int, hinted_move: Move | None = None) -> None:
        """Pick a choice from the hand, and move the focus to whatever comes next."""
        if self.screen.mover is None:
            return
        choice = self.scene.choices[index]
        # A hint only points at its move.
        if hinted_move is None and _plays_at_once(choice):
            self._try_move(choice.moves[0])
            return
        self._picked = index
        self._hinted_move = hinted_move
        self.draw()
        if choice.panel is not None and (targets := self._targets(choice.panel)):
            self._grids[choice.panel].board.focus_on(targets[0])
            # That cell may have had the focus already.
            self._preview(choice.panel, targets[0])
        elif self._actions.buttons:
            self._actions.buttons[0].focus_set()
        else:
            self._hand.focus_on(index)

    def _aim(self, panel: int, index: int) -> None:
        """Play the picked card at this cell. If that could mean several moves, ask which."""
        choice = self._picked_choice
        if choice is None:
            if self.screen.mover is not None:
                self._help.say(self._how_to_pick, "lose")
            return
        try:
            moves = self.scene.aim(choice, panel, self.scene.panels[panel].cells[index].name)
        except IllegalMove as error:
            self._help.say(str(error), "lose")
            return
        if self._hinted_move and self._hinted_move in moves:
            self._try_move(self._hinted_move)
        elif len(moves) == 1:
            self._try_move(moves[0])
        else:
            self._help.say("Which one?")
            self._show_move_buttons(moves)
            self._actions.buttons[0].focus_set()

    def _try_move(self, move: Move) -> None:
        picked = self._picked
        self._picked = None
        try:
            self.submit(move.text)
        except IllegalMove as error:
            self._picked = picked
            self._help.say(str(error), "lose")
        else:
            self.take_focus()
