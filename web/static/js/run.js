import { parse } from "./markup.js";

/**
 * All that decides a cell's result.
 * @typedef {object} Run
 * @property {string} language
 * @property {string} [dialect]
 * @property {string} source
 * @property {import("./above.js").Written[]} above each cell above, as edited
 * @property {string} engine
 * @property {boolean} all_ranks
 * @property {{result?: number, step?: number, offset?: number, turn: boolean, count?: boolean}} [page] the first rows, if left out
 */
/** @typedef {Run & {extras?: string, ask?: object, translate?: boolean, download?: string, sample?: boolean}} Request */
/** @typedef {{done: number, table: string, on_spark?: boolean}} Progress */
/** @typedef {{outcome: DocumentFragment} | {problem: string}} Answer */

const serverAway =
  "The notebook server did not answer. Your text is still here: start the server again, then try again.";

/**
 * Has the server do something and draw the outcome. Aborting the signal cancels the work.
 * @param {string} url
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @param {(progress: Progress) => void} [report]
 * @returns {Promise<Answer>}
 */
export function post(url, request, signal, report) {
  return exchange(url, request, signal, readOutcome, report);
}

/**
 * Has the server draw something.
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export const get = (url, signal) => exchange(url, null, signal, readOutcome);

/** @param {Response} response */
const readOutcome = async (response) => ({ outcome: parse(await response.text()) });

/**
 * Passes on the lines of progress in a response, and gives the answer that its last line holds.
 * @param {Response} response
 * @param {(progress: Progress) => void} report
 */
async function afterProgress(response, report) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const { progress, status, body } = JSON.parse(line);
      if (!progress) return new Response(body, { status });
      report(progress);
    }
  }
  throw new Error("The answer was cut short.");
}

/**
 * @template T
 * @param {string} url
 * @param {object | null} request what to post, if anything
 * @param {AbortSignal | undefined} signal
 * @param {(response: Response) => Promise<T>} read
 * @param {(progress: Progress) => void} [report]
 * @returns {Promise<T | {problem: string}>}
 */
async function exchange(url, request, signal, read, report) {
  try {
    const headers = { "Content-Type": "application/json", Accept: report ? "application/x-ndjson" : "*/*" };
    let response = await fetch(url, request ? { method: "POST", headers, body: JSON.stringify(request), signal } : { signal });
    if (report && response.ok) response = await afterProgress(response, report);
    if (!response.ok) return { problem: (await response.json()).error.message };
    return await read(response);
  } catch {
    return { problem: serverAway };
  }
}

/**
 * A cell's requests. One worker keeps a run's result, and a request that found it busy would run
 * the query again, so those about a kept result wait their turn.
 */
export class Requests {
  #url;
  #report;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  /** Ends when a new run makes the kept result useless. */
  #kept = new AbortController();

  /**
   * @param {string} url
   * @param {(progress: Progress) => void} report hears of a cluster's jobs
   */
  constructor(url, report) {
    this.#url = url;
    this.#report = report;
  }

  /**
   * Runs the cell, or turns a page.
   * @param {Run} run
   * @param {AbortSignal} signal
   */
  run(run, signal) {
    if (!run.page?.turn) {
      this.#kept.abort();
      this.#kept = new AbortController();
      this.#last = Promise.resolve();
    }
    return this.#send(run, signal);
  }

  /**
   * Asks for more about a run. The answer is null if a new run overtakes it.
   * @param {Request} request
   */
  async again(request) {
    const { signal } = this.#kept;
    const answer = await this.#send({ ...request, page: { ...request.page, turn: true } }, signal);
    return signal.aborted ? null : answer;
  }

  /**
   * Asks for a run's result as a file. A new run does not stop it.
   * @param {Request} request
   */
  file(request) {
    const answer = this.#last.then(() => exchange(this.#url, request, undefined, async (response) => ({ file: await response.blob() })));
    this.#last = answer;
    return answer;
  }

  /**
   * Has a notebook made of a sample of the cluster's table that a result reads.
   * @param {Run} run
   * @param {number} result
   * @param {AbortSignal} signal
   * @returns {Promise<{url: string} | {problem: string}>}
   */
  sample(run, result, signal) {
    return exchange(this.#url, { ...run, sample: true, page: { result, turn: true } }, signal, (response) => response.json(), this.#report);
  }

  /**
   * @param {Request} request
   * @param {AbortSignal} signal
   */
  #send(request, signal) {
    const report = request.engine === "spark" ? this.#report : undefined;
    const answer = this.#last.then(() => post(this.#url, { extras: "quick", ...request }, signal, report));
    this.#last = answer;
    return answer;
  }
}
