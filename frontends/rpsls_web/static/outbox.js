// The guest's actions on their way to the server. Each is kept, even through a lost connection or a
// reload, until the server says that it is done.

import { randomHex, tabStorage } from "./dom.js";

export class Outbox {
  constructor(code, socket) {
    this.storageKey = `rpsls outbox ${code}`;
    this.socket = socket;
    this.actions = JSON.parse(tabStorage.get(this.storageKey) || "[]");
  }

  get isEmpty() {
    return this.actions.length === 0;
  }

  has(type) {
    return this.actions.some((action) => action.type === type);
  }

  // A second press of the same button adds nothing, but a new name replaces one that is waiting.
  add(type, fields = {}) {
    if (type !== "rename" && this.has(type)) return;
    const action = { type, ...fields, id: randomHex(6) };
    const others = this.actions.filter((other) => other.type !== type);
    this.#save([...others, action]);
    this.socket.send(type, action);
  }

  remove(isFinished) {
    this.#save(this.actions.filter((action) => !isFinished(action)));
  }

  clear() {
    this.#save([]);
  }

  resend() {
    for (const action of this.actions) this.socket.send(action.type, action);
  }

  #save(actions) {
    this.actions = actions;
    tabStorage.set(this.storageKey, JSON.stringify(actions));
  }
}
