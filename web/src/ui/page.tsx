import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

interface PageProps {
  title: string;
  /** The list that this page is an entry of. */
  parent?: { label: string; href: string };
  /** Beside the title: a count, a badge. */
  status?: ComponentChildren;
  actions?: ComponentChildren;
  /** No padding, for a page that lays out its own panes. */
  flush?: boolean;
  children?: ComponentChildren;
}

export function Page({ title, parent, status, actions, flush, children }: PageProps) {
  useEffect(() => {
    document.title = `${title} · Latch`;
  }, [title]);
  return (
    <div class="page">
      <div class="page-header">
        <div class="page-title">
          {parent && (
            <>
              <a class="page-parent" href={parent.href}>
                {parent.label}
              </a>
              <ChevronRight class="muted" size={16} aria-hidden />
            </>
          )}
          <h1 class="truncate">{title}</h1>
          {status}
        </div>
        {actions && <div class="row wrap">{actions}</div>}
      </div>
      <div class="page-body" data-flush={flush}>
        {children}
      </div>
    </div>
  );
}

interface CardProps {
  title?: ComponentChildren;
  actions?: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, actions, class: extra = "", children }: CardProps) {
  return (
    <section class={`card ${extra}`}>
      {title && (
        <div class="card-header">
          <h2 class="grow">{title}</h2>
          {actions}
        </div>
      )}
      <div class="card-body">{children}</div>
    </section>
  );
}

interface TabsProps {
  label: string;
  tabs: { id: string; label: ComponentChildren }[];
  value: string;
  onChange: (id: string) => void;
}

export function Tabs({ label, tabs, value, onChange }: TabsProps) {
  function step(event: KeyboardEvent, from: number) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const siblings = (event.currentTarget as HTMLElement).parentElement?.children;
    const next = siblings?.[(from + by + tabs.length) % tabs.length] as HTMLElement;
    next.focus();
    next.click();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map((tab, index) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          aria-selected={tab.id === value}
          tabIndex={tab.id === value ? 0 : -1}
          onClick={() => onChange(tab.id)}
          onKeyDown={(event) => step(event, index)}
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
