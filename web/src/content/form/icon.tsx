import { ImagePlus, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { can } from "../../access/session.ts";
import { api } from "../../api/index.ts";
import { Button, FileDrop, IconButton, TextInput } from "../../ui/index.ts";
import { saveWaitsFor } from "../editing/uploads.ts";
import { Picture } from "../picture.tsx";
import type { ValueProps } from "./context.ts";
import { Group } from "./labels.tsx";

const ICON_PIXELS = 128;
const MEDIA_TYPES = ["image/png", "image/jpeg", "image/webp"];

/** The middle square of a picture, as a small PNG. */
async function toIcon(file: File): Promise<Blob> {
  if (!MEDIA_TYPES.includes(file.type))
    throw new Error(`${file.name} is not a PNG, JPEG or WebP picture.`);
  const picture = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} cannot be read as a picture.`);
  });
  const side = Math.min(picture.width, picture.height);
  const canvas = new OffscreenCanvas(ICON_PIXELS, ICON_PIXELS);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  // Pixel art stays crisp when it is enlarged.
  context.imageSmoothingEnabled = side > ICON_PIXELS / 2;
  context.imageSmoothingQuality = "high";
  context.drawImage(
    picture,
    (picture.width - side) / 2,
    (picture.height - side) / 2,
    side,
    side,
    0,
    0,
    ICON_PIXELS,
    ICON_PIXELS,
  );
  picture.close();
  return canvas.convertToBlob({ type: "image/png" });
}

export function IconField(props: ValueProps<string>) {
  const { path, value } = props;
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  // The form may be edited while a picture uploads.
  const onChange = useRef(props.onChange);
  onChange.current = props.onChange;
  const mayUpload = can("designer");

  async function upload(file: File): Promise<boolean> {
    setBusy(true);
    try {
      const { id } = await api.post<{ id: string }>("/icons", await toIcon(file));
      onChange.current(id);
      setError(undefined);
      return true;
    } catch (thrown) {
      setError((thrown as Error).message);
      return false;
    } finally {
      setBusy(false);
    }
  }

  function take(file: File) {
    if (mayUpload) saveWaitsFor(upload(file));
  }

  // A picture pasted or dropped anywhere on the page is for the definition's own icon.
  const isMain = path.length === 1;
  useEffect(() => {
    function paste(event: ClipboardEvent) {
      const file = event.clipboardData?.files[0];
      const isText =
        event.clipboardData?.types.includes("text/plain") &&
        (event.target as Element).matches("input, textarea");
      if (!file || isText) return;
      event.preventDefault();
      take(file);
    }
    function drop(event: DragEvent) {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      const [file] = event.dataTransfer.files;
      if (file && event.type === "drop") take(file);
    }
    if (!isMain) return;
    const stop = new AbortController();
    addEventListener("paste", paste, { signal: stop.signal });
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, drop, { signal: stop.signal });
    return () => stop.abort();
  }, [isMain]);

  return (
    <Group {...props} schema={{}} onRemove={undefined} leaf>
      <FileDrop label="Icon file" accept={MEDIA_TYPES.join()} onFile={take} class="icon-drop">
        {(choose) => (
          <>
            {value ? (
              <Picture of={{ id: value, icon: value }} size={46} />
            ) : (
              <ImagePlus class="muted" size={24} aria-hidden />
            )}
            <div class="grow">
              {value ? (
                <TextInput
                  aria-label="Icon id"
                  class="mono"
                  value={value}
                  onChange={(id) => props.onChange(id || undefined)}
                />
              ) : (
                <span class="muted small">
                  {mayUpload ? `${isMain ? "Drop or paste" : "Drop"} a PNG, JPEG or WebP` : "None"}
                </span>
              )}
            </div>
            {mayUpload && (
              <Button small busy={busy} onClick={choose}>
                Choose…
              </Button>
            )}
            {value && (
              <IconButton
                small
                icon={X}
                label="Remove the icon"
                onClick={() => props.onChange(undefined)}
              />
            )}
          </>
        )}
      </FileDrop>
      {error && (
        <div class="field-error" role="alert">
          {error}
        </div>
      )}
    </Group>
  );
}
