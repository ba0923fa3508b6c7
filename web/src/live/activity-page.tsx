import { usePack } from "../content/store.ts";
import { Page } from "../ui/index.ts";
import { Charts, useStats } from "./charts.tsx";
import { Feed } from "./feed.tsx";

export function ActivityPage() {
  // For the names of items.
  usePack("activity");
  return (
    <Page title="Activity">
      <div class="card">
        <Charts stats={useStats().data} />
      </div>
      <div class="card activity-feed">
        <Feed />
      </div>
    </Page>
  );
}
