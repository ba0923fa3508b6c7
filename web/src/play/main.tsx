import "../ui/index.ts";
import { LogIn, Map as MapIcon, Unplug } from "lucide-preact";
import { render } from "preact";
import { useEffect } from "preact/hooks";
import { useLoadedOnce } from "../api/index.ts";
import { Button, Empty, LinkButton, Loading } from "../ui/index.ts";
import { arrive, goToAskedSpot, type Lobby, NotYet } from "./arrival.ts";
import { startControls } from "./controls.ts";
import { Debug } from "./debug.tsx";
import { Dock } from "./dock.tsx";
import { Game } from "./game.ts";
import { Guide } from "./guide.tsx";
import { hint } from "./hints.ts";
import { Dialogue, Doing, Hints, QuickSlots, RoomVars, Vitals } from "./hud.tsx";
import { TopBar } from "./top-bar.tsx";
import { byTouch } from "./touch.ts";
import { World } from "./world.tsx";
import "./play.css";
import "./items.css";
import "./windows.css";

async function start() {
  const { client, lobby } = await arrive();
  const game = new Game(client);
  goToAskedSpot(game).catch(({ message }: Error) => hint({ text: message, tone: "warning" }));
  return { game, lobby };
}

function Playground() {
  const { data, error } = useLoadedOnce(start, []);
  const ending = data?.game.ending.value;
  if (data && !ending) return <Playing {...data} />;
  const problem = error ?? (ending && new Error(ending));
  return <main class="play">{problem ? <Stopped problem={problem} /> : <Loading />}</main>;
}

function Playing({ game, lobby }: { game: Game; lobby: Lobby }) {
  useEffect(() => startControls(game), [game]);
  return (
    <div class="play" data-touch={byTouch.value}>
      <TopBar game={game} lobby={lobby} />
      <main class="play-stage">
        <World game={game} />
        <div class="play-left">
          <Vitals game={game} />
          <RoomVars game={game} />
          {game.debugging.value ? <Debug game={game} /> : <Guide game={game} />}
        </div>
        <Dock game={game} />
        <div class="play-bottom">
          <Hints game={game} />
          <Doing game={game} />
          <Dialogue game={game} />
          <QuickSlots game={game} />
        </div>
      </main>
    </div>
  );
}

function Stopped({ problem }: { problem: Error }) {
  const again = (label: string) => <Button onClick={() => location.reload()}>{label}</Button>;
  const toAdmin = (page: string, label: string) => (
    <LinkButton kind="primary" href={page} target="_blank" rel="noopener">
      {label}
    </LinkButton>
  );
  if (!(problem instanceof NotYet))
    return (
      <Empty icon={Unplug} title="You are not in the game" text={problem.message}>
        {again("Join again")}
        {toAdmin("/#/rooms", "See the rooms")}
      </Empty>
    );
  return problem.step === "sign-in" ? (
    <Empty
      icon={LogIn}
      title="Sign in to play"
      text="No level here is open to guests. Sign in as a designer or an admin, then try again."
    >
      {again("Try again")}
      {toAdmin("/", "Sign in")}
    </Empty>
  ) : (
    <Empty icon={MapIcon} title="Nowhere to play yet" text="Draw a layout, and press Play here.">
      {again("Try again")}
      {toAdmin("/#/layouts", "Make a layout")}
    </Empty>
  );
}

render(<Playground />, document.getElementById("app") as HTMLElement);
