// What a player gained and lost, in sentences, with where each stack is now.
import { Minus, Plus, Undo2 } from "lucide-preact";
import { can } from "../access/session.ts";
import { path, type Schema } from "../api/index.ts";
import { inUse } from "../content/store.ts";
import type { ItemEntry, MoneyEntry, Player } from "../live/types.ts";
import { href, useQuery } from "../shell/router.ts";
import {
  Button,
  Card,
  confirm,
  Field,
  formatNumber,
  formatTime,
  Paged,
  TextInput,
  usePages,
  useSearch,
  useUniqueId,
} from "../ui/index.ts";
import { reasonsOf } from "./entries.tsx";
import { knownName, MAIL, nameOfItem } from "./names.tsx";
import { returnStack } from "./returns.tsx";
import { Where } from "./where.tsx";

const SUGGESTIONS_MAX = 50;

/** The first moment of a day in the reader's own time zone, or of one that follows it. */
function startOfDay(date: string, daysLater = 0): number | undefined {
  const start = new Date(`${date}T00:00`);
  const ms = start.setDate(start.getDate() + daysLater);
  return ms > 0 ? ms : undefined;
}

export function PlayerHistory({ player, changed }: { player: Player; changed: () => void }) {
  const [typed, setTyped] = useQuery("item");
  const [since, setSince] = useQuery("since");
  const [until, setUntil] = useQuery("until");
  const list = useUniqueId();
  const wanted = useSearch(typed);
  const has = (text = "") => text.toLowerCase().includes(typed.trim().toLowerCase());
  const matches = inUse("items").filter(({ id, name }) => has(id) || has(name));
  const is = (text = "") => text.toLowerCase() === wanted?.toLowerCase();
  const meant =
    matches.find(({ id }) => id === wanted) ??
    matches.find(({ name }) => is(name)) ??
    (matches.length === 1 ? matches[0] : undefined);
  const pages = usePages<Schema<"PlayerHistory">>(path`/players/${player.id}/history`, {
    item: wanted && (meant?.id ?? wanted),
    since_ms: startOfDay(since),
    until_ms: startOfDay(until, 1),
  });
  const returned = () => {
    pages.reload();
    changed();
  };
  const nothing =
    wanted && !meant
      ? "Pick an item from the list."
      : `Nothing was gained or lost${wanted || since || until ? " that matches" : " yet"}.`;

  return (
    <Card title="Gained and lost" class="player-history">
      <div class="stack">
        <div class="field-grid">
          <Field label="Which item">
            <TextInput list={list} placeholder="Any, and money" value={typed} onChange={setTyped} />
          </Field>
          <Field label="First day">
            <TextInput type="date" value={since} onChange={setSince} />
          </Field>
          <Field label="Last day">
            <TextInput type="date" value={until} onChange={setUntil} />
          </Field>
        </div>
        <datalist id={list}>
          {matches.slice(0, SUGGESTIONS_MAX).map(({ id, name }) => (
            <option key={id} value={id} label={name} />
          ))}
        </datalist>
        <Paged pages={pages} empty={<p class="muted">{nothing}</p>}>
          {(entries) => <Steps {...{ entries, player, returned }} />}
        </Paged>
        {pages.data?.complete === false && !pages.data.next && (
          <p class="muted small">Anything earlier is older than the ledger keeps.</p>
        )}
      </div>
    </Card>
  );
}

/** Whether a return would give back just what this entry lost. */
function canUndo({ direction, kind, at_ms, now }: ItemEntry, player: string): boolean {
  if (direction !== "lost" || !now || now.merged || now.remade) return false;
  if (kind === "destroy") return now.destroyed_ms === at_ms;
  return !now.exists || now.place.player !== player;
}

