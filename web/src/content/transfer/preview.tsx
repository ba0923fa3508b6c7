// A dry run of an import, repeated whenever the user corrects a guess.
import { useRef, useState } from "preact/hooks";
import { ApiError, useLoadedOnce } from "../../api/index.ts";
import { href, navigate } from "../../shell/router.ts";
import {
  Badge,
  Button,
  Card,
  Failure,
  Loading,
  Notice,
  Page,
  plural,
  toast,
} from "../../ui/index.ts";
import { untilAnswered } from "../editing/bulk.tsx";
import { Diff } from "../editing/diff.tsx";
import { ChangeList, describeChanges, Impact } from "../editing/review.tsx";
import { differences } from "../model/compare.ts";
import { setAt } from "../model/json.ts";
import type { Saved } from "../model/types.ts";
import { refreshPack } from "../store.ts";
import { awaitedChoice, Choices, MissingFiles } from "./choices.tsx";
import { SheetConflicts } from "./conflicts.tsx";
import { MapMapping } from "./map-mapping.tsx";
import type { Answer, ImportOptions, Note, Report } from "./report.ts";
import { Settings } from "./settings.tsx";
import { SheetMapping } from "./sheet-mapping.tsx";
import { baseName, refreshed, type SourceFile } from "./source.ts";
import { SourceDrop } from "./source-drop.tsx";
import { FileChanged, type Preview, post, preview } from "./upload.ts";

const FORMATS = {
  csv: "Item sheet",
  json: "Items in JSON",
  xlsx: "Item workbook",
  tiled: "Tiled map",
  ldtk: "LDtk project",
  gltf: "glTF level",
  pack: "Content pack",
};

function kindOf({ format, sheet }: Report): string | undefined {
  if (sheet === "tables") return "Loot tables";
  if (format === "xlsx" && !sheet) return "Workbook";
  return (format === "csv" || format === "json") && !sheet ? "Sheet" : format && FORMATS[format];
}

/** Where what was imported can be seen. */
function destination({ layouts, sheet }: Report = {}): string {
  if (layouts?.[0]) return href(["layouts", layouts[0].id]);
  return href([sheet ?? "items"]);
}

