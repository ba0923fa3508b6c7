import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

interface FileDropProps {
  label: string;
  accept?: string;
  class?: string;
  onFile: (file: File) => void;
  /** `choose` opens the file picker. */
  children: (choose: () => void) => ComponentChildren;
}

export function FileDrop({ label, accept, class: extra = "", onFile, children }: FileDropProps) {
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const take = (files?: FileList | null) => files?.[0] && onFile(files[0]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button inside serves the keyboard
    <div
      class={`file-drop ${extra}`}
      data-over={over}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer?.files);
      }}
    >
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        aria-label={label}
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = "";
        }}
      />
      {children(() => input.current?.click())}
    </div>
  );
}
