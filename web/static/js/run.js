/**
 * All that decides a cell's result.
 * @typedef {object} Run
 * @property {string} source
 * @property {string[]} above the text of each cell above, as edited
 * @property {string} engine
 * @property {boolean} all_ranks
 * @property {{result?: number, offset?: number, turn: boolean}} [page] the first rows, if left out
 */

const serverAway =
  "The notebook server did not answer. Your text is still here: start the server again, then press Run.";

/**
 * Has the server run a cell and draw the outcome. Aborting the signal cancels the run.
 * @param {string} url
 * @param {Run} run
 * @param {AbortSignal} signal
 * @returns {Promise<{outcome: DocumentFragment} | {problem: string}>}
 */
export async function requestRun(url, run, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(run), signal });
    if (!response.ok) return { problem: (await response.json()).error.message };
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    return { outcome: template.content };
  } catch {
    return { problem: serverAway };
  }
}
