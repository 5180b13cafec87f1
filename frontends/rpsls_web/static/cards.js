// The card table: pick a card, then one of the targets that light up.

import { fill, fillText, make, picture, show, write } from "./dom.js";

export class CardScene {
  picked = null;

  constructor(parent, { setup, status, rematch, play, send }) {
    Object.assign(this, { setup, play });
    this.enemy = buildFleet("enemy", setup.columns);
    this.own = buildFleet("own", setup.columns);
    this.message = make("p", { id: "message", role: "status" });
    this.hand = make("div", { className: "hand", role: "group", ariaLabel: "Your hand", tabIndex: -1 });
    this.options = make("div", { className: "row" });
    this.hint = make("button", { onclick: () => send("hint") }, "Hint");
    const buttons = make("div", { className: "row" }, this.options, rematch, this.hint);
    const tray = make("div", { className: "tray" }, status, this.message, this.hand, buttons);
    parent.replaceChildren(make("div", { className: "table" }, this.enemy.element, this.own.element, tray));
  }

  draw({ scene, ticket }) {
    if (ticket !== this.ticket || !scene.open) this.picked = null;
    Object.assign(this, { scene, ticket });
    this.#redraw();
  }

  refused(message) {
    this.#say(message, "lose");
  }

  hinted({ move, message }) {
    const index = this.scene.hand.findIndex(({ moves }) => moves.some(({ text }) => text === move));
    if (index < 0) return;
    this.#pick(index);
    this.#say(message, "accent");
  }

  #redraw() {
    const { scene } = this;
    const pick = scene.hand[this.picked];
    this.#drawFleet(this.enemy, scene.enemy, true, pick);
    this.#drawFleet(this.own, scene.own, false, pick);
    const newCard = (index) => make("button", { onclick: () => this.#pick(index) }, picture());
    fill(this.hand, scene.hand, newCard, (button, card, index) => {
      show(button.firstChild, card.picture);
      button.ariaLabel = card.label + (scene.open && !card.moves.length ? ", not playable" : "");
      button.ariaPressed = String(index === this.picked);
    });
    this.hint.hidden = !scene.hints;
    this.#offer(pick?.moves.filter((move) => !move.cell) ?? []);
    if (!pick) this.#say(`${scene.latest ?? this.setup.goal} ${scene.open ? this.setup.howToPick : ""}`);
    else this.#say(pick.prompt, pick.moves.length ? "" : "lose");
  }

  #drawFleet(fleet, side, atEnemy, pick) {
    write(fleet.title, side.title);
    write(fleet.piles, side.piles);
    write(fleet.hidden, side.hidden);
    fillText(fleet.powers, "li", side.powers);
    fleet.element.ariaLabel = side.title;
    const targets = pick?.atEnemy === atEnemy ? pick.moves.map((move) => move.cell) : [];
    fill(fleet.grid, side.spots, () => make("button", {}, picture()), (button, spot) => {
      const target = targets.includes(spot.cell);
      show(button.firstChild, spot.picture);
      button.ariaLabel = spot.label + (target ? ", target" : "");
      button.classList.toggle("target", target);
      button.tabIndex = target ? 0 : -1;
      button.onclick = () => this.#aim(atEnemy, spot.cell);
    });
  }

  #say(text, tone = "") {
    write(this.message, text);
    this.message.className = tone;
  }

  #offer(moves) {
    fill(this.options, moves, () => make("button", { className: "main" }), (button, move) => {
      write(button, move.label);
      button.onclick = () => this.#try(move.text);
    });
  }

  #pick(index) {
    if (!this.scene.open) return;
    this.picked = index;
    this.#redraw();
    const fleet = this.scene.hand[index].atEnemy ? this.enemy : this.own;
    (this.options.firstChild ?? fleet.grid.querySelector(".target"))?.focus();
  }

  #aim(atEnemy, cell) {
    const pick = this.scene.hand[this.picked];
    if (!this.scene.open) return;
    if (!pick) return this.#say(this.setup.howToPick, "lose");
    if (pick.atEnemy !== atEnemy || !pick.verb) return this.#say(pick.misaimed, "lose");
    const moves = pick.moves.filter((move) => move.cell === cell);
    if (moves.length < 2) return this.#try(moves[0]?.text ?? `${pick.verb} ${cell}`);
    this.#say(this.setup.whichPeg);
    this.#offer(moves);
    this.options.firstChild.focus();
  }

  #try(text) {
    this.play(text);
    this.hand.focus({ preventScroll: true });
  }
}

function buildFleet(whose, columns) {
  const fleet = {
    title: make("h2"),
    piles: make("p", { className: "quiet" }),
    grid: make("div", { className: "grid" }),
    hidden: make("p", { className: "quiet" }),
    powers: make("ul", { className: "accent", ariaLabel: "Powers in force" }),
  };
  fleet.grid.style.setProperty("--columns", columns);
  const heading = make("div", { className: "heading" }, fleet.title, fleet.piles);
  const parts = [heading, fleet.grid, fleet.hidden, fleet.powers];
  return { ...fleet, element: make("section", { className: `fleet panel ${whose}` }, ...parts) };
}
