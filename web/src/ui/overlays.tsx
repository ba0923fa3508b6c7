import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Button, IconButton, LinkButton } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { TONE_ICONS } from "./feedback.tsx";
import { dismissToast, toasts } from "./toast.ts";

export { toast, toastError } from "./toast.ts";

const modals = signal<{ key: number; content: ComponentChildren }[]>([]);
let lastKey = 0;

/** Shows the dialog that `draw` makes, until that calls `answer`. */
export function ask<T>(draw: (answer: (value: T) => void) => ComponentChildren): Promise<T> {
  return new Promise((resolve) => {
    const key = ++lastKey;
    const content = draw((value) => {
      modals.value = modals.value.filter((modal) => modal.key !== key);
      resolve(value);
    });
    modals.value = [...modals.value, { key, content }];
  });
}

interface Question {
  title: string;
  body?: ComponentChildren;
  /** The verb on the button that says yes. */
  action: string;
  cancel?: string;
  /** For harm that cannot be undone. The keyboard starts on Cancel, so a second Enter is safe. */
  danger?: boolean;
}

export function confirm({ title, body, action, cancel = "Cancel", danger }: Question) {
  return ask<boolean>((answer) => (
    <Dialog
      title={title}
      onClose={() => answer(false)}
      footer={
        <>
          <Button autofocus={danger} onClick={() => answer(false)}>
            {cancel}
          </Button>
          <Button
            autofocus={!danger}
            kind={danger ? "danger" : "primary"}
            onClick={() => answer(true)}
          >
            {action}
          </Button>
        </>
      }
    >
      {body}
    </Dialog>
  ));
}

/** Where ask(), confirm() and toast() draw. An app has one. */
export function Overlays() {
  return (
    <>
      {modals.value.map(({ key, content }) => (
        <div key={key}>{content}</div>
      ))}
      <Toasts />
    </>
  );
}

function Toasts() {
  const region = useRef<HTMLDivElement>(null);
  const shown = toasts.value;
  // Showing the popover afresh lifts it above any dialog opened since.
  useEffect(() => {
    if (shown.length === 0) return;
    region.current?.togglePopover?.(false);
    region.current?.togglePopover?.(true);
  }, [shown]);

  return (
    <div ref={region} class="toasts" popover="manual" role="status">
      {shown.map(({ id, text, tone, link }) => {
        const Icon = TONE_ICONS[tone];
        return (
          <div key={id} class="toast" data-tone={tone}>
            <Icon size={17} aria-hidden />
            <span>{text}</span>
            {link && (
              <LinkButton small href={link.href} onClick={() => dismissToast(id)}>
                {link.label}
              </LinkButton>
            )}
            <IconButton icon={X} label="Dismiss" small onClick={() => dismissToast(id)} />
          </div>
        );
      })}
    </div>
  );
}
