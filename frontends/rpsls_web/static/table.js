// The table layout, for card games. The player picks a card from the hand, and then one of the
// targets that light up.

import { isRepeatClick, isTouchScreen, make, setText, syncChildren } from "./dom.js";
import { drawFace, drawPanel, fitNotes, makeFace, makePanel } from "./panels.js";

const HOW_TO_PICK = "Pick a card from your hand.";
const HOW_TO_CHOOSE = "Press a button to choose it.";
const CARD_KEYS = "1234567890";
const ENDS_WITH_PUNCTUATION = /[\p{Terminal_Punctuation}…]["'”’)]*$/u;

export class Table {
  /**
   * The index of the choice that the player has picked up, or null.
   * @type {any}
   */
  pickedIndex = null;
  /**
   * The text of the move that a hint points at, or null.
   * @type {string | null}
   */
  hintedMove = null;
  /** The log entries of the other side's latest turn. */
  theirTurn = [];

  constructor(parent, { setup, status, rematch, hint, play }) {
    this.setup = setup;
    this.play = play;
    this.sides = make("div", { className: "sides" });
    this.lastTurn = make("p", { id: "last-turn", role: "status", tabIndex: 0 });
    this.message = make("p", { id: "message", role: "status", tabIndex: 0 });
    this.hand = make("div", {
      className: "hand",
      role: "group",
      ariaLabel: "Your hand",
      tabIndex: -1,
    });
    this.options = make("div", { className: "options" });
    // Every part of the tray has a fixed place, so that nothing moves under a finger.
    const buttons = make("div", { className: "buttons" }, this.options, rematch, hint);
    const tray = make(
      "div",
      { className: "tray" },
      this.lastTurn,
      status,
      this.message,
      this.hand,
      buttons,
    );
    parent.replaceChildren(this.sides, tray);
    new ResizeObserver(() => this.#fitNotes()).observe(this.sides);
    document.onkeydown = (event) => {
      if (tray.isConnected) this.#onKeyDown(event);
    };
  }

  defaultFocus() {
    return this.hand;
  }

  draw({ scene, choices, open, ticket, log, booths, setup }) {
    if (ticket !== this.ticket || !open) this.#clearPick();
    // A game need not log every move, but each of the player's moves uses up a ticket.
    if (ticket !== this.ticket) this.movedLast = true;
    this.scene = scene;
    this.choices = choices;
    this.canMove = open;
    this.ticket = ticket;
    // With a setup, the server sends the log again from its start.
    if (setup) this.theirTurn = [];
    this.#trackTheirTurn(log);
    this.#drawTheirTurn(booths);
    this.#redraw();
  }

  showRefusal(message) {
    this.#showMessage(message, "lose");
  }

  showHint({ move, message }) {
    const index = this.choices.findIndex(({ moves }) => moves.some(({ text }) => text === move));
    if (index < 0) return;
    this.#pick(index, move);
    this.#showMessage(message, "accent");
  }

  #trackTheirTurn(entries) {
    for (const entry of entries) {
      // An entry with no seat, such as a round's result, is not part of a turn and stands alone.
      const hasSeat = entry.seat !== null;
      const isOwn = hasSeat && entry.seat === this.setup.seat;
      if (!isOwn) {
        const startsNewTurn = this.movedLast || !hasSeat || entry.seat !== this.theirTurn[0]?.seat;
        if (startsNewTurn) this.theirTurn = [];
        this.theirTurn.push(entry);
      }
      this.movedLast = isOwn;
    }
  }

  // The other side's whole turn stays in sight while the player makes theirs.
  #drawTheirTurn(booths) {
    const entries = this.theirTurn;
    const [first] = entries;
    if (entries.length > 1 && entries.every(({ brief }) => brief)) {
      const moves = entries.map(({ brief }) => brief).join("; ");
      setText(this.lastTurn, `${booths[first.seat].name}: ${moves}.`);
    } else {
      setText(this.lastTurn, entries.map(({ text }) => text).join(" "));
    }
    this.lastTurn.className = first?.tone ?? "";
  }

  #onKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, select, dialog")) return;
    const index = CARD_KEYS.indexOf(event.key);
    if (event.key === "Escape" && this.pickedIndex !== null) {
      const card = this.hand.querySelectorAll("button")[this.pickedIndex];
      this.#clearPick();
      this.#redraw();
      card.focus({ preventScroll: true });
    } else if (index in this.choices) {
      this.#pick(index);
    }
  }

  #clearPick() {
    this.pickedIndex = null;
    this.hintedMove = null;
  }

  #redraw() {
    this.isAskingWhich = false;
    const choice = this.choices[this.pickedIndex];
    let moves = choice?.moves ?? [];
    if (this.hintedMove) moves = moves.filter(({ text }) => text === this.hintedMove);
    syncChildren(this.sides, this.scene.panels, makePanel, (element, panel, panelIndex) => {
      this.#drawSide(element, panel, panelIndex, choice?.panel === panelIndex ? moves : []);
    });
    this.#drawHand();
    this.#drawOptions(choice && isOneStep(choice) ? [] : moves.filter((move) => !move.cell));
    if (choice) this.#describeChoice(choice, moves);
    else this.#showPrompt();
    this.#fitNotes();
  }

  /** Draws a panel, and marks as targets the cells at which these moves aim. */
  #drawSide(element, panel, panelIndex, moves) {
    element.classList.toggle("own", panel.seat === (this.setup.seat ?? 0));
    const buttons = drawPanel(element, panel, "button").children;
    for (const [index, cell] of panel.cells.entries()) {
      const button = buttons[index];
      const move = moves.find((candidate) => candidate.cell === cell.name);
      const isTarget = move !== undefined;
      if (isTarget) button.ariaLabel += ", target";
      button.classList.toggle("target", isTarget);
      button.tabIndex = isTarget ? 0 : -1;
      button.onclick = () => this.#aim(panelIndex, cell.name);
      const hasPreview = move?.preview && !this.hintedMove;
      button.onfocus = hasPreview ? () => this.#showPreview(move) : null;
      button.onpointerenter = button.onfocus;
    }
  }

  #drawHand() {
    const makeCard = (index) =>
      makeFace("button", { onclick: (event) => this.#onCardClick(event, index) });
    syncChildren(this.hand, this.choices, makeCard, (button, card, index) => {
      drawFace(button, card);
      const isUnplayable = this.canMove && !card.moves.length;
      button.ariaLabel = isUnplayable ? `${card.label}, not playable` : card.label;
      button.ariaPressed = String(index === this.pickedIndex);
    });
  }

  /** Draws a button for each move. */
  #drawOptions(moves) {
    const makeButton = () => make("button", { className: "main" });
    syncChildren(this.options, moves, makeButton, (button, move) => {
      setText(button, move.label ?? move.text);
      button.onclick = (event) => {
        // The second half of a double tap must not play what the first has only just offered.
        if (!isRepeatClick(event)) this.#playMove(move.text);
      };
    });
  }

  #showPrompt() {
    const { scene } = this;
    const parts = [];
    // The message may be on show already, as the end of the other side's turn.
    const message = scene.message?.text ?? "";
    if (!this.theirTurn.at(-1)?.text.startsWith(message)) parts.push(message);
    if (this.canMove) parts.push(scene.prompt, this.#howToPick());
    else parts.push(...scene.ending.slice(1).map(({ text }) => text));
    this.#showMessage(joinSentences(parts.filter(Boolean)));
  }

  #describeChoice({ label, help = "" }, moves) {
    if (!moves.length) {
      this.#showMessage(`${label} cannot be played now: ${help}`, "lose");
    } else if (moves.some((move) => move.cell)) {
      this.#showMessage(`${label}: ${help} Now choose a marked target.`);
    } else {
      this.#showMessage(`${label}: ${help}`);
    }
  }

  #showPreview(move) {
    // "Which one?" stays up for as long as its answers do.
    if (this.isAskingWhich) return;
    // A preview is the choice's help, made exact for one target.
    const { label } = this.choices[this.pickedIndex];
    const joint = move.preview.startsWith(move.cell) ? " at " : ": ";
    this.#showMessage(label + joint + move.preview);
  }

  #fitNotes() {
    for (const panel of this.sides.children) fitNotes(panel);
  }

  #howToPick() {
    return this.choices.some(({ picture }) => picture) ? HOW_TO_PICK : HOW_TO_CHOOSE;
  }

  #showMessage(text, tone = "") {
    setText(this.message, text);
    this.message.className = tone;
  }

  #onCardClick(event, index) {
    // The second half of a double tap must not play whatever has taken a text button's place.
    if (isRepeatClick(event) && !this.choices[index].picture) return;
    this.#pick(index);
  }

  #pick(index, hintedMove = null) {
    if (!this.canMove) return;
    const choice = this.choices[index];
    // A hint only points at a button, and does not press it.
    if (isOneStep(choice) && !hintedMove) {
      this.#playMove(choice.moves[0].text);
      return;
    }
    this.pickedIndex = index;
    this.hintedMove = hintedMove;
    this.#redraw();
    const firstTarget =
      this.options.querySelector("button") ??
      this.sides.querySelector(".target") ??
      this.hand.querySelectorAll("button")[index];
    // On a touch screen, a focus ring on the first target would look like a suggestion.
    if (hintedMove || !isTouchScreen()) firstTarget?.focus({ preventScroll: true });
  }

  #aim(panelIndex, cellName) {
    if (!this.canMove) return;
    const choice = this.choices[this.pickedIndex];
    if (!choice) {
      this.showRefusal(this.#howToPick());
      return;
    }
    // For each panel and cell, the server has sent the moves, or the reason why there are none.
    const panelAims = choice.aims[panelIndex];
    const movesOrReason = typeof panelAims === "string" ? panelAims : panelAims[cellName];
    if (typeof movesOrReason === "string") this.showRefusal(movesOrReason);
    else this.#playOrAsk(movesOrReason);
  }

  #playOrAsk(moves) {
    if (moves.some(({ text }) => text === this.hintedMove)) {
      this.#playMove(this.hintedMove);
    } else if (moves.length === 1) {
      this.#playMove(moves[0].text);
    } else {
      this.isAskingWhich = true;
      this.#showMessage("Which one?");
      this.#drawOptions(moves);
      this.options.querySelector("button")?.focus({ preventScroll: true });
    }
  }

  #playMove(text) {
    this.play(text);
    this.hand.focus({ preventScroll: true });
  }
}

/** A text button with one move and no target says what it does, so it needs no second step. */
function isOneStep({ picture, moves }) {
  return !picture && moves.length === 1 && !moves[0].cell;
}

/** Adds a full stop wherever one part would otherwise run on into the next. */
function joinSentences(parts) {
  let text = "";
  for (const part of parts) {
    if (text) text += ENDS_WITH_PUNCTUATION.test(text) ? " " : ". ";
    text += part.trim();
  }
  return text;
}
