// A gesture game: the hands in the booths, the result, the choices and Play.

import { fillText, make, picture, show, write } from "./dom.js";

const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").toLowerCase();

export class GestureScene {
  constructor(parent, { setup, booths, status, rematch, play }) {
    this.setup = setup;
    this.hands = [0, 1].map((seat) => {
      const hand = { image: picture(), caption: make("p") };
      booths.stage(seat).append(hand.image, hand.caption);
      return hand;
    });
    this.result = make("p", { id: "result", role: "status" });
    this.progress = make("p", { className: "quiet" });
    this.strengths = make("div", { id: "strengths", className: "quiet" });
    this.button = make("button", { className: "main big", disabled: true }, "Play");
    this.radios = [];
    this.choices = make("fieldset", { className: setup.large ? "choices many" : "choices" });
    const words = setup.gestures.flatMap(({ label }) => label.split(" "));
    this.choices.style.setProperty("--letters", Math.max(...words.map((word) => word.length)));
    this.choices.append(make("legend", { className: "unseen" }, "Your gesture"));
    this.choices.append(...setup.gestures.map((gesture, position) => this.#choice(gesture, position)));
    this.filter = make("input", { type: "search", ariaLabel: "Filter", hidden: !setup.large });
    this.filter.placeholder = `Filter ${setup.gestures.length} gestures`;
    this.filter.oninput = () => this.#narrow();
    const controls = make("div", { className: "controls" }, make("div", {}, status, this.progress));
    controls.append(rematch, this.button);
    this.form = make("form", {}, this.filter, this.choices, controls, this.strengths);
    this.form.onchange = () => this.#selected();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const gesture = this.#selection();
      if (!gesture || this.button.disabled) return;
      play(gesture.text);
      this.form.reset();
      this.#narrow();
      // Play is about to be disabled, and a keyboard must not be left stranded on it.
      const byTouch = matchMedia("(pointer: coarse)").matches;
      if (!byTouch) (setup.large ? this.filter : this.radios[0]).focus({ preventScroll: true });
    };
    if (setup.seat === null) this.filter.hidden = this.choices.hidden = this.button.hidden = true;
    parent.replaceChildren(this.result, this.form);
  }

  draw({ scene, over, log }) {
    scene.hands.forEach(({ picture: key, label }, seat) => {
      const { image, caption } = this.hands[seat];
      show(image, key);
      write(caption, label);
      if (log.length && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
        image.animate({ transform: ["scale(.6)", "scale(1.06)", "none"] }, 260);
      }
    });
    write(this.result, scene.line);
    this.result.className = scene.mood ?? "";
    write(this.progress, scene.progress);
    this.open = scene.open;
    this.choices.classList.toggle("locked", !scene.open);
    this.choices.disabled = over;
    this.button.disabled = !(this.open && this.#selection());
  }

  #choice(gesture, position) {
    const radio = make("input", { type: "radio", name: "gesture", value: position });
    radio.onclick = (event) => this.open || event.preventDefault();
    this.radios.push(radio);
    const art = gesture.picture ? [picture(gesture.picture)] : [];
    return make("label", {}, radio, ...art, make("span", { dir: "auto" }, gesture.label));
  }

  #selection() {
    return this.setup.gestures[this.radios.findIndex((radio) => radio.checked)];
  }

  #narrow() {
    const typed = plain(this.filter.value.trim());
    // The lower the rank, the better the fit: a whole name, its start, somewhere inside, none.
    const ranks = this.setup.gestures.map(({ spellings }) => {
      const names = spellings.map(plain);
      const tests = [(n) => n === typed, (n) => n.startsWith(typed), (n) => n.includes(typed)];
      return [...tests.map((test) => names.some(test)), true].indexOf(true);
    });
    const best = typed && this.open ? ranks.indexOf(Math.min(2, ...ranks)) : -1;
    this.radios.forEach((radio, position) => {
      radio.parentElement.hidden = ranks[position] === 3;
      radio.checked = position === best;
    });
    this.#selected();
  }

  async #selected() {
    const gesture = this.#selection();
    this.button.disabled = !(this.open && gesture);
    let lines = [];
    if (gesture) {
      const address = `games/${this.setup.game}/gestures/${this.setup.gestures.indexOf(gesture)}`;
      lines = await fetch(address).then((reply) => reply.json()).catch(() => []);
    }
    if (gesture === this.#selection()) fillText(this.strengths, "p", lines);
  }
}
