// Any other game: its view as text, and its moves as buttons.

import { fill, make, write } from "./dom.js";

export class PlainScene {
  constructor(parent, { status, rematch, play }) {
    this.play = play;
    this.text = make("pre", { className: "panel", role: "status" });
    this.moves = make("div", { className: "row", role: "group", ariaLabel: "Moves", tabIndex: -1 });
    const controls = make("div", { className: "controls" }, status, rematch);
    parent.replaceChildren(this.text, controls, this.moves);
  }

  draw({ scene }) {
    write(this.text, scene.text);
    fill(this.moves, scene.moves, () => make("button"), (button, move) => {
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
