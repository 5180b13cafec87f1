"""Your tells: each habit in words, over a small chart."""

import tkinter as tk
from collections.abc import Sequence

from rpsls_display import tells
from rpsls_tk.dialogs import Dialog
from rpsls_tk.look import Look
from rpsls_tk.widgets import Page


class Tells(Dialog):
    def __init__(self, parent: tk.Tk, look: Look, sections: Sequence[tells.Section]) -> None:
        super().__init__(parent, look, tells.TITLE)
        rows = sum(2 + 3 * len(section.findings) for section in sections)
        page = Page(self.body, look, 62, min(rows + 1, 26))
        self._charts = []
        for section in sections:
            if len(sections) > 1:
                page.write([section.heading], append=True, tag="accent")
            if not section.findings:
                page.write([section.otherwise], append=True)
            for finding in section.findings:
                page.write([finding.sentence, ""], append=True)
                drawing = tells.chart(finding, look.colours.muted, look.colours.accent)
                self._charts.append(look.image(drawing, look.px(410)))
                page.text.image_create("end", image=self._charts[-1], pady=look.px(4))
        page.pack(fill="both", expand=True)
        self.present(page.text)
