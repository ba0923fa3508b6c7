#include "simulator/dealing/trades.h"

#include "simulator/coverage.h"
#include "simulator/dealing/params.h"
#include "simulator/machine.h"
#include "simulator/model/holdings.h"
#include "simulator/model/model.h"
#include "simulator/retries.h"
#include "simulator/run.h"
#include "simulator/scenario.h"

/* How many invitations may go unanswered at once. */
enum { INVITATIONS_MAX = 10 };

static void offer_at_random(const struct actor *actor) {
    static const char *const names[] = {"credits", "credits", "credits",
                                        "scrip",   "favour",  "health"};
    cJSON *items = cJSON_CreateArray();
    EACH(const struct seen_instance, it, actor->seen->carried.instances) {
        if (!chance(30) || cJSON_GetArraySize(items) == SEEN_GOODS_MAX) continue;
        cJSON *entry = params_of("{'instance': '%s'}", it->id.text);
        if (chance(40))
            json_add(entry, "count",
                     cJSON_CreateNumber(1 + (int)roll((size_t)it->count + chance(5))));
        json_add(items, NULL, entry);
    }
    cJSON *amounts =
        chance(40) ? params_of("{'%s': %zu}", PICK(names), 1 + roll(chance(50) ? 5 : 60)) : NULL;
    retries_perhaps_send(actor->connection,
                         (struct command){COMMAND_OFFER, .player = player_name(actor->index),
                                          .items = items, .amounts = amounts});
    cJSON_Delete(items);
    cJSON_Delete(amounts);
}

void trades_haggle(const struct actor *actor) {
    const struct seen_trade *trade = &actor->seen->trade;
    if (chance(trade->mine.count ? 15 : 65))
        offer_at_random(actor);
    else if (chance(93))
        retries_perhaps_send(actor->connection,
                             (struct command){COMMAND_ACCEPT, .player = player_name(actor->index),
                                              .trade_version = trade->version - chance(5)});
    else
        actor_send(actor,
                   (struct command){COMMAND_CLOSE, .has_only = true, .only = COMMAND_ONLY_TRADE});
}

/* The seller's wares are named for their items. They are the bearer, and so are not busy. */
struct deal {
    struct actor seller, buyer;
    struct name rifle, berry, pouch, pass, wire;
    int64_t version;
};

static enum reason invite(const struct actor *opener, const struct actor *bearer) {
    const struct seen_object *object = actor_sees_player(opener, bearer->index);
    if (!object) return REASON_NO_OBJECT;
    struct name id = object->id;
    return actor_press(opener, id.text, "trade");
}

/* Frees both. */
static enum reason offer(const struct actor *actor, cJSON *items, cJSON *amounts) {
    enum reason reason =
        actor_ask(actor, (struct command){COMMAND_OFFER, .items = items, .amounts = amounts});
    cJSON_Delete(items);
    cJSON_Delete(amounts);
    return reason;
}

static enum reason accept(const struct actor *actor, int64_t version) {
    return actor_ask(actor, (struct command){COMMAND_ACCEPT, .trade_version = version});
}

static enum reason offer_wares(const struct deal *deal) {
    return offer(
        &deal->seller,
        params_of("[{'instance': '%s'}, {'instance': '%s', 'count': 1}, {'instance': '%s'},"
                  " {'instance': '%s'}]",
                  deal->rifle.text, deal->berry.text, deal->pouch.text, deal->pass.text),
        NULL);
}

static bool come_empty_handed(const struct actor *actor) {
    actor_send(actor, (struct command){COMMAND_CLOSE});
    if (!actor_go_to(actor, "portal")) return false;
    actor_receive(actor, "empty hands");
    actor_receive(actor, "funds");
    return !actor->seen->carried.instances.count;
}

static bool find_ware(const struct deal *deal, const char *item, struct name *id) {
    const struct seen_instance *ware = actor_carries(&deal->seller, item);
    if (ware) *id = ware->id;
    return ware;
}

