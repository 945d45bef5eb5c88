// The server holds the game. The page shows it, and sends what the person does.
import { advise } from "./advice.js";
import { showBoard } from "./board.js";
import { ask, byId, element, say } from "./common.js";
import { openSetup } from "./setup.js";

const PAUSE_BEFORE_AGENT_MS = 250; // so that a quick agent's moves can be followed

let state = null;
let queue = Promise.resolve();
let agentTimer;

// One request at a time. `body` is called when its turn comes, and returns nothing to drop it.
function send(route, body) {
  const sent = queue.then(async () => {
    const request = body();
    if (request) show(await ask(route, request));
  });
  queue = sent.catch(() => {});
  return sent;
}

async function complain(error) {
  if (error.status === 409) show(await ask("state"));
  say("error", error.message);
}

// What was meant for one position is dropped if another has come since, as after a double click.
function sendHere(route, fields) {
  const { revision } = state;
  send(route, () => state.revision === revision && { revision, ...fields }).catch(complain);
}

const play = (move) => sendHere("move", { move });
const start = (request) => send("start", () => request);

function hint() {
  if (state.is_over) return "The game is over.";
  if (state.agent) return `${state.agent} is thinking…`;
  if (state.following) return "Enter what happens at the table.";
  return "Click an outlined place on the board, or a button.";
}

function showLog() {
  const runs = [];
  for (const [seat, move] of state.log) {
    if (runs.at(-1)?.seat === seat) runs.at(-1).moves.push(move);
    else runs.push({ seat, moves: [move] });
  }
  const items = runs.reverse().map(({ seat, moves }) => {
    const who = seat === null ? "Chance" : `Seat ${seat}`;
    const className = seat === null ? "faint" : "";
    return element("li", { className }, element("b", {}, `${who}: `), moves.join(", "));
  });
  byId("log").replaceChildren(...items);
}

function show(next) {
  clearTimeout(agentTimer);
  if (!next) return state && location.reload(); // the server was restarted
  state = next;
  say("error", state.warnings.join(" "));
  byId("status").textContent = state.status;
  byId("hint").textContent = hint();
  byId("save").disabled = false;
  byId("undo").disabled = !state.can_undo;
  byId("typing").hidden = !state.moves.length;
  byId("typed").value = "";
  byId("legal").replaceChildren(...state.moves.map(({ text }) => new Option(text)));
  showBoard(state.picture, state.moves, play);
  showLog();
  advise(state, play);
  if (state.agent) agentTimer = setTimeout(() => sendHere("step"), PAUSE_BEFORE_AGENT_MS);
}

byId("new").onclick = () => openSetup(start);
byId("load").onclick = byId("load-instead").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  say("error", "");
  byId("setup").close();
  if (target.files.length) await openSetup(start, target.files[0]).catch(complain);
  target.value = "";
};
byId("save").onclick = () => element("a", { href: "api/file", download: "" }).click();
byId("undo").onclick = () => send("undo", () => ({ revision: state.revision })).catch(complain);
byId("advising").onchange = () => advise(state, play);
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  play(byId("typed").value);
};

show(await ask("state"));
if (!state) openSetup(start);
