// Saves every row of a result as a file. The server makes it from the run that is shown, even if the text has been edited since.

import { announce, within } from "./dom.js";

/** How long the browser is given to start saving a file before its memory is freed. */
const keepMilliseconds = 60_000;

/**
 * @param {Blob} file
 * @param {string} name
 */
export function saveFile(file, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), keepMilliseconds);
  announce(`Downloaded ${name}.`);
}

/**
 * @param {HTMLElement} root a cell
 * @param {import("./run.js").Requests} requests
 * @param {() => import("./run.js").Run | null} shown
 * @param {(message: string) => void} notify
 */
export function downloadOnClick(root, requests, shown, notify) {
  root.addEventListener("click", async (event) => {
    const button = within(event, "[data-download]");
    const run = shown();
    if (!button || !run || button.ariaDisabled === "true") return;
    const { download, result } = button.dataset;
    button.ariaDisabled = "true";
    notify("");
    const answer = await requests.file({ ...run, download, page: { result: Number(result), turn: true } });
    button.ariaDisabled = null;
    if ("problem" in answer) return notify(answer.problem);
    saveFile(answer.file, `result.${download}`);
  });
}
