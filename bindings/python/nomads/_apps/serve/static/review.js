// The review of one seat: its chance to win and its lead over the game, and its mistakes.
import { byId, element, percent, say, shape, signed, updates } from "./common.js";

const [WIDTH, HEIGHT, LEFT, RIGHT] = [280, 200, 38, 272];
const WIN = { top: 20, bottom: 104 };
const LEAD = { top: 130, bottom: 176 };

let running;
let review = null; // with the line that it is of

export function showReview(state, go) {
  const chosen = byId("reviewed").value;
  byId("reviewed").replaceChildren(...state.reviewable.map((seat) => new Option(state.players[seat].name, seat)));
  if (state.reviewable.includes(Number(chosen || NaN))) byId("reviewed").value = chosen;
  byId("run-review").onclick = () => run(state, go);
  if (review && ![state, ...state.side_lines].some(({ line }) => line === review.line)) {
    running.abort();
    review = null;
    say("review-note", "");
  }
  if (review) review.now = state.line === review.line ? state.step : undefined;
  draw(go);
}

async function run(state, go) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const body = { revision: state.revision, seat: Number(byId("reviewed").value) };
  review = { line: state.line, now: state.step };
  draw(go);
  say("review-note", "Reviewing…");
  try {
    for await (const update of updates("review", body, signal)) {
      if (update.turns) Object.assign(review, update);
      else say("review-note", `Reviewing: ${percent(update.done)}`);
    }
    say("review-note", review.turns ? summary(state.players[body.seat].name) : "");
    draw(go);
  } catch (error) {
    if (!signal.aborted) say("review-note", error.message);
  }
}

function summary(name) {
  const count = review.turns.filter((turn) => turn.is_mistake).length;
  const mistakes = `${count || "no"} clear mistake${count === 1 ? "" : "s"}`;
  return `${name} made ${mistakes}. Other costs are small, or within the noise. Tap the graph to go to a turn.`;
}

function draw(go) {
  const goThere = (step) => go(step, review.line);
  byId("graph").replaceChildren(...(review?.turns ? [graph(goThere)] : []));
  const mistakes = (review?.turns ?? []).filter((turn) => turn.is_mistake).map((turn) => {
    const cost = `${turn.stage || `step ${turn.step + 1}`}: cost ${percent(turn.cost)} ± ${percent(turn.noise)}`;
    const parts = [element("b", {}, cost), element("span", {}, turn.moves.join(", "))];
    parts.push(element("span", { className: "effects" }, `better: ${turn.best.join(", ")}`));
    return element("li", {}, element("button", { onclick: () => goThere(turn.step) }, ...parts));
  });
  byId("mistakes").replaceChildren(...mistakes);
}

function graph(goThere) {
  const points = [...review.turns, { step: review.steps, value: review.final_value, lead: review.final_lead }];
  const pitch = (RIGHT - LEFT) / (points.length - 1);
  const x = (index) => LEFT + pitch * index;
  const y = ({ top, bottom }, share) => bottom - (bottom - top) * share;
  const widest = Math.max(1, ...points.map(({ lead }) => Math.ceil(Math.abs(lead))));
  const label = (text, left, top, anchor = "end") => shape("text", { x: left, y: top + 4, "text-anchor": anchor }, text);
  const line = (path, kind) => shape("path", { d: `M${path.join(" ")}`, class: kind });
  const curve = (band, share) => line(points.map((point, index) => [x(index), y(band, share(point))]), "curve");
  const rule = (band, share, text) => [
    line([[LEFT, y(band, share)], [RIGHT, y(band, share)]], "rule"),
    label(text, LEFT - 4, y(band, share)),
  ];
  const upright = (index, kind) => line([[x(index), WIN.top], [x(index), LEAD.bottom]], kind);
  const every = Math.ceil(review.rounds.length / 10);
  const now = points.findLastIndex(({ step }) => step <= review.now);
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "The chance to win and the lead, by turn" },
    ...[0, 0.5, 1].flatMap((share) => rule(WIN, share, percent(share))),
    ...[-1, 0, 1].flatMap((side) => rule(LEAD, (side + 1) / 2, side ? signed(side * widest).slice(0, -2) : "0")),
    ...review.rounds
      .filter((_, at) => at % every === 0)
      .flatMap(([name, index]) => [upright(index, "rule"), label(name.split(" ").pop(), x(index), HEIGHT - 9, "middle")]),
    ...(now < 0 ? [] : [upright(now, "now")]),
    label(`Chance to win${review.rounds.length ? ", by round" : ""}`, LEFT, WIN.top - 10, "start"),
    label("Lead, in points", LEFT, LEAD.top - 10, "start"),
    curve(WIN, ({ value }) => value),
    curve(LEAD, ({ lead }) => (lead / widest + 1) / 2),
    ...points.flatMap(({ value, is_mistake }, index) =>
      is_mistake ? [shape("circle", { cx: x(index), cy: y(WIN, value), r: 4.5, class: "mistake" })] : [],
    ),
  );
  svg.onclick = ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    const index = Math.round((((clientX - left) * WIDTH) / width - LEFT) / pitch);
    goThere(points[Math.max(0, Math.min(index, points.length - 1))].step);
  };
  return svg;
}
