// The server holds the game. The page shows it, and sends what the person does.
import { advise, markAgain } from "./advice.js";
import { showBoard } from "./board.js";
import { ask, byId, element, say } from "./common.js";
import { showEditor } from "./editor.js";
import { showHistory, showScores } from "./history.js";
import { showReview } from "./review.js";
import { openSetup } from "./setup.js";

const PAUSE_BEFORE_AGENT_MS = 250; // so that a quick agent's moves can be followed

let state = null;
let queue = Promise.resolve();
let waiting = 0;
let agentTimer;

// One request at a time. `body` is called when its turn comes, and returns nothing to drop it.
function send(route, body) {
  document.body.ariaBusy = ++waiting > 0;
  const sent = queue.then(async () => {
    const request = body();
    if (request) show(await ask(route, request));
  });
  queue = sent.catch(() => {}).then(() => (document.body.ariaBusy = --waiting > 0));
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

// What means the same in any position waits its turn.
function sendNext(route, fields, isPossible = () => true) {
  send(route, () => state && isPossible() && { revision: state.revision, ...fields }).catch(complain);
}

function scrollToTop() {
  for (const id of ["game-parts", "rows"]) byId(id).scrollTop = 0;
}

const play = (move) => sendHere("move", { move });
const start = (request) => send("start", () => request).then(scrollToTop);
const go = (step, line) => sendNext("go", { step, line }, () => !state.editor);
const undo = () => sendNext("undo", {}, () => state.can_undo);
const redo = () => sendNext("redo", {}, () => state.step < state.steps);

const isAsking = () => byId("asking").ariaPressed === "true";

function setAsking(asking) {
  byId("asking").ariaPressed = asking;
  byId("hint").textContent = hint();
}

function playOrAsk(move) {
  if (!isAsking()) return play(move);
  setAsking(false);
  say("error", "");
  advise(state, play, move);
}

function hint() {
  if (isAsking()) return "Click or type your move. It is weighed, and not played.";
  if (state.is_over) return "The game is over.";
  if (state.is_paused) return `An earlier position. Redo goes on${state.agent ? "" : ", and another move begins a side line"}.`;
  if (state.agent) return `${state.agent} is thinking…`;
  if (state.following) return "Enter what happens at the table.";
  return "Click an outlined place on the board, or a button.";
}

function drawBoard() {
  if (state.editor) showEditor(state.editor, (fields) => sendNext("edit", fields, () => state.editor));
  else showBoard(state.picture, state.moves, playOrAsk);
}

function show(next) {
  clearTimeout(agentTimer);
  if (!next) return state && location.reload(); // the server was restarted, or has no game
  const opensEditor = next.editor && !state?.editor;
  state = next;
  document.body.classList.toggle("editing", Boolean(state.editor));
  byId("heading").textContent = state.heading ?? "Open a row to fill it in. Tap an item to take it away.";
  say("error", state.warnings?.join(" "));
  drawBoard();
  advise(state, play);
  if (!state.editor) showGame();
  if (opensEditor) scrollToTop();
}

function showGame() {
  setAsking(false);
  byId("status").textContent = state.status;
  byId("save").disabled = false;
  byId("correct").disabled = !state.can_edit;
  byId("undo").disabled = !state.can_undo;
  byId("redo").disabled = state.step === state.steps;
  byId("typing").hidden = !state.moves.length;
  byId("typed").value = "";
  byId("legal").replaceChildren(...state.moves.map(({ text }) => new Option(text)));
  byId("notes").replaceChildren(...state.notes.map((note) => element("li", {}, note)));
  byId("cards").hidden = !state.glossary.length;
  byId("glossary").replaceChildren(
    ...state.glossary.map(([name, meaning]) => element("li", {}, element("b", {}, `${name}: `), meaning)),
  );
  showScores(state);
  showHistory(state, go);
  showReview(state, go);
  if (state.agent && !state.is_paused) agentTimer = setTimeout(() => sendHere("step"), PAUSE_BEFORE_AGENT_MS);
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
byId("correct").onclick = () => sendNext("correct", {}, () => !state.editor);
byId("done").onclick = () => sendNext("leave", { keep: true }, () => state.editor);
byId("abandon").onclick = () => sendNext("leave", { keep: false }, () => state.editor);
byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("advising").onchange = byId("all-turns").onclick = () => advise(state, play);
byId("asking").onclick = () => {
  setAsking(!isAsking());
  byId("status").scrollIntoView({ block: "nearest" });
};
byId("typing").onsubmit = (event) => {
  event.preventDefault();
  playOrAsk(byId("typed").value);
};

const KEYS = { ArrowLeft: undo, ArrowRight: redo, Home: () => go(0), End: () => go(state?.steps) };
document.addEventListener("keydown", (event) => {
  const isForBrowser = event.altKey || event.metaKey || event.target.closest("dialog, select, input:not([type])");
  if (!KEYS[event.key] || isForBrowser) return;
  event.preventDefault();
  KEYS[event.key]();
});

// A phone's keyboard changes only the height, and must not disturb the page.
let width = innerWidth;
addEventListener("resize", () => {
  if (!state || width === innerWidth) return;
  width = innerWidth;
  drawBoard();
  markAgain();
});

show(await ask("state"));
if (!state) openSetup(start);
