// The projector's page. It tells the class where it is by the event "stage", and the notes window over a channel.

import { cellAt } from "./cell.js";
import { all, announce, find, within } from "./dom.js";
import { chosenLanguage } from "./forms.js";
import { enlivenLesson } from "./lesson-cells.js";
import { bringIntoView, fit, followFrame, hasMore, screen, scrollOn } from "./present-fit.js";
import { onCommand } from "./present-keys.js";

const lesson = document.body.dataset.lesson ?? "";
const steps = all(screen, ".step");
const end = find(screen, "#end", HTMLElement);
const blank = find(document, "#blank", HTMLElement);
const channel = new BroadcastChannel("presenter");
/** Tells this window from another that presents too. */
const stage = Math.random();
/** @type {Set<string | undefined>} the cells whose results the room has been shown */
const revealed = new Set(history.state?.revealed);
/** The index of the step. Past the last comes the end of the lesson. */
let at = 0;
let zoom = Number(sessionStorage.getItem("stage-zoom") ?? 1);
let lastTold = "";

const step = () => steps[at] ?? end;

/** @param {string} selector */
const shown = (selector) => all(step(), selector).filter((part) => part.checkVisibility());

/** @param {HTMLElement} section */
const formIn = (section) => all(section, ".forms > .cell:not([hidden]), .attempt:not([hidden]) > .cell").at(0);

const cell = () => cellAt(formIn(step()));

/** Whether the step holds its result back. A prediction does so by its own means. */
const isVeiled = () => Boolean(step().dataset.cell) && !revealed.has(step().dataset.cell);

/** What the class is to see. At the end of the lesson that is still its last step. */
function stageDetail() {
  const section = steps[Math.min(at, steps.length - 1)];
  const { step: id, cell: cellID = "", exercise = "" } = section.dataset;
  const live = cellAt(formIn(section));
  return {
    lesson,
    step: id,
    cell: cellID,
    exercise,
    language: live?.written.language ?? chosenLanguage(),
    dialect: (live?.shown ?? live?.written)?.dialect ?? "",
    source: live?.written.source ?? "",
    ran: live?.shown?.source ?? "",
    above: live?.shown?.above ?? [],
    engine: live?.shown?.engine ?? "both",
    all_ranks: live?.shown?.all_ranks ?? false,
    page: live?.why.page ?? live?.shown?.page ?? {},
    revealed: cellID ? revealed.has(cellID) : Boolean(live?.shown),
    ask: live?.why.question ?? null,
  };
}

function tellNotes() {
  const state = { step: stageDetail().step, language: chosenLanguage(), veiled: isVeiled(), ended: step() === end, blank: blank.matches(":popover-open") };
  channel.postMessage({ stage, lesson, state });
}

function showMore() {
  find(document, "#more", HTMLElement).hidden = !hasMore(1);
}

/** Brings the page, the class and the notes up to date, after any change. */
function update() {
  step().classList.toggle("veiled", isVeiled());
  fit(step());
  showMore();
  const detail = stageDetail();
  if (JSON.stringify(detail) === lastTold) return;
  lastTold = JSON.stringify(detail);
  document.dispatchEvent(new CustomEvent("stage", { detail }));
  tellNotes();
}

function remember() {
  history.replaceState({ revealed: [...revealed] }, "", `#${step().dataset.step ?? "end."}`);
}

/** @param {number} index */
function go(index) {
  cell()?.why.close();
  screen.classList.remove("detailed");
  at = Math.max(0, Math.min(index, steps.length));
  for (const section of [...steps, end]) section.hidden = section !== step();
  const { cell: id, title = "" } = step().dataset;
  if (id && !step().querySelector(".forms")) step().insertBefore(find(screen, `#cell-${id}`, HTMLElement), step().querySelector(".veil"));
  if (step().matches(".recap")) revealed.add(id);
  if (id && revealed.has(id)) unveil();
  const number = Math.min(at + 1, steps.length);
  find(document, "#counter", HTMLElement).textContent = `${number} / ${steps.length}`;
  find(document, "#step-title", HTMLElement).textContent = title;
  find(document, ".stage-bar progress", HTMLProgressElement).value = number;
  for (const [i, link] of all(document, "#steps li a").entries()) link.ariaCurrent = i === at ? "step" : null;
  screen.focus({ preventScroll: true });
  screen.scrollTop = 0;
  remember();
  update();
  tellNotes();
  announce(step() === end ? "End of the lesson." : `Step ${number} of ${steps.length}: ${title}`);
}

function goToHash() {
  const index = steps.findIndex(({ dataset }) => new URL(`#${dataset.step}`, location.href).hash === location.hash);
  go(location.hash === "#end." ? steps.length : index);
}

/** Settles the cell's prediction, with the room's guesses if any were typed, and runs it if its result is old. */
function unveil() {
  const root = formIn(step());
  const form = root?.querySelector("form.prediction");
  if (form instanceof HTMLFormElement) {
    screen.focus({ preventScroll: true });
    all(form, [...form.querySelectorAll("input")].some(({ value }) => value) ? ".main" : ".skip-guess")[0].click();
  }
  if (root?.dataset.state === "stale") cell()?.run();
}

function reveal() {
  if (!isVeiled()) return;
  revealed.add(step().dataset.cell);
  step().classList.remove("veiled");
  unveil();
  screen.focus({ preventScroll: true });
  remember();
  update();
  showResult();
}

/** Scrolls to the last table, and no further, to keep as much of the code in view as may be. */
function showResult() {
  const [results] = shown(".results");
  if (results) bringIntoView(results, shown(".results .tables").at(-1));
}

