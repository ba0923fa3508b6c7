// The entries of the ledger and the event feed, in words.
import {
  ArrowRight,
  Coins,
  LogIn,
  LogOut,
  Megaphone,
  Merge,
  PencilLine,
  Sparkles,
  Split,
  Trash2,
} from "lucide-preact";
import { keysOfAll, member } from "../content/model/json.ts";
import { nameOfObject } from "../live/object-names.ts";
import {
  type Entry,
  type ItemEntry,
  isEntry,
  type JoinOrLeave,
  type MoneyEntry,
} from "../live/types.ts";
import { href } from "../shell/router.ts";
import { formatNumber, formatSigned, formatTime, humanize } from "../ui/index.ts";
import { formatVar } from "./facts.tsx";
import { knownName, MAIL, nameOfItem, PlayerLink } from "./names.tsx";
import { Where } from "./where.tsx";

/** Of an emitted entry's data. */
const DATA_SHOWN_MAX = 300;

const LOOKS = {
  create: { verb: "Created", Icon: Sparkles, tone: "success" },
  move: { verb: "Moved", Icon: ArrowRight, tone: "info" },
  split: { verb: "Split off", Icon: Split, tone: "violet" },
  merge: { verb: "Merged", Icon: Merge, tone: "violet" },
  destroy: { verb: "Destroyed", Icon: Trash2, tone: "danger" },
  change: { verb: "Changed", Icon: PencilLine, tone: "warning" },
  money: { verb: "Money", Icon: Coins, tone: "accent" },
  emit: { verb: "Emitted", Icon: Megaphone, tone: "violet" },
  join: { verb: "Joined", Icon: LogIn, tone: "info" },
  leave: { verb: "Left", Icon: LogOut, tone: "neutral" },
} as const;

export const lookOf = (entry: Entry | JoinOrLeave) =>
  LOOKS[entry.type === "item" ? entry.kind : entry.type];

/** What the units were made with, or how they changed: "wear 3 → 4". */
function traitsOf({ charges, vars = {}, before }: ItemEntry): string[] {
  const now = { ...(charges !== undefined && (before || charges >= 0) && { charges }), ...vars };
  const then = before && { charges: before.charges, ...before.vars };
  const show = (value: unknown, name: string) =>
    value === undefined
      ? "not set"
      : name === "charges" && value === -1
        ? "unlimited"
        : formatVar(value as number | string);
  return keysOfAll(now, then ?? {}).flatMap((name) => {
    const [was, is] = [member(then, name), member(now, name)];
    if (!then) return `${name} ${show(is, name)}`;
    return was === is ? [] : `${name} ${show(was, name)} → ${show(is, name)}`;
  });
}

function verbOf(entry: ItemEntry): string {
  const { kind, cause, from, to } = entry;
  const isMove = kind === "move" || kind === "split" || kind === "merge";
  if (cause === "return") return kind === "create" ? "Made again" : "Returned";
  if (isMove && cause === "trade" && from?.player !== to?.player) return "Traded";
  if (isMove && to?.store === MAIL && from?.store !== MAIL) return "Mailed";
  return lookOf(entry).verb;
}

/** What happened. `bare` on an instance's own page, where the item goes without saying. */
export function What({ entry, bare }: { entry: Entry; bare?: boolean }) {
  if (entry.type === "emit")
    return (
      <>
        <b>Emitted {entry.name}</b>
        {entry.player && (
          <>
            {" "}
            for <PlayerLink id={entry.player} />
          </>
        )}
      </>
    );
  if (entry.type === "money")
    return (
      <>
        <b>
          {formatSigned(entry.amount)} {entry.attribute}
        </b>{" "}
        for <PlayerLink id={entry.player} />, who now has {formatNumber(entry.balance)}
      </>
    );
  const { kind, count } = entry;
  // A change leaves a stack where it is.
  const [from, to] =
    kind === "change" ? [undefined, entry.to ?? entry.from] : [entry.from, entry.to];
  return (
    <>
      <b>
        {verbOf(entry)}{" "}
        {!bare && <a href={href(["instances", entry.instance])}>{nameOfItem(entry.item)}</a>}
        {!bare && " "}×{formatNumber(count)}
      </b>
      {from && (
        <>
          {" "}
          from <Where at={from} />
        </>
      )}
      {to && (
        <>
          {" "}
          {from ? "to" : to.place.type === "ground" ? "on" : "in"} <Where at={to} />
        </>
      )}
    </>
  );
}

