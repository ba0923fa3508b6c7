import { sleep, within } from "../support/wait.mjs";

export const auditEvery = 25;

/** kill -9, at a random moment while everyone trades. */
export async function killUnderLoad(books) {
  const trading = books.tradeUntilOutage();
  await within(Promise.race([books.progress(1 + books.roll(60)), trading]), "trade");
  await sleep(books.roll(4));
  await books.server.kill();
  await trading;
}

/** kill -9 again, about when it is recovering from the last. */
async function killWhileStarting({ server, roll }) {
  const starting = server.start().catch(() => {});
  await sleep(roll(40));
  await server.kill();
  await starting;
}

/** Kills and restarts the server, and checks the books each time. Returns the last audit. */
export async function crashRepeatedly(books, kills) {
  for (let kill = 1; kill <= kills; kill++) {
    await killUnderLoad(books);
    if (books.roll(10) === 0) await killWhileStarting(books);
    await books.server.start();
    await books.check();
    if (kill % auditEvery === 0) await books.audit();
  }
  return books.audit();
}
