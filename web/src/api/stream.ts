// Server-sent events over fetch. EventSource would hide why a stream was refused, give up after
// any refusal, and need every event's name in advance.
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, type Options, send } from "./client.ts";
import { isLasting } from "./resource.ts";

export type StreamStatus = "connecting" | "open" | "retrying" | "refused";

export interface StreamHandlers<T> {
  onMessage: (data: T, event: { name: string; id: string }) => void;
  onStatus?: (status: StreamStatus, error?: ApiError) => void;
  query?: Options["query"];
}

const RETRY_FIRST_MS = 500;
const RETRY_MAX_MS = 8000;

/** Follows a stream, resuming from the last event after a drop. Returns how to stop. */
export function openStream<T>(route: string, handlers: StreamHandlers<T>): () => void {
  const last = { id: "" };
  let following: AbortController | undefined;
  // A browser opens only six connections to a server, so a tab out of sight gives its own back.
  function restart() {
    following?.abort();
    following = new AbortController();
    if (!document.hidden) void follow(route, handlers, last, following.signal);
  }
  restart();
  document.addEventListener("visibilitychange", restart);
  return () => {
    document.removeEventListener("visibilitychange", restart);
    following?.abort();
  };
}

async function follow<T>(
  route: string,
  handlers: StreamHandlers<T>,
  last: { id: string },
  signal: AbortSignal,
) {
  const { onMessage, onStatus, query } = handlers;
  let retryMs = RETRY_FIRST_MS;
  onStatus?.("connecting");
  while (!signal.aborted) {
    try {
      const headers = { Accept: "text/event-stream", ...(last.id && { "Last-Event-ID": last.id }) };
      const response = await send("GET", route, { query, headers, signal });
      onStatus?.("open");
      for await (const fields of events(response)) {
        retryMs = RETRY_FIRST_MS;
        if (signal.aborted) return;
        last.id = fields.id ?? last.id;
        const data = fields.data && JSON.parse(fields.data);
        // The server's goodbye is about the stream, and the retry learns what it means.
        if (data && data.type !== "closing")
          onMessage(data, { name: fields.event ?? "message", id: last.id });
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) reportError(error);
      else if (isLasting(error)) return onStatus?.("refused", error);
    }
    if (signal.aborted) return;
    onStatus?.("retrying");
    await new Promise((resolve) => setTimeout(resolve, retryMs));
    retryMs = Math.min(retryMs * 2, RETRY_MAX_MS);
  }
}

/** Each event's fields, until the connection ends or breaks. */
async function* events(response: Response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const fields: Record<string, string> = {};
      for (const [, name = "", value = ""] of block.matchAll(/(?:^|\n)(\w+): ?([^\n]*)/g))
        fields[name] = name in fields ? `${fields[name]}\n${value}` : value;
      yield fields;
    }
  }
}

/** Follows `route` while the component is shown; null follows nothing. */
export function useStream<T>(
  route: string | null,
  onMessage: StreamHandlers<T>["onMessage"],
  query?: Options["query"],
): StreamStatus {
  const [status, setStatus] = useState<StreamStatus>("connecting");
  const latest = useRef(onMessage);
  latest.current = onMessage;
  const queryJson = JSON.stringify(query ?? {});
  useEffect(() => {
    if (route === null) return;
    return openStream<T>(route, {
      query: JSON.parse(queryJson),
      onMessage: (data, event) => latest.current(data, event),
      onStatus: setStatus,
    });
  }, [route, queryJson]);
  return status;
}
