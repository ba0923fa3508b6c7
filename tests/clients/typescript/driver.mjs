// Lets the scenario runner drive the TypeScript library. See clients/scenarios/README.md.

import { connect } from "node:net";
import { createInterface } from "node:readline";
import WebSocket from "ws";
import { LatchClient, LatchError, LatchHost } from "../../../clients/typescript/dist/index.js";

const runner = connect({ host: "127.0.0.1", port: Number(process.argv.at(-1)), noDelay: true });
const send = (line) => runner.write(`${JSON.stringify(line)}\n`);

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const camelKeys = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [camel(name), value]));
const mapOf = (map, read = (value) => value) =>
  Object.fromEntries([...map].map(([key, value]) => [key, read(value)]));
const pick = (from, ...names) => Object.fromEntries(names.map((name) => [name, from[camel(name)]]));

const useOf = (use) =>
  use && pick(use, "object", "option", "phase", "outcome", "cause", "predicted");
const pressOptions = (args) => ({
  ...args,
  optimistic: args.predictedState ? { state: args.predictedState } : args.optimistic,
});

/** Each is given the player or host, the arguments in camel case, and the answers to conditions. */
const methods = {
  connect: (it) => it.connect(),
  disconnect: (it) => it.disconnect(),
  leave: (it) => it.leave(),
  release: (it) => it.release(),
  refresh: (it) => it.refresh(),
  close: (it) => it.close(),
  join: (it, { room, ...options }) => it.join(room, options).then(() => null),
  move: (it, { pos, look }) => it.move(pos, look),
  press: (it, args) => it.press(args.input, pressOptions(args)).then(useOf),
  interact: (it, args) => it.interact(args.object, args.option, pressOptions(args)).then(useOf),
  press_item: (it, args) => it.pressItem(args.instance, args).then(useOf),
  open_menu: (it, { object }) => it.openMenu(object).then(() => null),
  press_menu_row(it, args) {
    const row = it.menu.rows.find(({ option }) => option === args.option);
    return it.pressMenuRow(row, args).then(useOf);
  },
  close_only: (it, { only }) => it.closeOnly(only),
  cancel: (it, { cause }) => it.cancel(cause),
  choose: (it, args) => it.choose(args.choice, args),
  select: (it, { slot }) => it.select(slot),
  drop: (it, args) => it.drop(args.instance, args),
  transfer: (it, args) => it.transfer(args.instance, args.to, args),
  offer: (it, args) => it.offer(args),
  accept: (it, { version }) => it.accept(version),
  configure: (it, args) => it.configure(args),
  update(it, { conditions }, answers) {
    Object.assign(answers, conditions);
    it.update();
  },
  export_content: (it) => it.exportContent(),
  act: (it, args) =>
    args.room ? it.act(args.room, args.actions, args.object, args) : it.act(args.actions, args),
  remove: (it, { player }) => it.remove(player),
};

const none = () => [];
const same = (value) => [value];
const isOpen = (what, cause) => [what !== null, cause];
const arrival = ({ player }, _room, byRange) => [player, byRange];
const sharedEvents = {
  status: (status, error) => [status, error?.reason],
  content: none,
  room: ({ id }) => [id],
  vars: none,
  object: ({ id }, _room, byRange) => [id, byRange],
  object_removed: ({ id }, _room, cause, byRange) => [id, cause, byRange],
  player_joined: arrival,
  player_left: arrival,
  appearance: ({ player }) => [player],
  use: ({ player, phase }) => [player, phase],
  cue: ({ name }) => [name],
};
const playerEvents = {
  ...sharedEvents,
  left: same,
  correction: same,
  inventory: none,
  character: none,
  container: isOpen,
  dialogue: isOpen,
  trade: isOpen,
  menu: isOpen,
  trade_ended: ({ outcome, cause }) => [outcome, cause],
  focus: (handle) => [handle?.id],
  rows: (rows) => [rows.map(({ option }) => option)],
  interacting: same,
  phase: ({ object, phase, outcome, cause }) => [object, phase, outcome, cause],
  refused: ({ reason }) => [reason],
};
const handleEvents = {
  enter: none,
  exit: none,
  visible: same,
  usable: same,
  focus: same,
  side: same,
  state: same,
  phase: ({ phase }) => [phase],
  interrupted: ({ cause }) => [cause],
  refused: ({ reason }) => [reason],
};

function listen(emitter, events, report) {
  for (const [name, read] of Object.entries(events)) {
    emitter.on(camel(name), (...values) => report(name, ...read(...values)));
  }
}

function listenToPlayer(player, address) {
  const report = (...event) => send({ ...address, event });
  listen(player, playerEvents, report);
  player.on("enter", (handle) =>
    listen(handle, handleEvents, (name, ...rest) => report(`handle.${name}`, handle.id, ...rest)),
  );
}

const contentOf = ({ items, interactables }) => ({
  items: mapOf(items, ({ name }) => name),
  interactables: mapOf(interactables, ({ name }) => name),
});

const roomOf = (room) => ({
  ...pick(room, "id", "layout", "rules", "vars", "solids"),
  objects: mapOf(room.objects),
  players: mapOf(room.players),
  uses: mapOf(room.uses),
  appearances: mapOf(room.appearances),
});

const handleOf = (handle) => ({
  ...pick(handle, "state", "visible", "usable", "reason", "side"),
  ...pick(handle, "rows", "has_menu", "focused", "anchor"),
});

function mirrorsOf(it) {
  const common = { status: it.status, content: contentOf(it.content) };
  if (it instanceof LatchHost) return { ...common, rooms: mapOf(it.rooms, roomOf) };
  return {
    ...common,
    ...pick(it, "guest_token", "id", "pos", "inventory", "character", "container", "dialogue"),
    ...pick(it, "menu", "trade", "rows", "held"),
    use: useOf(it.use),
    room: it.room && roomOf(it.room),
    focus: it.focus?.id,
    handles: mapOf(it.handles, handleOf),
    balances: mapOf(it.balances),
  };
}

const clients = new Map();
const heard = new WeakSet();

function addressee({ client, player }) {
  const { endpoint } = clients.get(client);
  if (!player) return endpoint;
  const hosted = endpoint.player(player);
  if (!heard.has(hosted)) listenToPlayer(hosted, { client, player });
  heard.add(hosted);
  return hosted;
}

const commands = {
  create({ client, role, options }) {
    const answers = { ...options.conditions };
    const conditions = mapOf(Object.keys(answers).map((name) => [name, () => answers[name]]));
    const settings = { ...camelKeys(options), conditions, WebSocket };
    const endpoint = role === "host" ? new LatchHost(settings) : new LatchClient(settings);
    if (role === "host") listen(endpoint, sharedEvents, (...event) => send({ client, event }));
    else listenToPlayer(endpoint, { client });
    clients.set(client, { endpoint, answers });
  },
  call: ({ method, args, ...address }) =>
    methods[method](addressee(address), camelKeys(args), clients.get(address.client).answers),
  dump: (address) => mirrorsOf(addressee(address)),
  stall: ({ ms }) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
  destroy({ client }) {
    clients.get(client).endpoint.disconnect();
    clients.delete(client);
  },
};

createInterface({ input: runner })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const command = JSON.parse(line);
    const { id } = command;
    try {
      send({ id, value: await commands[command.do](command) });
    } catch (error) {
      if (!(error instanceof LatchError)) throw error;
      send({ id, error: pick(error, "reason", "reason_tag", "detail", "idempotency_key") });
    }
  });
