// Keeps a watch going through outages, without using up the browser's connections.
//
// A browser allows six HTTP/1.1 connections to a host, for all its tabs together, and each stream holds one. So a
// page that nobody is looking at only glances: it opens its stream for a moment, now and then.
import { stream } from "./api.js";
import { showOutage } from "./notices.js";

const GLANCE_MS = 2000;
const BETWEEN_GLANCES_MS = 10_000;
const RETRY_MS = 1000;
const RENEW_MS = 60_000; // A connection can die in silence, as when a phone changes network.

export const isVisible = () => !document.hidden;
export const hasFocus = () => document.hasFocus();

/** `request()` says where to resume. The stream is held open while `isWatched()`. */
export async function follow(method, request, onMessage, signal, isWatched = isVisible) {
  while (!signal.aborted) {
    const turn = new AbortController();
    const end = () => turn.abort();
    changeOrTimeout(isWatched, isWatched() ? RENEW_MS : GLANCE_MS, [signal, turn.signal]).then(end);
    try {
      for await (const message of stream(method, request(), turn.signal)) {
        if (signal.aborted) return;
        showOutage(false);
        onMessage(message);
      }
    } catch (error) {
      if (!turn.signal.aborted && !error.isPassing) throw error;
      if (!turn.signal.aborted) showOutage(true);
    } finally {
      const pause = isWatched() ? (turn.signal.aborted ? 0 : RETRY_MS) : BETWEEN_GLANCES_MS;
      end();
      await changeOrTimeout(isWatched, pause, [signal]);
    }
  }
}

function changeOrTimeout(isWatched, ms, signals) {
  const wasWatched = isWatched();
  const waiting = new AbortController();
  const options = { signal: waiting.signal };
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    for (const signal of signals) signal.addEventListener("abort", resolve, options);
    for (const event of ["visibilitychange", "focus", "blur"]) {
      addEventListener(event, () => isWatched() !== wasWatched && resolve(), options);
    }
  }).finally(() => waiting.abort());
}
