import type { Game } from "./game.ts";

/** What the server has told this client, unadorned. */
export function Debug({ game }: { game: Game }) {
  const { id, room, status, content, character, handles, use } = game.live;
  const { pos } = game.walker.pose.value;
  const facts = {
    player: id,
    room: `${room?.id} (${status}, revision ${content.revision})`,
    position: pos.map((metres) => metres.toFixed(2)).join(", "),
    corrections: game.corrections.value,
    speed: character.attributes.speed ?? "unlimited",
    tags: character.tags.join(", ") || "none",
    use: use ? `${use.object}.${use.option}: ${use.phase}` : "none",
  };
  return (
    <section class="play-debug play-panel mono" aria-label="Debug">
      <dl>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd data-fact={name}>{value}</dd>
          </div>
        ))}
      </dl>
      <h2>Near, in focus order</h2>
      <dl>
        {[...handles.values()].map(({ id, side, usable, reason, focused }) => (
          <div key={id}>
            <dt class="truncate">{id}</dt>
            <dd>
              {[usable ? "usable" : reason, side, focused && "focus"].filter(Boolean).join(", ")}
            </dd>
          </div>
        ))}
      </dl>
      <h2>Last heard</h2>
      {game.traffic.value.map((text, index) => (
        <div key={index} class="truncate muted" title={text}>
          {text.slice(0, 80)}
        </div>
      ))}
    </section>
  );
}
