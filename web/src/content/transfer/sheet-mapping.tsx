import { Badge, humanize, plural, Select } from "../../ui/index.ts";
import { MappingTable } from "./mapping-table.tsx";
import type { MappingProps } from "./report.ts";

function fieldLabel(field: string): string {
  if (field === "ignore") return "Leave out";
  if (field === "vars") return "A variable";
  if (field === "all_vars") return "All variables, as JSON";
  return field.startsWith("props")
    ? "Keep in props"
    : humanize(field.replace(".", "_")).replace(/ (kg|g|lb|ms)$/, " ($1)");
}

export function SheetMapping({ report, options, setOption }: MappingProps) {
  const { columns, fields = [], types, accepted_types = [] } = report;
  return (
    <>
      <MappingTable
        title="Columns"
        headers={["In the file", "For example", "Becomes"]}
        rows={columns?.map(({ key, header, field, samples }) => ({
          name: header || key,
          detail: samples.join(" · "),
          control: (
            <Select
              aria-label={`Column ${header || key}`}
              value={options[`columns[${key}]`] ?? field.replace(/^(props|vars)\..*/s, "$1")}
              options={fields.map((value) => ({ value, label: fieldLabel(value) }))}
              onChange={(picked) => setOption(`columns[${key}]`, picked)}
            />
          ),
        }))}
      />
      <MappingTable
        title="Item types"
        headers={["In the file", "Count", "Becomes"]}
        rows={types?.map(({ type, as, count, accepted }) => ({
          name: type,
          detail: (
            <>
              {plural(count, "item")} {!accepted && <Badge tone="warning">fits no section</Badge>}
            </>
          ),
          control: (
            <Select
              aria-label={`Type ${type}`}
              value={options[`types[${type}]`] ?? ""}
              options={[
                { value: "", label: options[`types[${type}]`] ? "As in the file" : `Keep “${as}”` },
                ...accepted_types,
              ]}
              onChange={(picked) => setOption(`types[${type}]`, picked)}
            />
          ),
        }))}
      />
    </>
  );
}
