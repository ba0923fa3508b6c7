import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./button.tsx";
import { openDialogs } from "./open-dialogs.ts";
import { fieldsAreReadable } from "./parsed-input.tsx";
import { useUniqueId } from "./unique-id.ts";

interface DialogProps {
  title: ComponentChildren;
  /** "side" is a panel down the right edge. It has an address, which Back leaves like any other. */
  size?: "normal" | "wide" | "side";
  /** Asked for by Escape, Back or the close button. The dialog goes when it is no longer rendered. */
  onClose: () => void;
  /** Asked for by Enter in a field, or a button of type "submit". */
  onSubmit?: () => void;
  actions?: ComponentChildren;
  footer?: ComponentChildren;
  children?: ComponentChildren;
}

export function Dialog({ title, size, onClose, onSubmit, actions, footer, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useUniqueId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Left to itself the browser would focus the first button of the heading.
    const first = (selector: string) => dialog?.querySelector<HTMLElement>(selector);
    (
      first("[autofocus]") ??
      first(".dialog-body .input:not([readonly], :disabled)") ??
      first(".dialog-body")
    )?.focus({ preventScroll: true });
    return () => dialog?.close();
  }, []);

  const entry = useRef({ close: onClose }).current;
  entry.close = onClose;
  useLayoutEffect(() => {
    if (size === "side") return;
    openDialogs.push(entry);
    return () => openDialogs.splice(openDialogs.indexOf(entry), 1);
  }, []);

  function dismiss(event: Event) {
    // A file picker's "cancel" bubbles too.
    if (event.type === "cancel" && event.target !== element.current) return;
    event.preventDefault();
    event.stopPropagation();
    onClose();
  }

  return (
    <dialog
      ref={element}
      class="dialog"
      data-size={size}
      aria-labelledby={titleId}
      onCancel={dismiss}
      // Browsers close a dialog on a second Escape even if its "cancel" is prevented.
      onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && dismiss(event)}
    >
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (onSubmit && fieldsAreReadable()) onSubmit();
        }}
      >
        <div class="dialog-header">
          <h2 id={titleId} class="grow truncate">
            {title}
          </h2>
          {actions}
          <IconButton icon={X} label="Close" onClick={() => void onClose()} />
        </div>
        {children && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <div class="dialog-body" tabIndex={0}>
            {children}
          </div>
        )}
        {footer && <div class="dialog-footer">{footer}</div>}
      </form>
    </dialog>
  );
}
