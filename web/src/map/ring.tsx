import { useState } from "preact/hooks";

interface RingProps {
  radius: number;
  /** Without one, the ring turns for as long as it is shown. */
  durationMs?: number;
  /** How much had gone when the ring was first drawn. Give each use its own `key`. */
  elapsedMs?: number;
}

/** A hold's progress, centred on the origin. CSS runs it, so nothing is redrawn meanwhile. */
export function Ring({ radius, durationMs, elapsedMs = 0 }: RingProps) {
  const [lateMs] = useState(elapsedMs);
  const timing = { animationDuration: `${durationMs}ms`, animationDelay: `${-lateMs}ms` };
  return (
    <g class="ring" data-timed={Boolean(durationMs)}>
      <circle class="ring-track" r={radius} />
      <circle class="ring-arc" r={radius} pathLength={100} style={durationMs ? timing : {}} />
    </g>
  );
}
