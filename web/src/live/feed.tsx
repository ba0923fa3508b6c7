import { Pause, Play } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { StreamStatus } from "../api/index.ts";
import { refreshPack } from "../content/store.ts";
import { detailOf, lookOf, reasonsOf, What } from "../players/entries.tsx";
import { describeUse, knownName, nameOfItem, nameOfStore, PlayerLink } from "../players/names.tsx";
import { href, useQuery } from "../shell/router.ts";
import {
  Badge,
  Button,
  formatTime,
  IconButton,
  SearchInput,
  Select,
  type Tone,
} from "../ui/index.ts";
import { type KeyedEntry, useEntries } from "./entries.ts";
import { type Happening, useHappenings } from "./happenings.ts";
import "./feed.css";

const ROWS_AT_A_TIME = 50;
const KINDS = [
  { value: "", label: "All" },
  { value: "use", label: "Uses" },
  { value: "refusal", label: "Refusals" },
  { value: "fault", label: "Faults" },
  { value: "item", label: "Items" },
  { value: "money", label: "Money" },
  { value: "emit", label: "Emitted" },
];
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function StreamBadge({ status }: { status: StreamStatus }) {
  if (status === "open") return <Badge tone="success">Live</Badge>;
  if (status === "refused") return <Badge tone="danger">Stopped</Badge>;
  return <Badge tone="warning">{status === "retrying" ? "Reconnecting" : "Connecting"}</Badge>;
}

type Row = Happening | KeyedEntry;

const isEntry = (row: Row): row is KeyedEntry =>
  row.type === "item" || row.type === "money" || row.type === "emit";

/** What the filter looks in. */
function wordsOf(row: Row): unknown[] {
  if (!isEntry(row)) return [...Object.values(row), knownName(row.player ?? "")];
  const players = row.type === "item" ? [row.from?.player, row.to?.player] : [row.player];
  const ends = row.type === "item" ? [row.from, row.to] : [];
  return [
    ...ends.flatMap((end) => (end?.store ? [end.store, nameOfStore(end.store), end.key] : [])),
    ...Object.values(row).filter((value) => typeof value !== "object"),
    ...players.flatMap((id) => (id ? [id, knownName(id)] : [])),
    ...reasonsOf(row),
    detailOf(row),
    row.type === "item" ? nameOfItem(row.item) : "",
  ];
}

interface FeedProps {
  /** Only this room's. */
  room?: string;
  objectNames?: ReadonlyMap<string, string>;
}

