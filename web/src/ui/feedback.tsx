import {
  CircleAlert,
  CircleCheck,
  Info,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Resource } from "../api/resource.ts";
import { Button } from "./button.tsx";

export const TONE_ICONS = {
  info: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};
export type Tone = keyof typeof TONE_ICONS | "neutral" | "accent" | "violet";

export function Badge({
  tone = "neutral",
  children,
}: {
  tone?: Tone;
  children: ComponentChildren;
}) {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}

interface NoticeProps {
  tone?: keyof typeof TONE_ICONS;
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Notice({ tone = "info", action, children }: NoticeProps) {
  const Icon = TONE_ICONS[tone];
  return (
    <div class="notice" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon size={16} aria-hidden />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => void }) {
  const action = retry && (
    <Button small onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Notice tone="danger" action={action}>
      {error.message}
    </Notice>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: ComponentChildren;
  /** The next step, as buttons. */
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon size={24} aria-hidden />
      <h2>{title}</h2>
      {text && <p class="muted">{text}</p>}
      {children && <div class="row wrap">{children}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div class="loading" role="status">
      <LoaderCircle class="spin" size={18} aria-hidden /> Loading…
    </div>
  );
}

/** Draws a resource's data once it is there; until then, the wait or the failure. */
export function Loaded<T>(props: {
  resource: Resource<T>;
  children: (data: T) => ComponentChildren;
}) {
  const { data, error, reload } = props.resource;
  return (
    <>
      {error && <Failure error={error} retry={reload} />}
      {data !== undefined ? props.children(data) : !error && <Loading />}
    </>
  );
}
