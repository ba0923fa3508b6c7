import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { api, type List, type Options, type Resource, useResource } from "../api/index.ts";
import { Button } from "./button.tsx";
import { Loaded } from "./feedback.tsx";

const PAGE_SIZE = 200;
const TYPING_MS = 200;

export interface Pages<Page> extends Resource<Page> {
  more: () => Promise<void>;
}

/** A list that is too long to read whole. Its data is the pages read so far, joined and kept fresh. */
export function usePages<Page extends List<unknown>>(
  route: string,
  query: Options["query"] = {},
  restMs?: number,
): Pages<Page> {
  const read = (after?: string | null) =>
    api.get<Page>(route, { ...query, limit: PAGE_SIZE, after });
  const inputs = [route, JSON.stringify(query)];
  const shown = useMemo(() => ({ pageCount: 1 }), inputs);
  const extend = async (before: Page): Promise<Page> => {
    const page = await read(before.next);
    return { ...page, data: [...before.data, ...page.data] };
  };
  const pages = useResource(
    async () => {
      let joined = await read();
      for (let count = 1; count < shown.pageCount && joined.next; count++)
        joined = await extend(joined);
      return joined;
    },
    inputs,
    restMs,
  );
  async function more() {
    if (!pages.data?.next) return;
    pages.replace(await extend(pages.data));
    shown.pageCount++;
  }
  return { ...pages, more };
}

export function Paged<Page extends List<unknown>>(props: {
  pages: Pages<Page>;
  empty: ComponentChildren;
  children: (rows: Page["data"]) => ComponentChildren;
}) {
  return (
    <Loaded resource={props.pages}>
      {({ data, next }) => (
        <>
          {data.length > 0 ? props.children(data) : props.empty}
          {next && (
            <div>
              <Button onClick={props.pages.more}>Show more</Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

/** What was typed, once the typing pauses; undefined for nothing, which a query leaves out. */
export function useSearch(typed: string): string | undefined {
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return settled.trim() || undefined;
}
