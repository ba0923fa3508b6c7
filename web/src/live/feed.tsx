import { Pause, Play } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { StreamStatus } from "../api/index.ts";
import { refreshPack } from "../content/store.ts";
import { detailOf, lookOf, reasonsOf, What } from "../players/entries.tsx";
import { describeUse, PlayerLink } from "../players/names.tsx";
import { href, setQuery, useQuery } from "../shell/router.ts";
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
import { filterRows, playerChoices, type Row } from "./feed-filter.ts";
import { type Happening, useHappenings } from "./happenings.ts";
import { nameOfObject } from "./object-names.ts";
import { isEntry } from "./types.ts";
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

export const showOnlyPlayer = (id: string) => setQuery({ who: id });

/** With a `room`, only that room's. */
export function Feed({ room }: { room?: string }) {
  const { all: happenings, status } = useHappenings(room);
  const entries = useEntries(room);
  const all = useMemo(
    (): Row[] => [...happenings, ...entries].sort((a, b) => b.at_ms - a.at_ms),
    [happenings, entries],
  );
  const [kind, setKind] = useQuery("kind");
  const [who, setWho] = useQuery("who");
  const [search, setSearch] = useQuery("search");
  const [frozen, setFrozen] = useState<Row[]>();
  const [rowsMax, setRowsMax] = useState(ROWS_AT_A_TIME);

  const revision = happenings.find(({ type }) => type === "content")?.revision;
  useEffect(() => {
    if (revision) refreshPack().catch(() => {});
  }, [revision]);

  const rows = filterRows(frozen ?? all, { kind, who, search });
  const players = [{ value: "", label: "Everybody" }, ...playerChoices(frozen ?? all, who)];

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
      <div class="feed-tools row wrap">
        <SearchInput label="Filter" value={search} onChange={setSearch} />
        <Select aria-label="Whose" options={players} value={who} onChange={setWho} />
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
                <EntryLine key={entry.key} entry={entry} />
              ) : (
                <Line key={entry.key} entry={entry} showsRoom={!room} />
              ),
            )}
        </ol>
        {rows.every(({ type }) => type === "gap") && (
          <p class="feed-end muted">
            {all.length > rows.length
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

function verdictOf({ type, reason, phase, outcome, cause, lost }: Happening): [Tone, string] {
  if (type === "refusal") return ["warning", reason ?? type];
  if (type === "fault") return ["danger", type];
  if (type !== "use") return ["violet", type];
  if (lost) return ["neutral", lost === "ended" ? "ended" : "end not seen"];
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

function EntryLine({ entry }: { entry: KeyedEntry }) {
  const notes = [detailOf(entry), ...reasonsOf(entry)].filter(Boolean);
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

function Line({ entry, showsRoom }: { entry: Happening; showsRoom: boolean }) {
  const { type, room, player, object, item, script, revision } = entry;
  const [tone, verdict] = verdictOf(entry);
  const option = entry.option ?? entry.request;
  return (
    <li class="feed-line" data-type={type}>
      <Time atMs={entry.at_ms} />
      <div class="feed-what">
        {player && <PlayerLink id={player} />}
        {option && (
          <span>{describeUse({ option, item }, object && nameOfObject(room, object))}</span>
        )}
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
        {type === "gap" && (
          <span class="muted">
            {entry.restarted && "The server restarted. "}Some entries{" "}
            {entry.restarted ? "may have been" : "were"} missed.
          </span>
        )}
      </div>
      <Badge tone={tone}>{verdict}</Badge>
      {entry.message && <div class="feed-message muted">{entry.message}</div>}
    </li>
  );
}
