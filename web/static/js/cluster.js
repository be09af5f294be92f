// A Spark cluster on the page: its catalog, which is read a level at a time, and the progress of its jobs.

import { find } from "./dom.js";
import { element } from "./markup.js";
import { post } from "./run.js";

/** @param {HTMLElement} panel whose folds of the catalog are filled when they are opened */
export function listOnOpening(panel) {
  /** @type {WeakMap<Element, AbortController>} */
  const loads = new WeakMap();
  /** @param {Event} event */
  const toggled = async ({ target: fold }) => {
    if (!(fold instanceof HTMLDetailsElement) || !fold.dataset.listing) return;
    loads.get(fold)?.abort();
    if (!fold.open) return;
    const loading = new AbortController();
    loads.set(fold, loading);
    const level = find(fold, ".level", HTMLElement);
    level.replaceChildren(element("p", { class: "guide", role: "status" }, "Asking the cluster…"));
    const answer = await post(fold.dataset.listing, JSON.parse(fold.dataset.request ?? ""), loading.signal);
    if (loading.signal.aborted) return;
    level.replaceChildren("problem" in answer ? element("p", { class: "fault grave", role: "alert" }, answer.problem) : answer.outcome);
  };
  panel.addEventListener("toggle", toggled, { capture: true });
}

/**
 * @param {HTMLElement} line a cell's line of progress
 * @param {import("./run.js").Progress} [progress] left out when a run starts
 */
export function showJob(line, progress) {
  if (!progress || progress.done >= 1) return line.replaceChildren("Running…");
  const { table, on_spark, done } = progress;
  const words = table ? `${on_spark ? "Sending" : "Reading"} ${table}…` : `${Math.floor(done * 100)}% of Spark’s tasks done`;
  line.replaceChildren(element("progress", { value: String(done), "aria-label": "Progress of the run" }), words);
}
