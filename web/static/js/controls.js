// Reads the controls that change a window. view/controls.templ draws them.

import { all } from "./dom.js";

/**
 * A window's clauses, each part as SQL.
 * @typedef {object} Form
 * @property {string[]} partition_by
 * @property {{expr: string, desc: boolean, nulls: string}[]} order_by
 * @property {{unit: string, start: Bound, end: Bound, exclude: string} | null} frame
 */
/** @typedef {{kind: string, offset: string}} Bound */

/**
 * @param {ParentNode} root
 * @param {string} name
 */
function chosen(root, name) {
  const field = root.querySelector(`[name="${name}"]`);
  return field instanceof HTMLSelectElement || field instanceof HTMLInputElement ? field.value.trim() : "";
}

/**
 * Carries an offset over to another kind of frame: along dates, 2 rows become 2 days, and back.
 * @param {string} offset
 * @param {string} step one step of the new kind
 */
function recast(offset, step) {
  const steps = /^(?:INTERVAL\s+'?)?(\d+)(?:'?\s*[a-z]+'?)?$/i.exec(offset)?.[1];
  return steps ? step.replace("1", steps) : offset;
}

/**
 * The window that the controls describe, after one of them was used.
 * @param {HTMLElement} controls
 * @param {Element} used a field that changed, or a key's button to remove it
 * @returns {Form}
 */
export function readForm(controls, used) {
  const removed = used.matches("button") ? used.closest(".key") : null;
  /** @param {string} name */
  const keys = (name) => all(controls, ".key").filter((key) => key !== removed && chosen(key, name));
  return {
    partition_by: keys("partition").map((key) => chosen(key, "partition")),
    order_by: keys("order").map((key) => ({
      expr: chosen(key, "order"),
      desc: chosen(key, "desc") === "true",
      nulls: chosen(key, "nulls"),
    })),
    frame: readFrame(controls, used),
  };
}

/**
 * @param {HTMLElement} controls
 * @param {Element} used
 * @returns {Form["frame"]}
 */
function readFrame(controls, used) {
  const clause = all(controls, "[data-unit]")[0];
  if (!clause) return null;
  const unitChanged = used.matches("[name=unit]");
  // Changing a part of the default frame writes it out.
  const unit = chosen(clause, "unit") || (clause.contains(used) && !unitChanged ? clause.dataset.unit : "");
  if (!unit) return null;
  const step = (unit === "RANGE" && controls.dataset.step) || "1";
  /** @param {string} name */
  const bound = (name) => {
    const kind = chosen(clause, name);
    const offset = chosen(clause, `${name}-offset`) || step;
    if (kind !== "PRECEDING" && kind !== "FOLLOWING") return { kind, offset: "" };
    return { kind, offset: unitChanged ? recast(offset, step) : offset };
  };
  return { unit, start: bound("start"), end: bound("end"), exclude: chosen(clause, "exclude") };
}
