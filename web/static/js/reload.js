// Refreshes a page of a course that is being written. What is not saved yet stays in the browser, so no draft is lost.

const pause = 1000;

export function reloadOnSave() {
  const { version } = document.body.dataset;
  if (!version) return;
  const look = async () => {
    try {
      if (!document.hidden && (await (await fetch("/api/version")).json()).version !== version) return location.reload();
    } catch {
      // The server is being restarted.
    }
    setTimeout(look, pause);
  };
  setTimeout(look, pause);
}
