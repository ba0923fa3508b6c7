import { api, type List, path } from "../api/index.ts";
import { find } from "../content/store.ts";
import { Badge, formatNumber, humanize, Loaded } from "../ui/index.ts";
import { usePolled } from "./polling.ts";
import type { RoomMirror } from "./room-mirror.ts";

interface Explanation {
  object: string;
  option: string;
  reason: string | null;
  message?: string;
  reason_tag?: string;
  detail?: Record<string, unknown>;
}

/** For each option near a player, what a press would meet. The server's own checks say. */
export function Explain({ player, mirror }: { player: string; mirror: RoomMirror }) {
  const load = () => api.get<List<Explanation>>(path`/players/${player}/explain`);
  const explanations = usePolled(load, [player], 500);

  function objects(all: Explanation[]) {
    const ids = [...new Set(all.map(({ object }) => object))];
    if (ids.length === 0) return <p class="muted">Nothing is near them.</p>;
    return ids.map((id) => {
      const object = mirror.objects.get(id);
      const options = find("interactables", object?.interactable)?.options;
      return (
        <section key={id} class="explained" aria-label={object?.name ?? id}>
          <h4 class="truncate">{object?.name ?? id}</h4>
          <ul class="plain-list">
            {all
              .filter((entry) => entry.object === id)
              .sort((a, b) => Number(a.reason === "no_option") - Number(b.reason === "no_option"))
              .map((entry) => (
                <Verdict
                  key={entry.option}
                  entry={entry}
                  verb={options?.find((option) => option.id === entry.option)?.verb}
                />
              ))}
          </ul>
        </section>
      );
    });
  }

  return <Loaded resource={explanations}>{({ data }) => objects(data)}</Loaded>;
}

function Verdict({ entry, verb }: { entry: Explanation; verb?: string }) {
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
          {verb && !verb.startsWith("$") ? verb : humanize(option)}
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
