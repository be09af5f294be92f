// The script of the list of notebooks. Whatever is dropped or pasted on it starts a new one.

import { complain, makeAndOpen } from "./actions.js";
import { find } from "./dom.js";
import { codeKindOf, isNotebook, kindOf, oneLine, stemOf, tableName, takeIn, upload } from "./intake.js";

/** @import {StoredTable} from "./intake.js" */

/**
 * @param {{title?: string, cells?: {kind: string, source: string}[], tables?: StoredTable[]}} contents
 */
const start = ({ title, cells = [], tables = [] }) =>
  makeAndOpen("/notebooks", { title: title || "Untitled notebook", cells: cells.length > 0 ? cells : [{ kind: "sql", source: "" }], tables });

/** @param {File[]} files */
async function startWith(files) {
  const notebook = files.find(isNotebook);
  if (notebook && files.length > 1) return complain(`Import ${notebook.name} by itself, then drop the other files on its page.`);
  if (notebook) return makeAndOpen(`/api/import?${new URLSearchParams({ file: notebook.name })}`, notebook);
  const cells = [];
  /** @type {StoredTable[]} */
  const tables = [];
  for (const file of files) {
    const kind = codeKindOf(file);
    const uploaded = kind ? null : await upload(file);
    if (kind) cells.push({ kind, source: await file.text() });
    else if (uploaded) tables.push({ name: tableName(file.name, tables), ...uploaded });
    else return;
  }
  await start({ title: oneLine(stemOf(files[0].name)), cells, tables });
}

takeIn(startWith, (source) => start({ cells: [{ kind: kindOf(source), source }] }));
find(document, "#new", HTMLElement).addEventListener("click", () => start({}));
// A list that comes back from the history lacks what was made or renamed since.
addEventListener("pageshow", ({ persisted }) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (persisted || arrival?.type === "back_forward") location.reload();
});
