import { Gamepad2, Menu, Moon, Sun, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { AccountMenu } from "../access/gate.tsx";
import { useClusterCheck } from "../nodes/cluster.ts";
import { IconButton, Logo, theme, toggleTheme } from "../ui/index.ts";
import { address, type NavGroup, type Route } from "./router.ts";

const GROUPS: NavGroup[] = ["", "Content", "Live", "Manage"];

export function Sidebar({ routes }: { routes: Route[] }) {
  useClusterCheck();
  // On a narrow screen the menu is open only for the page on which it was opened.
  const [openAt, setOpenAt] = useState<string | null>(null);
  const { path } = address.value;
  const open = openAt === path;
  const dark = theme.value === "dark";

  return (
    <header class="sidebar" data-open={open}>
      <div class="sidebar-top">
        <a class="brand" href="#/">
          <Logo /> Latch
        </a>
        <IconButton
          icon={dark ? Sun : Moon}
          label={dark ? "Use the light theme" : "Use the dark theme"}
          onClick={toggleTheme}
        />
        <IconButton
          class="sidebar-toggle"
          icon={open ? X : Menu}
          label="Menu"
          aria-expanded={open}
          onClick={() => setOpenAt(open ? null : path)}
        />
      </div>
      <nav aria-label="Main">
        {GROUPS.map((group) => (
          <Group key={group} name={group} routes={routes} path={path} />
        ))}
      </nav>
      <div class="sidebar-foot">
        <a class="nav-link" href="/play" target="_blank" rel="noopener">
          <Gamepad2 size={17} aria-hidden /> Playground
        </a>
        <AccountMenu />
      </div>
    </header>
  );
}

function Group({ name, routes, path }: { name: NavGroup; routes: Route[]; path: string }) {
  const links = routes.flatMap(({ nav, path: pattern }) =>
    nav?.group === name && (nav.shown?.() ?? true)
      ? [{ ...nav, base: pattern.replace(/\/:.*/, "") }]
      : [],
  );
  if (links.length === 0) return null;
  return (
    <div class="nav-group">
      {name && <div class="nav-heading">{name}</div>}
      {links.map(({ base, label, icon: Icon }) => (
        <a
          key={base}
          class="nav-link"
          href={`#${base}`}
          aria-current={path === base || path.startsWith(`${base}/`) ? "page" : undefined}
        >
          <Icon size={17} aria-hidden /> {label}
        </a>
      ))}
    </div>
  );
}
