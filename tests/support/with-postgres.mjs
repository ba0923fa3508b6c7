// node tests/support/with-postgres.mjs COMMAND...
// Runs the command with LATCH_TEST_POSTGRES set, so that all its tests share one PostgreSQL.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { sharedPostgresUrl } from "./postgres.mjs";

const [command, ...args] = process.argv.slice(2);
const env = { ...process.env, LATCH_TEST_POSTGRES: await sharedPostgresUrl() };
const child = spawn(command, args, { env, stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
const [status] = await once(child, "exit");
process.exit(status ?? 1);
