// The booths layout, for games such as rpsls in which both players choose at once. It shows a
// picture in each booth, the last result, the choices and the Play button.

import { lookUp } from "./dialogs.js";
import { isTouchScreen, make, makePicture, setParagraphs, setText, syncChildren } from "./dom.js";
import { animate, drawFace, drawNotes, drawPanel, makeFace, makePanel } from "./panels.js";

// More choices than this are shown as a list with a filter. updates.py has the same number.
const MAX_TILES = 15;
// A held key must not take the page past the server's limit on messages.
const FIND_EVERY_MS = 100;
const SCROLL_MARGIN = 5;

export class Booths {
  constructor(parent, { setup, seats, status, rematch, hint, play, sendQuery }) {
    this.setup = setup;
    this.seats = seats;
    this.sendQuery = sendQuery;
    for (const seat of [0, 1]) {
      seats.stage(seat).append(makeFace("div"), make("p"), make("ul", { className: "notes" }));
    }
    const hidden = setup.seat === null;
    this.result = make("p", { id: "result", role: "status", tabIndex: -1 });
    this.progress = make("p", { className: "quiet" });
    this.help = make("div", { id: "strengths", className: "quiet", tabIndex: 0, hidden });
    this.playButton = make("button", { className: "main big", disabled: true }, "Play");
    this.tiles = make("fieldset", { className: "choices", tabIndex: -1, hidden });
    this.noMatches = make("p", { className: "quiet", hidden: true }, "Nothing matches.");
    this.filter = make("input", { type: "search", ariaLabel: "Filter", maxLength: 100 });
    const controls = make("div", { className: "controls" }, make("div", {}, status, this.progress));
    controls.append(rematch, hint, this.playButton);
    this.form = make("form", {}, this.filter, this.tiles, this.help, controls);
    parent.replaceChildren(this.result, this.form);

    window.onresize = () => {
      this.tiles.classList.remove("tight");
      this.#keepPlayInSight();
    };
    this.filter.oninput = () => this.#applyFilter();
    this.filter.onkeydown = (event) => {
      // Enter may come before the server has said which choices match.
      if (event.key === "Enter") this.playWhenFound = this.isFinding;
    };
    this.form.onchange = () => this.#showSelection();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      const choice = this.#selectedChoice();
      if (choice && !this.playButton.disabled) play(choice.moves[0].text);
    };
  }

  draw({ scene, choices, open, over, log, ticket, setup }) {
    const hasNewRound = log.length > 0 && !setup;
    this.#drawPanels(scene.panels, hasNewRound);
    setText(this.result, scene.message?.text);
    this.result.className = over ? "" : (scene.message?.tone ?? "");
    setText(this.progress, over ? "" : scene.status);

    const choicesJson = JSON.stringify(choices);
    if (choicesJson !== this.choicesJson) this.#buildTiles(choices);
    this.choicesJson = choicesJson;
    this.canMove = open;
    // The choice stays selected until the server has it, which changes the ticket.
    if (this.ticket && ticket !== this.ticket) this.#clearSelection();
    this.ticket = ticket;
    // A setup follows a reconnection, and the filter's query may have been lost.
    if (setup && this.isFinding) this.#applyFilter();

    this.tiles.classList.toggle("locked", !open);
    this.tiles.disabled = over;
    this.playButton.hidden = over || this.setup.seat === null;
    this.playButton.disabled = !(open && this.#selectedChoice());
    this.#keepPlayInSight();
  }

  showHint({ move, message }) {
    const index = this.choices.findIndex(({ moves }) => moves[0]?.text === move);
    this.#clearSelection();
    this.hint = { choice: this.choices[index], message };
    this.#select(index);
    this.radios[index]?.focus({ preventScroll: true });
  }

  showMatches({ typed, labels }) {
    if (!this.isFinding || typed !== this.filter.value) return;
    this.isFinding = false;
    const indexByLabel = new Map(this.choices.map(({ label }, index) => [label, index]));
    const places = labels.map((label) => indexByLabel.get(label));
    this.#showOnly(places);
    this.#select(this.canMove ? places[0] : -1);
    if (this.playWhenFound) this.form.requestSubmit();
  }

  defaultFocus() {
    if (this.tiles.hidden) return this.result;
    // Focusing the filter would bring up a phone's keyboard.
    if (isTouchScreen()) return this.tiles;
    if (this.isLongList) return this.filter;
    return this.radios.find(({ disabled }) => !disabled) ?? this.tiles;
  }

  /** Long names can make the tiles too tall for the window. They then become a compact list. */
  #keepPlayInSight() {
    const bottom = this.form.getBoundingClientRect().bottom + scrollY;
    if (bottom > document.documentElement.clientHeight && !this.isLongList) {
      this.tiles.classList.add("tight");
    }
  }

  #drawPanels(panels, hasNewRound) {
    const inBooths = panels.filter(({ seat }) => seat !== null);
    for (const { seat, cells, caption, notes } of inBooths) {
      const [cell] = cells;
      const [face, label, noteList] = this.seats.stage(seat).children;
      drawFace(face, { ...cell, label: cell.text });
      setText(label, cell.label);
      drawNotes(noteList, [{ text: caption, tone: "accent" }, ...notes]);
      if (hasNewRound) animate(face, "grow");
    }
    const between = panels.filter(({ seat }) => seat === null);
    syncChildren(this.seats.between, between, makePanel, (element, panel) =>
      drawPanel(element, panel),
    );
  }

  #buildTiles(choices) {
    this.choices = choices;
    this.isLongList = choices.length > MAX_TILES;
    this.radios = choices.map((choice) => this.#makeRadio(choice));
    const tiles = choices.map((choice, index) => this.#makeTile(choice, this.radios[index]));
    const legend = make("legend", { className: "unseen" }, "Your choice");
    this.tiles.replaceChildren(legend, ...tiles, this.noMatches);
    this.tiles.classList.toggle("many", this.isLongList);
    // The tiles are made wide enough for the longest word.
    const words = choices.flatMap(({ label }) => label.split(" "));
    const longestWord = Math.max(5, ...words.map((word) => word.length));
    this.tiles.style.setProperty("--letters", String(longestWord));
    this.filter.hidden = !this.isLongList || this.setup.seat === null;
    this.filter.placeholder = `Filter these ${choices.length}`;
  }

  #makeRadio({ label, moves }) {
    const radio = make("input", {
      type: "radio",
      name: "choice",
      ariaLabel: label,
      disabled: !moves.length,
    });
    radio.onclick = (event) => {
      if (!this.canMove) event.preventDefault();
    };
    return radio;
  }

  #makeTile(choice, radio) {
    const tile = make("label", {}, radio);
    if (choice.picture) tile.append(makePicture(choice.picture));
    // A long list has no pictures, so it shows each choice's text, which has its emoji.
    const text = this.isLongList && choice.text ? choice.text : choice.label;
    tile.append(make("span", { dir: "auto" }, text));
    return tile;
  }

  #clearSelection() {
    this.hint = null;
    this.form.reset();
    this.#applyFilter();
    if (this.form.contains(document.activeElement))
      this.defaultFocus().focus({ preventScroll: true });
  }

  #selectedChoice() {
    return this.choices[this.radios.findIndex((radio) => radio.checked)];
  }

  // The server finds the choices that match, so that names match here as they do everywhere else.
  #applyFilter() {
    this.isFinding = this.filter.value.trim() !== "";
    this.playWhenFound = false;
    this.#select(-1);
    if (!this.isFinding) {
      this.#showOnly([...this.choices.keys()]);
    } else if (!this.findTimer) {
      this.findTimer = setTimeout(() => {
        this.findTimer = null;
        if (this.isFinding) this.sendQuery("find", { typed: this.filter.value });
      }, FIND_EVERY_MS);
    }
  }

  #showOnly(indexes) {
    const visible = new Set(indexes);
    for (const [index, radio] of this.radios.entries()) {
      radio.parentElement.hidden = !visible.has(index);
    }
    this.noMatches.hidden = indexes.length > 0;
  }

  /** An index of -1 selects nothing. */
  #select(selectedIndex) {
    for (const [index, radio] of this.radios.entries()) {
      radio.checked = index === selectedIndex && !radio.disabled;
    }
    // This scrolls only the list. scrollIntoView would move the page under a phone's keyboard.
    const tile = this.radios[selectedIndex]?.parentElement;
    if (tile) this.tiles.scrollTop = tile.offsetTop - SCROLL_MARGIN;
    this.#showSelection();
  }

  async #showSelection() {
    const choice = this.#selectedChoice();
    this.playButton.disabled = !(this.canMove && choice);
    let lines = [];
    if (this.hint && this.hint.choice === choice) {
      lines = [this.hint.message];
    } else if (choice?.help) {
      lines = [choice.help];
    } else if (choice && this.isLongList) {
      lines = await lookUp(choice.label).catch(() => []);
    }
    // Something else may have been selected while the server was answering.
    if (choice === this.#selectedChoice()) setParagraphs(this.help, lines);
    this.#keepPlayInSight();
  }
}
