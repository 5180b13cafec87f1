// The two players' booths. A booth is a panel with a name, a clock and lamps such as "Chosen".
// The guest's own booth is on the left.

import { make, makePicture, setText } from "./dom.js";

const LAMP_LABELS = { here: "Here", chosen: "Chosen", win: "Win", lose: "Lose", tie: "Tie" };
const TICK_MS = 200;
const HURRY_SECONDS = 5;
const RESULT_LAMPS = ["win", "lose", "tie"];

export class Seats {
  constructor(parent, setup) {
    this.booths = [0, 1].map(() => makeBooth(setup.lamps));
    const elements = this.booths.map((booth) => booth.element);
    if (setup.seat === 1) elements.reverse();
    this.between = make("div", { className: "between" });
    parent.replaceChildren(elements[0], this.between, elements[1]);
    this.ticker = undefined;
  }

  /** The clocks show only while they run, which they do not without a connection. */
  stopClocks() {
    clearInterval(this.ticker);
    for (const { clock } of this.booths) clock.hidden = true;
  }

  /** Returns the part of a seat's booth in which a layout may draw. */
  stage(seat) {
    return this.booths[seat].stage;
  }

  draw(states) {
    this.#runClocks(states);
    states.forEach(({ name, note, lit }, seat) => {
      const booth = this.booths[seat];
      setText(booth.name, name);
      setText(booth.note, note);
      booth.element.ariaLabel = `${name}'s booth`;
      booth.element.dataset.lit = lit.join(" ");
      // Once a player has chosen again, last round's result would read as this round's.
      const shown = lit.includes("chosen")
        ? lit.filter((kind) => !RESULT_LAMPS.includes(kind))
        : lit;
      for (const lamp of booth.lamps)
        lamp.classList.toggle("lit", shown.includes(lamp.dataset.kind));
    });
  }

  #runClocks(states) {
    const since = performance.now();
    const tick = () => {
      const elapsed = (performance.now() - since) / 1000;
      states.forEach(({ seconds }, seat) => {
        const { clock } = this.booths[seat];
        clock.hidden = seconds === null;
        const secondsLeft = Math.max(seconds - elapsed, 0);
        setText(clock, `${Math.ceil(secondsLeft)} s left`);
        clock.classList.toggle("lose", secondsLeft < HURRY_SECONDS);
      });
    };
    this.stopClocks();
    tick();
    if (states.some(({ seconds }) => seconds !== null)) this.ticker = setInterval(tick, TICK_MS);
  }
}

function makeBooth(pictures) {
  const lamps = Object.entries(LAMP_LABELS).map(([kind, word]) => {
    const bulb = makePicture(pictures[kind]);
    bulb.className = "bulb";
    const lamp = make("li", {}, bulb, word);
    lamp.dataset.kind = kind;
    return lamp;
  });
  const name = make("h2", { dir: "auto" });
  const note = make("p", { className: "quiet" });
  const clock = make("p", { className: "clock", role: "timer", hidden: true });
  const stage = make("div", { className: "stage" });
  const row = make("ul", { className: "lamps", ariaLabel: "Lamps that are lit" }, ...lamps);
  const element = make("section", { className: "booth panel" }, name, note, clock, stage, row);
  return { element, name, note, clock, stage, lamps };
}
