import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Generous, since a slow machine must not fail a test. */
const patienceMs = 30_000;

/** The promise's result, or an error that says what never came. */
export function within(promise, what) {
  const error = new Error(`Timed out waiting for ${what}`);
  let timer;
  const timeout = new Promise((_, reject) => {
    timer = setTimeout(reject, patienceMs, error);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

/** Asks until `check` gives something true, and returns that. For what sends no event. */
export async function eventually(check, what = `${check}`) {
  for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(20)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}`);
}
