// The log, latest first, with its side lines, and the parts of the final scores.
import { byId, element } from "./common.js";

function nameOf(player) {
  const swatch = element("span", { className: "swatch" });
  swatch.style.background = player.fill;
  return [swatch, player.name];
}

export function showHistory(state, go) {
  const sideLine = ({ line, fork, to, moves }) => {
    const text = fork === null ? "the game from another table" : `or ${moves.join(", ")} …`;
    return element("li", { className: "side" }, element("button", { onclick: () => go(to, line) }, text));
  };
  const items = state.side_lines.filter(({ fork }) => fork === null).map(sideLine);
  state.history.forEach(({ step, player, moves, stage, events }, index) => {
    const end = step + moves.length;
    const who = element("b", {}, ...(player === null ? ["Chance"] : nameOf(state.players[player])), ": ");
    const parts = [who, moves.join(", "), element("span", { className: "effects" }, events)];
    const item = element("li", {}, element("button", { onclick: () => go(end) }, ...parts));
    item.classList.toggle("faint", player === null);
    item.classList.toggle("ahead", step >= state.step);
    item.classList.toggle("here", step < state.step && state.step <= end);
    items.push(item, ...state.side_lines.filter(({ fork }) => fork !== null && step <= fork && fork < end).map(sideLine));
    if (stage && stage !== state.history[index + 1]?.stage) items.push(element("li", { className: "stage" }, stage));
  });
  byId("log").replaceChildren(...items.reverse());
}

export function showScores({ scores, players }) {
  byId("scores").hidden = !(scores[0]?.length > 1);
  if (byId("scores").hidden) return;
  const row = (label, cells) => element("tr", {}, element("th", {}, label), ...cells.map((cell) => element("td", {}, ...cell)));
  byId("scores").replaceChildren(
    row("", players.map(nameOf)),
    ...scores[0].map(([part], at) => row(part, scores.map((parts) => [parts[at][1]]))),
    row("total", scores.map((parts) => [parts.reduce((sum, [, points]) => sum + points, 0)])),
  );
}
