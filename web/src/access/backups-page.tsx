import { DatabaseBackup } from "lucide-preact";
import { api, listAll, useResource } from "../api/index.ts";
import { Button, type Column, Empty, formatTime, Loaded, Page, Table, toast } from "../ui/index.ts";

interface Backup {
  file: string;
  bytes: number;
  at_ms: number;
}

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

const columns: Column<Backup>[] = [
  { id: "file", header: "File", cell: (backup) => <code>{backup.file}</code> },
  { id: "size", header: "Size", width: 110, numeric: true, cell: (backup) => size(backup.bytes) },
  { id: "made", header: "Made", width: 220, cell: (backup) => formatTime(backup.at_ms) },
];

export function BackupsPage() {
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
    <Page title="Backups" actions={backups.data?.length ? button : null}>
      <Loaded resource={backups}>
        {(rows) =>
          rows.length > 0 ? (
            <>
              <p class="muted">
                These are in the data folder, under <code>backups/</code>: copy them to another
                machine. To go back to one, stop the server and run <code>latch restore</code>.
              </p>
              <Table label="Backups" columns={columns} rows={rows} rowKey={(row) => row.file} />
            </>
          ) : (
            <Empty
              icon={DatabaseBackup}
              title="No backups yet"
              text="A backup is a checked copy of the whole database, made while the game runs."
            >
              {button}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
