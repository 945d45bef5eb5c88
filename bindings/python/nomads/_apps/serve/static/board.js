// Choosing a move by clicking its spots in any order, or its button.
import { byId, element } from "./common.js";
import { reveal, showPicture } from "./panels.js";

const MOST_BUTTONS = 8; // for a kind of move that can also be clicked on the board
const CLEAR_OF_BORDER = 4.5;

let moves = [];
let picked = [];
let play;
let otherwise;

const spots = () => [...byId("board").querySelectorAll("[data-spot]")];

// `onOther` gets a click on a spot that no move has.
export function showBoard(picture, nextMoves, onMove, onOther) {
  showPicture(picture);
  const drawn = new Set(spots().map((spot) => spot.dataset.spot));
  moves = nextMoves.map((move) =>
    move.spots.every((spot) => drawn.has(spot)) ? move : { ...move, spots: [] },
  );
  [play, otherwise] = [onMove, onOther];
  choose([]);
}

const fitting = (wanted) => moves.filter((move) => wanted.every((spot) => move.spots.includes(spot)));

function click(spot) {
  if (spot && otherwise && !fitting([spot]).length) return otherwise(spot);
  if (picked.includes(spot) || !fitting([spot]).length) return choose([]);
  const wanted = fitting([...picked, spot]).length ? [...picked, spot] : [spot];
  const [move, other] = fitting(wanted);
  const isWhole = !other && move.spots.length === wanted.length;
  choose(isWhole ? [] : wanted);
  if (isWhole) play(move.text);
}

function choose(wanted) {
  picked = wanted;
  const open = new Set(fitting(picked).flatMap((move) => move.spots));
  for (const spot of spots()) {
    spot.classList.toggle("open", open.has(spot.dataset.spot));
    spot.classList.toggle("picked", picked.includes(spot.dataset.spot));
    spot.querySelector(":scope > .outline")?.remove();
    if (open.has(spot.dataset.spot)) spot.append(outlineOf(spot));
  }
  reveal(".open:not(.picked)");
  const byVerb = new Map();
  for (const move of fitting(picked)) {
    const verb = move.text.includes(" ") ? move.text.split(" ")[0] : "";
    byVerb.set(verb, [...(byVerb.get(verb) ?? []), move]);
  }
  byId("moves").replaceChildren(...[...byVerb].map(([verb, group]) => buttonsFor(verb, group)));
  if (picked.length) {
    const cancel = element("button", { onclick: () => choose([]) }, "Cancel");
    byId("moves").append(element("div", {}, cancel));
  }
}

function outlineOf(spot) {
  const outline = spot.querySelector(":scope > :not(title)").cloneNode();
  outline.classList.add("outline");
  // Hexes touch, so their outlines stay inside them. A box may have its owner's border.
  if (outline.tagName === "path") outline.setAttribute("transform", "scale(0.94)");
  if (outline.tagName === "rect" && outline.getAttribute("stroke-width")) {
    const growth = { x: -1, y: -1, width: 2, height: 2, rx: 1 };
    for (const [name, times] of Object.entries(growth)) {
      outline.setAttribute(name, Number(outline.getAttribute(name)) + times * CLEAR_OF_BORDER);
    }
  }
  return outline;
}

function buttonsFor(verb, group) {
  const row = element("div", {}, ...(verb ? [element("b", {}, verb)] : []));
  if (group.length > MOST_BUTTONS && !picked.length && group.every((move) => move.spots.length)) {
    row.append(element("span", { className: "faint" }, group[0].clicks ?? "click it on the board"));
    return row;
  }
  for (const { text } of group) {
    const properties = { value: text, ariaLabel: text, onclick: () => play(text) };
    row.append(element("button", properties, text.slice(verb.length).trim()));
  }
  return row;
}

byId("board").addEventListener("click", (event) => {
  click(event.target.closest("[data-spot]")?.dataset.spot);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose([]);
});
