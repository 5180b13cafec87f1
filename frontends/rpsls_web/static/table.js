// The table layout: pick something from the hand, then one of the targets that light up.

import { fill, make, write } from "./dom.js";
import { drawFace, drawPanel, makeFace, makePanel } from "./panels.js";

const HOW_TO_PICK = "Pick a card from your hand.";

export class Table {
  picked = null;

  constructor(parent, { setup, status, rematch, hint, play }) {
    Object.assign(this, { setup, play });
    this.sides = make("div", { className: "sides" });
    this.message = make("p", { id: "message", role: "status" });
    this.hand = make("div", { className: "hand", role: "group", ariaLabel: "Your hand", tabIndex: -1 });
    this.options = make("div", { className: "row" });
    const buttons = make("div", { className: "row" }, this.options, rematch, hint);
    const tray = make("div", { className: "tray" }, status, this.message, this.hand, buttons);
    parent.replaceChildren(this.sides, tray);
  }

  draw({ scene, choices, open, ticket }) {
    if (ticket !== this.ticket || !open) this.picked = null;
    Object.assign(this, { scene, choices, open, ticket });
    this.#redraw();
  }

  refused(message) {
    this.#say(message, "lose");
  }

  hinted({ move, message }) {
    const index = this.choices.findIndex(({ moves }) => moves.some(({ text }) => text === move));
    if (index < 0) return;
    this.#pick(index, move);
    this.#say(message, "accent");
  }

  #redraw(only) {
    const { scene, open } = this;
    const choice = this.choices[this.picked];
    const moves = choice?.moves.filter(({ text }) => !only || text === only) ?? [];
    fill(this.sides, scene.panels, makePanel, (element, panel, number) => {
      element.classList.toggle("own", panel.seat === (this.setup.seat ?? 0));
      const buttons = drawPanel(element, panel, "button").children;
      panel.cells.forEach((cell, index) => {
        const target = choice?.panel === number && moves.some((move) => move.cell === cell.name);
        buttons[index].ariaLabel += target ? ", target" : "";
        buttons[index].classList.toggle("target", target);
        buttons[index].tabIndex = target ? 0 : -1;
        buttons[index].onclick = () => this.#aim(number, cell.name);
      });
    });
    const newCard = (index) => makeFace("button", { onclick: () => this.#pick(index) });
    fill(this.hand, this.choices, newCard, (button, card, index) => {
      drawFace(button, card);
      button.ariaLabel = card.label + (open && !card.moves.length ? ", not playable" : "");
      button.ariaPressed = String(index === this.picked);
    });
    this.#offer(moves.filter((move) => !move.cell));
    const aim = moves.some((move) => move.cell) ? " Now choose a marked target." : "";
    if (!choice) this.#say([scene.message?.text, ...(open ? [scene.prompt, HOW_TO_PICK] : [])].join(" "));
    else if (moves.length) this.#say(`${choice.label}: ${choice.help ?? ""}${aim}`);
    else this.#say(`${choice.label} cannot be played now: ${choice.help ?? ""}`, "lose");
  }

  #say(text, tone = "") {
    write(this.message, text);
    this.message.className = tone;
  }

  #offer(moves) {
    fill(this.options, moves, () => make("button", { className: "main" }), (button, move) => {
      write(button, move.label ?? move.text);
      button.onclick = () => this.#try(move.text);
    });
  }

  #pick(index, only) {
    if (!this.open) return;
    this.picked = index;
    this.#redraw(only);
    (this.options.firstChild ?? this.sides.querySelector(".target"))?.focus();
  }

  #aim(panel, cell) {
    const choice = this.choices[this.picked];
    if (!this.open) return;
    if (!choice) return this.#say(HOW_TO_PICK, "lose");
    if (choice.panel === null) return this.#say("This needs no target. Use the buttons beside your hand.", "lose");
    if (choice.panel !== panel) {
      return this.#say(`Aim this at the other side: ${this.scene.panels[choice.panel].title}.`, "lose");
    }
    const moves = choice.moves.filter((move) => move.cell === cell);
    if (!moves.length && !choice.verb) return this.#say("Choose a marked target.", "lose");
    if (moves.length < 2) return this.#try(moves[0]?.text ?? `${choice.verb} ${cell}`);
    this.#say("Which one?");
    this.#offer(moves);
    this.options.firstChild.focus();
  }

  #try(text) {
    this.play(text);
    this.hand.focus({ preventScroll: true });
  }
}
