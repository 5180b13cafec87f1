// The page: it finds or opens a room, draws what the server sends, and sends what the guest does.

import { Booths } from "./booths.js";
import { setUpDialogs, showPage } from "./dialogs.js";
import { byId, fillText, keepPictures, make, picture, stored, write } from "./dom.js";
import { Seats } from "./seats.js";
import { Table } from "./table.js";
import { RoomSocket } from "./socket.js";
import { Plain } from "./plain.js";

const LAYOUTS = { booths: Booths, table: Table, plain: Plain };
const RESULTS = { win: "Won", lose: "Lost", tie: "Drawn" };
const MOST_HISTORY = 200;
const NEWS_MS = 6000;

const status = make("p", { id: "status", role: "status" });
const rematch = make("button", { className: "main big", type: "button" }, "Rematch");
const hint = make("button", { type: "button", onclick: () => send("hint") }, "Hint");
let socket, setup, seats, layout, choices, ticket, usedTicket, newsTimer;

const send = (type, fields) => socket.send(type, fields);

function play(move) {
  if (ticket === usedTicket) return;
  usedTicket = ticket;
  send("move", { ticket, move });
}

function tell(message) {
  write(byId("news"), message);
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => write(byId("news"), ""), NEWS_MS);
}

function end(reason) {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  byId("room").hidden = byId("offline").hidden = document.querySelector("nav").hidden = true;
  byId("ended").hidden = false;
  write(byId("ended-why"), reason);
}

function lost(failures) {
  const doubt = failures > 3 ? " The server may have stopped; if so, this room is gone." : "";
  byId("offline").hidden = false;
  write(byId("offline"), `The connection is lost. Trying again…${doubt}`);
  byId("room").inert = true;
}

function heard(message) {
  if (message.type === "state") draw(message);
  else if (message.type === "closed") end(message.message);
  else if (message.type === "hint" && layout.hinted) layout.hinted(message);
  else if (message.type === "page") showPage(new Map(setup.pages).get(message.word), message.cells);
  else if (message.type === "refusal") {
    usedTicket = null;
    if (layout.refused) layout.refused(message.message);
    else tell(message.message);
  } else tell(message.message);
}

function begin(kind) {
  if (setup.token) socket.keepSeat(setup.token);
  usedTicket = null;
  document.title = setup.title;
  write(byId("title"), setup.title);
  write(byId("open-rules"), setup.rulesTitle);
  byId("room").dataset.layout = kind;
  byId("history").replaceChildren();
  byId("open-settings").hidden = setup.seat !== 0;
  byId("stand").hidden = setup.seat !== 1;
  byId("reset").hidden = setup.seat === null;
  const pageButton = ([word, title]) => make("button", { onclick: () => send("page", { word }) }, title);
  byId("pages").replaceChildren(...setup.pages.map(pageButton));
  seats = new Seats(byId("booths"), setup);
  layout = new LAYOUTS[kind](byId("scene"), { setup, seats, status, rematch, hint, play });
}

function draw(state) {
  keepPictures(state.pictures);
  if (state.setup) {
    setup = state.setup;
    begin(state.scene.layout);
  }
  choices = state.choices ?? choices;
  ticket = state.ticket;
  byId("room").hidden = byId("room").inert = document.querySelector("nav").hidden = false;
  byId("offline").hidden = true;
  write(byId("sign"), state.sign);
  byId("signboard").hidden = !state.sign;
  byId("invite-now").hidden = !state.emptySeat || setup.seat === null;
  byId("sit").hidden = !state.emptySeat || setup.seat !== null;
  if (!state.emptySeat && state.setup) byId("invite").close();
  write(status, state.status);
  write(byId("watchers"), state.watchers ? `${state.watchers} watching` : "");
  rematch.hidden = !state.over || setup.seat === null;
  byId("record").hidden = !state.record;
  fillText(byId("totals"), "li", state.scene.totals.map(({ text }) => text));
  hint.hidden = !(setup.hints && state.open);
  seats.draw(state.booths);
  layout.draw({ ...state, choices });
  extendHistory(state.log);
}

function extendHistory(entries) {
  const history = byId("history");
  for (const { text, tone } of entries) {
    const lamp = tone in RESULTS ? [picture(setup.lamps[tone], RESULTS[tone])] : [];
    history.prepend(make("li", {}, ...lamp, make("span", {}, text)));
  }
  while (history.children.length > MOST_HISTORY) history.lastElementChild.remove();
}

async function openRoom() {
  const reply = await fetch("rooms", { method: "POST" }).catch(() => null);
  if (!reply?.ok) return end(reply ? await reply.text() : "The server cannot be reached.");
  const { room } = await reply.json();
  history.replaceState(null, "", `?room=${room}`);
  return room;
}

byId("retry").onclick = () => location.reload();
const code = new URLSearchParams(location.search).get("room") || (await openRoom());
if (code) {
  socket = new RoomSocket(code, { heard, lost });
  setUpDialogs({ code, current: () => setup, send, tell });
  byId("record").href = `rooms/${encodeURIComponent(code)}/record.json`;
  byId("name").value = stored("localStorage", "rpsls name");
  byId("naming").onsubmit = (event) => {
    event.preventDefault();
    stored("localStorage", "rpsls name", byId("name").value);
    send("rename", { name: byId("name").value });
  };
  rematch.onclick = byId("reset").onclick = (event) => {
    const shared = rematch.hidden && byId("history").children.length && byId("invite-now").hidden;
    if (event.detail > 1 || (shared && !confirm("Start again? This clears the score for both of you."))) return;
    send("reset", { match: setup.match });
  };
  byId("sit").onclick = () => send("sit");
  byId("stand").onclick = () => send("stand");
}
