// The page's entry point. It finds or opens a room, draws what the server sends, and sends what the
// guest does.
//
// A layout draws the game itself. Each has draw(state), and defaultFocus(), which returns where the
// keyboard's focus goes when the element that had it is gone. Its showHint shows a hint until the
// ticket changes. It may also have showMatches and showRefusal.
// updates.py builds the state.

import { Booths } from "./booths.js";
import { drawControls, setUpControls } from "./controls.js";
import { setUpDialogs, showPage, UNREACHABLE } from "./dialogs.js";
import { byId, cachePictures, make, makePicture, setText, syncChildren } from "./dom.js";
import { Outbox } from "./outbox.js";
import { Plain } from "./plain.js";
import { Seats } from "./seats.js";
import { RoomSocket, saveToken } from "./socket.js";
import { Table } from "./table.js";

const LAYOUTS = { booths: Booths, table: Table, plain: Plain };
const RESULT_LABELS = { win: "Won", lose: "Lost", tie: "Tied" };
const MAX_HISTORY = 200;
const NOTICE_MS = 4000;
const NOTICE_MS_PER_LETTER = 60;
// The tap or the Enter that ended a match may come twice, and must not start a rematch.
const REMATCH_DELAY_MS = 1000;

// Every layout has these three, and each puts them in its own place.
const status = make("p", { id: "status", role: "status", tabIndex: -1 });
const rematch = make("button", { className: "main big", type: "button" }, "Rematch");
const hint = make("button", { type: "button", onclick: askForHint }, "Hint");

let socket, outbox, seats, layout;
// The latest state. The server sends the setup and the choices only when they change.
let state, setup, choices;

/** Asks the server for something, such as a hint. It is dropped if the connection is lost. */
function sendQuery(type, fields) {
  if (!socket.send(type, fields)) notify("The connection is lost. Try again when it is back.");
}

/** Does something in the room. It is sent again until the server confirms it. */
function sendAction(type, fields) {
  outbox.add(type, fields);
  drawStatus();
}

function askForHint() {
  sendQuery("hint", { ticket: state.ticket });
}

function play(move) {
  sendAction("move", { ticket: state.ticket, move });
}

function drawStatus() {
  byId("room").classList.toggle("sending", outbox.has("move"));
  if (outbox.has("move")) setText(status, "Sending your move…");
  else if (outbox.actions.some(({ type }) => type !== "rename")) setText(status, "Sending…");
  else setText(status, state.status);
}

/** Shows a notice for a few seconds. Each has its own timer, so that none hides another. */
function notify(message) {
  const news = byId("news");
  const text = `${message} `;
  for (const earlier of [...news.children]) {
    if (earlier.textContent === text) earlier.remove();
  }
  const notice = make("span", {}, text);
  news.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS + NOTICE_MS_PER_LETTER * message.length);
}

function showClosed(reason) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  byId("room").hidden = true;
  byId("offline").hidden = true;
  byId("ended").hidden = false;
  byId("ended").prepend(make("h1", {}, "rpsls"));
  let text = reason;
  if (outbox && !outbox.isEmpty) {
    text += " What you last did may not have arrived.";
    outbox.clear();
  }
  setText(byId("ended-why"), text);
}

function showOffline(failures) {
  let text = "The connection is lost. Trying again…";
  if (failures > 3) text += " The server may have stopped, or be full.";
  byId("offline").hidden = false;
  seats?.stopClocks();
  setText(byId("offline"), text);
}

function handleMessage(message) {
  switch (message.type) {
    case "state":
      draw(message);
      break;
    case "done":
      outbox.remove(({ id }) => id === message.id);
      drawStatus();
      break;
    case "closed":
      showClosed(message.message);
      break;
    case "hint":
      // The player may have moved while the adviser was thinking.
      if (message.ticket === state.ticket && !outbox.has("move")) layout.showHint(message);
      break;
    case "find":
      layout.showMatches?.(message);
      break;
    case "page":
      showPage(new Map(setup.pages).get(message.word), message.cells);
      break;
    case "refusal":
      if (layout.showRefusal) layout.showRefusal(message.message);
      else notify(message.message);
      break;
    default:
      notify(message.message);
  }
}

/** A setup comes with a new match, a change of seat, or a reconnection. */
function applySetup(newSetup) {
  const isSameMatch = setup?.match === newSetup.match && setup.seat === newSetup.seat;
  const friendHasJoined = setup && !isSameMatch && !state.emptySeat;
  if (friendHasJoined) byId("invite").close();
  if (setup?.title !== newSetup.title || setup.game !== newSetup.game) {
    for (const id of ["rules", "background", "page"]) byId(id).close();
  }
  setup = newSetup;
  socket.rememberSeat(setup.token);
  document.title = setup.title;
  setText(byId("title"), setup.title);
  setText(byId("open-rules"), setup.rulesTitle);
  byId("open-background").hidden = !setup.hasBackground;
  byId("history").replaceChildren();
  byId("pages").replaceChildren(...setup.pages.map(makePageButton));
  // After a reconnection the layout stays, with whatever the player had selected.
  if (!isSameMatch) buildLayout(state.scene.layout);
  outbox.resend();
}

