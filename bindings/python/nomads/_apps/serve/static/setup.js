// The dialog that starts a game, new or from a file.
import { ask, byId, element, say } from "./common.js";

const MAX_FILE_BYTES = 1 << 20;

const { games, agents, colours, longest_name } = await ask("choices");
let loaded = null; // the file to start from, with what the server found in it

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, step) => from + step);
const titled = (name) => name.replaceAll("_", " ").replace(/\b\w/g, (first) => first.toUpperCase());
const chosenGame = () => games.find(({ name }) => name === (loaded?.game ?? byId("game").value));

function offer(select, values, label = String) {
  const before = select.value;
  select.replaceChildren(...values.map((value) => new Option(label(value), value)));
  if (values.map(String).includes(before)) select.value = before;
  return select;
}

async function upload(file) {
  if (file.size > MAX_FILE_BYTES) {
    throw new Error(`${file.name}: the file is larger than the limit of 1 MB`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { name: file.name, data };
}

function showGame() {
  const game = chosenGame();
  offer(byId("players"), range(game.min_players, game.max_players));
  byId("credit").textContent = `${game.credit}.`;
  const fields = Object.entries(game.options).map(([name, value]) => {
    const type = { boolean: "checkbox", number: "number" }[typeof value] ?? "text";
    return element("label", {}, name, element("input", { name, type, value, checked: value === true }));
  });
  if (game.components) {
    fields.push(element("label", {}, "components", element("input", { type: "file" })));
  }
  byId("options").replaceChildren(...fields);
  byId("more").hidden = !fields.length;
  showSeats();
}

function playerRow(seat) {
  const name = element("input", { placeholder: `Seat ${seat}`, ariaLabel: `Name of seat ${seat}`, maxLength: longest_name });
  const colour = offer(element("select", { ariaLabel: `Colour of seat ${seat}` }), colours);
  name.value = loaded?.names?.[seat] ?? "";
  colour.value = loaded?.colours?.[seat] ?? colours[seat];
  return element("div", {}, name, colour);
}

function showSeats() {
  const seats = range(0, (loaded?.players ?? byId("players").value) - 1);
  const rows = seats.map((seat) => {
    const kept = byId("seats").children[seat];
    if (kept) return kept;
    const select = offer(element("select"), ["", ...agents], (name) => (name ? `agent: ${name}` : "a person"));
    select.selectedIndex = Math.min(seat, 1);
    return element("label", {}, `Seat ${seat}`, select);
  });
  byId("seats").replaceChildren(...rows);
  byId("names").replaceChildren(...seats.map((seat) => byId("names").children[seat] ?? playerRow(seat)));
  offer(byId("seat"), seats);
  showMode();
}

function showMode() {
  const isView = (loaded?.seat ?? null) !== null;
  byId("playing").disabled = isView;
  const canEdit = !loaded && chosenGame().editor;
  byId("editing").parentElement.hidden = !canEdit;
  if (isView || (byId("editing").checked && !canEdit)) byId("following").checked = true;
  byId("seats").hidden = !byId("playing").checked;
  byId("own").hidden = byId("playing").checked || isView || !chosenGame().hidden;
}

async function newGame() {
  const game = { name: byId("game").value, players: Number(byId("players").value), options: {} };
  for (const input of byId("options").querySelectorAll("input")) {
    const special = { checkbox: input.checked, number: Number(input.value) }[input.type];
    if (input.type !== "file") game.options[input.name] = special ?? input.value;
    else if (input.files.length) game.components = await upload(input.files[0]);
  }
  return game;
}

async function startRequest() {
  const start = loaded ? { file: loaded.file } : { game: await newGame() };
  const values = (tag) => [...byId("names").querySelectorAll(tag)].map(({ value }) => value);
  Object.assign(start, { names: values("input"), colours: values("select"), edit: byId("editing").checked });
  if (byId("playing").checked) {
    start.seats = [...byId("seats").querySelectorAll("select")].map(({ value }) => value || null);
  }
  if (!byId("own").hidden) start.seat = Number(byId("seat").value);
  return start;
}

// `start` sends the request. If it fails, the dialog stays open with the reason.
export async function openSetup(start, chosenFile) {
  const file = chosenFile && (await upload(chosenFile));
  loaded = file ? { file, ...(await ask("check", file)) } : null;
  byId("setup-title").textContent = file
    ? `${file.name}: ${titled(loaded.game)}, ${loaded.players} players`
    : "New game";
  byId("fresh").hidden = Boolean(file);
  say("setup-error", "");
  if (file) byId("names").replaceChildren();
  showGame();
  byId("setup").onsubmit = async (event) => {
    event.preventDefault();
    try {
      await start(await startRequest());
      byId("setup").close();
    } catch (error) {
      say("setup-error", error.message);
    }
  };
  byId("setup").showModal();
}

offer(byId("game"), games.map(({ name }) => name), titled);
byId("game").onchange = showGame;
byId("players").onchange = showSeats;
byId("playing").onchange = byId("following").onchange = byId("editing").onchange = showMode;
byId("cancel").onclick = () => byId("setup").close();
