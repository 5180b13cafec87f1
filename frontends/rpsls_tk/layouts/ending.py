"""The end of a match: who won, the score, the player's statistics, and what to play next."""

import tkinter as tk
from collections.abc import Sequence
from tkinter.ttk import Frame, Label

from rpsls import Sitting
from rpsls.present import Line, Scene, lamp
from rpsls_tk.ladder import CUP
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Action, ActionButtons, Words


class Ending(Frame):
    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        sitting: Sitting,
        scene: Scene,
        actions: Sequence[Action],
    ) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=(theme.px(14), theme.px(4)))
        picture, headline, details = _summarise(sitting, scene)
        emblem = Label(self, style="PanelBody.TLabel")
        theme.show(emblem, picture, theme.px(56))
        emblem.pack(side="left", padx=(0, theme.px(14)))
        buttons = ActionButtons(self, style="Panel.TFrame")
        buttons.set_actions(actions)
        buttons.pack(side="right", padx=(theme.px(14), 0))
        text_frame = Frame(self, style="Panel.TFrame")
        text_frame.pack(fill="x", expand=True)
        for look, line in (("PanelTitle", headline), ("PanelBody", Line(details))):
            label = Words(text_frame, look)
            label.say(line.text, line.tone)
            label.pack(fill="x")


def _summarise(sitting: Sitting, scene: Scene) -> tuple[str, Line, str]:
    """Return the ending's picture, headline and details. A win on the ladder is the headline."""
    if ladder_lines := sitting.memory.climb():
        headline, *rest = ladder_lines
        is_champion = headline.tone == "accent"
        picture = CUP if is_champion else sitting.face(sitting.against)
        return picture, headline, " ".join(line.text for line in (*scene.ending, *rest))
    headline, *rest = scene.ending
    details = [line.text for line in rest]
    for opponent in sitting.memory.ladder():
        if opponent.name == sitting.against and opponent.matches:
            details.append(f"Your matches against {opponent.name}: {opponent.matches}.")
    return lamp(headline.tone), headline, " ".join(details)
