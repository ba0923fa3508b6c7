// The deals in which games have duplicated items. Each scene has players and rooms of its own.

import assert from "node:assert/strict";
import { fruits, price } from "./bazaar.mjs";
import { ownOption } from "./dealers.mjs";

/** One trade. It has happened if both accepted one version, and then moves what that showed. */
class Trade {
  #acceptances = new Map();

  constructor(opener, bearer) {
    Object.assign(this, { opener, bearer, accounts: opener.fair.accounts });
  }

  async ask(step) {
    const { client } = this.opener;
    const object = await client.until(() =>
      [...client.objects.values()].find(({ player }) => player === this.bearer.name),
    );
    return this.opener.ask(step, "interact", { object: object.id, option: "trade" });
  }

  async open(step) {
    const reply = await this.ask(step);
    assert.ok(reply.ok, reply.message);
  }

  seenBy(dealer) {
    const other = dealer === this.opener ? this.bearer : this.opener;
    return dealer.client.all("trade", { with: other.name }).at(-1);
  }

  /** Resolves to the dealer's last news, once that is of this version or later, or is the end. */
  news(dealer, version) {
    return dealer.client.until(() => {
      const seen = this.seenBy(dealer);
      return (seen?.version >= version || seen?.outcome) && seen;
    }, `version ${version} of a trade`);
  }

  accept(step, dealer, { version, mine, theirs, with: other }) {
    const goods = ({ items, amounts }) => [
      ...items,
      ...Object.entries(amounts).map(([item, count]) => ({ item, count })),
    ];
    return dealer.order(step, "accept", { version }, () => {
      const first = this.#acceptances.get(version);
      this.#acceptances.set(version, { gives: goods(mine), gets: goods(theirs) });
      if (!first) return;
      assert.deepEqual(first, { gives: goods(theirs), gets: goods(mine) }, "They saw two trades");
      this.accounts.move(dealer.name, other, goods(mine));
      this.accounts.move(other, dealer.name, goods(theirs));
      dealer.fair.figures.trades++;
    });
  }

  /** Both accept it as it stands, which the last to change it has heard. */
  async conclude(step, lastToChange) {
    const { version } = this.seenBy(lastToChange);
    for (const dealer of [this.opener, this.bearer]) {
      const whose = dealer === this.opener ? "first" : "second";
      const reply = await this.accept(`${whose} ${step}`, dealer, await this.news(dealer, version));
      assert.ok(reply.ok, reply.message);
    }
  }
}

const wares = (dealer) => ["gem", "pouch"].map((item) => ({ instance: dealer.loose(item).id }));

/** Bob opens it, so that Ada is not busy and can press other options. */
async function haggle(ada, bob) {
  await Promise.all([ada.equip(), bob.equip()]);
  const trade = new Trade(bob, ada);
  await trade.open("open");
  await ada.must("first offer", "offer", { items: wares(ada) });
  const items = [{ instance: bob.loose("gem").id, count: 4 }];
  await bob.must("second offer", "offer", { items, amounts: { credits: 30 } });
  return trade;
}

async function plainTrade([ada, bob]) {
  await (await haggle(ada, bob)).conclude("acceptance", bob);
}

/** Ada accepts, and then does this to her side. Bob's acceptance of what he saw must fail. */
const twisted = (twist) =>
  async function twistedTrade([ada, bob], fair) {
    const trade = await haggle(ada, bob);
    const seen = trade.seenBy(bob);
    assert.ok((await trade.accept("acceptance", ada, await trade.news(ada, seen.version))).ok);
    await twist(ada, fair.accounts, () => trade.news(bob, Number.POSITIVE_INFINITY));
    const { reason } = await trade.accept("late acceptance", bob, seen);
    assert.equal(reason, trade.seenBy(bob).outcome ? "no_option" : "stale");
    if (reason === "stale") await trade.conclude("acceptance of the rest", ada);
  };

const twists = {
  dropped(ada, accounts) {
    const gems = ada.loose("gem");
    const enter = () => accounts.move(ada.name, ada.room, [gems]);
    return ada.mustOrder("twist", "drop", { instance: gems.id }, enter);
  },
  used(ada, accounts) {
    const enter = () => accounts.add(ada.name, "gem", -1);
    return ada.mustOrder("twist", "use_item", { instance: ada.loose("gem").id }, enter);
  },
  changed: (ada) => ada.mustOrder("twist", "interact", ownOption("cut")),
  emptied(ada) {
    const [, inside] = ada.withContents(ada.loose("pouch"));
    const to = { type: "carried", section: "pack", slot: 9 };
    return ada.mustOrder("twist", "transfer", { instance: inside.id, to });
  },
  died(ada, accounts) {
    const { instances } = ada.client.inventory;
    const enter = () => accounts.move(ada.name, ada.room, instances);
    return ada.mustOrder("twist", "interact", ownOption("die"), enter);
  },
  async travelled(ada, _, ended) {
    await ada.mustOrder("twist", "interact", ownOption("travel"));
    await ended();
  },
  async disconnected(ada, _, ended) {
    ada.client.socket.terminate();
    ada.fair.reach(`${ada.scene}: twist`);
    await ended();
  },
};

