import { Bug, Moon, Radar, Sun, UserPlus } from "lucide-preact";
import { href } from "../shell/router.ts";
import { humanize, IconButton, LinkButton, Logo, Select, theme, toggleTheme } from "../ui/index.ts";
import type { Lobby } from "./arrival.ts";
import type { Game } from "./game.ts";

export function TopBar({ game, lobby }: { game: Game; lobby: Lobby }) {
  const { room, id } = game.live;
  const { debugging } = game;
  const dark = theme.value === "dark";
  const levels = lobby.layouts.map((layout) => ({ value: layout.id, label: layout.name }));
  const level = levels.find(({ value }) => value === room?.layout);
  return (
    <header class="play-top">
      <a href="/" aria-label="Latch admin">
        <Logo />
      </a>
      <h1>Playground</h1>
      {level && levels.length > 1 ? (
        <Select
          aria-label="Level"
          options={levels}
          value={level.value}
          onChange={(layout) => location.assign(`/play?${new URLSearchParams({ layout })}`)}
        />
      ) : (
        <span class="play-level muted truncate" title={room?.id}>
          {level?.label ?? humanize(room?.layout ?? "")}
        </span>
      )}
      <span class="grow" />
      {room && (
        <>
          <LinkButton
            kind="quiet"
            icon={UserPlus}
            href={`/play?${new URLSearchParams({ room: room.id })}`}
            target="_blank"
            rel="noopener"
          >
            <span class="play-wide">Add a player</span>
          </LinkButton>
          <LinkButton
            kind="quiet"
            icon={Radar}
            href={`/${href(["rooms", room.id], { player: id })}`}
            target="_blank"
            rel="noopener"
          >
            <span class="play-wide">Watch live</span>
          </LinkButton>
        </>
      )}
      <IconButton
        icon={Bug}
        label="Debug overlay"
        aria-pressed={debugging.value}
        onClick={() => {
          debugging.value = !debugging.value;
        }}
      />
      <IconButton
        icon={dark ? Sun : Moon}
        label={dark ? "Use the light theme" : "Use the dark theme"}
        onClick={toggleTheme}
      />
    </header>
  );
}
