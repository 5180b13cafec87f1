// The plain layout: the panels as text, and the moves as buttons.

import { isRepeatClick, make, setText, syncChildren } from "./dom.js";

export class Plain {
  constructor(parent, { status, rematch, hint, play }) {
    this.play = play;
    this.text = make("pre", { className: "panel", role: "status" });
    this.moves = make("div", { className: "row", role: "group", ariaLabel: "Moves", tabIndex: -1 });
    this.advice = make("p", { id: "advice", className: "accent", role: "status" });
    const words = make("div", {}, status, this.advice);
    const controls = make("div", { className: "controls" }, words, rematch, hint);
    parent.replaceChildren(this.text, controls, this.moves);
  }

  defaultFocus() {
    return this.moves;
  }

  showHint({ message }) {
    setText(this.advice, message);
  }

  draw({ scene, choices, open, ticket }) {
    if (ticket !== this.ticket || !open) setText(this.advice, "");
    this.ticket = ticket;
    const lines = scene.panels.flatMap(panelLines);
    if (scene.message) lines.push("", scene.message.text);
    setText(this.text, lines.join("\n"));
    const moves = open ? choices.flatMap(labelledMoves) : [];
    const drawButton = (button, move) => {
      setText(button, move.label);
      button.onclick = (event) => {
        // The second half of a double click may land on the next turn's buttons.
        if (isRepeatClick(event)) return;
        this.play(move.text);
        this.moves.focus();
      };
    };
    syncChildren(this.moves, moves, () => make("button"), drawButton);
  }
}

function panelLines({ title, caption, cells, notes }) {
  const headings = [title, caption].filter(Boolean);
  return [...headings, ...cells.map(({ label }) => label), ...notes.map(({ text }) => text)];
}

/** A move with no label of its own takes its choice's. */
function labelledMoves(choice) {
  return choice.moves.map((move) => ({ label: choice.label, ...move }));
}
