// What the figures must reach, and what they aim for.

const atLeast = (limit) => ({ text: `≥ ${limit}`, holds: (value) => value >= limit });
const atMost = (limit) => ({ text: `≤ ${limit}`, holds: (value) => value <= limit });

/** Each row has a figure's name, or two names for their ratio; then the target and the aim. */
const targets = {
  "Bytes, over Colyseus's": ["bytes_per_player_s.latch/colyseus", atMost(1), atMost(0.5)],
  "Bytes a second, only walking": ["bytes_walking_per_player_s.latch", atMost(3000), atMost(1500)],
  "Players, over Colyseus's": ["players_per_core.latch/colyseus", atLeast(2.2), atLeast(3)],
  "Players, over the floor's": ["players_per_core.latch/floor", null, atLeast(0.85)],
  "Hosted players, over the release's": ["players_per_core.hosts/hosts_release", atLeast(1.75)],
  "Hosted players": ["players_per_core.hosts", null, atLeast(50_000)],
  "Durable operations, over Node's": [
    "durable_ops_per_s.latch/node_sqlite",
    atLeast(1.7),
    atLeast(3),
  ],
  "Memory, over the release's": ["kb_per_player.latch/release", atMost(1)],
  "KB of memory": ["kb_per_player.latch", atMost(18), atMost(8)],
  "CPU in a room of 2,000, over 200": [
    "range_cpu_us_per_player_s.2000/200",
    atMost(1.5),
    atMost(1.1),
  ],
  "Bytes in a room of 2,000, over 200": [
    "range_bytes_per_player_s.2000/200",
    atMost(1.5),
    atMost(1.1),
  ],
  "Joiners cut": ["joins_cut.latch", atMost(0)],
  "Joiners cut, as JSON": ["joins_cut.json", atMost(0)],
  "Worst reply in ms during joins": ["joins_others_worst_ms.latch", atMost(100), atMost(20)],
  "The same, as JSON": ["joins_others_worst_ms.json", atMost(100), atMost(20)],
  "JSON players, over the release's": ["players_per_core.json/release", atLeast(1)],
  "JSON hosted players, likewise": ["players_per_core.hosts_json/hosts_release", atLeast(1)],
  "JSON durable operations, likewise": ["durable_ops_per_s.json/release", atLeast(1)],
};

/** Joins are judged by their worst round, and all else by its median. NaN if it was not measured. */
function measured(report, name) {
  const [figure, subject, other] = name.split(/[./]/);
  const of = (key) =>
    Number(figure.startsWith("joins_") ? report.spread[figure]?.[key]?.[1] : report[figure]?.[key]);
  return other ? of(subject) / of(other) : of(subject);
}

const verdict = (limit, value) =>
  limit ? `${limit.text}: ${limit.holds(value) ? "met" : "MISSED"}` : "";

/** A row for each target whose figures the report has. */
export function judge(report) {
  const rows = {};
  for (const [title, [name, target, aim]] of Object.entries(targets)) {
    const value = measured(report, name);
    if (Number.isNaN(value)) continue;
    rows[title] = {
      measured: Number(value.toFixed(2)),
      target: verdict(target, value),
      aim: verdict(aim, value),
    };
  }
  return rows;
}
