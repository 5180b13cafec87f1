// The room's own controls: seats, the player's name, resigning and starting again.

import { askToConfirm } from "./dialogs.js";
import { byId, isRepeatClick, setText } from "./dom.js";
import { savedName, saveName } from "./socket.js";

const RENAME_DELAY_MS = 500;

export function setUpControls({ code, currentRoom, sendAction, rematch }) {
  // By default, a button asks first only while a match is under way.
  const bind = (button, type, question, shouldAsk = (room) => room.atStake) => {
    button.onclick = async (event) => {
      if (isRepeatClick(event)) return;
      const room = currentRoom();
      if (shouldAsk(room) && !(await askToConfirm(question, button.textContent))) return;
      sendAction(type, { match: room.match });
    };
  };
  const always = () => true;
  bind(rematch, "reset", "Start again?");
  bind(byId("reset"), "reset", "Start again? This match and its score will be gone.");
  bind(byId("resign"), "resign", "Give up this match? The other player wins it.", always);
  bind(byId("stand"), "stand", "Give up your seat? This ends the match for both of you.");
  bind(byId("sit"), "sit", "Take the seat? If the computer is playing it, that match ends.");
  bind(byId("free"), "free", "Free the other seat? This match and its score will be gone.");
  bind(
    byId("take-over"),
    "free",
    "Take over the room? Its maker loses their seat, and a new match begins.",
    always,
  );
  byId("record").href = `rooms/${encodeURIComponent(code)}/record.json`;
  setUpNameField(sendAction);
}

function setUpNameField(sendAction) {
  const field = byId("name");
  let sentName = savedName();
  let timer;
  const rename = () => {
    clearTimeout(timer);
    if (field.value === sentName) return;
    sentName = field.value;
    saveName(field.value);
    sendAction("rename", { name: field.value });
  };
  field.value = sentName;
  field.onchange = rename;
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(rename, RENAME_DELAY_MS);
  };
  byId("naming").onsubmit = (event) => {
    event.preventDefault();
    rename();
  };
}

export function drawControls({ seat, maker }, state) {
  const playing = seat !== null;
  const visibleById = {
    signboard: state.sign,
    "invite-now": playing && (state.emptySeat || state.invitation),
    sit: !playing && state.emptySeat,
    free: state.canFree && maker && !state.invitation,
    "take-over": state.canFree && !maker,
    "new-room": state.deserted,
    "open-settings": maker,
    stand: playing && !maker,
    reset: playing,
    resign: playing && state.atStake,
    record: state.over || state.hasRecord,
  };
  for (const [id, isVisible] of Object.entries(visibleById)) byId(id).hidden = !isVisible;
  setText(byId("sign"), state.sign);
  setText(byId("record"), state.over ? "Download this match" : "Download the previous match");
  setText(byId("watchers"), state.watchers ? `${state.watchers} watching` : "");
}
