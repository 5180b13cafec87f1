// The websocket to a room. It notices a connection that has died silently, and keeps reconnecting
// until the server says that it is closed.

import { browserStorage, randomHex, tabStorage } from "./dom.js";

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 3000;
const PING_AFTER_MS = 2500;
const REPLY_TIMEOUT_MS = 5000;
const CHECK_EVERY_MS = 500;
// A held key must not take the page past the server's limit on messages.
const IGNORE_REPEATS_MS = 400;
const MAX_SPARE_TOKENS = 8;
const NAME_KEY = "rpsls name";

/** The name that was typed in this tab, or else the last one that was typed in this browser. */
export const savedName = () => tabStorage.get(NAME_KEY) || browserStorage.get(NAME_KEY);

export function saveName(name) {
  tabStorage.set(NAME_KEY, name);
  browserStorage.set(NAME_KEY, name);
}

const tokenKey = (code) => `rpsls seat ${code}`;

/** A tab saves its own token, and the browser saves the tokens of all its tabs as spares. */
export function saveToken(code, token) {
  const key = tokenKey(code);
  tabStorage.set(key, token);
  if (!token) return;
  const saved = browserStorage.get(key).split(" ");
  const others = saved.filter((other) => other && other !== token);
  browserStorage.set(key, [token, ...others].slice(0, MAX_SPARE_TOKENS).join(" "));
}

export class RoomSocket {
  #socket;
  #failures = 0;
  #isClosed = false;
  #receivedAt = 0;
  /** @type {number | null} */
  #waitingSince = null;
  #lastSent = {};
  // By this the server knows that the page's earlier connection is dead.
  #pageId = randomHex(9);

  constructor(code, linkToken, { onMessage, onLost }) {
    this.code = code;
    // The seat's token. It is null for a watcher, and undefined while that is not known.
    this.token = linkToken ?? undefined;
    this.onMessage = onMessage;
    this.onLost = onLost;
    this.tokenKey = tokenKey(code);
    this.watchingKey = `${this.tokenKey} watching`;
    // The page makes its own token for a seat, so that it has it even if the reply is lost.
    const ownTokenKey = `${this.tokenKey} own`;
    this.ownToken = tabStorage.get(ownTokenKey) || randomHex(18);
    tabStorage.set(ownTokenKey, this.ownToken);
    this.#connect();
    setInterval(() => this.#checkConnection(), CHECK_EVERY_MS);
    // A watcher says hello again when another tab gets a seat, so that it can inherit that seat.
    window.onstorage = ({ key, oldValue, newValue }) => {
      const isNewSeat = key === this.tokenKey && !oldValue?.includes(newValue?.split(" ")[0] ?? "");
      if (!isNewSeat || this.token !== null || !this.#socket) return;
      this.#disconnect();
      this.#connect();
    };
  }

  /** With a null token, this guest is watching, and goes on watching after a reload. */
  rememberSeat(token) {
    const watching = token ? "" : "yes";
    saveToken(this.code, token ?? "");
    tabStorage.set(this.watchingKey, watching);
    // A browser that has a player in one tab is not marked as a watcher by another.
    if (token || !browserStorage.get(this.tokenKey)) browserStorage.set(this.watchingKey, watching);
    this.token = token;
  }

  /** Returns false if the socket is not open. */
  send(type, fields = {}) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    const text = JSON.stringify({ type, ...fields });
    const now = performance.now();
    const isRepeat = text === this.#lastSent.text && now - this.#lastSent.at < IGNORE_REPEATS_MS;
    if (isRepeat && type !== "find") return true;
    this.#lastSent = { text, at: now };
    this.#socket.send(text);
    return true;
  }

  #connect() {
    const url = new URL(`rooms/${encodeURIComponent(this.code)}/socket`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    this.#socket = new WebSocket(url);
    this.#waitingSince = performance.now();
    this.#lastSent = {};
    this.#socket.onopen = () => this.#sendHello();
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => this.#reconnect();
  }

  #sendHello() {
    const token = this.token ?? tabStorage.get(this.tokenKey);
    const wasWatching = Boolean(
      tabStorage.get(this.watchingKey) || browserStorage.get(this.watchingKey),
    );
    this.send("hello", {
      page: this.#pageId,
      name: savedName(),
      named: Boolean(tabStorage.get(NAME_KEY)),
      token,
      own: this.ownToken,
      spare: browserStorage.get(this.tokenKey),
      watching: !token && (wasWatching || this.token === null),
    });
  }

  #receive(message) {
    this.#failures = 0;
    this.#receivedAt = performance.now();
    this.#waitingSince = null;
    if (message.type === "closed") this.#isClosed = true;
    if (message.type !== "pong") this.onMessage(message);
  }

  #checkConnection() {
    if (this.#isClosed || !this.#socket) return;
    const now = performance.now();
    if (this.#waitingSince === null && now - this.#receivedAt > PING_AFTER_MS) {
      this.#waitingSince = now;
      this.send("ping");
    } else if (this.#waitingSince !== null && now - this.#waitingSince > REPLY_TIMEOUT_MS) {
      this.#reconnect();
    }
  }

  #disconnect() {
    this.#socket.onopen = null;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #reconnect() {
    this.#disconnect();
    if (this.#isClosed) return;
    this.#failures += 1;
    this.onLost(this.#failures);
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, MAX_RETRY_MS);
    setTimeout(() => this.#connect(), delay);
  }
}
