// The stream of the instructor's stage, which opens itself again however it ends.

/** The server sends a heartbeat every five seconds. */
const silence = 13_000;
const [firstWait, longestWait] = [500, 5000];

/** @typedef {"live" | "away" | "replaced"} Connection replaced: the learner follows in newer tabs */

/**
 * @param {(fields: Record<string, string>) => void} onStage hears all fields at first, and then those that change
 * @param {(connection: Connection) => void} onConnection
 */
export function listen(onStage, onConnection) {
  /** @type {EventSource | null} */
  let stream = null;
  let timer = 0;
  let wait = firstWait;

  const close = () => {
    clearTimeout(timer);
    stream?.close();
    stream = null;
  };
  // EventSource gives up after a refusal, as from a proxy whose server is away. The jitter spreads a room's return.
  const retry = () => {
    close();
    onConnection("away");
    timer = setTimeout(open, wait * (0.5 + Math.random()));
    wait = Math.min(wait * 2, longestWait);
  };
  const expect = () => {
    clearTimeout(timer);
    timer = setTimeout(retry, silence);
  };
  const open = () => {
    close();
    expect();
    stream = new EventSource("/api/class/events");
    stream.addEventListener("error", retry);
    stream.addEventListener("beat", expect);
    stream.addEventListener("stage", ({ data }) => {
      expect();
      wait = firstWait;
      onConnection("live");
      onStage(JSON.parse(data));
    });
    stream.addEventListener("replaced", () => {
      close();
      onConnection("replaced");
    });
  };
  for (const type of ["online", "focus", "pointerdown", "pageshow", "visibilitychange"]) {
    addEventListener(type, () => stream || document.hidden || open());
  }
  addEventListener("pagehide", close);
  open();
}
