export const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a file is ever read as markup.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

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
