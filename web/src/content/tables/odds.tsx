// What one draw from a draft gives. The server works it out, as it will the draws themselves.
import { useEffect, useState } from "preact/hooks";
import { ApiError, api, path, type Schema } from "../../api/index.ts";
import { Card, formatNumber, Notice } from "../../ui/index.ts";
import { nameOf, type Table } from "../model/types.ts";
import { Picture } from "../picture.tsx";
import { find, pack } from "../store.ts";

const TYPING_MS = 150;
const ITEMS_SHOWN = 200;
/** Stands for the id of a table that has yet to be named. */
const UNNAMED = "unnamed-draft";

type Odds = Schema<"Odds">;

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

/** Small figures keep their digits: a rare item's odds are the ones that matter. */
const formatFigure = (figure: number) =>
  Math.abs(figure) >= 1000 ? formatNumber(Math.round(figure)) : figures.format(figure);

function formatChance(chance: number): string {
  const percent = figures.format(chance * 100);
  // Rounding must not promise what is only very likely.
  return percent === "100" && 1 - chance > 1e-12 ? ">99.99%" : `${percent}%`;
}

/** "rows[2].item" as "Row 3, item". */
function describeFailure(error: Error): string {
  const [problem] = error instanceof ApiError ? error.errors : [];
  if (!problem) return error.message;
  const [, index, field] = /rows\[(\d+)\]\.?(\w*)/.exec(problem.path) ?? [];
  const where = index ? `Row ${Number(index) + 1}${field ? `, ${field}` : ""}` : problem.path;
  return `${where}: ${problem.message}`;
}

/** The last odds that could be worked out, and why those of the present draft cannot. */
function useOdds({ id, rows = [] }: Table): { odds?: Odds; failure?: string } {
  const [state, setState] = useState<{ odds?: Odds; failure?: string }>({});
  // Only a saved table can be drawn from by another, so only then does its id matter.
  const known = find("tables", id) ? id : UNNAMED;
  useEffect(() => {
    const asking = new AbortController();
    const { signal } = asking;
    const timer = setTimeout(() => {
      api.post<Odds>(path`/tables/${known}/odds`, { id: known, rows }, { signal }).then(
        (odds) => signal.aborted || setState({ odds }),
        (error) =>
          signal.aborted || setState(({ odds }) => ({ odds, failure: describeFailure(error) })),
      );
    }, TYPING_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [known, rows, pack.value]);
  return state;
}

export function OddsChart({ table }: { table: Table }) {
  const { odds, failure } = useOdds(table);
  return (
    <Card title="One draw gives" class="odds-card">
      <div class="stack">
        {odds && odds.data.length > 0 && <Chart odds={odds} stale={failure !== undefined} />}
        {odds?.data.length === 0 && !failure && (
          <p class="muted">No items yet. Name one in a row, and its odds appear here.</p>
        )}
        {failure && (
          <Notice tone="warning">
            {odds?.data.length ? "These are the odds from before your last change. " : ""}
            {failure}
          </Notice>
        )}
        {odds?.exact === false && !failure && (
          <Notice>
            These odds are estimates: a condition, a computed weight or count, or a row’s actions
            make the real ones depend on the game.
          </Notice>
        )}
      </div>
    </Card>
  );
}

function Chart({ odds, stale }: { odds: Odds; stale: boolean }) {
  const lines = odds.data
    .map((line) => {
      const definition = find("items", line.item) ?? { id: line.item, value: 0 };
      return { ...line, definition, worth: line.expected * (definition.value ?? 0) };
    })
    .sort((a, b) => b.chance - a.chance || b.worth - a.worth);
  const total = lines.reduce((sum, { worth }) => sum + worth, 0);
  const mostWorth = lines.reduce((most, { worth }) => Math.max(most, worth), 0);
  const mostChance = lines[0]?.chance ?? 1;
  const unlisted = lines.length - ITEMS_SHOWN;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="odds-scroll" tabIndex={0}>
      <table class="odds" aria-label="Odds" data-stale={stale}>
        <thead>
          <tr>
            <th>Item</th>
            <th title="That one draw gives any of it">Chance</th>
            <th title="How many one draw gives, on average">Count</th>
            <th title="That count times the item’s value">Worth</th>
          </tr>
        </thead>
        <tbody>
          {lines.slice(0, ITEMS_SHOWN).map(({ item, definition, chance, expected, worth }) => (
            <tr key={item}>
              <th scope="row">
                <span class="row tight">
                  <Picture of={definition} size={24} />
                  <span class="truncate" title={item}>
                    {nameOf(definition)}
                  </span>
                </span>
              </th>
              <td>
                {formatChance(chance)}
                <Bar tone="accent" part={chance / mostChance} />
              </td>
              <td>{formatFigure(expected)}</td>
              <td>
                {formatFigure(worth)}
                <Bar tone="violet" part={worth / mostWorth} />
              </td>
            </tr>
          ))}
          {unlisted > 0 && (
            <tr>
              <td colSpan={4} class="muted">
                And {formatNumber(unlisted)} rarer, which the total includes.
              </td>
            </tr>
          )}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={3}>
              Expected worth of one draw
            </th>
            <td>{formatFigure(total)}</td>
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

/** `part` is of the largest in its column. */
function Bar({ tone, part }: { tone: string; part: number }) {
  return (
    <span class="odds-bar" data-tone={tone}>
      {part > 0 && <span style={{ width: `${part * 100}%` }} />}
    </span>
  );
}
