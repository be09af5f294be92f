// A large result comes without its warnings and lights, so that it is seen sooner. This fetches them.

import { all } from "./dom.js";
import { morph } from "./morph.js";

/**
 * @param {HTMLElement} root a cell
 * @param {import("./run.js").Run} run the one that it shows
 * @param {import("./run.js").Requests} requests
 */
export async function fillIn(root, run, requests) {
  const waiting = all(root, ".pending");
  if (waiting.length === 0) return;
  const parts = ".results :is(.tables tbody, .remarks)";
  const shown = all(root, parts);
  const answer = await requests.again({ ...run, extras: "all" });
  const fresh = answer && "outcome" in answer ? all(answer.outcome, parts) : [];
  if (fresh.length === shown.length) for (const [i, part] of shown.entries()) morph(part, fresh[i]);
  else for (const line of waiting) line.textContent = "The search for traps did not finish.";
}
