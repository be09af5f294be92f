// Fills in "Show as PySpark" when it is opened: most results are never asked for theirs.

import { all, find, within } from "./dom.js";

/**
 * @param {HTMLElement} root a cell
 * @param {import("./run.js").Requests} requests
 * @param {() => import("./run.js").Run | null} shown
 */
export function translateOnOpening(root, requests, shown) {
  /** @param {Event} event */
  const fill = async (event) => {
    const fold = within(event, ".as-pyspark[open]");
    const run = shown();
    if (!fold || !run || fold.querySelector("figure")) return;
    const slot = find(fold, ".dialects", HTMLElement);
    const engine = run.engine === "duckdb" ? "both" : run.engine; // it is the native engine that reads the query
    const answer = await requests.again({ ...run, engine, translate: true });
    if (!answer) return;
    if ("problem" in answer) return slot.replaceChildren(answer.problem);
    const figures = all(answer.outcome, "figure");
    slot.replaceChildren(figures[Number(fold.closest(".result")?.getAttribute("data-result"))] ?? figures[figures.length - 1]);
  };
  root.addEventListener("toggle", fill, { capture: true });
}
