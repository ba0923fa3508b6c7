import { useMemo, useState } from "preact/hooks";
import { api, type List, path, type Schema, useResource } from "../api/index.ts";
import type { Option } from "../content/model/types.ts";
import { find, pack } from "../content/store.ts";
import { Badge, formatNumber, humanize, Loaded, SearchInput } from "../ui/index.ts";
import type { RoomMirror } from "./room-mirror.ts";

/** Of one object. A menu may have thousands. */
const OPTIONS_SHOWN = 20;

type Explanation = Schema<"Explanation">;

/** For each option near a player, what a press would meet. The server's own checks say. */
export function Explain({ player, mirror }: { player: string; mirror: RoomMirror }) {
  const load = () => api.get<List<Explanation>>(path`/players/${player}/explain`);
  const explanations = useResource(load, [player], 500);

  function objects(all: Explanation[]) {
    const ids = [...new Set(all.map(({ object }) => object))];
    if (ids.length === 0) return <p class="muted">Nothing is near them.</p>;
    return ids.map((id) => {
      const object = mirror.objects.get(id ?? "");
      const owner = id ? find("interactables", object?.interactable) : pack.value.rules;
      return (
        <Explained
          key={id ?? ""}
          title={object?.name ?? id ?? "Their own options"}
          entries={all.filter((entry) => entry.object === id)}
          options={owner?.options ?? []}
        />
      );
    });
  }

  return <Loaded resource={explanations}>{({ data }) => objects(data)}</Loaded>;
}

function Explained(props: { title: string; entries: Explanation[]; options: Option[] }) {
  const { title, entries } = props;
  const [search, setSearch] = useState("");
  const options = useMemo(
    () => new Map(props.options.map((each) => [each.id, each])),
    [props.options],
  );
  function labelOf({ option }: Explanation): string {
    const { verb, name } = options.get(option) ?? {};
    const words = [verb, name].filter((word) => word && !word.startsWith("$"));
    return words.join(" · ") || humanize(option);
  }
  const found = entries
    .filter((entry) =>
      `${entry.option} ${labelOf(entry)}`.toLowerCase().includes(search.toLowerCase()),
    )
    .sort((a, b) => Number(a.reason === "no_option") - Number(b.reason === "no_option"));
  return (
    <section class="explained" aria-label={title}>
      <h4 class="truncate">{title}</h4>
      {(entries.length > OPTIONS_SHOWN || search) && (
        <SearchInput label={`Search the options of ${title}`} value={search} onChange={setSearch} />
      )}
      <ul class="plain-list">
        {found.slice(0, OPTIONS_SHOWN).map((entry) => (
          <Verdict key={entry.option} entry={entry} label={labelOf(entry)} />
        ))}
        {found.length > OPTIONS_SHOWN && (
          <li class="muted small">And {formatNumber(found.length - OPTIONS_SHOWN)} more.</li>
        )}
      </ul>
    </section>
  );
}

function Verdict({ entry, label }: { entry: Explanation; label: string }) {
  const { option, reason, message, reason_tag, detail = {} } = entry;
  const numbers = Object.entries({ ...detail, ...(reason_tag && { reason_tag }) }).map(
    ([name, value]) => `${name} ${typeof value === "number" ? formatNumber(value) : value}`,
  );
  // That an option belongs to another state needs no more words.
  const isExplained = reason !== null && reason !== "no_option";
  const tone = isExplained ? "warning" : reason ? "neutral" : "success";
  return (
    <li>
      <div class="row">
        <span class="grow truncate" title={option}>
          {label}
        </span>
        <Badge tone={tone}>
          {reason === "no_option" ? "not in this state" : (reason ?? "offered")}
        </Badge>
      </div>
      {isExplained && message && <div class="muted small">{message}</div>}
      {isExplained && numbers.length > 0 && <code class="muted">{numbers.join(" · ")}</code>}
    </li>
  );
}
