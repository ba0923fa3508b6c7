// How smoothly a map of 5,000 objects pans in the layout editor, the live view and the playground.
// Fails if any of them makes fewer than 30 frames a second.

import { launchChromium } from "../tests/support/chromium.mjs";
import { largeMap } from "../tests/support/large-map.mjs";
import { adminKey, startServer } from "../tests/support/server.mjs";

const VIEWPORT = { width: 1280, height: 800 };
const FRAMES = 240;
const WALK_MS = 3000;
const REPEATS = 3;
const FPS_MIN = 30;
/** The pointer goes round a circle, by 16 pixels a frame, so a frame is the same work at any speed. */
const CIRCLE = { radiusPx: 300, framesPerTurn: 120 };

/** In the page: the time of each frame, until there are enough. Given a `selector`, it drags that. */
function runFrames({
  frames = Infinity,
  durationMs = Infinity,
  selector,
  x,
  y,
  radiusPx,
  framesPerTurn,
}) {
  const map = selector && document.querySelector(selector);
  const times = [];
  return new Promise((resolve) =>
    requestAnimationFrame(function frame() {
      times.push(performance.now());
      if (times.length > frames || times.at(-1) - times[0] >= durationMs) return resolve(times);
      const angle = (2 * Math.PI * times.length) / framesPerTurn;
      const at = {
        clientX: x + radiusPx * Math.sin(angle),
        clientY: y + radiusPx * (1 - Math.cos(angle)),
      };
      map?.dispatchEvent(
        new PointerEvent("pointermove", { ...at, pointerId: 1, isPrimary: true, buttons: 1 }),
      );
      requestAnimationFrame(frame);
    }),
  );
}

const dragging = (selector) => async (page) => {
  const box = await page.locator(selector).boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const times = await page.evaluate(runFrames, { selector, x, y, frames: FRAMES, ...CIRCLE });
  await page.mouse.up();
  return times;
};

/** The playground's camera follows the player. */
async function walking(page) {
  await page.keyboard.down("d");
  const times = await page.evaluate(runFrames, { durationMs: WALK_MS });
  await page.keyboard.up("d");
  return times;
}

const PAGES = [
  {
    name: "Layout editor",
    path: "/#/layouts/large",
    ready: ".layout-canvas canvas",
    prepare: (page) => page.getByRole("button", { name: "Pan", exact: true }).click(),
    pan: dragging(".layout-canvas"),
    zooms: [0, 4, 2],
  },
  {
    name: "Live view",
    path: "/#/rooms/large",
    ready: ".map-plain, .map-object",
    pan: dragging(".map"),
    zooms: [0, 4, 2],
  },
  { name: "Playground", path: "/play?room=large", ready: ".map-object", pan: walking, zooms: [0] },
];

/** Seconds of processor time so far: of the page's main thread, and of all the browser's processes. */
async function processorTimes(tab, system) {
  const { metrics } = await tab.send("Performance.getMetrics");
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  return {
    main: metrics.find(({ name }) => name === "ThreadTime").value,
    all: processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0),
  };
}

async function measure(page, pan, tab, system) {
  const runs = [];
  for (let run = 0; run < REPEATS; run++) {
    const before = await processorTimes(tab, system);
    const times = await pan(page);
    const after = await processorTimes(tab, system);
    const frames = times.length - 1;
    runs.push({
      fps: (1000 * frames) / (times.at(-1) - times[0]),
      mainMs: (1000 * (after.main - before.main)) / frames,
      allMs: (1000 * (after.all - before.all)) / frames,
      longestMs: Math.max(...times.slice(1).map((time, index) => time - times[index])),
    });
  }
  const median = (key) => runs.map((each) => each[key]).sort((a, b) => a - b)[REPEATS >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(key)]));
}

const server = await startServer(null, { content: largeMap() });
const browser = await launchChromium();
try {
  await server.must("POST", "/rooms", { id: "large", layout: "large" });
  const system = await browser.newBrowserCDPSession();
  const context = await browser.newContext({ baseURL: server.adminUrl, viewport: VIEWPORT });
  context.setDefaultTimeout(120_000);
  await context.request.post("/api/v1/session", { data: { key: adminKey } });
  console.log(`Chromium ${browser.version()}\n`);
  console.log(
    "| Page | Zoom | Frames a second | Main thread, a frame | Whole browser, a frame | Longest frame |",
  );
  console.log("|---|---|---|---|---|---|");
  for (const { name, path, ready, prepare, pan, zooms } of PAGES) {
    const page = await context.newPage();
    const tab = await context.newCDPSession(page);
    await page.goto(path);
    await page.locator(ready).first().waitFor();
    await prepare?.(page);
    await tab.send("Performance.enable");
    let zoom = 1;
    for (const presses of zooms) {
      for (let press = 0; press < presses; press++, zoom *= 1.4)
        await page.locator('[aria-label="Zoom in"]').click();
      const { fps, mainMs, allMs, longestMs } = await measure(page, pan, tab, system);
      const view =
        zooms.length === 1 ? "Its own" : zoom === 1 ? "Whole map" : `× ${zoom.toFixed(1)}`;
      console.log(
        `| ${name} | ${view} | ${fps.toFixed(0)} | ${mainMs.toFixed(1)} ms | ${allMs.toFixed(1)} ms | ${longestMs.toFixed(0)} ms |`,
      );
      if (fps < FPS_MIN) process.exitCode = 1;
    }
    await page.close();
  }
} finally {
  await browser.close();
  await server.close();
}
if (process.exitCode) console.error(`A map made fewer than ${FPS_MIN} frames a second.`);
