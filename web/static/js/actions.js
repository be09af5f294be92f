// Asking the server to do something to a notebook, and saying why it was not done.

import { find } from "./dom.js";

const serverAway = "The notebook server did not answer. Start it again, then try again.";

/**
 * Shows a problem in the open dialog, or else at the top of the page; "" takes it away.
 * @param {string} words
 */
export function complain(words) {
  const note = find(document, document.querySelector(".ask[open]") ? ".ask[open] [role=alert]" : "#trouble", HTMLElement);
  note.hidden = !words;
  note.textContent = words;
  if (words) note.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} url
 * @param {RequestInit} [request]
 * @returns {Promise<Response | null>} null if it failed, which has then been said
 */
export async function attempt(url, request) {
  complain("");
  try {
    const response = await fetch(url, request);
    if (response.ok) return response;
    complain((await response.json()).error.message);
  } catch {
    complain(serverAway);
  }
  return null;
}

/**
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<{url: string} | null>} the address of what it made, or null if it failed
 */
export async function act(url, body = {}) {
  const response = await attempt(url, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
  return response?.json() ?? null;
}

let making = false;

/**
 * Has a notebook made, and opens it. A double click makes one.
 * @param {string} url
 * @param {object} [body]
 */
export async function makeAndOpen(url, body) {
  if (making) return;
  making = true;
  const made = await act(url, body);
  making = Boolean(made);
  if (made) location.assign(made.url);
}

addEventListener("pageshow", () => {
  making = false;
});
