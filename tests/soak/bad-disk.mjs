import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../support/folder.mjs";
import { root } from "../support/server.mjs";
import { eventually } from "../support/wait.mjs";

/** Works bad_disk.c in a server that is started with this `env`. Call it before startServer(). */
export function badDisk(t) {
  const file = scratchFolder(t);
  return {
    env: {
      LD_PRELOAD: join(root, "build/bad_disk.so"),
      BAD_DISK: file(""),
      ASAN_OPTIONS: "verify_asan_link_order=0",
    },
    become: (fault) => file(fault, ""),
    mend: (fault) => rmSync(file(fault)),
    /** Calls `change`, and waits until the sync that it causes is held. Ends with mend("held"). */
    async hold(change) {
      file("hold", "");
      change();
      await eventually(() => existsSync(file("held")), "a sync");
    },
  };
}