static bool meet(struct deal *deal) {
    const struct actor *seller = &deal->seller;
    if (!actor_find_near("portal", seller->seen->room, seller->index, &deal->buyer) ||
        !come_empty_handed(seller) || !come_empty_handed(&deal->buyer))
        return false;
    actor_receive(seller, "wares");
    return find_ware(deal, "rifle", &deal->rifle) && find_ware(deal, "berry", &deal->berry) &&
           find_ware(deal, "pouch", &deal->pouch) && find_ware(deal, "pass", &deal->pass) &&
           find_ware(deal, "wire", &deal->wire);
}

/* Each twist returns whether it came off. The buyer has accepted, and the seller has not. */

static bool drop(struct deal *deal) {
    return !actor_ask(&deal->seller, (struct command){COMMAND_DROP, .instance = deal->pouch.text});
}

static bool use(struct deal *deal) {
    return !actor_use(&deal->seller, chance(50) ? "rifle" : "pass", NULL);
}

/* The offers are renewed on the way, so that the trade does not close for being idle. */
static bool spoil(struct deal *deal) {
    int64_t life_ms = json_integer(AUTHORED("items", "berry", "spoil"), "after_ms", 0);
    for (int64_t ms = 0; ms <= life_ms && holdings_find(deal->berry.text); ms += 500) {
        if (!deal->buyer.connection->open || accept(&deal->buyer, deal->version)) return false;
        machine_pass_ms(500);
    }
    return !holdings_find(deal->berry.text);
}

static bool change(struct deal *deal) {
    uint64_t records = model_record_count();
    actor_receive(&deal->seller, "new serial");
    return records != model_record_count();
}

static bool empty(struct deal *deal) {
    return !actor_ask(&deal->seller, (struct command){COMMAND_TRANSFER, .instance = deal->wire.text,
                                                      .to = {PLACE_CARRIED, 4, "backpack"}});
}

static bool disconnect(struct deal *deal) {
    if (deal->buyer.connection == deal->seller.connection) return false;
    connection_close(deal->buyer.connection);
    return true;
}

static bool die(struct deal *deal) {
    actor_receive(&deal->seller, "death");
    return !actor_carries(&deal->seller, "rifle");
}

static bool travel(struct deal *deal) {
    actor_receive(&deal->buyer, "journey");
    machine_settle();
    return !text_equal(deal->buyer.seen->room, deal->seller.seen->room);
}

static const struct twist {
    bool (*comes_off)(struct deal *deal);
    enum test_case test_case;
} twists[] = {
    {drop, CASE_TRADE_DROPPED},  {use, CASE_TRADE_USED},
    {spoil, CASE_TRADE_SPOILT},  {change, CASE_TRADE_CHANGED},
    {empty, CASE_TRADE_EMPTIED}, {disconnect, CASE_TRADE_DISCONNECTED},
    {die, CASE_TRADE_DIED},      {travel, CASE_TRADE_TRAVELLED},
};

static void conclude(const struct actor *first, const struct actor *second) {
    if (first->connection->open && second->connection->open && first->seen->trade.open &&
        !accept(first, first->seen->trade.version))
        accept(second, second->seen->trade.version);
}

static void try_a_twist(struct deal *deal) {
    const struct twist *twist = &PICK(twists);
    if (!twist->comes_off(deal) || !deal->seller.connection->open) return;
    enum reason reason = accept(&deal->seller, deal->version);
    REQUIRE(reason, FAIR_TRADE, "%s accepted a version that was no longer true.",
            player_name(deal->seller.index));
    if (reason == REASON_STALE || reason == REASON_NO_OPTION) coverage_count(twist->test_case);
    conclude(&deal->seller, &deal->buyer);
}

