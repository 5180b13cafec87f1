// The dialogs: the rules, the background, a game's own pages, the help, inviting and the settings.

import { byId, make, setText, svgUrl, syncChildren } from "./dom.js";

export const UNREACHABLE = "The server cannot be reached.";
// Rules with at least this many characters get a filter.
const LONG_RULES_LENGTH = 2000;
const LOOPBACK_HOST = /^(localhost|127\.[\d.]+|\[::1\])$/;
const LEADING_SYMBOLS = /^[^\p{L}\p{N}]+/u;

const fetchJson = (url) => fetch(url).then((response) => response.json());

/** The address of something about the game that this page's room is playing. */
function gameUrl(part) {
  const code = new URLSearchParams(location.search).get("room") ?? "";
  return `rooms/${encodeURIComponent(code)}/game/${part}`;
}

export const lookUp = (name) => fetchJson(gameUrl(`topic?name=${encodeURIComponent(name)}`));

function openDialog(id) {
  const dialog = byId(id);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".body").scrollTop = 0;
}

/** Resolves to whether the guest agreed. */
export function askToConfirm(question, yesLabel) {
  const dialog = byId("question");
  setText(byId("question-text"), question);
  setText(byId("yes"), yesLabel);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}

export function setUpDialogs({ code, currentRoom, sendAction, notify }) {
  const bind = (buttonId, dialogId, prepare) => {
    byId(buttonId).onclick = async () => {
      try {
        await prepare(currentRoom());
        openDialog(dialogId);
      } catch {
        notify(UNREACHABLE);
      }
    };
  };
  bind("open-rules", "rules", prepareRules);
  bind("open-background", "background", prepareBackground);
  bind("open-help", "help", prepareHelp);
  bind("open-invite", "invite", (room) => prepareInvitation(code, room));
  bind("invite-now", "invite", (room) => prepareInvitation(code, room));
  bind("open-settings", "settings", () => prepareSettings(currentRoom, sendAction));
  for (const button of document.querySelectorAll("dialog .close")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }
}

async function prepareBackground() {
  const { background } = await fetchJson(gameUrl("rules"));
  setText(byId("background-text"), background);
}

async function prepareHelp() {
  const { about } = await fetchJson("menu");
  setText(byId("about"), about.join("\n"));
}

function drawCells(parent, cells) {
  parent.replaceChildren(...cells.map(makeParagraph));
}

function makeParagraph({ label, picture, tone }) {
  // The no-break space keeps an empty line from collapsing.
  const paragraph = make("p", { className: tone }, make("span", {}, label || "\u00a0"));
  if (picture) {
    paragraph.classList.add("pictured");
    paragraph.prepend(make("img", { src: svgUrl(picture), alt: "" }));
  }
  return paragraph;
}

export function showPage(title, cells) {
  setText(byId("page-title"), title);
  drawCells(byId("page-text"), cells);
  openDialog("page");
}

// A name may occur in half of all the lines, so those that begin with it are preferred.
function filterRules(rules, typed) {
  const query = typed.toLowerCase();
  const containing = rules.filter(({ label }) => label.toLowerCase().includes(query));
  const starting = containing.filter(({ label }) =>
    label.toLowerCase().replace(LEADING_SYMBOLS, "").startsWith(query),
  );
  return starting.length ? starting : containing;
}

// This is for rules so long that the server sends only their beginning.
async function lookUpRules(typed) {
  const lines = await lookUp(typed).catch(() => [UNREACHABLE]);
  return lines.map((label) => ({ label, tone: "" }));
}

async function prepareRules({ match, rulesTitle }) {
  const { rules, more: isTruncated, diagram } = await fetchJson(gameUrl("rules"));
  setText(byId("rules-title"), rulesTitle);
  const filter = byId("rules-filter");
  const allText = rules.map(({ label }) => label).join("");
  filter.value = "";
  filter.hidden = !isTruncated && allText.length < LONG_RULES_LENGTH;
  filter.oninput = async () => {
    const typed = filter.value.trim();
    const cells = typed && isTruncated ? await lookUpRules(typed) : filterRules(rules, typed);
    // More may have been typed while the server was answering.
    if (typed !== filter.value.trim()) return;
    if (!cells.length) cells.push({ label: "Nothing matches.", tone: "muted" });
    drawCells(byId("rules-text"), cells);
    byId("rules").querySelector(".body").scrollTop = 0;
  };
  drawCells(byId("rules-text"), rules);
  byId("diagram-link").hidden = !diagram;
  if (diagram) {
    // The browser would show the last game's diagram again if the address were the same.
    const url = gameUrl(`diagram.svg?match=${match}`);
    byId("diagram").src = url;
    byId("diagram-link").href = url;
    byId("dark-diagram").srcset = `${url}&dark`;
  }
}

