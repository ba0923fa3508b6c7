import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { AnchorHTMLAttributes, ButtonHTMLAttributes } from "preact";
import { useState } from "preact/hooks";
import { toastError } from "./toast.ts";

interface Look {
  kind?: "plain" | "primary" | "danger" | "quiet";
  icon?: LucideIcon;
  small?: boolean;
  class?: string;
}

type ButtonProps = Look &
  Omit<ButtonHTMLAttributes<HTMLButtonElement>, keyof Look | "onClick"> & {
    busy?: boolean;
    /** If it returns a promise the button is busy until that settles, and a failure is shown. */
    onClick?: (event: MouseEvent) => unknown;
  };

export function Button(props: ButtonProps) {
  const { kind = "plain", icon: Icon, small, class: extra = "", busy, onClick, ...rest } = props;
  const [waiting, setWaiting] = useState(false);
  const working = busy || waiting;

  function click(event: MouseEvent) {
    if (working) return event.preventDefault();
    const result = onClick?.(event);
    if (!(result instanceof Promise)) return;
    setWaiting(true);
    result.catch(toastError).finally(() => setWaiting(false));
  }

  return (
    <button
      type="button"
      {...rest}
      class={`button ${extra}`}
      data-kind={kind}
      data-small={small}
      aria-busy={working || undefined}
      onClick={click}
    >
      {working ? (
        <LoaderCircle class="spin" size={16} aria-hidden />
      ) : (
        Icon && <Icon size={small ? 14 : 16} aria-hidden />
      )}
      {props.children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button
      kind="quiet"
      title={label}
      aria-label={label}
      {...props}
      class={`icon-button ${props.class ?? ""}`}
    />
  );
}

export function LinkButton(
  props: Look & Omit<AnchorHTMLAttributes<HTMLAnchorElement>, keyof Look>,
) {
  const { kind = "plain", icon: Icon, small, class: extra = "", children, ...rest } = props;
  return (
    <a {...rest} class={`button ${extra}`} data-kind={kind} data-small={small}>
      {Icon && <Icon size={small ? 14 : 16} aria-hidden />}
      {children}
    </a>
  );
}
