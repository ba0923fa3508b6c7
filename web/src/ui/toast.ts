import { signal } from "@preact/signals";

export interface Toast {
  id: number;
  text: string;
  tone: "success" | "info" | "danger";
  link?: { label: string; href: string };
}

const SHOWN_MAX = 3;
export const toasts = signal<Toast[]>([]);
let lastId = 0;

export function toast(text: string, tone: Toast["tone"] = "success", link?: Toast["link"]): void {
  const id = ++lastId;
  toasts.value = [...toasts.value, { id, text, tone, link }].slice(-SHOWN_MAX);
  setTimeout(() => dismissToast(id), tone === "danger" || link ? 9000 : 4000);
}

export function toastError(error: unknown): void {
  toast(error instanceof Error ? error.message : String(error), "danger");
}

export function dismissToast(id: number): void {
  toasts.value = toasts.value.filter((shown) => shown.id !== id);
}
