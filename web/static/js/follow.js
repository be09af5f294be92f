// The script of the page that follows the instructor.

import { all, announce, find } from "./dom.js";
import { loadItems } from "./draft.js";
import { OwnWork } from "./follow-own.js";
import { enlivenQuestion } from "./follow-question.js";
import { listen } from "./follow-stream.js";
import { enlivenSwitch, rememberedLanguage, showLanguage } from "./forms.js";
import { enlivenGrids, markPicked } from "./grid.js";
import { Layer } from "./highlight.js";
import { parse } from "./markup.js";
import { Panel } from "./panel.js";
import { python } from "./python.js";
import { sql } from "./sql.js";
import { openLongValues, scrollTogether } from "./tables.js";

/** A learner who has typed this lately is not taken to the next step. */
const typingPause = 30_000;

const connectionWords = {
  live: "Following live",
  away: "Reconnecting… Your work stays here.",
  replaced: "You follow in other tabs. Click here to follow in this one.",
};

/** @param {string} selector */
const part = (selector) => find(document, selector, HTMLElement);
const [shown, question, outcome, movedOn] = ["#shown", "#question", "#outcome", "#moved-on p"].map(part);
const [cell, editor, outrun] = ["#shown .cell", "#shown .editor", "#shown .outrun"].map(part);
const layer = new Layer(part("#shown .layer"));

/** The instructor's stage. Of its fields step, own, question, result and why are HTML; edited and withheld are "yes" or "". */
const stage = { step: "", own: "", source: "", language: "", dialect: "", question: "", result: "", why: "", edited: "", withheld: "" };
/** The stage as this page shows it. */
let drawn = { ...stage };
/** @type {Map<string, OwnWork>} by its HTML. A cell that comes back has its result and its undo history. */
const works = new Map();
/** The lesson whose drafts are here. */
let loaded = "";
/** @type {OwnWork | undefined} */
let work;
/** @type {Panel | null} */
let panel = null;
let drawing = Promise.resolve();

function update() {
  drawing = drawing.then(draw).catch(reportError);
}

async function draw() {
  const typing = work && performance.now() - work.typed < typingPause;
  movedOn.hidden = stage.step === drawn.step || (movedOn.hidden && !typing);
  if (!movedOn.hidden) return;
  const now = { ...stage };
  if (now.own && !works.has(now.own)) {
    const root = find(parse(now.own), ".own-work", HTMLElement);
    if (!(await fetchDrafts(root.dataset.lesson ?? ""))) return void setTimeout(update, 1000);
    works.set(now.own, new OwnWork(root));
  }
  /** @param {(keyof typeof stage)[]} names */
  const changed = (...names) => names.some((name) => now[name] !== drawn[name]);
  if (changed("own")) drawOwn(works.get(now.own));
  if (changed("own", "language")) showLanguage(rememberedLanguage() ?? (now.language || "sql"));
  if (changed("own", "language")) work?.listAside();
  if (changed("step")) drawStep(now.step);
  if (changed("source", "language", "dialect", "own")) drawSource(now);
  if (changed("result")) drawResult(now.result);
  if (changed("result", "why")) drawWhy(now.why);
  if (changed("question")) drawQuestion(now.question);
  if (changed("withheld") && !now.withheld) for (const refusal of all(document, ".ask-help span")) refusal.replaceChildren();
  outrun.hidden = !now.edited || !now.result;
  drawn = now;
}

/**
 * A cell must not open without its draft, or the learner would start again over it.
 * @param {string} lesson its URL
 */
async function fetchDrafts(lesson) {
  try {
    if (loaded !== lesson) await loadItems(lesson);
    loaded = lesson;
    return true;
  } catch {
    return false;
  }
}

/** @param {OwnWork | undefined} next */
function drawOwn(next) {
  work = next;
  shown.hidden = !work;
  part("#own").before(shown);
  part("#own").replaceChildren(work?.root ?? "");
  if (!work?.isExercise) return editor.after(question);
  find(work.root, ".exercise > h2", HTMLElement).before(shown); // under the task
  shown.append(question);
}

/** @param {string} html */
function drawStep(html) {
  part("#step").replaceChildren(parse(html));
  scrollTo(0, 0);
  announce(all(document, "#step :is(.eyebrow, h1)").map(({ textContent }) => textContent).join(". "));
}

/** @param {typeof stage} now */
function drawSource({ source, language, dialect }) {
  layer.paint(source, (language === "pyspark" ? python : sql).tokenize(source), []);
  part("#shown-title small").textContent = language === "pyspark" ? "PySpark" : dialect === "spark" ? "Spark SQL" : "SQL";
  shown.classList.toggle("blank", Boolean(work?.isExercise) && source.trim() === "");
}

/**
 * Takes out the controls, which are the instructor's to work.
 * @param {string} html
 */
function still(html) {
  const fragment = parse(html);
  for (const control of all(fragment, ".why-buttons, .controls, .trouble, .invitation, .folds, footer button, .pager button")) control.remove();
  for (const control of fragment.querySelectorAll("button:not(.long)")) control.toggleAttribute("disabled");
  for (const table of all(fragment, "table[role=grid]")) table.ariaLabel = table.closest(".grid")?.querySelector("strong")?.textContent ?? "";
  return fragment;
}

/** @param {string} html */
function drawResult(html) {
  outcome.replaceChildren(still(html));
}

/** @param {string} html */
function drawWhy(html) {
  const answer = all(still(html), "[data-call]")[0];
  const slot = answer && outcome.querySelector(`.result[data-result="${answer.dataset.result}"] .why-slot`);
  if (!slot) {
    panel?.element.remove();
    panel = null;
    return markPicked(outcome, null);
  }
  const fresh = find(answer, ".why", HTMLElement);
  const isFirst = !panel;
  if (panel) panel.update(fresh, "");
  else panel = new Panel(fresh);
  if (panel.element.parentElement !== slot) slot.replaceChildren(panel.element);
  markPicked(outcome, { column: Number(answer.dataset.column), call: Number(answer.dataset.call), panel: panel.element });
  if (document.activeElement?.matches("textarea")) return;
  panel.showCurrentRow();
  if (isFirst) panel.part(".why-body").scrollIntoView({ block: "nearest" });
}

/** @param {string} html */
function drawQuestion(html) {
  question.replaceChildren(parse(html));
  enlivenQuestion(cell);
  if (question.querySelector("form, .asked")) announce("The instructor has put this step to the room.");
}

part("#moved-on button").addEventListener("click", () => {
  if (work) work.typed = Number.NEGATIVE_INFINITY;
  movedOn.hidden = true;
  update();
});
part("#copy-cell").addEventListener("click", () => work?.copy(drawn.language, drawn));
enlivenSwitch();
part(".follow-bar .languages").addEventListener("click", () => work?.listAside());
scrollTogether();
enlivenGrids();
openLongValues();
listen(
  (fields) => {
    Object.assign(stage, fields);
    update();
  },
  (connection) => {
    const status = part("#connection");
    if (status.textContent !== connectionWords[connection]) status.textContent = connectionWords[connection];
    status.dataset.state = connection;
  },
);