function Steps(props: {
  entries: (ItemEntry | MoneyEntry)[];
  player: Player;
  returned: () => void;
}) {
  const { entries, player, returned } = props;
  // Only a stack's newest entry says where it is, and offers it back.
  const newest = new Map(
    entries.toReversed().map((entry) => [entry.type === "item" && entry.instance, entry]),
  );
  // So that a new entry cannot hand the focused button to another stack.
  const keyOf = (entry: ItemEntry | MoneyEntry, index: number) =>
    entry.type === "item" && newest.get(entry.instance) === entry ? entry.instance : index;
  return (
    <ol class="timeline plain-list">
      {entries.map((entry, index) => {
        const Icon = entry.direction === "gained" ? Plus : Minus;
        const isNewest = entry.type === "item" && newest.get(entry.instance) === entry;
        return (
          <li
            key={keyOf(entry, index)}
            data-tone={entry.direction === "gained" ? "success" : "danger"}
          >
            <Icon size={15} aria-hidden />
            <div class="grow">
              {entry.type === "item" ? (
                <ItemSentence entry={entry} />
              ) : (
                <MoneySentence entry={entry} />
              )}
              {isNewest && entry.now && <Now now={entry.now} entry={entry} />}
              <div class="muted small">
                {[formatTime(entry.at_ms), ...reasonsOf(entry)].join(" · ")}
              </div>
            </div>
            {isNewest && can("support") && canUndo(entry, player.id) && (
              <Return {...{ entry, player, returned }} />
            )}
          </li>
        );
      })}
    </ol>
  );
}

function MoneySentence({ entry: { amount, attribute, balance } }: { entry: MoneyEntry }) {
  return (
    <div>
      {amount > 0 ? "Gained" : "Lost"}{" "}
      <b>
        {formatNumber(Math.abs(amount))} {attribute}
      </b>
      , and then had {formatNumber(balance)}.
    </div>
  );
}

/** The words before the stack, and those between it and the place that is not the player's. */
function wordsFor({ direction, cause, from, to }: ItemEntry): [string, string] {
  if (direction === "gained") {
    if (cause === "return") return ["Got back", "from"];
    if (cause === "trade") return ["Traded for", "from"];
    if (to?.store === MAIL) return ["Was mailed", "from"];
    return from?.place.type === "ground" ? ["Picked up", "from"] : [from ? "Took" : "Got", "from"];
  }
  if (!to || cause === "return") return ["Lost", "to"];
  if (cause === "trade") return ["Traded away", "to"];
  if (to.store === MAIL) return ["Mailed", "to"];
  if (to.place.type === "ground") return ["Dropped", "on"];
  return to.player ? ["Lost", "to"] : ["Left", "in"];
}

function ItemSentence({ entry }: { entry: ItemEntry }) {
  const [verb, preposition] = wordsFor(entry);
  const elsewhere = entry.direction === "gained" ? entry.from : entry.to;
  return (
    <div>
      {verb}{" "}
      <b>
        <a href={href(["instances", entry.instance])}>{nameOfItem(entry.item)}</a> ×
        {formatNumber(entry.count)}
      </b>
      {elsewhere && (
        <>
          {" "}
          {preposition} <Where at={elsewhere} />
        </>
      )}
      {entry.kind === "destroy" ? ", which was destroyed." : "."}
    </div>
  );
}

function Now({ now, entry }: { now: Schema<"Whereabouts">; entry: ItemEntry }) {
  const { instance, exists, place, merged, remade, destroyed_ms = 0 } = now;
  if (entry.kind === "destroy" && !remade && destroyed_ms === entry.at_ms) return null;
  const stack = (words: string) => <a href={href(["instances", instance])}>{words}</a>;
  const subject = merged ? (
    <>It joined {stack("another stack")}, which</>
  ) : remade ? (
    <>It was {stack("made again")}, and</>
  ) : entry.kind === "destroy" ? (
    "The rest"
  ) : (
    "It"
  );
  return (
    <div class="muted">
      {subject} {exists ? "is now" : `was destroyed on ${formatTime(destroyed_ms)},`}{" "}
      {place.place.type === "ground" ? "on" : "in"} <Where at={place} />.
    </div>
  );
}

function Return({
  entry,
  player,
  returned,
}: {
  entry: ItemEntry;
  player: Player;
  returned: () => void;
}) {
  const { instance, item, count, now } = entry;
  const stack = `${nameOfItem(item)} ×${now?.count ?? count}`;
  async function giveBack() {
    // It can harm somebody only if another player has it, or has added to it.
    const holder = now?.exists && now.place.player;
    const grown = (now?.count ?? count) > count;
    const title = holder ? `Take ${stack} from ${knownName(holder)}?` : `Return ${stack}?`;
    const body = `It goes back to ${player.name}${grown ? `, who lost only ${count}` : ""}.`;
    if ((holder || grown) && !(await confirm({ title, body, action: "Return it", danger: true })))
      return;
    await returnStack(instance, player.id).finally(returned);
  }
  return (
    <Button small icon={Undo2} aria-label={`Return ${stack}`} onClick={giveBack}>
      Return
    </Button>
  );
}
