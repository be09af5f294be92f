// Changes that the server has not acknowledged, kept in the browser so that they outlast the page.
// Each page has entries of its own, so two tabs never overwrite each other here either.

/**
 * @typedef {object} Entry
 * @property {string} url where it is saved
 * @property {number} revision what it builds on
 * @property {unknown} value
 * @property {string[]} ancestors fingerprints of the values that it grew from since that revision
 * @property {string} page the path where it was typed
 * @property {number} time
 */
/** @typedef {{revision: number, value: any}} Stored */
/** @typedef {{revision: number} | {conflict: Stored} | {problem: string, passing: boolean}} Reply a problem of "" is a server that is away */

const prefix = `unsaved:${document.body.dataset.learner}:`;
const thisPage = crypto.getRandomValues(new Uint32Array(2)).join("-");
const patience = 20_000;
/** Browsers refuse more than 64 KiB of requests that outlive their page. */
const keepaliveBytes = 16_000;

/** @param {string} url */
export const ownKey = (url) => `${prefix}${thisPage}:${url}`;

/**
 * Every page's entries with their keys, the newest first.
 * @param {string} [url] only those for this one
 * @returns {[string, Entry][]}
 */
export function entries(url) {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix) && (!url || key.endsWith(`:${url}`)))
      .map((key) => /** @type {[string, Entry]} */ ([key, JSON.parse(localStorage[key])]))
      .sort(([, a], [, b]) => b.time - a.time);
  } catch {
    return []; // storage is switched off, which put reports
  }
}

/**
 * @param {string} key
 * @param {Entry | null} entry null removes it
 * @returns {boolean} whether the browser accepted it
 */
export function put(key, entry) {
  try {
    if (entry) localStorage.setItem(key, JSON.stringify(entry));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

/**
 * A short stand-in for a value. The browser's own hashes are missing over plain HTTP, as in a classroom.
 * @param {unknown} value
 */
export function fingerprint(value) {
  const text = JSON.stringify(value);
  let [a, b] = [1, 1];
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 16777619);
    b = Math.imul(b ^ (b >>> 15), 2246822507) + text.charCodeAt(i);
  }
  return `${text.length}.${a >>> 0}.${b >>> 0}`;
}

/**
 * Saves an entry. What the server holds is no conflict if the entry grew from it, as after a reply that was lost.
 * @param {Entry} entry
 * @returns {Promise<Reply>}
 */
export async function deliver(entry) {
  try {
    const body = JSON.stringify({ revision: entry.revision, value: entry.value });
    const keepalive = new Blob([body]).size < keepaliveBytes;
    const headers = { "Content-Type": "application/json" };
    const signal = AbortSignal.timeout(patience + body.length / 20);
    const response = await fetch(entry.url, { method: "POST", headers, body, keepalive, signal });
    const answer = await response.json();
    if (response.ok) return { revision: answer.revision };
    const passing = response.status >= 500 || [401, 408].includes(response.status); // 401 ends when the learner joins again
    if (response.status !== 409) return { problem: answer.error.message, passing };
    const harmless = entry.ancestors.includes(fingerprint(answer.value));
    return harmless && answer.revision !== entry.revision ? deliver({ ...entry, revision: answer.revision }) : { conflict: answer };
  } catch {
    return { problem: "", passing: true };
  }
}
