// The script of a notebook's page. The page is the notebook: after each change it is read back and saved whole.

import { act, attempt, complain, makeAndOpen } from "./actions.js";
import { all, find, within } from "./dom.js";
import { saveFile } from "./download.js";
import { Entries } from "./entries.js";
import { Files } from "./files.js";
import { enlivenGrids } from "./grid.js";
import { codeKindOf, isNotebook, kindOf, oneLine, takeIn } from "./intake.js";
import { report } from "./save-state.js";
import { onReturn, Saved } from "./saving.js";
import { openLongValues, scrollTogether } from "./tables.js";
import { describe, merge } from "./versions.js";

/** @import {Notebook} from "./versions.js" */

const root = find(document, "#notebook", HTMLElement);
/** @type {{url: string, revision: number, value: Notebook, readOnly: boolean, shareURL: string}} */
const book = JSON.parse(root.dataset.book ?? "");
const { url, readOnly } = book;
const titleEnding = document.title.slice(document.title.lastIndexOf(" · "));
/** @type {HTMLInputElement | null} */
const title = root.querySelector("#title");

const entries = new Entries(find(root, ".entries", HTMLElement), { url, readOnly, onChange: save });
const files = new Files(find(root, ".files", HTMLElement), { url, onChange: tablesChanged });
const saved = readOnly ? null : keepSaved();

/** @returns {Saved<Notebook>} */
function keepSaved() {
  report(url, null);
  /** @type {Saved<Notebook>} */
  const kept = new Saved(url, book, {
    place: (question) => find(root, "#trouble", HTMLElement).before(question),
    describe: (other) => describe(other, kept.value),
    merge,
  });
  return kept;
}

/** @type {Set<HTMLElement>} the cells under way. A :has() rule would search the whole notebook at each change. */
const running = new Set();
const stopper = root.querySelector(".if-running");

/** @param {Event} [event] */
function showRunning(event) {
  if (event?.target instanceof HTMLElement) running.add(event.target);
  for (const cell of running) if (!cell.isConnected || cell.dataset.state !== "running") running.delete(cell);
  stopper?.classList.toggle("now", running.size > 0);
}
root.addEventListener("changed", showRunning);

function save() {
  showRunning(); // a cell may have been deleted
  const name = oneLine(title?.value ?? "") || "Untitled notebook";
  if (title) document.title = name + titleEnding;
  saved?.set({ title: name, cells: entries.stored, tables: files.stored });
}

/** Runs read the tables from what is stored, so they wait for the save. */
async function runWhatIsDue() {
  if ((await saved?.flush()) !== false && (await files.readable())) await entries.runAll({ needed: true });
}

function tablesChanged() {
  entries.outdate();
  save();
  runWhatIsDue();
}

/** @param {Notebook} notebook */
function show({ title: name, cells, tables }) {
  const before = JSON.stringify(files.stored);
  if (title) title.value = name;
  document.title = name + titleEnding;
  const served = new Set(book.value.cells.map(({ id, source }) => `${id} ${source}`));
  entries.show(cells, ({ id, source }) => {
    const drawn = served.has(`${id} ${source}`) && document.getElementById(`prose-${id}`);
    return drawn instanceof HTMLTemplateElement ? document.importNode(drawn.content, true) : undefined;
  });
  files.show(tables, tables.length === 1);
  if (JSON.stringify(files.stored) !== before) entries.outdate();
}

/** @param {string} link its path, or "" if there is none */
function showShare(link) {
  const dialog = find(root, "#sharing", HTMLDialogElement);
  const field = find(dialog, "input", HTMLInputElement);
  dialog.toggleAttribute("data-shared", Boolean(link));
  field.value = link && location.origin + link;
  find(root, "[data-command=sharing]", HTMLElement).textContent = link ? "Shared" : "Share";
}

/** @param {string} words */
function sayOfShare(words) {
  find(root, "#sharing [role=status]", HTMLElement).textContent = words;
}

/** Whatever the server makes of the notebook must hold the last thing typed. */
async function isSaved() {
  const done = (await saved?.flush()) !== false;
  if (!done) complain("This has to wait until the notebook is saved.");
  return done;
}

/** @type {Record<string, (control: HTMLElement) => unknown>} */
const commands = {
  async "run-all"() {
    await saved?.flush();
    await entries.runAll();
  },
  stop() {
    for (const button of all(root, "[data-state=running] [data-action=stop]")) button.click();
  },
  copy: async () => (await isSaved()) && makeAndOpen(`${url}/copy`),
  async export(control) {
    const [format, menu] = [control.getAttribute("value"), find(root, "#export", HTMLElement)];
    menu.textContent = "Exporting…";
    const response = (await isSaved()) && (await attempt(`/api${url}/export/${format}`));
    if (response) saveFile(await response.blob(), `${(saved?.value ?? book.value).title}.${format}`);
    menu.textContent = "Export";
  },
  sharing() {
    find(root, "#sharing", HTMLDialogElement).showModal();
    sayOfShare("");
    complain("");
  },
  async share() {
    const shared = (await isSaved()) && (await act(`${url}/share`));
    if (!shared) return;
    showShare(shared.url);
    sayOfShare("The link shows the notebook as it is now.");
    find(root, "[data-command=copy-link]", HTMLElement).focus();
  },
  async revoke() {
    if (!(await act(`${url}/revoke`))) return;
    showShare("");
    sayOfShare("The link no longer works. Forks that were made stay with their owners.");
    find(root, "#sharing .if-private.main", HTMLElement).focus();
  },
  "copy-link"() {
    find(root, "#sharing input", HTMLInputElement).select();
    // The Clipboard API is missing over plain HTTP, as in a classroom.
    sayOfShare(document.execCommand("copy") ? "Copied." : "The link is selected: copy it.");
  },
  deleting: () => find(root, "#deleting", HTMLDialogElement).showModal(),
  async delete() {
    const gone = await act(`${url}/delete`);
    if (!gone) return;
    saved?.forget();
    location.replace(gone.url);
  },
};

/** @param {HTMLElement | null} kept */
function closeMenus(kept) {
  for (const menu of all(root, ".dropdown[open]").filter((menu) => menu !== kept)) {
    if (menu.contains(document.activeElement)) find(menu, "summary", HTMLElement).focus();
    menu.removeAttribute("open");
  }
}

document.addEventListener("click", (event) => {
  const control = within(event, "[data-command]");
  closeMenus(control ? null : within(event, ".dropdown"));
  if (control) commands[control.dataset.command ?? ""](control);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));

/** @param {File[]} dropped */
async function add(dropped) {
  complain("");
  for (const file of dropped) {
    const kind = codeKindOf(file);
    if (isNotebook(file)) complain(`${file.name} is a notebook, not a table. Import it under “Your notebooks”.`);
    else if (kind) entries.add(kind, await file.text());
    else await files.add(file);
  }
  if (!document.activeElement?.matches("textarea, input")) entries.invite();
}

show(saved?.value ?? book.value);
if (saved) {
  saved.onChange = show;
  onReturn(async () => {
    const response = await fetch(`/api${url}`);
    if (!response.ok) return;
    const now = await response.json();
    saved.receive(now);
    showShare(now.shareURL);
  });
  showShare(book.shareURL);
  title?.addEventListener("input", save);
  takeIn(add, (source) => entries.add(kindOf(source), source));
  if (entries.stored.length === 1) entries.invite();
}
scrollTogether();
enlivenGrids();
openLongValues();
runWhatIsDue();
