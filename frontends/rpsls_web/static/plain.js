// The plain layout: the panels as text, and the moves as buttons.

import { fill, make, write } from "./dom.js";

export class Plain {
  constructor(parent, { status, rematch, hint, play }) {
    this.play = play;
    this.text = make("pre", { className: "panel", role: "status" });
    this.moves = make("div", { className: "row", role: "group", ariaLabel: "Moves", tabIndex: -1 });
    const controls = make("div", { className: "controls" }, status, rematch, hint);
    parent.replaceChildren(this.text, controls, this.moves);
  }

  home() {
    return this.moves;
  }

  draw({ scene, choices, open }) {
    const rows = scene.panels.flatMap(({ title, caption, cells, notes }) => [
      ...[title, caption].filter(Boolean),
      ...cells.map(({ label }) => label),
      ...notes.map(({ text }) => text),
    ]);
    write(this.text, [...rows, ...(scene.message ? ["", scene.message.text] : [])].join("\n"));
    const moves = choices.flatMap(({ label, moves }) => moves.map((move) => ({ label, ...move })));
    fill(this.moves, open ? moves : [], () => make("button"), (button, move) => {
      write(button, move.label);
      button.onclick = (event) => {
        // The second half of a double click may land on the next turn's buttons.
        if (event.detail > 1) return;
        this.play(move.text);
        this.moves.focus();
      };
    });
  }
}