/** What was said of one file, worksheet, scene or kind of sheet means nothing for another. */
const OUTDATED_BY: Record<string, RegExp> = {
  file: /./,
  worksheet: /^(?!file$)/,
  scene: /^(walls|layout)$/,
  sheet: /^(columns\[|types\[|table$)/,
};

function withOption(options: ImportOptions, name: string, value: string): ImportOptions {
  const kept = Object.entries(options).filter(
    ([key]) => key !== "preview_from" && !OUTDATED_BY[name]?.test(key),
  );
  return setAt(Object.fromEntries(kept), [name], value || undefined);
}

export function ImportPreview(props: { files: SourceFile[]; onClose: () => void }) {
  const { onClose } = props;
  const [files, setFiles] = useState(props.files);
  const [options, setOptions] = useState<ImportOptions>({});
  const [added, setAdded] = useState<SourceFile[]>([]);
  // The last answer stays in view while the next is on its way.
  const shown = useRef<Preview>();
  const run = useLoadedOnce(async () => {
    // Pickers offer the present content.
    await refreshPack();
    return preview({ files, added }, options, shown.current);
  }, [options, files, added]);
  shown.current = run.data ?? shown.current;
  const answer = shown.current?.answer;
  const changes = run.loading || run.error ? undefined : run.data?.answer.changes;
  const path =
    options.file ?? answer?.report.file ?? (files.length === 1 ? files[0]?.path : undefined);
  const name = path ? baseName(path) : plural(files.length, "file");

  async function apply() {
    if (!run.data) return;
    const { sent, query } = run.data;
    const headers = { "If-Match": `"${answer?.revision}"` };
    try {
      const saved = await untilAnswered(() => post<Saved>(sent, { query, headers }));
      if (!saved) return run.reload();
      await refreshPack();
      toast(`Imported ${name}: ${describeChanges(saved.changes)}.`);
      navigate(destination(answer?.report));
    } catch (error) {
      if (error instanceof FileChanged) return run.reload();
      if (!(error instanceof ApiError) || error.status !== 412) throw error;
      toast(
        "The content changed meanwhile, so nothing was imported. Check the new preview.",
        "danger",
      );
      run.reload();
    }
  }

  function chooseAgain(chosen: SourceFile[]) {
    // One file may have been corrected under another name.
    setFiles(
      files.length === 1 && added.length === 0 && chosen.length === 1
        ? chosen
        : refreshed(files, chosen),
    );
    setAdded(refreshed(added, chosen));
  }

  const mapping = answer && {
    report: answer.report,
    options,
    setOption: (option: string, value: string) => setOptions(withOption(options, option, value)),
  };
  const kind = answer && kindOf(answer.report);
  const isOfAnotherFile = options.file !== undefined && options.file !== shown.current?.query.file;
  // Conflicts are errors until they are settled, and have a card of their own.
  const unsettled =
    shown.current?.query.on_conflict === "refuse" ? (answer?.report.conflict_count ?? 0) : 0;
  const awaited = answer && awaitedChoice(answer.report);
  // The picker asks in better words than the error does.
  const onlyAwaits = awaited && answer.errors.every(({ option }) => option === awaited);
  return (
    <Page
      title={name}
      status={kind && <Badge>{kind}</Badge>}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            kind="primary"
            busy={run.loading}
            disabled={!changes?.entries.length}
            onClick={apply}
          >
            Import
          </Button>
        </>
      }
    >
      {run.error instanceof FileChanged ? (
        <SourceDrop verb="choose again" onFiles={chooseAgain}>
          {(choose) => (
            <Notice
              tone="warning"
              action={
                <Button kind="primary" onClick={choose.files}>
                  Choose it again
                </Button>
              }
            >
              {run.error?.message}
            </Notice>
          )}
        </SourceDrop>
      ) : (
        run.error && <Failure error={run.error} retry={run.reload} />
      )}
      {mapping && <Choices {...mapping} />}
      {(!answer || isOfAnotherFile) && !run.error && <Loading />}
      {answer && mapping && !onlyAwaits && !isOfAnotherFile && (
        <>
          <MissingFiles
            paths={answer.report.missing}
            onAdd={(more) => setAdded([...added, ...more])}
          />
          <SheetConflicts {...mapping} />
          <Notes
            tone="danger"
            noun="error"
            notes={answer.errors.filter(({ option }) => option !== "on_conflict")}
            total={answer.error_count - unsettled}
          />
          <Notes
            tone="warning"
            noun="warning"
            notes={answer.warnings}
            total={answer.warning_count}
          />
          {/* The key clears what was typed for another file, worksheet or scene. */}
          <div class="import-columns" key={[options.file, options.worksheet, options.scene].join()}>
            <div class="stack">
              <SheetMapping {...mapping} />
              <MapMapping {...mapping} />
              <Settings {...mapping} notes={answer.errors} />
            </div>
            <Outcome
              answer={answer}
              from={Number(shown.current?.query.preview_from ?? 1)}
              onTurn={(from) => mapping.setOption("preview_from", `${from}`)}
            />
          </div>
        </>
      )}
    </Page>
  );
}

function Notes({
  tone,
  noun,
  notes,
  total,
}: {
  tone: "danger" | "warning";
  noun: string;
  notes: Note[];
  total: number;
}) {
  if (total === 0) return null;
  return (
    <Notice tone={tone}>
      <strong>{plural(total, noun)}</strong>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul class="import-notes plain-list" tabIndex={0}>
        {notes.map(({ path, message }, index) => (
          <li key={index}>
            {path && <span class="import-where">{path}: </span>}
            {message}
          </li>
        ))}
        {total > notes.length && <li>And {total - notes.length} more.</li>}
      </ul>
    </Notice>
  );
}

const PREVIEW_ROWS = 100;

/** `from` counts the changed items or tables from 1, and is the first that the answer shows. */
function Outcome({
  answer,
  from,
  onTurn,
}: {
  answer: Answer;
  from: number;
  onTurn: (from: number) => void;
}) {
  const { changes, report } = answer;
  const rows = report.preview ?? [];
  const total = changes ? changes.added + changes.changed + changes.archived : 0;
  const last = from + rows.length - 1;
  return (
    <Card title="What will change">
      {!changes ? (
        <p class="muted">
          Nothing can be imported until{" "}
          {report.conflict_count === answer.error_count
            ? "you choose above"
            : "the errors are settled"}
          .
        </p>
      ) : changes.entries.length === 0 ? (
        <p class="muted">Nothing: the content already says what this file says.</p>
      ) : (
        <div class="stack">
          <Impact outcome={answer as Saved} />
          {rows.length === 0 ? (
            <ChangeList changes={changes} />
          ) : (
            <>
              <strong>{describeChanges(changes)}</strong>
              {rows.length < total && (
                <div class="row wrap">
                  <span class="grow muted">
                    Showing {from} to {last} of {total}
                  </span>
                  <Button
                    small
                    disabled={from === 1}
                    onClick={() => onTurn(Math.max(1, from - PREVIEW_ROWS))}
                  >
                    Previous
                  </Button>
                  <Button small disabled={last >= total} onClick={() => onTurn(last + 1)}>
                    Next
                  </Button>
                </div>
              )}
              <Diff
                differences={rows.flatMap(({ id, before, after }) =>
                  differences(before, after, [id]),
                )}
              />
            </>
          )}
        </div>
      )}
    </Card>
  );
}
