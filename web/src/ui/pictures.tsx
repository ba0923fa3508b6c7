import { apiUrl, path } from "../api/client.ts";

export function Logo({ size = 26 }: { size?: number }) {
  const src = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;
  return <img src={src} width={size} height={size} alt="" />;
}

/** An `icon` may instead be any name that only the game knows, such as an asset's path. */
export function isUploaded(icon: unknown): icon is string {
  return typeof icon === "string" && /^[0-9a-f]{32}$/.test(icon);
}

export function iconUrl(icon: string): string {
  return apiUrl(path`/icons/${icon}`);
}
