import { MAIL } from "../players/names.tsx";
import { Card, Loaded } from "../ui/index.ts";
import { Fullness, Holdings, useStore } from "./holdings.tsx";

export function Mailbox({ player, nowMs }: { player: string; nowMs: number }) {
  const mail = useStore(MAIL, player);
  return (
    <Card title="Mail" actions={mail.data && <Fullness store={mail.data} />}>
      <Loaded resource={mail}>
        {(store) => <Holdings store={store} nowMs={nowMs} changed={mail.reload} />}
      </Loaded>
    </Card>
  );
}
