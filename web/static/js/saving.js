// A value that is saved on the server as it changes, and kept in the browser until the server has it.
//
// Its URL takes POST {revision, value}, where the revision is the one that the value builds on. It answers
// 200 {revision} once the value is on the disk, or 409 {revision, value} with what is stored if that is newer.

import { choice } from "./choice.js";
import { deliver, entries, fingerprint, ownKey, put } from "./outbox.js";
import { report } from "./save-state.js";

/** @typedef {import("./outbox.js").Entry} Entry */
/** @typedef {import("./outbox.js").Stored} Stored */
/**
 * Where to ask which side of a conflict to keep, how to show the other side as text, and perhaps how to keep both.
 * @template T
 * @typedef {{place: (question: HTMLElement) => void, describe: (value: T) => string, merge?: (mine: T, theirs: T) => T}} Asking
 */

const typingPause = 300;
const retryPause = 2000;
const ancestorsKept = 200;

/** @type {Map<string, Saved<any>>} by URL */
const onThisPage = new Map();
const otherTabs = new BroadcastChannel(`saved:${document.body.dataset.learner}`);

/**
 * @param {unknown} a
 * @param {unknown} b
 */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @template T any JSON value */
export class Saved {
  /** Called when the value changes by another hand than that of set. @type {(value: T) => void} */
  onChange = () => {};
  #url;
  #revision;
  #value;
  #asking;
  /** @type {Entry | null} what the server does not have yet */
  #unsaved = null;
  #kept = true;
  /** @type {string | null} why the last try failed; "" if the server is away */
  #problem = null;
  /** @type {HTMLElement | null} the question about a conflict */
  #question = null;
  /** @type {Promise<void> | null} */
  #sending = null;
  #timer = 0;

  /**
   * Draw the page from `value` afterwards: it is the unsaved text of an earlier visit, if there is any.
   * @param {string} url
   * @param {{revision: number, value: T}} stored what the page was served with
   * @param {Asking<T>} [asking] left out for progress, of which the server lets the last save win
   */
  constructor(url, stored, asking) {
    this.#url = url;
    this.#revision = stored.revision;
    this.#value = stored.value;
    this.#asking = asking;
    onThisPage.set(url, this);
    this.#adopt();
  }

  /** @returns {T} */
  get value() {
    return this.#value;
  }