export function Feed({ room, objectNames }: FeedProps) {
  const { all: happenings, status } = useHappenings(room);
  const entries = useEntries(room);
  const all = useMemo(
    (): Row[] => [...happenings, ...entries].sort((a, b) => b.at_ms - a.at_ms),
    [happenings, entries],
  );
  const [kind, setKind] = useQuery("kind");
  const [search, setSearch] = useQuery("search");
  const [frozen, setFrozen] = useState<Row[]>();
  const [rowsMax, setRowsMax] = useState(ROWS_AT_A_TIME);

  const revision = happenings.find(({ type }) => type === "content")?.revision;
  useEffect(() => {
    if (revision) refreshPack().catch(() => {});
  }, [revision]);

  const words = search.toLowerCase().split(" ").filter(Boolean);
  function matches(entry: Row) {
    if (kind && entry.type !== kind) return false;
    if (words.length === 0) return true;
    const text = [...wordsOf(entry), objectNames?.get(entry.object ?? "")].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  }
  const rows = (frozen ?? all).filter(matches);

  function showOlder() {
    // Reading history is hopeless while it scrolls away.
    setFrozen(frozen ?? all);
    setRowsMax(rowsMax + ROWS_AT_A_TIME);
  }

  function togglePause() {
    setFrozen(frozen ? undefined : all);
    setRowsMax(ROWS_AT_A_TIME);
  }

  return (
    <section class="feed" aria-label="Feed">
      <div class="feed-tools row">
        <SearchInput label="Filter" value={search} onChange={setSearch} />
        <Select aria-label="Kind" options={KINDS} value={kind} onChange={setKind} />
        <IconButton
          icon={frozen ? Play : Pause}
          label={frozen ? "Resume" : "Pause"}
          onClick={togglePause}
        />
        {frozen ? (
          <Badge>Paused</Badge>
        ) : (
          (!room || status !== "open") && <StreamBadge status={status} />
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="feed-scroll" tabIndex={0}>
        <ol class="plain-list">
          {rows
            .slice(0, rowsMax)
            .map((entry) =>
              isEntry(entry) ? (
                <EntryLine key={entry.key} entry={entry} objectNames={objectNames} />
              ) : (
                <Line
                  key={entry.key}
                  entry={entry}
                  showsRoom={!room}
                  objectName={objectNames?.get(entry.object ?? "")}
                />
              ),
            )}
        </ol>
        {rows.length === 0 && (
          <p class="feed-end muted">
            {all.length > 0
              ? "Nothing matches."
              : "Uses, refusals and changes to items and money appear here as they happen."}
          </p>
        )}
        {rows.length > rowsMax && (
          <div class="feed-end">
            <Button small onClick={showOlder}>
              Show older
            </Button>
          </div>
        )}
      </div>
    </section>
  );
}

function verdictOf({ type, reason, phase, outcome, cause }: Happening): [Tone, string] {
  if (type === "refusal") return ["warning", reason ?? type];
  if (type === "fault") return ["danger", type];
  if (type !== "use") return ["violet", type];
  if (outcome === "cancelled") return ["neutral", `cancelled: ${cause}`];
  return outcome ? ["success", outcome] : ["info", phase ?? type];
}

function Time({ atMs }: { atMs: number }) {
  return (
    <time class="muted" title={formatTime(atMs)}>
      {clock.format(atMs)}
    </time>
  );
}

function EntryLine({ entry, objectNames }: { entry: KeyedEntry } & FeedProps) {
  // The id of an object that was made in play, such as a player's, tells a person nothing.
  const object = objectNames?.get(entry.object ?? "") ?? entry.object;
  const notes = [detailOf(entry), ...reasonsOf({ ...entry, object })].filter(Boolean);
  return (
    <li class="feed-line" data-type={entry.type}>
      <Time atMs={entry.at_ms} />
      <div class="feed-entry">
        <What entry={entry} />
      </div>
      <Badge tone={lookOf(entry).tone}>{entry.type === "item" ? entry.kind : entry.type}</Badge>
      {notes.length > 0 && <div class="feed-message muted">{notes.join(" · ")}</div>}
    </li>
  );
}

function Line(props: { entry: Happening; showsRoom: boolean; objectName?: string }) {
  const { entry, showsRoom, objectName } = props;
  const { type, room, player, object, item, script, revision } = entry;
  const [tone, verdict] = verdictOf(entry);
  const option = entry.option ?? entry.request;
  return (
    <li class="feed-line" data-type={type}>
      <Time atMs={entry.at_ms} />
      <div class="feed-what">
        {player && <PlayerLink id={player} />}
        {option && <span>{describeUse({ option, item }, objectName ?? object)}</span>}
        {showsRoom && room && (
          <a class="feed-room" href={href(["rooms", room], { player })}>
            in {room}
          </a>
        )}
        {script && (
          <a href={href(["scripts", script])}>
            {script}
            {entry.line ? `, line ${entry.line}` : ""}
          </a>
        )}
        {type === "content" && <a href={href(["revisions", `${revision}`])}>Revision {revision}</a>}
        {type === "gap" && <span class="muted">Some entries were missed.</span>}
      </div>
      <Badge tone={tone}>{verdict}</Badge>
      {entry.message && <div class="feed-message muted">{entry.message}</div>}
    </li>
  );
}
