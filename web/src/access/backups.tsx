import { DatabaseBackup } from "lucide-preact";
import { api, listAll, useResource } from "../api/index.ts";
import { Button, type Column, formatTime, toast } from "../ui/index.ts";
import { Listing } from "./listing.tsx";

interface Backup {
  file: string;
  bytes: number;
  at_ms: number;
}

const ABOUT = (
  <>
    Checked copies of the whole database, in the data folder under <code>backups/</code>. Keep some
    on another machine. To go back to one, stop the server and run <code>latch restore</code>.
  </>
);

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

const columns: Column<Backup>[] = [
  { id: "file", header: "File", cell: (backup) => <code>{backup.file}</code> },
  { id: "size", header: "Size", width: 110, numeric: true, cell: (backup) => size(backup.bytes) },
  { id: "made", header: "Made", width: 220, cell: (backup) => formatTime(backup.at_ms) },
];

export function Backups() {
  const backups = useResource(() => listAll<Backup>("/backups"), []);

  async function backUp() {
    toast(`Saved ${(await api.post<Backup>("/backups")).file}.`);
    backups.reload();
  }

  const button = (
    <Button kind="primary" icon={DatabaseBackup} onClick={backUp}>
      Back up now
    </Button>
  );
  return (
    <Listing
      of="backups"
      icon={DatabaseBackup}
      about={ABOUT}
      create={button}
      rows={backups}
      columns={columns}
      rowKey={(row) => row.file}
    />
  );
}
