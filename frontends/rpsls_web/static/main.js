// The page: it finds or opens a room, draws what the server sends, and sends what the guest does.

import { Booths } from "./booths.js";
import { CardScene } from "./cards.js";
import { setUpDialogs, showTells } from "./dialogs.js";
import { byId, fillText, keepPictures, make, picture, stored, write } from "./dom.js";
import { GestureScene } from "./gestures.js";
import { RoomSocket } from "./socket.js";
import { PlainScene } from "./plain.js";

const SCENES = { gestures: GestureScene, cards: CardScene, plain: PlainScene };
const RESULTS = { win: "Won", lose: "Lost", tie: "Drawn" };
const MOST_HISTORY = 200;
const NEWS_MS = 6000;

const status = make("p", { id: "status", role: "status" });
const rematch = make("button", { className: "main big", type: "button" }, "Rematch");
let socket, setup, booths, scene, ticket, usedTicket, newsTimer;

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
  else if (message.type === "hint") scene.hinted?.(message);
  else if (message.type === "tells") showTells(message);
  else if (message.type === "refusal") {
    usedTicket = null;
    if (scene.refused) scene.refused(message.message);
    else tell(message.message);
  } else tell(message.message);
}

function begin() {
  if (setup.token) socket.keepSeat(setup.token);
  usedTicket = null;
  document.title = setup.title;
  write(byId("title"), setup.title);
  write(byId("open-rules"), setup.rulesTitle);
  byId("room").dataset.kind = setup.kind;
  byId("history").replaceChildren();
  byId("open-settings").hidden = setup.seat !== 0;
  byId("stand").hidden = setup.seat !== 1;
  byId("reset").hidden = setup.seat === null;
  byId("open-tells").hidden = setup.seat === null || setup.kind !== "gestures";
  booths = new Booths(byId("booths"), setup);
  scene = new SCENES[setup.kind](byId("scene"), { setup, booths, status, rematch, play, send });
}

function draw(state) {
  keepPictures(state.pictures);
  if (state.setup) {
    setup = state.setup;
    begin();
  }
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
  fillText(byId("totals"), "li", state.scene.totals ?? []);
  booths.draw(state.booths);
  scene.draw(state);
  extendHistory(state.log);
}

function extendHistory(entries) {
  const history = byId("history");
  for (const { text, result } of entries) {
    const lamp = result ? [picture(setup.lamps[result], RESULTS[result])] : [];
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
  byId("open-tells").onclick = () => send("tells");
  byId("sit").onclick = () => send("sit");
  byId("stand").onclick = () => send("stand");
}