/* The wares are offered to a third player, whether or not the buyer got them. */
static void try_two_partners(struct deal *deal) {
    struct actor third;
    const struct actor *seller = &deal->seller;
    if (!actor_find_near("portal", seller->seen->room, seller->index, &third) ||
        third.index == deal->buyer.index || !come_empty_handed(&third))
        return;
    REQUIRE(invite(&third, seller) && invite(seller, &third), FAIR_TRADE, "%s is in two trades.",
            player_name(seller->index));
    bool sold = chance(50) && !accept(seller, deal->version);
    actor_send(seller, (struct command){COMMAND_CLOSE});
    if (invite(&third, seller)) return;
    REQUIRE(offer_wares(deal) || !sold, FAIR_TRADE, "%s offered what they had traded away.",
            player_name(seller->index));
    conclude(&third, seller);
    REQUIRE(accept(&deal->buyer, deal->version), FAIR_TRADE, "A trade that was over was accepted.");
    coverage_count(CASE_TRADE_TWO_PARTNERS);
}

static void try_full_hands(struct deal *deal) {
    actor_receive(&deal->buyer, "full hands");
    if (accept(&deal->seller, deal->version) != REASON_NO_ROOM) return;
    REQUIRE(deal->seller.seen->trade.open, FAIR_TRADE, "A trade that did not fit was closed.");
    coverage_count(CASE_TRADE_NO_ROOM);
}

/* The disk, which is checked after each cut, must have the whole trade or none of it. */
static void cut_power(const struct deal *deal, int steps_taken) {
    static const enum test_case cases[] = {CASE_CUT_AFTER_OPENING, CASE_CUT_AFTER_OFFER,
                                           CASE_CUT_AFTER_OFFER, CASE_CUT_AFTER_ACCEPTANCE};
    for (size_t half_steps = chance(50) ? 0 : 1 + roll(3); half_steps > 0; half_steps--) {
        machine_pass_ms(5);
        machine_run_store();
    }
    machine_cut_power();
    if (steps_taken <= (int)COUNT_OF(cases)) {
        coverage_count(cases[steps_taken - 1]);
        return;
    }
    const struct instance_record *pouch = holdings_find(deal->pouch.text),
                                 *pass = holdings_find(deal->pass.text);
    if (!pouch || !pass) return;
    REQUIRE(text_equal(pouch->location.player, pass->location.player), FAIR_TRADE,
            "A power cut left half of a trade.");
    bool kept = text_equal(pass->location.player, player_name(deal->buyer.index));
    coverage_count(kept ? CASE_CUT_KEPT_TRADE : CASE_CUT_UNDID_TRADE);
}

static enum reason take_step(struct deal *deal, int step) {
    switch (step) {
    case 1: return invite(&deal->buyer, &deal->seller);
    case 2: return offer_wares(deal);
    case 3: return offer(&deal->buyer, NULL, params_of("{'credits': %zu}", 1 + roll(30)));
    case 4: return accept(&deal->buyer, deal->version = deal->buyer.seen->trade.version);
    default: return accept(&deal->seller, deal->version);
    }
}

void probe_trade(const struct actor *actor) {
    static const int fatal_steps[] = {1, 2, 3, 4, 5, 5, 5};
    struct deal deal = {*actor};
    int fatal_step = chance(15) ? PICK(fatal_steps) : 0;
    if (!meet(&deal)) return;
    if (fatal_step) machine_settle();
    if (!deal.seller.connection->open || !deal.buyer.connection->open) return;
    for (int step = 1; step <= (fatal_step ? fatal_step : 4); step++)
        if (take_step(&deal, step)) return;
    if (fatal_step)
        cut_power(&deal, fatal_step);
    else if (chance(65))
        try_a_twist(&deal);
    else
        (chance(75) ? try_two_partners : try_full_hands)(&deal);
}

void probe_pestering(const struct actor *actor) {
    struct deal deal = {*actor};
    if (!meet(&deal)) return;
    for (int sent = 0;; sent++) {
        enum reason reason = invite(&deal.buyer, &deal.seller);
        if (reason == REASON_RATE_LIMITED) coverage_count(CASE_INVITATIONS_LIMITED);
        if (reason) return;
        REQUIRE(sent < INVITATIONS_MAX, NO_FLOOD, "%s sent %d invitations at once.",
                player_name(deal.buyer.index), sent + 1);
        actor_send(&deal.buyer, (struct command){COMMAND_CLOSE});
    }
}
