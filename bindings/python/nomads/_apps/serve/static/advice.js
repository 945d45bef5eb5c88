// Live advice: whole turns, of which the one pointed at is marked on the board.
import { byId, element, percent, say, signed, updates } from "./common.js";
import { reveal, showMarks } from "./panels.js";

let running;
let turns = [];
let pointed = 0;

// `idea` is a move of the person's own, to weigh against the best turn.
export async function advise(state, play, idea) {
  running?.abort();
  const { signal } = (running = new AbortController());
  turns = [];
  byId("advice").replaceChildren();
  point(0);
  const wanted = (byId("advising").checked || idea) && state && !state.editor;
  byId("asking").hidden = !state?.can_advise || Boolean(idea);
  byId("all-turns").hidden = !idea;
  say("effort", !wanted || state.is_over ? "" : state.can_advise ? "searching…" : "waits for your move");
  if (!wanted || !state.can_advise) return;
  try {
    let last;
    for await (last of updates("advice", { revision: state.revision, move: idea }, signal)) {
      if (idea) pointed = last.turns.findIndex((turn) => turn.is_yours);
      show(last.turns, play);
      idea = undefined;
    }
    if (last) say("effort", `${last.simulations.toLocaleString("en")} simulations`);
  } catch (error) {
    if (signal.aborted) return;
    say("effort", "");
    say("error", error.message);
  }
}

function point(rank) {
  pointed = rank;
  showMarks(turns[rank]?.marks);
  [...byId("advice").children].forEach((row, at) => row.classList.toggle("pointed", at === rank));
}

export const markAgain = () => point(pointed);

function verdict({ value, lead, cost, cost_in_points, proven, searched, is_best, is_yours }) {
  const mark = proven ? "proven" : searched ? "" : "not searched";
  if (cost === null) return [mark, ""];
  const rank = is_best ? "best" : `costs ${percent(cost)} and ${cost_in_points.toFixed(1)} points`;
  const figures = `${is_yours ? "Yours: " : ""}${percent(value)} to win, lead ${signed(lead)}`;
  return [figures, [rank, mark].filter(Boolean).join(", ")];
}

// The rows are kept and refilled, since a button that is replaced under the mouse loses its click.
function show(found, play) {
  turns = found;
  const list = byId("advice");
  while (list.children.length > turns.length) list.lastChild.remove();
  turns.forEach((turn, rank) => {
    const [about, button] = (list.children[rank] ?? list.appendChild(emptyRow(rank))).children;
    const moves = [...turn.moves, ...(turn.draws ? ["then draw"] : [])].join(", ");
    [...verdict(turn), moves, turn.effects].forEach((text, at) => (about.children[at].textContent = text));
    button.onclick = () => play(turn.moves.join(", "));
  });
  point(Math.min(pointed, turns.length - 1));
}

function emptyRow(rank) {
  const parts = ["figures", "cost", "turn", "effects"].map((className) => element("span", { className }));
  const onclick = () => {
    point(rank);
    reveal(".badge");
  };
  const about = element("button", { className: "about", onclick, onfocus: () => point(rank) }, ...parts);
  const button = element("button", { className: "play" }, "Play");
  return element("li", { onmouseenter: () => point(rank) }, about, button);
}
