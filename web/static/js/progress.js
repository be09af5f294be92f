// What the learner has passed and last read, as the contents and the front page show it.

import { all } from "./dom.js";
import { progress } from "./draft.js";
import { element } from "./markup.js";

const lastRead = progress("last", "lesson");
lastRead.onChange = draw;

/** @param {string} exercise its URL */
export function hasPassed(exercise) {
  const passed = progress("passed", exercise);
  passed.onChange = draw;
  return passed.value !== null;
}

/** @param {string} exercise its URL */
export function recordPass(exercise) {
  progress("passed", exercise).set("yes");
  draw();
}

/**
 * A lesson, from a link to it.
 * @param {HTMLElement} link
 */
function lessonOf(link) {
  const url = link.getAttribute("href") ?? "";
  const ids = link.dataset.exercises?.split(" ").filter(Boolean) ?? [];
  const left = ids.filter((id) => !hasPassed(`${url}/exercises/${id}`));
  return { url, title: link.firstElementChild?.textContent, total: ids.length, passed: ids.length - left.length, left };
}

/** @param {HTMLElement} link */
function tally(link) {
  const { total, passed } = lessonOf(link);
  link.querySelector(".tally")?.remove();
  if (total === 0) return;
  const done = passed === total;
  const words = `${passed} of ${total} exercises passed`;
  const attributes = { class: done ? "tally done" : "tally", role: "img", "aria-label": words, title: words };
  link.append(element("small", attributes, done ? "✓" : `${passed}/${total}`));
}

/** Continue leads to the lesson last read or, if that is finished, to the next exercise that is not. */
function offerToContinue() {
  const [onward, unfinished, summary] = all(document, "#continue, #unfinished, #passed");
  if (!onward) return;
  const lessons = all(document, "#contents [data-exercises]").map(lessonOf);
  const at = lessons.findIndex(({ url }) => url === lastRead.value);
  if (at < 0) return;
  /** @param {ReturnType<typeof lessonOf>} lesson */
  const nextIn = ({ url, left }) => `${url}#exercise-${left[0]}`;
  const finished = lessons[at].total > 0 && lessons[at].left.length === 0;
  const lesson = (finished && [...lessons.slice(at), ...lessons].find(({ left }) => left.length > 0)) || lessons[at];
  const target = lesson.passed > 0 && lesson.left.length > 0 ? nextIn(lesson) : lesson.url;
  onward.setAttribute("href", target);
  onward.textContent = `Continue: ${lesson.title}`;

  const first = lessons.find(({ left }) => left.length > 0);
  unfinished.hidden = !first || nextIn(first) === target;
  if (first) unfinished.setAttribute("href", nextIn(first));
  /** @param {"passed" | "total"} key */
  const sum = (key) => lessons.reduce((count, each) => count + each[key], 0);
  summary.textContent = sum("passed") > 0 ? `${sum("passed")} of ${sum("total")} exercises passed` : "";
}

function draw() {
  for (const link of all(document, "a[data-exercises]")) tally(link);
  offerToContinue();
}

export function showProgress() {
  const here = all(document, "#contents [data-exercises][aria-current]")[0];
  const list = all(document, "#contents")[0];
  const arrive = () => {
    if (here) lastRead.set(lessonOf(here).url);
    draw();
  };
  arrive();
  if (here && here.offsetTop > list.clientHeight * 0.8) list.scrollTop = here.offsetTop - list.clientHeight / 2;
  addEventListener("pageshow", ({ persisted }) => persisted && arrive());
}
