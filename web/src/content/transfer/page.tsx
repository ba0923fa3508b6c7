import { Download, FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { can } from "../../access/session.ts";
import { apiUrl } from "../../api/index.ts";
import {
  Button,
  Card,
  Checkbox,
  Empty,
  FileDrop,
  LinkButton,
  Page,
  Select,
} from "../../ui/index.ts";
import { ImportPreview } from "./preview.tsx";
import "./transfer.css";

export function TransferPage() {
  const [file, setFile] = useState<File>();
  if (file) return <ImportPreview file={file} onClose={() => setFile(undefined)} />;
  return (
    <Page title="Import & export">
      {can("designer") && (
        <FileDrop label="File to import" class="form-column" onFile={setFile}>
          {(choose) => (
            <Empty
              icon={FileUp}
              title="Drop a file to import"
              text="Items or loot tables as CSV, TSV or JSON from Excel, Google Sheets or Unreal; a Tiled or LDtk map; or a content pack. You see what it would change before anything does."
            >
              <Button kind="primary" onClick={choose}>
                Choose a file
              </Button>
            </Empty>
          )}
        </FileDrop>
      )}
      <Exports />
    </Page>
  );
}

function Exports() {
  const [sheet, setSheet] = useState("items");
  const [semicolons, setSemicolons] = useState(false);
  const [icons, setIcons] = useState(true);
  return (
    <div class="side-by-side form-column exports">
      <Card title="Export a sheet">
        <div class="stack">
          <p class="muted">For Excel or Google Sheets. Edit it there, and drop it back here.</p>
          <Select
            aria-label="What the sheet holds"
            value={sheet}
            options={[
              { value: "items", label: "Items" },
              { value: "tables", label: "Loot tables" },
            ]}
            onChange={setSheet}
          />
          <Checkbox
            label="Semicolons and decimal commas"
            value={semicolons}
            onChange={setSemicolons}
          />
          <LinkButton
            icon={Download}
            download={`${sheet}.csv`}
            href={apiUrl("/export", { format: "csv", sheet, separator: semicolons ? ";" : null })}
          >
            Download CSV
          </LinkButton>
        </div>
      </Card>
      <Card title="Export everything">
        <div class="stack">
          <p class="muted">
            The whole pack in a stable order, for version control or another server.
          </p>
          <Checkbox label="Carry the icons along" value={icons} onChange={setIcons} />
          <LinkButton
            icon={Download}
            download="content.json"
            href={apiUrl("/export", { icons: icons ? 1 : null })}
          >
            Download JSON
          </LinkButton>
        </div>
      </Card>
    </div>
  );
}
