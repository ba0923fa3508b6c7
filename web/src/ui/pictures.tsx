import { useState } from "preact/hooks";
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

/** An item's icon, or the first letter of its name. It adds nothing for a screen reader. */
export function ItemIcon({
  icon,
  name,
  size = 28,
}: {
  icon?: string;
  name: string;
  size?: number;
}) {
  const [missing, setMissing] = useState<string>();
  if (icon && icon !== missing)
    return (
      <img
        class="item-icon"
        src={iconUrl(icon)}
        width={size}
        height={size}
        alt=""
        draggable={false}
        onError={() => setMissing(icon)}
      />
    );
  return (
    <span
      class="item-icon"
      style={{ width: size, height: size, fontSize: size * 0.45 }}
      aria-hidden
    >
      {[...name][0]?.toUpperCase()}
    </span>
  );
}