function conceal() {
  if (!step().dataset.cell || step().matches(".recap")) return;
  cell()?.why.close();
  revealed.delete(step().dataset.cell);
  remember();
  update();
}

/**
 * While a value is picked, a clicker slides its frame, and lets go at the edge of the partition.
 * @param {1 | -1} direction
 */
function move(direction) {
  const why = cell()?.why;
  if (why?.question) {
    if (!why.slide(direction, { withinPartition: true })) why.close();
  } else if (scrollOn(direction)) {
    screen.focus({ preventScroll: true });
  } else if (direction > 0 && isVeiled()) {
    reveal();
  } else if (direction > 0 && step() === end) {
    shown("[rel=next]")[0]?.click();
  } else {
    go(at + direction);
  }
}

/** @param {1 | -1} direction */
function slideOrMove(direction) {
  if (cell()?.why.question) cell()?.why.slide(direction);
  else move(direction);
}

/** Picks the first window value or, if one is picked, that of the next window column. */
async function pick() {
  reveal();
  const values = shown(".results .tables td[data-column]");
  const picked = values.find(({ ariaSelected }) => ariaSelected === "true");
  const row = values.filter(({ parentElement }) => parentElement === (picked ?? values[0]).parentElement);
  const value = row.find(({ dataset }) => Number(dataset.column) > Number(picked?.dataset.column ?? -1)) ?? row[0];
  if (value) await cell()?.why.open(value, false);
  else announce("This step has no window value.");
}

/** @param {string} selector one of the explanation's buttons */
async function pressInPanel(selector) {
  if (!cell()?.why.question) await pick();
  shown(selector)[0]?.click();
}

/** @param {number} factor */
function scale(factor) {
  zoom = Math.max(0.6, Math.min(zoom * factor, 1.6));
  sessionStorage.setItem("stage-zoom", String(zoom));
  document.documentElement.style.setProperty("--zoom", String(zoom));
}

/** @param {string} selector */
const openDialog = (selector) => find(document, selector, HTMLDialogElement).showModal();

const enterFullScreen = () => document.documentElement.requestFullscreen().catch(() => announce("The browser refused full screen."));

/** @type {Record<string, () => unknown>} */
const commands = {
  forward: () => move(1),
  back: () => move(-1),
  down: () => slideOrMove(1),
  up: () => slideOrMove(-1),
  first: () => go(0),
  last: () => go(steps.length - 1),
  reveal: () => (isVeiled() ? reveal() : conceal()),
  pick,
  play: () => pressInPanel("[data-why=play]"),
  chart: () => pressInPanel("[data-why=chart]"),
  details: async () => {
    const detailed = screen.classList.toggle("detailed");
    if (detailed && !cell()?.why.question) await pick();
    update();
    followFrame(step());
  },
  edit: () => {
    if (step().matches(".recap")) go(at - 1);
    shown("textarea")[0]?.focus();
  },
  escape: () => {
    if (!document.activeElement?.matches("textarea")) cell()?.why.close();
    screen.focus({ preventScroll: true });
  },
  tables: () => shown(".show-relations")[0]?.click(),
  help: () => shown(".more-help")[0]?.click(),
  language: () => all(document, ".stage-bar .languages [aria-pressed=false]")[0].click(),
  steps: () => {
    openDialog("#steps");
    all(document, "#steps [aria-current]")[0]?.focus();
  },
  keys: () => openDialog("#keys"),
  notes: () => open(`${location.pathname}/notes`, "speaker-notes", "popup,width=1000,height=700"),
  blank: () => blank.showPopover(),
  present: enterFullScreen,
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : enterFullScreen()),
  larger: () => scale(1.1),
  smaller: () => scale(1 / 1.1),
};

/**
 * A command first clears whatever covers the step, and then does nothing else.
 * @param {string} command
 */
function obey(command) {
  const dialog = document.querySelector("dialog:modal");
  if (blank.matches(":popover-open")) blank.hidePopover();
  else if (dialog instanceof HTMLDialogElement && command !== "blank") dialog.close();
  else commands[command]?.();
  tellNotes();
}

function listen() {
  onCommand(obey);
  blank.addEventListener("click", () => obey("blank"));
  addEventListener("hashchange", goToHash);
  screen.addEventListener("scroll", showMore, { passive: true });
  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  for (const box of [screen, ...steps]) sizes.observe(box);
  screen.addEventListener("changed", ({ target }) => target === formIn(step()) && update());
  screen.addEventListener("picked", ({ target }) => {
    if (target !== formIn(step())) return;
    update();
    followFrame(step());
  });
  screen.addEventListener("ran", ({ target }) => target === formIn(step()) && !cell()?.why.question && showResult());
  // To run a cell, or to end its prediction, is to ask for its result.
  screen.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && revealInPlace());
  screen.addEventListener("submit", () => formIn(step())?.matches(".predicting") || reveal());
  document.addEventListener("click", (event) => {
    if (within(event, "[data-action=run]")) reveal();
    if (within(event, "#steps li a")) find(document, "#steps", HTMLDialogElement).close();
    if (!within(event, ".languages button")) return;
    if (step().dataset.cell && !isVeiled()) unveil();
    update();
    tellNotes();
  });
  channel.addEventListener("message", ({ data }) => {
    if (data.to === stage) obey(data.command);
    else if (data.seeks === lesson) tellNotes();
  });
  addEventListener("pagehide", () => channel.postMessage({ stage, lesson, state: null }));
}

/** Reveals the result while the editor keeps the focus. */
function revealInPlace() {
  const focused = document.activeElement;
  reveal();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

enlivenLesson(all(screen, ".step > .forms"));
scale(1);
listen();
// The class's desk is a later module, and must hear of the first step.
addEventListener("DOMContentLoaded", goToHash);