function makePageButton([word, title]) {
  return make("button", { onclick: () => sendQuery("page", { word }) }, title);
}

function buildLayout(kind) {
  byId("room").dataset.layout = kind;
  seats?.stopClocks();
  seats = new Seats(byId("booths"), setup);
  const Layout = LAYOUTS[kind];
  // The buttons that start a match are at the foot of a phone's page, and the game is at its top.
  scrollTo(0, 0);
  layout = new Layout(byId("scene"), { setup, seats, status, rematch, hint, play, sendQuery });
}

function draw(newState) {
  const focused = document.activeElement;
  const hasJustEnded = newState.over && state && !state.over;
  if (hasJustEnded) delayRematch();
  state = newState;
  choices = state.choices ?? choices;
  cachePictures(state.pictures ?? {});
  outbox.remove(isOvertaken);
  if (state.setup) applySetup(state.setup);

  byId("room").hidden = false;
  byId("offline").hidden = true;
  byId("room").classList.toggle("over", state.over);
  drawStatus();
  drawControls(setup, state);
  syncChildren(byId("totals"), state.scene.totals, () => make("li"), drawTotal);
  rematch.hidden = !state.over || setup.seat === null;
  setText(rematch, rematchLabel());
  hint.hidden = !setup.hints || state.over;
  hint.ariaDisabled = String(!state.open);
  seats.draw(state.booths);
  layout.draw({ ...state, choices });
  extendHistory(state.log);
  restoreFocus(focused);
}

/** Whether an action has been done already, or is for a turn or a match that has gone. */
function isOvertaken({ type, ticket, match }) {
  if (type === "move") return ticket !== state.ticket;
  if (type === "resign" && state.over) return true;
  return match !== undefined && match !== (state.setup ?? setup).match;
}

function rematchLabel() {
  if (state.offer === null) return "Rematch";
  return state.offer === setup.seat ? "Rematch offered" : "Accept rematch";
}

function delayRematch() {
  rematch.disabled = true;
  setTimeout(() => {
    rematch.disabled = false;
  }, REMATCH_DELAY_MS);
}

/** Moves the keyboard's focus if the element that had it before drawing can no longer be used. */
function restoreFocus(focused) {
  // The status has the focus only at the end of a match.
  const hasRestarted = focused === status && !state.over;
  const isLost = focused !== document.body && !isUsable(focused);
  if (!hasRestarted && !isLost) return;
  const element = state.over ? status : layout.defaultFocus();
  element.focus({ preventScroll: true });
}

function isUsable(element) {
  return element.isConnected && !element.matches(":disabled") && element.offsetParent !== null;
}

function drawTotal(item, { text, seat, tone }) {
  setText(item, text);
  item.className = `${tone ?? ""} ${sideOf(seat)}`;
}

// On a narrow screen each seat's totals stand under its own booth.
function sideOf(seat) {
  if (seat === null) return "both";
  return seat === (setup.seat ?? 0) ? "left" : "right";
}

function extendHistory(entries) {
  const list = byId("history");
  for (const { text = "", brief = text, tone = "" } of entries) {
    const item = make("li", {}, make("span", {}, state.scene.layout === "booths" ? brief : text));
    if (tone in RESULT_LABELS) item.prepend(makePicture(setup.lamps[tone], RESULT_LABELS[tone]));
    else item.className = tone;
    list.prepend(item);
  }
  while (list.children.length > MAX_HISTORY) list.lastElementChild.remove();
}

/** Returns the new room's code, or null after showing why there is no room. */
async function openRoom() {
  const response = await fetch("rooms", { method: "POST" }).catch(() => null);
  if (!response?.ok) {
    showClosed(response ? await response.text() : UNREACHABLE);
    return null;
  }
  const { room } = await response.json();
  return room;
}

function joinRoom(code) {
  const linkToken = new URLSearchParams(location.hash.slice(1)).get("seat");
  if (linkToken) saveToken(code, linkToken);
  // The token leaves the address bar, so that the address is safe to pass on.
  history.replaceState(null, "", `?room=${encodeURIComponent(code)}`);
  window.onhashchange = () => location.reload();
  socket = new RoomSocket(code, linkToken, { onMessage: handleMessage, onLost: showOffline });
  outbox = new Outbox(code, socket);
  const currentRoom = () => ({ ...setup, ...state });
  setUpDialogs({ code, currentRoom, sendAction, notify });
  setUpControls({ code, currentRoom, sendAction, rematch });
}

byId("retry").onclick = () => location.reload();
const code = new URLSearchParams(location.search).get("room") || (await openRoom());
if (code) joinRoom(code);
