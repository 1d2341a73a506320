export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function every(ms, signal, work) {
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : work()), ms);
}

/** `work`, run one at a time. Of the calls made meanwhile only the last is run, and each waits for that. */
export function latestOnly(work) {
  let waiting = null;
  let running = null;
  async function drain() {
    try {
      while (waiting) {
        const args = waiting;
        waiting = null;
        await work(...args);
      }
    } finally {
      running = null;
    }
  }
  return (...args) => {
    waiting = args;
    return (running ??= Promise.resolve().then(drain));
  };
}
