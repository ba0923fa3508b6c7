import { RotateCw, ShieldCheck } from "lucide-preact";
import { type Answer, api, useLoadedOnce } from "../api/index.ts";
import { href } from "../shell/router.ts";
import { Badge, Button, Card, Empty, humanize, Loaded, Notice, Page, plural } from "../ui/index.ts";

type Audit = Answer<"audit">;

export function AuditPage() {
  const audit = useLoadedOnce(() => api.get<Audit>("/audit"), []);
  const again = (
    <Button icon={RotateCw} busy={audit.loading} onClick={audit.reload}>
      Check again
    </Button>
  );
  return (
    <Page title="Audit" actions={again}>
      <Loaded resource={audit}>{(result) => <Result audit={result} />}</Loaded>
    </Page>
  );
}

function Result({ audit }: { audit: Audit }) {
  const { differences, difference_count: count } = audit;
  const entries = plural(audit.entries, "ledger entry", "ledger entries");
  const checked = `Checked ${plural(audit.instances, "instance")} against ${entries}.`;
  if (audit.ok)
    return (
      <Empty
        icon={ShieldCheck}
        title="Everything adds up"
        text={`${checked} Nothing is duplicated, lost or in two places.`}
      />
    );
  return (
    <>
      <Notice tone="danger">
        {checked} Found {plural(count, "difference")}. Make a{" "}
        <a href="#/settings/backups">backup</a> before you change anything.
      </Notice>
      <Card title={count > differences.length ? `The first ${differences.length}` : "Differences"}>
        <ul class="plain-list stack tight">
          {differences.map(({ kind, instance, message }, index) => (
            <li key={index} class="row wrap">
              <Badge tone="danger">{humanize(kind)}</Badge>
              {message}
              {instance && <a href={href(["instances", instance])}>See its history</a>}
            </li>
          ))}
        </ul>
      </Card>
    </>
  );
}
