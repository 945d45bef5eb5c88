// Live advice: the server sends a line of JSON whenever the search has more to say.
import { showMarks } from "./board.js";
import { byId, element, request, say } from "./common.js";

let running;

export async function advise(state, play) {
  running?.abort();
  const { signal } = (running = new AbortController());
  showMarks(null);
  byId("advice").hidden = true;
  byId("advice").tBodies[0].replaceChildren();
  const wanted = byId("advising").checked && state;
  say("effort", !wanted || state.is_over ? "" : state.can_advise ? "searching…" : "waits for your move");
  if (!wanted || !state.can_advise) return;
  try {
    let last;
    for await (last of updates(state.revision, signal)) show(last, play);
    if (last) say("effort", `${last.simulations.toLocaleString("en")} simulations`);
  } catch (error) {
    if (!signal.aborted) say("effort", error.message);
  }
}

async function* updates(revision, signal) {
  const response = await request("advice", { revision }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read();
    signal.throwIfAborted();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    if (lines.length) yield JSON.parse(lines.pop());
  }
}

// The rows are kept and refilled, since a button that is replaced under the mouse loses its click.
function show(update, play) {
  showMarks(update.picture);
  const table = byId("advice");
  table.hidden = false;
  update.moves.forEach(({ move, value, lead, turn, proven, searched }, rank) => {
    const row = table.tBodies[0].rows[rank] ?? table.tBodies[0].appendChild(emptyRow());
    const button = row.querySelector("button");
    Object.assign(button, { textContent: move, title: turn.join(", "), onclick: () => play(move) });
    const comparable = searched === update.moves[0].searched;
    row.cells[1].textContent = comparable ? `${Math.round(100 * value)}%` : "";
    row.cells[2].textContent = comparable ? `${lead < 0 ? "" : "+"}${lead.toFixed(1)}` : "";
    row.cells[3].textContent = proven ? "proven" : searched ? "" : "not searched";
  });
}

const emptyRow = () =>
  element("tr", {}, element("td", {}, element("button")), element("td"), element("td"), element("td"));
