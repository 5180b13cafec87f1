// The socket to a room. It reconnects by itself until the server says that it is over.

import { stored } from "./dom.js";

const LONGEST_WAIT_MS = 5000;

export class RoomSocket {
  #socket;
  #failures = 0;
  #over = false;
  #token;

  constructor(code, { heard, lost }) {
    Object.assign(this, { code, heard, lost });
    this.#token = stored("sessionStorage", `rpsls seat ${code}`);
    this.#connect();
  }

  keepSeat(token) {
    this.#token = token;
    for (const area of ["sessionStorage", "localStorage"]) {
      stored(area, `rpsls seat ${this.code}`, token);
    }
  }

  send(type, fields = {}) {
    if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(JSON.stringify({ type, ...fields }));
    }
  }

  #connect() {
    const address = new URL(`rooms/${encodeURIComponent(this.code)}/socket`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () =>
      this.send("hello", {
        name: stored("localStorage", "rpsls name"),
        token: this.#token,
        spare: stored("localStorage", `rpsls seat ${this.code}`),
      });
    this.#socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.#failures = 0;
      this.#over ||= message.type === "closed";
      this.heard(message);
    };
    this.#socket.onclose = () => {
      if (this.#over) return;
      this.lost(++this.#failures);
      setTimeout(() => this.#connect(), Math.min(250 * 2 ** this.#failures, LONGEST_WAIT_MS));
    };
  }
}
