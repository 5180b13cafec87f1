// A scene's panel: a title and a caption, cells in a grid, and notes.

import { fill, make, picture, show, write } from "./dom.js";

// A cell or a choice is its picture, or with none its words.
export const makeFace = (tag, properties) => make(tag, properties, picture(), make("span"));

export function drawFace(element, { picture: key, label }) {
  const [image, words] = element.children;
  image.hidden = !key;
  if (key) show(image, key);
  write(words, key ? "" : label);
  element.classList.toggle("wordy", !key);
}

export function drawNotes(list, notes) {
  fill(list, notes.filter(({ text }) => text), () => make("li"), (item, { text, tone }) => {
    write(item, text);
    item.className = tone ?? "";
  });
}

export function makePanel() {
  const heading = make("div", { className: "heading" }, make("h2"), make("p", { className: "quiet" }));
  const parts = [heading, make("div", { className: "grid" }), make("ul", { className: "notes" })];
  return make("section", { className: "side panel" }, ...parts);
}

// Gives the grid, whose children are the cells.
export function drawPanel(element, panel, cellTag = "div") {
  const [{ children: [title, caption] }, grid, notes] = element.children;
  write(title, panel.title);
  title.className = panel.tone ?? "";
  element.ariaLabel = panel.title;
  write(caption, panel.caption);
  drawNotes(notes, panel.notes);
  grid.style.setProperty("--columns", panel.columns);
  fill(grid, panel.cells, () => makeFace(cellTag, cellTag === "div" ? { role: "img" } : {}), (face, cell) => {
    drawFace(face, cell);
    face.ariaLabel = cell.label;
  });
  return grid;
}
