// The admin's main pages, for tests that visit them all.
import { give } from "./admin.mjs";

/** Each page, and text that it shows once it has loaded from a server that fillServer() filled. */
export const MAIN_PAGES = {
  "/": "Connect your game",
  "/items": "Pry bar",
  "/items/pry_bar": "Weight",
  "/interactables": "Crate",
  "/interactables/crate": "Options",
  "/tables": "Spoils",
  "/tables/spoils": "Chance",
  "/effects": "Effects",
  "/dialogues": "Dialogues",
  "/scripts": "Scripts",
  "/layouts": "station",
  "/layouts/station": "Crate",
  "/rules": "Rules",
  "/revisions": "admin key",
  "/revisions/2": "Spoils",
  "/import": "Export",
  "/rooms": "Play",
  "/rooms/station": "Pick up",
  "/activity": "Pick up",
  "/players": "ada",
  "/players/ada": "Give an item",
  "/instances": "Pry bar",
  "/stores/mail": "ada",
  "/stores/mail/ada": "Give an item",
  "/ledger": "Pry bar",
  "/economy": "Pry bar",
  "/audit": "instances",
  "/admin-log": "made the backup",
  "/settings/accounts": "Created",
  "/settings/keys": "Revoke",
  "/settings/backups": "Download",
  "/settings/webhook": "webhook",
};

/** Gives each of those pages of the demo something to list. */
export async function fillServer(server) {
  await server.must("PUT", "/tables/spoils", { name: "Spoils", rows: [{ item: "wire" }] });
  await server.must("POST", "/accounts", { name: "boss", password: "horse shoe", role: "admin" });
  await server.must("POST", "/keys", { name: "backend", role: "viewer" });
  const ada = await server.player("ada", "station");
  await ada.must("interact", { object: "pry_bar_1", option: "pick_up" });
  await server.must("POST", "/players/ada/actions", give("wire", 3));
  const mail = { type: "give", item: "wire", to: { type: "mail" } };
  await server.must("POST", "/players/ada/actions", { actions: [mail] });
  await server.must("POST", "/backups");
}

/** Runs in the page. Names the controls and cells that are wholly or partly off either side. */
export function sidewaysOverflow() {
  return [...document.querySelectorAll("main :is(button, .button, input, select, th, td)")]
    .filter((element) => {
      const { left, right, width } = element.getBoundingClientRect();
      return width > 1 && (left < -1 || right > innerWidth + 1);
    })
    .map((element) => element.ariaLabel || element.textContent || element.outerHTML.slice(0, 80));
}
