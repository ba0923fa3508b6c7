import { DatabaseBackup, Download } from "lucide-preact";
import { api, apiUrl, listAll, path, type Schema, useResource } from "../api/index.ts";
import { inCluster } from "../nodes/cluster.ts";
import {
  Button,
  type Column,
  confirm,
  Empty,
  formatTime,
  LinkButton,
  plural,
  toast,
} from "../ui/index.ts";
import { Listing } from "./listing.tsx";

type Backup = Schema<"Backup">;

const ABOUT = (
  <>
    Checked copies of the whole database, in the data folder under <code>backups/</code>. Keep some
    on another machine. To go back to one, stop the server and run <code>latch restore</code>. Keep
    the token secret too: it is in no backup, and without it guests cannot come back. It is{" "}
    <code>LATCH_TOKEN_SECRET</code>, or else the file <code>token-secret</code> in the data folder.
  </>
);

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

const columns: Column<Backup>[] = [
  { id: "file", header: "File", cell: (backup) => <code>{backup.file}</code> },
  { id: "size", header: "Size", width: 110, numeric: true, cell: (backup) => size(backup.bytes) },
  { id: "made", header: "Made", width: 220, cell: (backup) => formatTime(backup.at_ms) },
  {
    id: "actions",
    header: "Actions",
    width: 130,
    cell: ({ file }) => (
      <LinkButton
        small
        download
        icon={Download}
        aria-label={`Download ${file}`}
        href={apiUrl(path`/backups/${file}`)}
      >
        Download
      </LinkButton>
    ),
  },
];

/** Asks, if the server keeps so many already that one more would delete some. */
async function mayBackUp(): Promise<boolean> {
  const all = await listAll<Backup>("/backups");
  const doomed = all.filter((backup) => backup.next_to_go);
  if (doomed.length === 0) return true;
  const body = (
    <div class="stack">
      <p>
        The server keeps {plural(all.length - doomed.length + 1, "backup")}, so a new one deletes:
      </p>
      <ul>
        {doomed.map(({ file, at_ms }) => (
          <li key={file}>
            <a download href={apiUrl(path`/backups/${file}`)}>
              {file}
            </a>
            , made {formatTime(at_ms)}
          </li>
        ))}
      </ul>
    </div>
  );
  const title = `Back up, and delete the oldest${doomed.length > 1 ? ` ${doomed.length}` : ""}?`;
  return confirm({ title, body, action: "Back up and delete", danger: true });
}

const IN_POSTGRES = (
  <>
    This game is in PostgreSQL, so Latch makes no backups of it. Use PostgreSQL's own, such as{" "}
    <code>pg_basebackup</code>, and keep <code>LATCH_TOKEN_SECRET</code> with them.
  </>
);

export function Backups() {
  if (inCluster.value === undefined) return null;
  return inCluster.value ? (
    <Empty icon={DatabaseBackup} title="Backups are PostgreSQL's" text={IN_POSTGRES} />
  ) : (
    <BackupFiles />
  );
}

function BackupFiles() {
  const backups = useResource(() => listAll<Backup>("/backups"), []);

  async function backUp() {
    if (!(await mayBackUp())) return;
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
