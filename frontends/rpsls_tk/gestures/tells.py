"""Your tells: each habit in words, over a small chart."""

import tkinter as tk
from collections.abc import Sequence

from rpsls.gestures.presenting import tells
from rpsls_tk.dialogs import Dialog
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Page


class Tells(Dialog):
    def __init__(self, parent: tk.Tk, theme: Theme, sections: Sequence[tells.Section]) -> None:
        super().__init__(parent, theme, tells.TITLE)
        rows = sum(2 + 3 * len(section.findings) for section in sections)
        page = Page(self.body, theme, 62, min(rows + 1, 26))
        self._charts = []
        for section in sections:
            if len(sections) > 1:
                page.write([section.heading], append=True, tag="accent")
            if not section.findings:
                page.write([section.otherwise], append=True)
            for finding in section.findings:
                page.write([finding.sentence, ""], append=True)
                drawing = tells.chart(finding, theme.colours.muted, theme.colours.accent)
                self._charts.append(theme.image(drawing, theme.px(410)))
                page.text.image_create("end", image=self._charts[-1], pady=theme.px(4))
        page.pack(fill="both", expand=True)
        self.present(page.text)
