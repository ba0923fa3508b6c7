import type { ComponentChildren } from "preact";
import { Card } from "../../ui/index.ts";

interface Row {
  name: string;
  detail: ComponentChildren;
  control: ComponentChildren;
}

/** What a file has, and what each is to become. */
export function MappingTable({
  title,
  headers,
  rows,
}: {
  title: string;
  headers: string[];
  rows?: Row[];
}) {
  if (!rows?.length) return null;
  return (
    <Card title={title}>
      <table class="mapping" aria-label={title}>
        <thead>
          <tr>
            {headers.map((header) => (
              <th key={header} scope="col">
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, detail, control }, index) => (
            <tr key={index}>
              <td class="truncate" title={name}>
                {name}
              </td>
              <td class="muted truncate">{detail}</td>
              <td>{control}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
