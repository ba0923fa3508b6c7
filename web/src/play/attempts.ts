import type { LatchClient, LatchError, ObjectHandle, Row } from "@latch/client";
import type { Attempt } from "./refusals.ts";

/** Remembers the last press, and what others have done to its object since, to explain a refusal. */
export class Attempts {
  private last: (Omit<Attempt, "tags"> & { object: string }) | undefined;

  constructor(private readonly client: LatchClient) {
    client.on("use", ({ object, player }, room) => {
      if (this.last && object === this.last.object && player !== client.id)
        this.last.rival = room.players.get(player)?.name;
    });
    client.on("objectRemoved", ({ id }, _, cause) => {
      if (this.last?.object === id) this.last.taken = cause === "taken";
    });
  }

  pressed(handle: ObjectHandle, row: Row): void {
    const verb = row.usable ? undefined : row.verb;
    this.last = { object: row.object ?? handle.id, name: row.name, verb };
  }

  /** For a press that is on no row of the prompt. */
  forget(): void {
    this.last = undefined;
  }

  behind({ request }: LatchError): Attempt {
    return { ...(request === "interact" && this.last), tags: this.client.character.tags };
  }
}
