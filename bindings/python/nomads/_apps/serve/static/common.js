export const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a file is ever read as markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const signed = (points) => `${points <= -0.05 ? "\u2212" : "+"}${Math.abs(points).toFixed(1)}`;

export function say(id, message) {
  byId(id).textContent = message;
  byId(id).hidden = !message;
}

export async function request(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch(() => {
    throw new Error("The server does not answer. Is nomads serve still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error ?? `The server failed with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const ask = async (route, body) => (await request(route, body)).json();

// A long job sends a line of JSON whenever it has more to say. Only the latest is of use.
export async function* updates(route, body, signal) {
  const response = await request(route, body, signal);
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
