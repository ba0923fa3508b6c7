// What has been saved since a sheet was exported, and that importing it would change back.
import { Card, Field, plural, Select } from "../../ui/index.ts";
import { Clashes } from "../editing/clashes.tsx";
import type { MappingProps } from "./report.ts";

const CHOICES = [
  { value: "", label: "Choose…" },
  { value: "merge", label: "Keep what is saved, but for cells that were edited in the sheet" },
  { value: "keep", label: "Keep all that is saved" },
  { value: "overwrite", label: "Overwrite it all with the sheet" },
];

export function SheetConflicts({ report, options, setOption }: MappingProps) {
  const { conflicts = [], conflict_count: total } = report;
  if (!total) return null;
  return (
    <Card
      title={`${plural(total, "value has", "values have")} changed since this sheet was exported`}
    >
      <div class="stack">
        <Field label="What to do with them">
          <Select
            options={CHOICES}
            value={options.on_conflict ?? ""}
            onChange={(choice) => setOption("on_conflict", choice)}
          />
        </Field>
        <Clashes
          total={total}
          clashes={conflicts.map(({ row, id, field, current, sheet, edited }) => ({
            where: `Row ${row}: ${id} › ${field}`,
            values: {
              "Saved now": current,
              [edited ? "Edited in the sheet" : "Still in the sheet"]: sheet,
            },
          }))}
        />
      </div>
    </Card>
  );
}
