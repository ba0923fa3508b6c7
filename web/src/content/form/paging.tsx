// Long lists in a form. Every entry that is shown is drawn again at each keystroke.
import { useEffect, useState } from "preact/hooks";
import { formatNumber, SearchInput, Select } from "../../ui/index.ts";

const PAGE_SIZE = 50;

interface Paging {
  /** For labels: "rows". */
  plural: string;
  /** The entries of the list, by their indexes. */
  indexes: number[];
  /** What a search looks in. */
  textOf: (index: number) => string;
  /** An entry with a fault, which is brought into sight. */
  faulty?: number;
}

/** The entries to draw, the controls that choose them, and a way to bring one into sight. */
export function usePaging({ plural, indexes, textOf, faulty }: Paging) {
  const [inSight, setInSight] = useState(0);
  // What was found stays until the next search, so that an entry does not go as it is edited.
  const [found, setFound] = useState<{ search: string; indexes: number[]; among: number }>();

  function find(search: string) {
    const words = search.toLowerCase().split(" ").filter(Boolean);
    const matches = (index: number) => {
      const text = textOf(index).toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return search ? { search, indexes: indexes.filter(matches), among: indexes.length } : undefined;
  }
  function reveal(index: number) {
    setFound(undefined);
    setInSight(index);
  }
  useEffect(() => {
    if (faulty !== undefined) reveal(faulty);
  }, [faulty]);

  const current = found && found.among !== indexes.length ? find(found.search) : found;
  if (current !== found) setFound(current);
  const listed = current?.indexes ?? indexes;
  const place = listed.findLastIndex((index) => index <= inSight);
  const first = Math.floor(Math.max(0, place) / PAGE_SIZE) * PAGE_SIZE;
  const pages = Array.from({ length: Math.ceil(listed.length / PAGE_SIZE) }, (_, page) => ({
    value: `${page * PAGE_SIZE}`,
    label: `${page * PAGE_SIZE + 1} to ${Math.min((page + 1) * PAGE_SIZE, listed.length)}`,
  }));

  const tools = (indexes.length > PAGE_SIZE || current) && (
    <div class="row wrap list-tools">
      <SearchInput
        label={`Search the ${plural}`}
        value={current?.search ?? ""}
        onChange={(search) => {
          setFound(find(search));
          setInSight(0);
        }}
      />
      {pages.length > 1 && (
        <Select
          aria-label={`Page of ${plural}`}
          options={pages}
          value={`${first}`}
          onChange={(start) => setInSight(listed[Number(start)] ?? 0)}
        />
      )}
      <span class="muted">
        {current ? `${formatNumber(listed.length)} of ` : pages.length > 1 && "of "}
        {formatNumber(indexes.length)}
      </span>
    </div>
  );
  return { shown: listed.slice(first, first + PAGE_SIZE), tools, reveal };
}
