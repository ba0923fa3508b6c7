import { Braces, ScrollText, SearchX } from "lucide-preact";
import { can } from "../access/session.ts";
import { COSTLY_REST_MS, type List, type Schema } from "../api/index.ts";
import { href, useQuery } from "../shell/router.ts";
import {
  ask,
  Dialog,
  Empty,
  formatTime,
  IconButton,
  Page,
  Paged,
  SearchInput,
  usePages,
  useSearch,
} from "../ui/index.ts";
import "./admin-log.css";

type LogLine = Schema<"LogLine">;

function showRequest({ action, detail }: LogLine) {
  void ask<void>((done) => (
    <Dialog title="As it was logged" size="wide" onClose={done}>
      <pre class="log-request">{`${action}\n${JSON.stringify(detail, null, 2)}`}</pre>
    </Dialog>
  ));
}

function Line({ line }: { line: LogLine }) {
  return (
    <li>
      <time class="muted small">{formatTime(line.at_ms)}</time>
      <p>
        {line.parts.map(({ text, link }, index) => (
          <bdi key={index}>{link ? <a href={href(link)}>{text}</a> : text}</bdi>
        ))}
      </p>
      <IconButton
        small
        icon={Braces}
        label="Show it as it was logged"
        onClick={() => showRequest(line)}
      />
    </li>
  );
}

export function AdminLogPage() {
  const [typed, setTyped] = useQuery("search");
  const search = useSearch(typed);
  const pages = usePages<List<LogLine>>(
    "/admin-log",
    { search },
    search ? COSTLY_REST_MS : undefined,
  );
  const empty = pages.data?.next ? (
    <p class="muted">Nothing so far, but there is more to search.</p>
  ) : search ? (
    <Empty icon={SearchX} title="No change matches" />
  ) : (
    <Empty
      icon={ScrollText}
      title="No changes to show"
      text="Each change made here or through the API is listed, with who made it."
    />
  );
  return (
    <Page title="Admin log">
      <div class="row wrap">
        <SearchInput label="Search the log" value={typed} onChange={setTyped} />
        {!can("admin") && (
          <p class="muted small">Only admins see sign-ins, accounts, keys and backups.</p>
        )}
      </div>
      <Paged pages={pages} empty={empty}>
        {(lines) => (
          <ol class="admin-log card plain-list" aria-label="Changes">
            {lines.map((line) => (
              <Line key={`${line.at_ms} ${line.action}`} line={line} />
            ))}
          </ol>
        )}
      </Paged>
    </Page>
  );
}