async function spoiltTrade([ada, bob]) {
  await Promise.all([ada.equip(), bob.equip()]);
  const trade = new Trade(ada, bob);
  await trade.open("open");
  const gems = { instance: bob.loose("gem").id };
  for (const fruit of fruits) {
    await bob.mustOrder("pick", "interact", ownOption(fruit.id));
    const instance = bob.loose(fruit.id)?.id;
    if (!instance || !(await bob.ask("offer", "offer", { items: [gems, { instance }] })).ok)
      continue;
    const seen = trade.seenBy(bob);
    if (seen.mine.items.length < 2 || !(await trade.accept("acceptance", bob, seen)).ok) continue;
    await trade.news(bob, seen.version + 1);
    assert.equal(
      (await ada.order("late acceptance", "accept", { version: seen.version })).reason,
      "stale",
    );
    return trade.conclude("acceptance of the rest", bob);
  }
  assert.fail("No fruit lasted until it was accepted");
}

/** Ada backs out just as Bob accepts, and offers the same stack to Cy. */
async function twoPartners([ada, bob, cy], { roll }) {
  await Promise.all([ada, bob, cy].map((dealer) => dealer.equip()));
  const [first, second] = [new Trade(ada, bob), new Trade(ada, cy)];
  const items = wares(ada);
  await first.open("open");
  await ada.must("offer", "offer", { items });
  const seen = first.seenBy(ada);
  assert.ok((await first.accept("acceptance", ada, seen)).ok);
  assert.equal((await new Trade(cy, ada).ask("butt in")).reason, "occupied");

  const bobSaw = await first.news(bob, seen.version);
  const racers = [() => first.accept("race", bob, bobSaw), () => ada.ask("back out", "close")];
  const order = roll(2) ? [0, 1] : [1, 0];
  const sold = (await Promise.all(order.map((at) => racers[at]())))[order[0]].ok;
  await second.open("open another");
  const { reason } = await ada.ask("offer again", "offer", { items });
  assert.equal(reason, sold ? "no_instance" : undefined);
  await second.conclude("acceptance of the other", ada);
}

const winners = (replies) => replies.filter(({ ok }) => ok).length;

/** Each takes it by hand from the open store, or by an option. */
async function lastItem(dealers, { accounts, roll }) {
  await Promise.all(dealers.map((dealer) => dealer.equip()));
  const endowed = () => accounts.set("bank/guild", { idol: 1 });
  await dealers[0].mustOrder("endow", "interact", ownOption("endow"), endowed);
  const prepare = async (dealer) => {
    if (roll(2)) return ["interact", ownOption("withdraw")];
    await dealer.must("open", "interact", ownOption("bank"));
    const [idol] = (await dealer.client.next("container")).instances;
    return ["transfer", { instance: idol.id, to: { type: "carried" } }];
  };
  const requests = await Promise.all(dealers.map(prepare));
  const take = (dealer, i) =>
    dealer.order("race", ...requests[i], () =>
      accounts.move("bank/guild", dealer.name, [{ item: "idol", count: 1 }]),
    );
  assert.equal(winners(await Promise.all(dealers.map(take))), 1);
}

async function lastUnit(dealers, { accounts }) {
  await Promise.all(dealers.map((dealer) => dealer.equip()));
  const stocked = () => accounts.set("stock/all", { ropes: 1 });
  await dealers[0].mustOrder("restock", "interact", ownOption("restock"), stocked);
  const buy = (dealer) =>
    dealer.order("race", "interact", ownOption("buy"), () => {
      accounts.add("stock/all", "ropes", -1);
      accounts.add(dealer.name, "rope", 1);
      accounts.add(dealer.name, "credits", -price);
    });
  assert.equal(winners(await Promise.all(dealers.map(buy))), 1);
}

async function collect(step, bob) {
  const { accounts } = bob.fair;
  await bob.must(`open to ${step}`, "interact", ownOption("mail"));
  const { instances } = await bob.client.next("container");
  for (const { id } of instances.filter(({ place }) => place.type === "mail")) {
    const goods = instances.filter((it) => it.id === id || it.place.instance === id);
    await bob.mustOrder(step, "transfer", { instance: id, to: { type: "carried" } }, () =>
      accounts.move(`mail/${bob.name}`, bob.name, goods),
    );
  }
}

/** To Bob while he is away, and to somebody who has never played. */
async function mail([ada, bob], { accounts, figures }) {
  await Promise.all([ada.equip(), bob.equip()]);
  // Or what earlier kills left there would use up Ada's share.
  await collect("clear", bob);
  await bob.must("leave", "leave");
  await bob.client.close();
  for (const [step, to, item] of [
    ["post to a stranger", `stranger-${figures.kills}`, "gem"],
    ["post", bob.name, "pouch"],
  ]) {
    const goods = ada.withContents(ada.loose(item));
    await ada.mustOrder(step, "interact", ownOption("post", { to, what: goods[0].id }), () =>
      accounts.move(ada.name, `mail/${to}`, goods),
    );
  }
  await bob.connect();
  await collect("collect", bob);
}

/** The players of a scene are dealt out among its rooms. */
export const scenes = [
  { name: "trade", play: plainTrade },
  ...Object.entries(twists).map(([name, twist]) => ({ name, play: twisted(twist) })),
  { name: "spoilt", play: spoiltTrade },
  { name: "two_partners", play: twoPartners, players: 3 },
  { name: "last_item", play: lastItem, rooms: 2 },
  { name: "last_unit", play: lastUnit, players: 8, rooms: 2 },
  { name: "mail", play: mail },
];