/** The traits or the data that it carries. */
export function detailOf(entry: Entry): string {
  if (entry.type === "item") return traitsOf(entry).join(", ");
  if (entry.type === "money" || entry.data == null) return "";
  const text = JSON.stringify(entry.data);
  return text.length > DATA_SHOWN_MAX ? `${text.slice(0, DATA_SHOWN_MAX)}…` : text;
}

function describeCause(entry: ItemEntry | MoneyEntry): string {
  const { cause, option, room, object } = entry;
  if (!option || cause === "trade") return humanize(cause);
  if (!object) return humanize(option === "use" ? cause : option);
  // What was dropped is in no layout, but is named for its item.
  const isItself =
    entry.type === "item" &&
    entry.from?.place.type === "ground" &&
    entry.from.place.object === object;
  return `${humanize(option)} on ${isItself ? nameOfItem(entry.item) : nameOfObject(room, object)}`;
}

/** Its cause, who was behind it, and the request's own reference. */
export function reasonsOf(entry: Entry): string[] {
  const { room, object, ref } = entry;
  const reasons =
    entry.type === "emit"
      ? [object && `At ${nameOfObject(room, object)}`]
      : [describeCause(entry), entry.actor && `by ${knownName(entry.actor)}`];
  return [...reasons, ref && `ref ${ref}`].filter((reason): reason is string => Boolean(reason));
}

/** With a `subject`, it is that instance's history. */
export function Timeline({
  entries,
  subject,
}: {
  entries: (Entry | JoinOrLeave)[];
  subject?: string;
}) {
  return (
    <ol class="timeline plain-list">
      {entries.map((entry, index) =>
        isEntry(entry) ? (
          <Step key={index} entry={entry} subject={subject} />
        ) : (
          <Passage key={index} entry={entry} />
        ),
      )}
    </ol>
  );
}

function Passage({ entry }: { entry: JoinOrLeave }) {
  const { Icon, tone, verb } = lookOf(entry);
  const { type, player, room, cause, at_ms } = entry;
  return (
    <li data-tone={tone}>
      <Icon size={15} aria-hidden />
      <div>
        <PlayerLink id={player} /> <b>{verb.toLowerCase()}</b>{" "}
        <a href={href(["rooms", room])}>{room}</a>
        <div class="muted small">
          {formatTime(at_ms)}
          {cause !== type && ` · ${humanize(cause)}`}
        </div>
      </div>
    </li>
  );
}

function Step({ entry, subject }: { entry: Entry; subject?: string }) {
  const { Icon, tone } = lookOf(entry);
  const detail = detailOf(entry);
  const stacks =
    subject && entry.type === "item" ? [entry.instance, entry.other, entry.remakes] : [];
  const related = stacks.filter((id) => id && id !== subject) as string[];
  return (
    <li data-tone={tone}>
      <Icon size={15} aria-hidden />
      <div>
        <What entry={entry} bare={subject !== undefined} />
        {detail && <div>{detail}</div>}
        <div class="muted small">{[formatTime(entry.at_ms), ...reasonsOf(entry)].join(" · ")}</div>
        {related.map((id) => (
          <div key={id} class="muted small">
            Stack <a href={href(["instances", id])}>{id}</a>
          </div>
        ))}
      </div>
    </li>
  );
}
