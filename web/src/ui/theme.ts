import { computed, effect, signal } from "@preact/signals";

type Theme = "light" | "dark";
const STORAGE_KEY = "latch.theme";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});
const chosen = signal(localStorage.getItem(STORAGE_KEY) as Theme | null);

/** The system's theme, until the user picks one. */
export const theme = computed<Theme>(() => chosen.value ?? (systemIsDark.value ? "dark" : "light"));

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function toggleTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  localStorage.setItem(STORAGE_KEY, next);
  chosen.value = next;
}

/** The present value of a colour in styles/tokens.css, for drawing on a canvas. */
export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
