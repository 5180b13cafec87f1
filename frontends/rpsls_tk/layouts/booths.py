"""The booths layout: both choose at once, and then there is a reveal."""

import tkinter as tk

import ttkbootstrap as ttk

from rpsls.present import Hint
from rpsls_tk.layouts.booth import Booth
from rpsls_tk.layouts.choice_list import ChoiceList
from rpsls_tk.layouts.choice_tiles import ChoiceTiles
from rpsls_tk.layouts.ending import Ending
from rpsls_tk.layouts.layout import Layout
from rpsls_tk.layouts.own_keys import OwnKeys
from rpsls_tk.layouts.scoreboard import Scoreboard
from rpsls_tk.scripts import readable
from rpsls_tk.widgets import Actions, enable, wrapping


class Booths(Layout):
    def build(self) -> None:
        theme, gap = self.theme, self.theme.px(12)
        stage = ttk.Frame(self)
        self._booths = [Booth(stage, theme, panel) for panel in self.scene.panels]
        for column, (booth, panel) in enumerate(zip(self._booths, self.scene.panels, strict=True)):
            booth.grid(row=0, column=column, sticky="nsew", padx=(gap * bool(column), 0))
            stage.columnconfigure(column, weight=1 if panel.seat is None else 2, uniform="booth")
        stage.rowconfigure(0, weight=1)
        self._result = wrapping(ttk.Label(self, anchor="center", justify="center"))
        self._picker = self._new_picker()
        self._own_keys = OwnKeys()
        self._told = len(self.screen.log())
        controls = ttk.Frame(self)
        self._status = wrapping(ttk.Label(controls, style="Strong.TLabel"))
        self._advice = wrapping(ttk.Label(controls, style="SmallMuted.TLabel"))
        self._actions = Actions(controls)
        self._play = ttk.Button(
            controls, text="Play", style="Play.primary.TButton", command=self._play_selected
        )
        self.scoreboard = Scoreboard(self, theme, of_rounds=True)

        stage.grid(row=0, sticky="nsew")
        self._result.grid(row=1, sticky="nsew")
        controls.grid(row=3, sticky="ew")
        self.scoreboard.grid(row=0, column=1, rowspan=4, sticky="nsew", padx=(gap, 0))
        self._status.grid(row=0, column=0, sticky="sew")
        self._advice.grid(row=1, column=0, sticky="new")
        self._actions.grid(row=0, column=1, rowspan=2)
        self.hint_button.grid(in_=controls, row=0, column=2, rowspan=2, padx=(gap, 0))
        self._play.grid(row=0, column=3, rowspan=2, padx=(gap, 0))
        controls.columnconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(0, weight=1)
        self.rowconfigure(1, minsize=theme.px(56))

    @property
    def _may_play(self) -> bool:
        """The computer always goes first."""
        return self.screen.mover is not None and self.sitting.bot_turn() is None

    def place_ending(self, ending: Ending) -> None:
        ending.grid(row=2, rowspan=2, sticky="nsew")

    def take_focus(self) -> None:
        self._picker.take_focus()

    def key_pressed(self, event: "tk.Event[tk.Misc]") -> None:
        if event.keysym in ("Return", "KP_Enter"):
            if event.widget.winfo_class() not in ("TButton", "TCombobox"):
                (self._actions.buttons if self.screen.passing_to is not None else [self._play])[
                    0
                ].invoke()
        elif self._own_keys:
            seat, choice = self._own_keys.pressed(event) or (0, None)
            if choice and choice.moves and seat in self.match.waiting:
                self._picker.clear()
                self.sitting.submit(seat, choice.moves[0].text)
                self.advance()
        elif event.char.strip() and event.char.isprintable():
            self._picker.type_letter(event.char)

    def key_released(self, event: "tk.Event[tk.Misc]") -> None:
        self._own_keys.released(event)

    def show_hint(self, hint: Hint) -> None:
        self._picker.select(
            next(c for c in self.scene.choices if c.moves and c.moves[0].text == hint.move)
        )
        self.update_idletasks()
        self._advice.configure(text=hint.sentence)

    def draw(self) -> None:
        if self.scene.choices != self._offered:
            self._picker.destroy()
            self._picker = self._new_picker()
            self.take_focus()
        match, selected = self.match, self._picker.selected
        scene = self.screen.scene(selected) if selected else self.scene
        self._offer_own_keys()
        log = self.screen.log()
        revealed, self._told = len(log) > self._told, len(log)
        for booth, panel in zip(self._booths, scene.panels, strict=False):
            chosen = panel.seat is not None and match.locked(panel.seat) is not None
            booth.draw(
                panel, chosen=chosen, keys=self._own_keys.legend(panel.seat), revealed=revealed
            )
        message, tone = (
            (scene.message.text, scene.message.tone) if scene.message else (scene.prompt, "muted")
        )
        self._result.configure(text=readable(message), style=f"Result{tone.capitalize()}.TLabel")
        self.scoreboard.draw(scene.totals, log)
        self._status.configure(text=scene.status)
        self._advice.configure(text=readable(self._what_to_do()))
        self._picker.set_enabled(not (match.outcome or self.next_step()))
        self._actions.offer(self.next_step())
        enable(self._play, selected is not None and self._may_play)

    def _new_picker(self) -> ChoiceTiles | ChoiceList:
        theme, scene, self._offered = self.theme, self.scene, self.scene.choices
        picker: ChoiceTiles | ChoiceList
        if ChoiceTiles.has_room(theme, scene):
            picker = ChoiceTiles(self, theme, scene, self.draw)
        else:
            picker = ChoiceList(self, theme, scene, self.sitting.presenter, self.draw)
        picker.grid(row=2, sticky="nsew")
        self.rowconfigure(2, weight=2 * isinstance(picker, ChoiceList))
        # Tab follows the stacking order.
        picker.lift(self._result)
        return picker

    def _offer_own_keys(self) -> None:
        """They are shown to both people, so only in a game whose views have no secrets."""
        match, sitting = self.match, self.sitting
        if len(sitting.people) < 2 or len(match.waiting) < 2:
            return
        if any(sitting.presenter.is_private(match.view(s), match.view(None)) for s in (0, 1)):
            self._own_keys.offer((), ())
        else:
            self._own_keys.offer(*(sitting.screen_for(seat).scene().choices for seat in (0, 1)))

    def _what_to_do(self) -> str:
        mover, names = self.screen.mover, self.match.names
        if not self.screen.secret or mover is None:
            return "" if self.next_step() else self._picker.advice
        in_turn = f"{names[mover]} selects and presses Play"
        in_turn += f" while {names[1 - mover]} looks away." if len(self.match.waiting) == 2 else "."
        return "Press your own key, which shows nothing. Or " * bool(self._own_keys) + in_turn

    def _play_selected(self) -> None:
        if (choice := self._picker.selected) and self._may_play:
            self._picker.clear()
            self.submit(choice.moves[0].text)
