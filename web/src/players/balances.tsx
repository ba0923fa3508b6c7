import { useState } from "preact/hooks";
import { can } from "../access/session.ts";
import { path } from "../api/index.ts";
import type { Player } from "../live/types.ts";
import { href } from "../shell/router.ts";
import {
  ask,
  Button,
  Card,
  Field,
  FormDialog,
  formatNumber,
  formatSigned,
  humanize,
  invalid,
  NumberInput,
  toast,
  useSubmission,
} from "../ui/index.ts";
import { act } from "./actions.ts";
import { RefField } from "./give-take.tsx";

export function Balances(props: { player: Player; currencies: string[]; changed: () => void }) {
  const { player, currencies, changed } = props;
  const adjust = (currency: string) =>
    void ask<void>((done) => <Adjust {...{ player, currency, done }} />).then(changed);
  const history = (
    <a class="small" href={href(["ledger"], { type: "money", player: player.id })}>
      History
    </a>
  );
  return (
    <Card title="Balances" actions={history}>
      <ul class="plain-list stack tight">
        {currencies.map((currency) => (
          <li key={currency} class="row">
            <span class="grow truncate muted">{humanize(currency)}</span>
            <b class="balance">{formatNumber(player.attributes[currency] ?? 0)}</b>
            {can("admin") && (
              <Button small aria-label={`Adjust ${currency}`} onClick={() => adjust(currency)}>
                Adjust
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}

/** By an amount and never to one, which would undo whatever the player has earned meanwhile. */
function Adjust(props: { player: Player; currency: string; done: () => void }) {
  const { player, currency, done } = props;
  const [by, setBy] = useState<number>();
  const [ref, setRef] = useState("");
  const form = useSubmission(["by", "ref"], async () => {
    if (!by || !Number.isSafeInteger(by)) throw invalid("by", "Give a whole number other than 0.");
    await act(
      path`/players/${player.id}/actions`,
      [{ type: "adjust", attribute: currency, by }],
      ref,
    );
    toast(`${formatSigned(by)} ${currency} for ${player.name}.`);
    done();
  });
  const balance = player.attributes[currency] ?? 0;
  const outcome = by
    ? `, and would have ${formatNumber(balance + by)}`
    : ". A negative amount takes some away";
  return (
    <FormDialog
      title={`Adjust ${player.name}’s ${currency}`}
      action="Adjust"
      form={form}
      onClose={done}
    >
      <Field
        label="Amount"
        hint={`They have ${formatNumber(balance)}${outcome}.`}
        error={form.errorOf("by")}
      >
        <NumberInput autofocus value={by} onChange={setBy} />
      </Field>
      <RefField value={ref} onChange={setRef} error={form.errorOf("ref")} />
    </FormDialog>
  );
}
