// The ways in which a file comes to a page: picked, dropped or pasted. And its upload.

import { complain } from "./actions.js";
import { all, find, stamp, within } from "./dom.js";

/**
 * A table as it is stored.
 * @typedef {{name: string, file: string, digest: string, options?: object}} StoredTable
 */

/** What the server takes as a name. @param {string} text */
export const oneLine = (text) => [...text.replace(/\p{Cc}/gu, " ").trim()].slice(-255).join("");

/** @param {string} file */
export const stemOf = (file) => file.replace(/(?<=.)\.[^.]*$/, "");

/**
 * The kind of cell that a file of code becomes.
 * @param {File} file
 */
export const codeKindOf = ({ name }) => (/\.sql$/i.test(name) ? "sql" : /\.py$/i.test(name) ? "pyspark" : null);

/**
 * Tells pasted PySpark from SQL, by how one of its lines begins.
 * @param {string} source
 */
export const kindOf = (source) =>
  /^(from pyspark\b|import \w|[A-Za-z_]\w* = (\(\s*)?\w+\.\w+[.(]|\(?\w+\.(withColumn|select|groupBy|filter|sql|table|read|show)[.(])/m.test(source) &&
  !/^\s*(select|with|create)\s/i.test(source)
    ? "pyspark"
    : "sql";

/** @param {File} file */
export const isNotebook = ({ name }) => /\.(md|markdown|ipynb)$/i.test(name);

/**
 * Names a table after its file, in a way that needs no quotes in SQL or Python.
 * @param {string} file
 * @param {StoredTable[]} others
 */
export function tableName(file, others) {
  const words = stemOf(file).normalize().toLowerCase().match(/[\p{L}\p{M}\p{Nd}]+/gu) ?? ["data"];
  const base = [...words.join("_").replace(/^(?=\p{Nd})/u, "t_")].slice(0, 60).join("");
  let name = base;
  for (let n = 2; others.some((other) => other.name.toLowerCase() === name); n++) name = `${base}_${n}`;
  return name;
}

/**
 * Rows from a spreadsheet have tabs between their values; code has them before its lines.
 * @param {DataTransfer} clipboard
 * @param {boolean} inCell there, only what a spreadsheet marks as a table counts
 */
function holdsRows(clipboard, inCell) {
  const lines = clipboard.getData("text/plain").trimEnd().split(/\r\n?|\n/, 20);
  const tabbed = lines.filter((line) => /\S\t/.test(line)).length > lines.length / 2;
  const marked = /<table\b/i.test(clipboard.getData("text/html"));
  return lines.length > 1 && (inCell ? tabbed && marked : tabbed || marked);
}

/**
 * @param {(files: File[]) => void} onFiles
 * @param {(source: string) => void} onCode for other text that is pasted outside any field
 */
export function takeIn(onFiles, onCode) {
  const picker = find(document, "#picker", HTMLInputElement);
  for (const button of all(document, "[data-pick]")) {
    button.addEventListener("click", () => Object.assign(picker, { accept: button.dataset.pick }).click());
  }
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = ""; // so that the same file can be picked again
    if (files.length > 0) onFiles(files);
  });

  let depth = 0; // each element that the pointer crosses is entered before the last one is left
  /** @type {Record<string, (dragged: DataTransfer) => void>} */
  const drags = {
    dragenter: () => depth++,
    dragover: () => {},
    dragleave: () => depth--,
    drop: ({ files }) => {
      depth = 0;
      if (files.length > 0) onFiles([...files]);
    },
  };
  for (const [type, handle] of Object.entries(drags)) {
    document.addEventListener(type, (event) => {
      if (!(event instanceof DragEvent) || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      handle(event.dataTransfer);
      document.body.classList.toggle("dragging", depth > 0);
    });
  }

  /** @param {ClipboardEvent} event */
  const paste = (event) => {
    const clipboard = event.clipboardData;
    const field = within(event, "input, textarea, dialog");
    const inBlankCell = field instanceof HTMLTextAreaElement && field.matches(".cell *") && !field.value;
    if (!clipboard || (field && !inBlankCell)) return;
    const text = clipboard.getData("text/plain");
    // A spreadsheet adds a picture of the rows, which is no data.
    const files = [...clipboard.files].filter(({ type }) => !type.startsWith("image/"));
    if (files.length > 0) onFiles(files);
    else if (holdsRows(clipboard, inBlankCell)) onFiles([new File([text], "pasted.tsv")]);
    else if (!field && text.trim()) onCode(text);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("paste", paste, { capture: true });
}

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

/**
 * Sends a file, under a bar that shows how far it has come. Unlike fetch, XMLHttpRequest tells that.
 * @param {File} file
 * @returns {Promise<{file: string, digest: string} | null>} null if it was cancelled or failed, which has then been said
 */
export async function upload(file) {
  const card = stamp("#new-upload");
  const request = new XMLHttpRequest();
  find(card, "strong", HTMLElement).textContent = file.name;
  find(card, "button", HTMLElement).addEventListener("click", () => request.abort());
  request.upload.addEventListener("progress", ({ loaded, total }) => {
    find(card, "progress", HTMLProgressElement).value = loaded / (total || 1);
    find(card, ".origin", HTMLElement).textContent = `${megabytes(loaded)} of ${megabytes(total)} MB`;
  });
  find(document, ".files", HTMLElement).append(card);
  card.scrollIntoView({ block: "nearest" });

  let cancelled = false;
  request.addEventListener("abort", () => {
    cancelled = true;
  });
  request.responseType = "json";
  request.open("POST", "/api/uploads");
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(file);
  });
  card.remove();
  if (request.response?.digest) return { file: oneLine(file.name) || "data", digest: request.response.digest };
  if (!cancelled) complain(`${file.name} was not added. ${request.response?.error?.message ?? "Check that it is a file, not a folder, and that the notebook server is running."}`);
  return null;
}

addEventListener("beforeunload", (event) => {
  if (document.querySelector(".upload")) event.preventDefault();
});
