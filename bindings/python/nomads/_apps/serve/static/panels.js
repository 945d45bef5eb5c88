// The picture, cut into its panels so that they flow to fit any screen, with legible text.
import { byId, element, shape } from "./common.js";

const LEAST_TEXT = 11.1; // pixels
const PADDING = 8; // round a panel, for the marks at its edge
const SIDE_PANEL = 354 + 2 * PADDING + 2;
const SCALES = { mostOfAll: 1.25, leastBeside: 0.85, leastWithDetail: 0.8, leastOfBadges: 0.9 };

const parsed = (picture) => new DOMParser().parseFromString(picture, "image/svg+xml").documentElement;
const panels = () => [...byId("panels").querySelectorAll("svg")];

let drawn;

export function showPicture(picture) {
  if (drawn === innerWidth + picture) return;
  drawn = innerWidth + picture;
  const whole = parsed(picture);
  const groups = [...whole.querySelectorAll("[data-panel]")];
  const { scrollTop } = byId("board");
  const scrollLeft = byId("panels").querySelector(".map")?.scrollLeft ?? 0;
  byId("panels").replaceChildren(...(groups.length ? groups.map(panelOf) : [fitted(whole, 0.85)]));
  byId("panels").ariaLabel = whole.getAttribute("aria-label");
  enlargeSmallText("text");
  byId("board").scrollTop = scrollTop;
  byId("panels").querySelector(".map")?.scrollTo(scrollLeft, 0);
}

function panelOf(group) {
  const [x, y, width, height] = group.dataset.panel.split(" ").map(Number);
  const box = [x - PADDING, y - PADDING, width + 2 * PADDING, height + 2 * PADDING];
  return fitted(shape("svg", { viewBox: box.join(" ") }, group), Number(group.dataset.leastScale));
}

// A map shrinks to fit, and past its least scale it is panned.
function fitted(svg, leastScale) {
  const { width, height } = svg.viewBox.baseVal;
  const room = byId("panels").clientWidth;
  const beside = (room - SIDE_PANEL) / width;
  const across = beside >= SCALES.leastBeside ? beside : room / width;
  const down = (byId("board").clientHeight - 30) / height;
  const scale = leastScale < 1 ? Math.max(leastScale, Math.min(across, down, SCALES.mostOfAll)) : 1;
  svg.setAttribute("width", width * scale);
  svg.setAttribute("height", height * scale);
  svg.classList.toggle("small", scale < SCALES.leastWithDetail);
  svg.style.setProperty("--badge", Math.max(1, SCALES.leastOfBadges / scale));
  return element("div", { className: leastScale < 1 ? "map" : "panel" }, svg);
}

function enlargeSmallText(selector) {
  const texts = [...byId("panels").querySelectorAll(selector)];
  const leastSizes = texts.map((text) => LEAST_TEXT / text.getScreenCTM().a);
  texts.forEach((text, index) => {
    const more = leastSizes[index] - text.getAttribute("font-size");
    if (more <= 0) return;
    text.setAttribute("font-size", leastSizes[index]);
    text.setAttribute("dy", 0.35 * more);
  });
}

// Only the marks are swapped, so that an update never swallows a click. Each panel clips its copy.
export function showMarks(picture) {
  const marks = picture && parsed(picture).querySelector(".advice");
  for (const panel of panels()) {
    panel.querySelector(".advice")?.remove();
    if (marks) panel.append(marks.cloneNode(true));
  }
  enlargeSmallText(".advice text");
}

function liesIn(node, frame) {
  const [inner, outer] = [node, frame].map((each) => each.getBoundingClientRect());
  const [x, y] = [(inner.left + inner.right) / 2, (inner.top + inner.bottom) / 2];
  return outer.left < x && x < outer.right && outer.top < y && y < outer.bottom;
}

// Scrolls to one of these, unless one is in sight. Those on the map matter most.
export function reveal(selector) {
  const nodes = [...byId("panels").querySelectorAll(selector)].filter((node) => liesIn(node, node.ownerSVGElement));
  const onMap = nodes.filter((node) => node.closest(".map"));
  const wanted = onMap.length ? onMap : nodes;
  if (wanted.some((node) => liesIn(node, byId("board")))) return;
  wanted[0]?.scrollIntoView({ block: "center", inline: "center" });
}
