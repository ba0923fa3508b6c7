import { Card } from "../../ui/index.ts";

export const STARTER = `return {
  check = function(ctx)
    return true
  end,
}
`;

const HOOKS = {
  "check(ctx)": "For a script condition. Returns true, or false with a reason tag and a verb.",
  "run(ctx)": "For a script action. Returns a list of actions.",
  "options(ctx)": "For an interactable. Returns this player's options.",
  "start, tick, finish":
    "Through a use. Each returns actions; tick adds “continue”, “complete” or “cancel”.",
};

const OF_PLAYERS =
  "id name pos look tags attributes effects vars items instances weight_kg selected";
const CONTEXT = {
  "ctx.": "params side options elapsed_ms now_ms definitions.items",
  "ctx.player.": OF_PLAYERS,
  "ctx.target.": OF_PLAYERS,
  "ctx.instance.": "id item count charges activated vars spoils_ms inside",
  "ctx.object.": "id interactable name pos yaw_deg state enabled props vars instance",
  "ctx.room.": "id layout group vars",
  "ctx.use.": "id option duration_ms committed cause",
};

export const COMPLETIONS = Object.entries(CONTEXT).flatMap(([owner, names]) =>
  names.split(" ").map((name) => owner + name),
);

export function Reference() {
  return (
    <Card title="What a script returns">
      <dl class="hooks small">
        {Object.entries(HOOKS).flatMap(([name, about]) => [
          <dt key={name} class="mono">
            {name}
          </dt>,
          <dd key={about} class="muted">
            {about}
          </dd>,
        ])}
      </dl>
      <p class="muted small hooks-note">
        Type <code>ctx.</code> to see what it holds. <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the
        code.
      </p>
    </Card>
  );
}