function setOptions(select, labels) {
  syncChildren(select, labels, () => make("option"), setText);
}

/** Returns the URLs at which another device might reach this server. */
function reachableUrls(pageUrl, serverAddresses) {
  const urls = new Set([pageUrl]);
  // Behind a proxy, the page's own address is the only one that is right.
  const isDirect =
    LOOPBACK_HOST.test(location.hostname) || serverAddresses.includes(location.origin);
  if (isDirect) {
    for (const address of serverAddresses) urls.add(`${address}/`);
  }
  return [...urls].filter((url) => !LOOPBACK_HOST.test(new URL(url).hostname));
}

function prepareInvitation(code, { addresses, invitation }) {
  const pageUrl = new URL(".", location.href).href;
  const reachable = reachableUrls(pageUrl, addresses);
  const urls = reachable.length ? reachable : [pageUrl];
  const select = byId("address");
  const hosts = urls.map((url) => new URL(url).host);
  setOptions(select, hosts);
  byId("addresses").hidden = urls.length < 2;
  byId("only-here").hidden = reachable.length > 0;
  const showLink = () => {
    let link = `${urls[Math.max(select.selectedIndex, 0)]}?room=${code}`;
    if (invitation) link += `#seat=${invitation}`;
    byId("link").value = link;
    byId("qr").src = `rooms/${code}/qr.svg?link=${encodeURIComponent(link)}`;
    setText(byId("copy"), "Copy");
  };
  showLink();
  select.onchange = showLink;
  byId("copy").onclick = async () => {
    const copied = await copyText(byId("link"));
    setText(byId("copy"), copied ? "Copied" : "Copy it by hand");
  };
}

async function copyText(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Only https and localhost have navigator.clipboard, and a home network is neither.
    return document.execCommand("copy");
  }
}

/** Fills a menu with [value, label] pairs, and selects that value, or the first if it is missing. */
function fillMenu(select, options, value) {
  select.replaceChildren(...options.map(([key, label]) => new Option(label, key)));
  select.value = value;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

async function prepareSettings(currentRoom, sendAction) {
  const room = currentRoom();
  const { games, clocks } = await fetchJson("menu");
  const gameMenu = byId("game");
  const lengthMenu = byId("length");
  const botMenu = byId("bot");
  const clockMenu = byId("clock");

  const selectedGame = () => games[gameMenu.selectedIndex];
  const describeBot = () =>
    setText(byId("bot-summary"), selectedGame().bots[botMenu.selectedIndex][1]);
  const plainly = (word) => [word, word];
  const fillMenusForGame = (bot, length) => {
    const { bots, lengths } = selectedGame();
    const botOptions = bots.map(([name]) => plainly(name));
    fillMenu(lengthMenu, lengths.map(plainly), length);
    fillMenu(botMenu, botOptions, bot);
    describeBot();
  };

  const gameOptions = games.map(({ title }) => plainly(title));
  const clockOptions = [...new Set([...clocks, room.clock])].map((seconds) => [
    seconds,
    seconds ? `${seconds} seconds` : "No limit",
  ]);
  fillMenu(gameMenu, gameOptions, room.game);
  fillMenu(clockMenu, clockOptions, room.clock);
  fillMenusForGame(room.bot, room.length);

  gameMenu.onchange = () => {
    // The first bot is the game's default, and gives way to the new game's default.
    fillMenusForGame(botMenu.selectedIndex === 0 ? null : botMenu.value, lengthMenu.value);
  };
  botMenu.onchange = describeBot;
  byId("settings-form").onsubmit = async (event) => {
    event.preventDefault();
    const question = "Start a new match? This one and its score will be gone.";
    if (currentRoom().atStake && !(await askToConfirm(question, "End this match"))) return;
    sendAction("configure", {
      match: currentRoom().match,
      game: gameMenu.value,
      bot: botMenu.value,
      length: lengthMenu.value,
      clock: Number(clockMenu.value),
    });
    byId("settings").close();
  };
}
