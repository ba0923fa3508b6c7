/** From the page's address to a player standing in a room. */
import { LatchClient, LatchError } from "@latch/client";
import { can, loadSession } from "../access/session.ts";
import { type Answer, api, type List } from "../api/index.ts";
import type { Game } from "./game.ts";
import { hint } from "./hints.ts";
import { REPORT_EVERY_MS } from "./walker.ts";

export type Lobby = Answer<"getPlay">;

/** Nothing is wrong, but there is a step to take in the admin first. */
export class NotYet extends Error {
  constructor(readonly step: "sign-in" | "layout") {
    super(step);
  }
}

interface Identity {
  name: string;
  /** A guest comes back by their token, and anybody else by their id. */
  guestToken?: string;
  player?: string;
}

/** Longer than other hints, since the page is still appearing. */
const NOTICE_MS = 12_000;
const STORAGE_KEY = "latch.player";
const COLOURS = "Amber Azure Cobalt Copper Coral Indigo Ivory Jade Olive Ruby Sable Violet";
const ANIMALS = "Badger Crane Finch Fox Gecko Heron Lynx Marten Moth Otter Raven Wren";

function anyOf(words: string) {
  const all = words.split(" ");
  return all[Math.floor(Math.random() * all.length)];
}

/** Stored only while the page is away: a reload is the same player, a duplicated tab another. */
function recall(name: string | null): Identity {
  const stored: Identity | null = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  const known = stored && (!name || name === stored.name);
  const identity = known ? stored : { name: name || `${anyOf(COLOURS)} ${anyOf(ANIMALS)}` };
  sessionStorage.removeItem(STORAGE_KEY);
  addEventListener("pageshow", () => sessionStorage.removeItem(STORAGE_KEY));
  addEventListener("pagehide", () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(identity)));
  return identity;
}

const query = new URLSearchParams(location.search);
const identity = recall(query.get("name"));

const refusedWith = (error: unknown, ...reasons: string[]) =>
  error instanceof LatchError && reasons.includes(error.reason);

async function mintToken(): Promise<string> {
  const { name, player } = identity;
  const minted = await api.post<{ token: string; player: string }>("/play/token", { name, player });
  identity.player = minted.player;
  return minted.token;
}

async function connect(lobby: Lobby): Promise<LatchClient> {
  const login = can("designer")
    ? { token: mintToken }
    : { guest: identity.name, token: identity.guestToken };
  const client = new LatchClient({
    url: lobby.game_url,
    moveIntervalMs: REPORT_EVERY_MS,
    ...login,
  });
  client.on("status", () => {
    identity.guestToken = client.guestToken ?? identity.guestToken;
  });
  try {
    await client.connect();
    return client;
  } catch (error) {
    if (!identity.guestToken || !refusedWith(error, "unauthorized")) throw error;
    // The token has expired, or is from a database that is gone.
    identity.guestToken = undefined;
    return connect(lobby);
  }
}

async function chooseRoom(lobby: Lobby): Promise<{ room: string; layout?: string }> {
  const asked = query.get("room");
  const layout = query.get("layout") ?? (asked ? undefined : lobby.layouts[0]?.id);
  const room = asked ?? layout;
  if (room) return { room, layout };
  if (!can("viewer")) throw new NotYet("sign-in");
  const [first] = (await api.get<List<{ id: string }>>("/rooms", { limit: 1 })).data;
  if (!first) throw new NotYet("layout");
  return { room: first.id };
}

/** A reload comes back to wherever the player has travelled, and any other visit goes as it says. */
function wasReloaded(): boolean {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return visit?.type === "reload";
}

export async function arrive(): Promise<{ client: LatchClient; lobby: Lobby }> {
  const [lobby] = await Promise.all([api.get<Lobby>("/play"), loadSession()]);
  if (!lobby.guests && !can("designer")) throw new NotYet("sign-in");
  const { room, layout } = await chooseRoom(lobby);
  const client = await connect(lobby);
  try {
    await client.join(room, { layout, resume: wasReloaded() }).catch(async (error) => {
      // Players cannot make a room of a layout that is not on demand, but a designer can.
      const mayMake = layout && can("designer") && refusedWith(error, "unknown_room", "forbidden");
      if (!mayMake) throw error;
      await api.post("/rooms", { id: room, layout });
      await client.join(room);
    });
  } catch (error) {
    client.disconnect();
    throw error;
  }
  return { client, lobby };
}

/** The editor's "Play here" names a spot. A player may not jump there, so the admin moves them. */
export async function goToAskedSpot(game: Game): Promise<void> {
  const { client } = game;
  const [x = Number.NaN, y = Number.NaN, z = Number.NaN] = ["x", "y", "z"].map((axis) =>
    Number.parseFloat(query.get(axis) ?? ""),
  );
  const object = query.get("object");
  const hasSpot = Number.isFinite(x) && Number.isFinite(z);
  if (query.has("walled_in")) {
    const text = hasSpot
      ? "What you selected is inside something solid, which may hide it from players."
      : "There is no room to stand beside what you selected.";
    hint({ text, tone: "warning" }, NOTICE_MS);
  }
  for (const name of ["x", "y", "z", "object", "walled_in"]) query.delete(name);
  history.replaceState(null, "", query.toString() ? `?${query}` : location.pathname);
  if (!hasSpot) return;
  if (!can("designer")) throw new Error("You start at the spawn. Sign in to start elsewhere.");
  // A turn that is sent before the client has heard of the teleport would be ignored.
  const moved = client.once("correction");
  const pos = [x, Number.isFinite(y) ? y : client.pos[1], z];
  await Promise.all([api.post("/play/teleport", { player: client.id, pos }), moved]);
  if (object) game.face(object);
}
