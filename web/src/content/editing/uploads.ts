// Files that are on their way into the open editor's draft. A save waits for them.
import { signal } from "@preact/signals";

export const uploads = signal<Promise<boolean>[]>([]);

/** `upload` gives true once its result is in the draft, and false if it failed. */
export function saveWaitsFor(upload: Promise<boolean>): void {
  uploads.value = [...uploads.value, upload];
  void upload.finally(() => {
    uploads.value = uploads.value.filter((other) => other !== upload);
  });
}

export async function uploadsSucceed(): Promise<boolean> {
  while (uploads.peek().length > 0)
    if ((await Promise.all(uploads.peek())).includes(false)) return false;
  return true;
}
