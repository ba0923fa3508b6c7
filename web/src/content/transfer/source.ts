// The files that a designer picks or drops, each with its path. Nothing here reads their bytes.

export interface SourceFile {
  /** With the folders that it came in. */
  path: string;
  file: File;
}

/** Sheets, maps and packs, and what maps name: Tiled's tilesets and templates, LDtk's levels. */
const READ = /\.(csv|tsv|xlsx|xlsm|json|xml|tmx|tmj|tsx|tsj|tx|tj|ldtk|ldtkl|gltf|glb)$/i;
/** Hidden ones such as .git and .godot, and the packages that npm and Unity download. */
const SKIPPED = /^(\.|node_modules$|PackageCache$)/;

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Of a folder, only what an import could read is kept. */
function isWanted(path: string, isFolder = false): boolean {
  const [, ...inside] = path.split("/");
  if (inside.length === 0) return true;
  return !inside.some((name) => SKIPPED.test(name)) && (isFolder || READ.test(path));
}

export function pickedFiles(files: File[]): SourceFile[] {
  return files
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => isWanted(path));
}

/** A folder gives its entries a hundred or so at a time. */
async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const all: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (some.length === 0) return all;
    all.push(...some);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<SourceFile[]> {
  const path = entry.fullPath.slice(1);
  if (!isWanted(path, entry.isDirectory)) return [];
  if (entry.isDirectory) {
    const entries = await entriesOf(entry as FileSystemDirectoryEntry);
    return (await Promise.all(entries.map(filesUnder))).flat();
  }
  const file = await new Promise<File>((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail));
  return [{ path, file }];
}

/** Call it during the drop's event, after which the browser takes the items away. */
export async function droppedFiles({ items }: DataTransfer): Promise<SourceFile[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesUnder(entry) : pickedFiles(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}

/** `files`, with each that was `chosen` again in its place: by its path, or else by its name. */
export function refreshed(files: SourceFile[], chosen: SourceFile[]): SourceFile[] {
  const byPath = new Map(chosen.map(({ path, file }) => [path, file]));
  return files.map(({ path, file }) => ({
    path,
    file: byPath.get(path) ?? byPath.get(baseName(path)) ?? file,
  }));
}
