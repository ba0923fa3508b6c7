// The game socket as an AsyncAPI 3 document, which refers to the schema for each payload.
import { messagesFrom } from "./protocol.mjs";

/** @param {"client" | "server"} side */
const named = (side) => messagesFrom(side).map(({ name }) => ({ id: `${side}_${name}`, name }));
/** @param {{ id: string }} message */
const reference = ({ id }) => ({ $ref: `#/channels/game/messages/${id}` });

const requests = named("client");
const fromServer = named("server");
const channel = { $ref: "#/channels/game" };

export const asyncapi = {
  asyncapi: "3.0.0",
  info: {
    title: "Latch game socket",
    version: "1",
    description:
      'How a game talks to Latch. A client frame is one message or `{"messages": [...]}`; a server ' +
      "frame is always the latter. The first message is `hello`, which carries the token.",
  },
  defaultContentType: "application/json",
  servers: {
    local: {
      host: "127.0.0.1:7420",
      protocol: "ws",
      description: "Where `latch serve` listens by default.",
    },
  },
  channels: {
    game: {
      address: "/",
      description: "Any path will do, and no subprotocol is needed.",
      messages: Object.fromEntries(
        [...requests, ...fromServer].map(({ id, name }) => [
          id,
          { name, payload: { $ref: `protocol.schema.json#/$defs/${id}` } },
        ]),
      ),
    },
  },
  operations: {
    request: {
      action: "receive",
      summary:
        "A message with an `id` gets exactly one reply; one without is answered only if it fails.",
      channel,
      messages: requests.map(reference),
      reply: { channel, messages: [reference({ id: "server_reply" })] },
    },
    tell: {
      action: "send",
      summary: "Changes are told in order, once they are on disk.",
      channel,
      messages: fromServer.filter(({ name }) => name !== "reply").map(reference),
    },
  },
};
