// The booths layout: a picture in each booth, the result, the choices and Play.

import { fill, fillText, make, picture, write } from "./dom.js";
import { drawFace, drawNotes, drawPanel, makeFace, makePanel, move } from "./panels.js";

const MOST_TILES = 15;
const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").toLowerCase();

export class Booths {
  constructor(parent, { setup, seats, status, rematch, hint, play }) {
    Object.assign(this, { setup, seats });
    for (const seat of [0, 1]) seats.stage(seat).append(makeFace("div"), make("p"), make("ul", { className: "notes" }));
    this.result = make("p", { id: "result", role: "status", tabIndex: -1 });
    this.progress = make("p", { className: "quiet" });
    this.help = make("div", { id: "strengths", className: "quiet", tabIndex: 0 });
    this.button = make("button", { className: "main big", disabled: true }, "Play");
    this.tiles = make("fieldset", { className: "choices", tabIndex: -1 });
    this.nothing = make("p", { className: "quiet", hidden: true }, "Nothing matches.");
    this.filter = make("input", { type: "search", ariaLabel: "Filter", oninput: () => this.#narrow() });
    const controls = make("div", { className: "controls" }, make("div", {}, status, this.progress));
    controls.append(rematch, hint, this.button);
    this.form = make("form", {}, this.filter, this.tiles, this.help, controls);
    this.form.onchange = () => this.#selected();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const choice = this.#selection();
      if (!choice || this.button.disabled) return;
      play(choice.moves[0].text);
    };
    this.tiles.hidden = this.help.hidden = setup.seat === null;
    parent.replaceChildren(this.result, this.form);
  }

  draw({ scene, choices, open, over, log, ticket, setup }) {
    for (const { seat, cells: [cell], caption, notes } of scene.panels.filter(({ seat }) => seat !== null)) {
      const [face, label, list] = this.seats.stage(seat).children;
      drawFace(face, { ...cell, label: cell.text });
      write(label, cell.label);
      drawNotes(list, [{ text: caption, tone: "accent" }, ...notes]);
      if (log.length && !setup) move(face, "grow");
    }
    const between = scene.panels.filter(({ seat }) => seat === null);
    fill(this.seats.between, between, makePanel, (element, panel) => drawPanel(element, panel));
    write(this.result, scene.message?.text);
    this.result.className = (!over && scene.message?.tone) || "";
    write(this.progress, over ? "" : scene.status);
    const offered = JSON.stringify(choices);
    if (offered !== this.offered) this.#offer(choices);
    this.open = open;
    // The choice stays selected until the server has it.
    if (this.ticket && ticket !== this.ticket) this.#clear();
    Object.assign(this, { ticket, offered });
    this.tiles.classList.toggle("locked", !open);
    this.tiles.disabled = over;
    this.button.hidden = over || this.setup.seat === null;
    this.button.disabled = !(open && this.#selection());
  }

  hinted({ move, message }) {
    const radio = this.radios[this.choices.findIndex(({ moves }) => moves[0]?.text === move)];
    radio?.click();
    radio?.focus();
    fillText(this.help, "p", [message]);
  }

  #offer(choices) {
    this.choices = choices;
    this.many = choices.length > MOST_TILES;
    this.radios = choices.map(({ moves }) => make("input", { type: "radio", name: "choice", disabled: !moves.length }));
    const tiles = choices.map((choice, position) => {
      this.radios[position].onclick = (event) => this.open || event.preventDefault();
      const art = choice.picture ? [picture(choice.picture)] : [];
      return make("label", {}, this.radios[position], ...art, make("span", { dir: "auto" }, choice.label));
    });
    this.tiles.replaceChildren(make("legend", { className: "unseen" }, "Your choice"), ...tiles, this.nothing);
    this.tiles.classList.toggle("many", this.many);
    const words = choices.flatMap(({ label }) => label.split(" "));
    this.tiles.style.setProperty("--letters", Math.max(5, ...words.map((word) => word.length)));
    this.filter.hidden = !this.many || this.setup.seat === null;
    this.filter.placeholder = `Filter these ${choices.length}`;
  }

  // Where the keyboard's focus goes when what had it is gone. A filter would raise a phone's keys.
  home() {
    if (this.tiles.hidden) return this.result;
    if (matchMedia("(pointer: coarse)").matches) return this.tiles;
    return (this.many ? this.filter : this.radios.find(({ disabled }) => !disabled)) ?? this.tiles;
  }

  #clear() {
    this.form.reset();
    this.#narrow();
    if (this.form.contains(document.activeElement)) this.home().focus({ preventScroll: true });
  }

  #selection() {
    return this.choices[this.radios.findIndex((radio) => radio.checked)];
  }

  #narrow() {
    const typed = plain(this.filter.value.trim());
    // The lower the rank, the better the fit: a whole name, its start, somewhere inside, none.
    const ranks = this.choices.map(({ aliases }) => {
      const names = aliases.map(plain);
      const tests = [(n) => n === typed, (n) => n.startsWith(typed), (n) => n.includes(typed)];
      return [...tests.map((test) => names.some(test)), true].indexOf(true);
    });
    const best = typed && this.open ? ranks.indexOf(Math.min(2, ...ranks)) : -1;
    this.radios.forEach((radio, position) => {
      radio.parentElement.hidden = ranks[position] === 3;
      radio.checked = position === best && !radio.disabled;
    });
    this.nothing.hidden = ranks.some((rank) => rank < 3);
    this.#selected();
  }

  async #selected() {
    const choice = this.#selection();
    this.button.disabled = !(this.open && choice);
    let lines = choice?.help ? [choice.help] : [];
    if (choice && this.many && !choice.help) {
      const address = `games/${this.setup.game}/topic?name=${encodeURIComponent(choice.label)}`;
      lines = await fetch(address).then((reply) => reply.json()).catch(() => []);
    }
    if (choice === this.#selection()) fillText(this.help, "p", lines);
  }
}
