const FIRST_PAUSE_SECONDS = 0.05;
const MAX_PAUSE_SECONDS = 2;

/** The pauses between attempts: growing, with jitter, and for a limited time in all. */
export class Patience {
  readonly #startedAt = performance.now();
  #pauseSeconds = FIRST_PAUSE_SECONDS;
  /** A token is renewed once at most, or a server that refuses each new one would be asked for ever. */
  mayRenew = true;

  /** Pauses before the next attempt, or gives false if that would begin after `limitSeconds`. */
  async pause(atLeastSeconds: number, limitSeconds: number, signal?: AbortSignal): Promise<boolean> {
    const seconds = atLeastSeconds + this.#pauseSeconds * (0.5 + Math.random() / 2);
    if ((performance.now() - this.#startedAt) / 1000 + seconds > limitSeconds) return false;
    this.#pauseSeconds = Math.min(2 * this.#pauseSeconds, MAX_PAUSE_SECONDS);
    await sleep(seconds, signal);
    return true;
  }
}

export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, 1000 * seconds);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
