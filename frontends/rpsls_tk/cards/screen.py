"""The card table: pick a card, then one of the targets that light up."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial

import ttkbootstrap as ttk

from rpsls import IllegalMove, Sitting
from rpsls_display.wording import outcome_line
from rpsls_hidden_threat.moves import Action, Move
from rpsls_hidden_threat.presenting import sentences as story
from rpsls_hidden_threat.presenting.choices import HOW_TO_PICK, WHICH_PEG, Pick, picks
from rpsls_hidden_threat.view import CardView
from rpsls_tk.cards.fleet import Fleet
from rpsls_tk.cards.hand import Hand
from rpsls_tk.screen import Screen
from rpsls_tk.theme import Theme
from rpsls_tk.thinker import Thinker
from rpsls_tk.widgets import Page, enable, quiet_button, wrapping

_HOW_TO_PICK = f"{HOW_TO_PICK} Click it, or press 1 for the first, 2 for the next."
_BUTTONS_IN_A_COLUMN = 3


class CardScreen(Screen):
    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, rematch: Callable[[], None]
    ) -> None:
        super().__init__(parent, theme, sitting, rematch)
        gap, variant = theme.px(10), self.match.game.variant
        # Between two people, no hand shows until its owner asks for it.
        self._viewer = None if self.two_people else next(iter(sitting.people), None)
        self._picked: int | None = None
        self._told = 0
        self._typed_row = ""
        self._adviser = Thinker(self)
        self._fleets = {
            at_enemy: Fleet(self, theme, variant, partial(self._aim, at_enemy))
            for at_enemy in (True, False)
        }
        self._status = ttk.Label(self, style="Result.TLabel", width=1)
        self._message = wrapping(ttk.Label(self, anchor="nw"))
        tray = ttk.Frame(self)
        self._hand = Hand(tray, theme, self._pick)
        self._choices = ttk.Frame(tray)
        self._hint = quiet_button(self, "Hint", self._ask_admiral)
        self._log = Page(self, theme, 25, 5)
        self._log.text.configure(font=theme.fonts["Small"])
        self._log.write([story.GOAL])
        self._log.text.bind("<Configure>", lambda event: self._log.text.see("end"))

        self._fleets[False].grid(row=0, column=0, sticky="nsew", padx=(0, gap // 2))
        self._fleets[True].grid(row=0, column=1, sticky="nsew", padx=(gap // 2, 0))
        self._log.grid(row=0, column=2, rowspan=3, sticky="nsew", padx=(gap, 0))
        self._status.grid(row=1, columnspan=2, sticky="ew", pady=(gap // 2, 0))
        self._message.grid(row=2, columnspan=2, sticky="nsew")
        tray.grid(row=3, columnspan=3, sticky="ew")
        self._hint.grid(in_=tray, row=0, column=2, sticky="s", padx=(gap, 0))
        self._hand.grid(row=0, column=0, sticky="ew")
        self._choices.grid(row=0, column=1, sticky="s")
        tray.columnconfigure(0, weight=1)
        self.columnconfigure((0, 1), weight=1, uniform="fleet")
        self.rowconfigure(0, weight=1)
        self.rowconfigure(2, minsize=theme.px(36))

    @property
    def _my_turn(self) -> bool:
        return self._viewer in self.match.waiting

    @property
    def _view(self) -> CardView:
        view: CardView = self.match.view(self._viewer)
        return view

    @property
    def _picks(self) -> list[Pick]:
        if self._viewer is None or (self.two_people and not self._my_turn):
            return []
        return picks(self._view, self.match.moves(self._viewer))

    @property
    def _in_hand(self) -> Pick | None:
        return None if self._picked is None else self._picks[self._picked]

    def take_focus(self) -> None:
        if not self._my_turn and (buttons := self._choices.winfo_children()):
            buttons[0].focus_set()
        else:
            self._hand.focus_on(self._picked or 0)

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        key, row = event.char.upper(), self._typed_row
        self._typed_row = key if key.isalpha() else ""
        pick = self._in_hand
        if event.keysym == "Escape":
            self._picked = None
            self.draw()
            self.take_focus()
        elif key == "H":
            self._hint.invoke()
        elif row and key and pick and row + key in self._view.variant.cells:
            self._aim(pick.at_enemy, row + key)
        elif not row and key.isdecimal() and 0 < int(key) <= len(self._picks):
            self._pick(int(key) - 1)

    def draw(self, only: Move | None = None) -> None:
        view, names, pick = self._view, self.cast.names, self._in_hand
        for at_enemy, fleet in self._fleets.items():
            seat = 1 - view.seat if at_enemy else view.seat
            aimed = pick.moves if pick and pick.at_enemy == at_enemy else ()
            fleet.draw(
                names[seat] if self.two_people else "Enemy" if at_enemy else "You",
                view.theirs if at_enemy else view.mine,
                view,
                {move.cell for move in aimed if move.cell and only in (None, move)},
                story.last_struck(view, seat),
            )
        self._hand.draw(self._picks, self._picked)
        enable(self._hint, self._my_turn)
        self._extend_log(view)
        self._draw_prompt(view, pick)

    def destroy(self) -> None:
        self._adviser.cancel()
        super().destroy()

    def _extend_log(self, view: CardView) -> None:
        for event in view.log[self._told :]:
            line = story.sentence(event, self.cast.names)
            self._log.write([line], append=True, tag="accent" if event.seat else "")
            self._log.text.see("end")
        self._told = len(view.log)

    def _draw_prompt(self, view: CardView, pick: Pick | None) -> None:
        names, outcome = self.cast.names, self.match.outcome
        latest = story.sentence(view.log[-1], names) if view.log else story.GOAL
        status = story.status(view, names, is_mine=self._my_turn)
        message, choices = latest, list[tuple[str, Callable[[], None]]]()
        if outcome:
            status, choices = outcome_line(outcome, self.cast), [("Rematch", self.rematch)]
        elif self.two_people and not self._my_turn:
            mover = names[self.match.waiting[0]]
            status = f"Pass the screen to {mover}."
            choices = [(f"Show {mover}'s hand", self._change_over)]
        elif pick:
            message = pick.prompt
            choices = self._buttons_for([move for move in pick.moves if not move.cell])
        elif self._my_turn:
            message = f"{latest} {_HOW_TO_PICK}"
        self._status.configure(text=status)
        self._say(message)
        self._offer(choices)

    def _say(self, message: str, tone: str = "") -> None:
        self._message.configure(text=message, style=f"Body{tone}.TLabel")

    def _buttons_for(self, moves: Sequence[Move]) -> list[tuple[str, Callable[[], None]]]:
        return [(story.advice(move, self._view), partial(self._try, move)) for move in moves]

    def _offer(self, choices: Sequence[tuple[str, Callable[[], None]]]) -> None:
        for old in self._choices.winfo_children():
            old.destroy()
        # An emptied frame would keep its size.
        self._choices.configure(width=1, height=1)
        for number, (text, command) in enumerate(choices):
            column, row = divmod(number, _BUTTONS_IN_A_COLUMN)
            button = ttk.Button(self._choices, text=text, command=command, bootstyle="primary")
            button.grid(row=row, column=column, sticky="ew", padx=2, pady=(3, 0))

    def _pick(self, index: int) -> None:
        if not self._my_turn:
            return
        self._picked = index
        self.draw()
        pick = self._picks[index]
        if cell := next((move.cell for move in pick.moves if move.cell), None):
            self._fleets[pick.at_enemy].focus_on(cell)
        elif pick.moves:
            self._choices.winfo_children()[0].focus_set()
        else:
            self._say(pick.prompt, "Lose")

    def _aim(self, at_enemy: bool, cell: str) -> None:
        pick = self._in_hand
        if pick is None:
            if self._my_turn:
                self._say(_HOW_TO_PICK, "Lose")
        elif pick.at_enemy != at_enemy or pick.verb is None:
            self._say(pick.misaimed, "Lose")
        elif len(moves := [move for move in pick.moves if move.cell == cell]) > 1:
            self._say(WHICH_PEG)
            self._offer(self._buttons_for(moves))
            self._choices.winfo_children()[0].focus_set()
        else:
            self._try(moves[0] if moves else f"{pick.verb} {cell}")

    def _try(self, move: Move | str) -> None:
        try:
            self.sitting.submit(self._view.seat, move)
        except IllegalMove as refusal:
            self._say(str(refusal), "Lose")
            return
        self._picked = None
        self._adviser.cancel()
        self.advance()
        self.take_focus()

    def _change_over(self) -> None:
        self._viewer = self.match.waiting[0]
        self.draw()
        self.take_focus()

    def _ask_admiral(self) -> None:
        self._adviser.start(story.hinter(self.sitting, self._view.seat), self._show_hint)

    def _show_hint(self, move: Move) -> None:
        self._pick(next(i for i, pick in enumerate(self._picks) if move in pick.moves))
        self.draw(only=move)
        if move.cell:
            self._fleets[move.action is Action.FIRE].focus_on(move.cell)
        self._say(story.hint_line(move, self._view), "Accent")
