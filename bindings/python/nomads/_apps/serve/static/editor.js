// The rows of the editor. The server knows what each button does.
import { showBoard } from "./board.js";
import { byId, element } from "./common.js";

// Rows that have not changed are kept, so that typing and quick taps go on undisturbed.
let kept = new Map();

export function showEditor({ picture, spots, rows, faults, notes }, edit) {
  const tap = (spot) => edit({ spot }); // any spot, for its row may be about to open
  showBoard(picture, spots.map((spot) => ({ text: spot, spots: [spot] })), tap, tap);
  const earlier = kept;
  kept = new Map();
  const keep = (key, make) => kept.set(key, earlier.get(key) ?? make()).get(key);
  const wasOpen = byId("rows").querySelector(".is-open")?.dataset.row;
  rows.forEach((row, index) => {
    if (row.section !== rows[index - 1]?.section) keep(`heading ${row.key}`, () => element("h2", {}, row.section));
    const input = keep(JSON.stringify({ ...row, number: null }), () => rowOf(row, edit)).querySelector("input");
    if (input && input !== document.activeElement) input.value = row.number;
  });
  const wanted = [...kept.values()];
  for (const node of [...byId("rows").children]) if (!wanted.includes(node)) node.remove();
  wanted.forEach((node, index) => {
    const there = byId("rows").children[index];
    if (node !== there) byId("rows").insertBefore(node, there ?? null);
  });
  const open = byId("rows").querySelector(".is-open");
  if (open && open.dataset.row !== wasOpen) open.scrollIntoView({ block: "nearest" });

  byId("done").disabled = faults.length > 0;
  byId("verdict").textContent = faults.length ? `${faults.length} still to put right` : "This table obeys the rules";
  const item = (className) => (text) => element("li", { className }, text);
  byId("faults").replaceChildren(...faults.map(item("fault")), ...notes.map(item("faint")));
}

function rowOf({ key, label, opens, open, hint, buttons, number }, edit) {
  const button = (each) => {
    const onclick = () => edit({ row: key, button: each.key });
    const properties = each.removes ? { className: "held", ariaLabel: `Remove ${each.label}` } : { ariaPressed: each.on };
    return element("button", { value: each.key, onclick, ...properties }, each.label);
  };
  const title = opens
    ? element("button", { className: "opener", ariaExpanded: open, onclick: () => edit({ row: key }) }, label)
    : element("span", { className: "label" }, label);
  const row = element("div", { className: open ? "row is-open" : "row" }, title);
  row.dataset.row = key;
  if (hint) row.append(element("span", { className: "faint" }, hint));
  if (number !== null) {
    const oninput = ({ target }) => edit({ row: key, number: target.value });
    const onfocus = ({ target }) => target.select();
    row.append(element("input", { inputMode: "numeric", maxLength: 4, ariaLabel: label, oninput, onfocus }));
  }
  // What is held comes last, so that the buttons to add with stay where they are.
  const [adding, held] = [false, true].map((kind) => buttons.filter((each) => each.removes === kind).map(button));
  row.append(...(open ? [adding, held].map((group) => element("div", {}, ...group)) : [...adding, ...held]));
  return row;
}