  /** @param {T} value */
  set(value) {
    if (same(value, this.#value)) return;
    const ancestors = this.#unsaved ? [...this.#unsaved.ancestors, fingerprint(this.#value)].slice(-ancestorsKept) : [];
    this.#value = structuredClone(value);
    this.#hold(ancestors);
    this.#sendIn(this.#asking ? typingPause : 0);
  }

  /**
   * Saves at once, as before an action that reads what is stored.
   * @returns {Promise<boolean>} whether the server has the value
   */
  async flush() {
    do await this.#sendOnce();
    while (this.#unsaved && this.#problem === null && !this.#question);
    return !this.#unsaved;
  }

  /**
   * Takes up what was saved elsewhere. Under an unsaved change it is left to the next save to find the conflict.
   * @param {Stored} stored
   */
  receive({ revision, value }) {
    if (this.#unsaved || revision <= this.#revision) return;
    this.#revision = revision;
    this.#show(value);
  }

  /** Drops what is unsaved, as when its notebook is deleted. */
  forget() {
    this.#question?.remove();
    this.#unsaved = this.#question = this.#problem = null;
    put(ownKey(this.#url), null);
    this.#report();
  }

  /** @param {T} value */
  #show(value) {
    const changed = !same(value, this.#value);
    this.#value = value;
    if (changed) this.onChange(value);
  }

  /** Takes over the newest change that an earlier page left unsaved. */
  #adopt() {
    const [key, entry] = entries(this.#url)[0] ?? [];
    if (!key || !entry) return;
    const grewFromServed = entry.ancestors.includes(fingerprint(this.#value));
    this.#revision = grewFromServed ? Math.max(this.#revision, entry.revision) : entry.revision;
    this.#show(/** @type {T} */ (entry.value));
    this.#hold(entry.ancestors);
    if (this.#kept) put(key, null);
    this.#sendIn(0);
  }

  /** @param {string[]} ancestors */
  #hold(ancestors) {
    const [url, revision, value] = [this.#url, this.#revision, this.#value];
    this.#unsaved = { url, revision, value, ancestors, page: location.pathname, time: Date.now() };
    this.#kept = put(ownKey(url), this.#unsaved);
    this.#report();
  }

  /**
   * A timer that is running is left alone, so that steady typing is saved too.
   * @param {number} pause
   */
  #sendIn(pause) {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      this.#sendOnce();
    }, pause);
  }

  #sendOnce() {
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
    });
    return this.#sending;
  }

  async #send() {
    const sent = this.#unsaved;
    if (!sent || this.#question) return;
    const reply = await deliver(sent);
    if (!this.#unsaved) return;
    this.#problem = "problem" in reply ? reply.problem : null;
    if ("conflict" in reply) {
      this.#ask(reply.conflict);
    } else if ("revision" in reply) {
      this.#revision = reply.revision;
      otherTabs.postMessage({ url: this.#url, revision: reply.revision, value: sent.value });
      if (this.#unsaved === sent) return this.forget();
      this.#hold(this.#unsaved.ancestors);
      this.#sendIn(typingPause);
    } else if (reply.passing || this.#unsaved !== sent) {
      this.#sendIn(retryPause);
    }
    this.#report();
  }

  /** @param {Stored} theirs */
  #ask(theirs) {
    /** @param {T} value */
    const keep = (value) => {
      this.#question = null;
      this.#revision = theirs.revision;
      this.#show(value);
      this.#hold([]);
      this.flush();
    };
    const merge = this.#asking?.merge;
    this.#question = choice(
      "This was also changed in another tab or on another device. Yours is not saved until you choose. The other version:",
      this.#asking?.describe(theirs.value) ?? "",
      {
        ...(merge && { "Keep both": () => keep(merge(this.#value, theirs.value)) }),
        "Keep mine": () => keep(this.#value),
        "Use the other version": () => {
          this.forget();
          this.#revision = theirs.revision;
          this.#show(theirs.value);
        },
      },
    );
    this.#asking?.place(this.#question);
  }

  #report() {
    report(this.#url, this.#unsaved && { kept: this.#kept, problem: this.#problem, question: this.#question });
  }
}

/**
 * Calls back when the learner comes back to a page whose values may have grown old: fetch them, and pass them to receive.
 * @param {() => Promise<void>} refresh it may fail, for a server that is away
 */
export function onReturn(refresh) {
  const attempt = () => refresh().catch(() => {});
  addEventListener("focus", attempt);
  addEventListener("pageshow", ({ persisted }) => {
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (persisted || arrival?.type === "back_forward") attempt();
  });
}

/** Saves what other pages left unsaved. What cannot be saved is reported, with a way to it. */
async function deliverStrays() {
  let again = false;
  for (const [key, entry] of entries()) {
    if (key === ownKey(entry.url)) continue;
    const reply = await deliver(entry);
    const unchanged = entries(entry.url).some(([other, { time }]) => other === key && time === entry.time);
    if ("revision" in reply) {
      if (unchanged) put(key, null);
      onThisPage.get(entry.url)?.receive({ revision: reply.revision, value: entry.value });
    } else if ("problem" in reply && reply.passing) {
      again = true;
    } else if (unchanged) {
      const problem = "problem" in reply ? reply.problem : "It was also changed elsewhere.";
      report(key, { kept: true, problem, question: null, stray: entry });
    }
  }
  if (again) setTimeout(deliverStrays, retryPause);
}

otherTabs.addEventListener("message", ({ data }) => onThisPage.get(data.url)?.receive(data));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) for (const saved of onThisPage.values()) saved.flush();
});
addEventListener("load", deliverStrays);
