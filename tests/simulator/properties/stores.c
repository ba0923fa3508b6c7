/* The stock's `supplied` counts the ropes that admins have added, and each that is sold is a cord.
 * A list that adds to a tally's `marks` adds as much to the player's `tallied`. A camp's wiring
 * counts `arrivals` and `departures` in a tally of its own, which at first is never in memory. */
#include "simulator/cast.h"
#include "simulator/connection.h"
#include "simulator/coverage.h"
#include "simulator/model/books.h"
#include "simulator/model/ledger.h"
#include "simulator/model/model.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static const char *const crossings[] = {"arrivals", "departures"};

/* In this step: marks, less those that players have counted. */
static int64_t marks;

/* The last store that a room took from in this step. */
static struct change { struct name address, room; } changed;

static void add(struct key key, int64_t amount) {
    books_put(key, &(struct entry){.number = books_number(key) + amount});
}

static void follow_fact(const struct fact_record *fact) {
    if (fact->kind != FACT_VAR) return;
    int64_t step = llround(fact->value) - model_store_counter(fact->store, fact->name);
    if (text_equal(fact->name, "marks")) marks += step;
    if (text_index(crossings, COUNT_OF(crossings), fact->name) >= 0)
        add(KEY("uncounted", fact->name), -step);
}

static void follow_player(const struct player_record *player, bool deleted) {
    const char *room = deleted ? NULL : player->room;
    if (model_room_digest(player->id) == (room ? hash_text(0, room) : 0)) return;
    if (model_is_camping(player->id)) add(KEY("uncounted", "departures"), 1);
    if (model_is_of_layout(room, "camp")) add(KEY("uncounted", "arrivals"), 1);
}

/* Wiring that cannot wait for its store is kept as a timer. */
static void follow_timer(const struct timer_record *timer, bool deleted) {
    /* The vault's gives a flare, and a section's condition may then ask about a store. */
    if (timer->actions && strstr(timer->actions, "\"joins\""))
        books_put(KEY("put off", timer->room, timer->name),
                  deleted ? NULL
                          : &(struct entry){.shares = {{KEY("joins put off", timer->player), 1}}});
    for (size_t i = 0; timer->actions && i < COUNT_OF(crossings); i++) {
        if (!strstr(timer->actions, crossings[i])) continue;
        books_put(KEY("put off", timer->room, timer->name),
                  deleted ? NULL : &(struct entry){.shares = {{KEY("put off", crossings[i]), 1}}});
        if (!deleted && !i) coverage_count(CASE_JOIN_PUT_OFF);
    }
}

static void follow(const struct record *record) {
    const struct ledger_record *line = &record->ledger;
    marks -= model_counter_step(record, "tallied");
    if (record->kind == RECORD_FACT && record->fact.store) follow_fact(&record->fact);
    if (record->kind == RECORD_PLAYER) follow_player(&record->player, record->deleted);
    if (record->kind == RECORD_TIMER) follow_timer(&record->timer, record->deleted);
    if (record->kind == RECORD_LEDGER && line->from.store && line->room)
        changed = (struct change){name_of(line->from.store), name_of(line->room)};
    if (record->kind == RECORD_LEDGER && line->kind == LEDGER_CREATE && !line->remakes &&
        text_equal(line->item, "cord"))
        add(KEY("ropes sold"), line->count);
}

static void count_news(enum client_kind hearer, const struct event *event) {
    (void)hearer;
    if (event->type == EVENT_CONTAINER &&
        text_equal(event->container.info.address, changed.address.text) &&
        !text_equal(event->room, changed.room.text))
        coverage_count(CASE_STORE_SHARED);
}

static void check_stock(void) {
    int64_t left = model_store_counter(STOCK, "ropes"), sold = books_number(KEY("ropes sold")),
            supplied = model_store_counter(STOCK, "supplied");
    REQUIRE(left >= 0 && left + sold == supplied, SHARED_ONCE,
            "Of %lld ropes, %lld were sold and %lld are left.", (long long)supplied,
            (long long)sold, (long long)left);
}

static void check_wiring(void) {
    for (size_t i = 0; i < COUNT_OF(crossings); i++) {
        int64_t uncounted = books_number(KEY("uncounted", crossings[i]));
        uint64_t put_off = books_total(KEY("put off", crossings[i]));
        REQUIRE((uint64_t)uncounted == put_off, WAITS_FOR_STORE,
                "%lld %s have not been counted, and %llu wait for their store.",
                (long long)uncounted, crossings[i], (unsigned long long)put_off);
    }
}

static void check_membership(const struct seen_player *seen, const char *player) {
    if (seen->opened_type == PLACE_VOID || !text_starts_with(seen->opened_owner.text, "guild/"))
        return;
    const char *key = store_name_of(seen->opened_owner.text).key;
    uint64_t guild = model_var_digest(&(struct fact_record){player}, "guild");
    REQUIRE(guild ? guild == var_digest("guild", (struct scalar){.text = key})
                  : text_equal(key, "red"),
            STILL_ENTITLED, "%s has the bank of '%s' open, and is not in that guild.", player, key);
}

static void check(void) {
    REQUIRE(!marks, ALL_OR_NOTHING, "A store and its players differ by %lld marks.",
            (long long)marks);
    changed = (struct change){0};
    check_stock();
    check_wiring();
    for (size_t i = 0; i < CONNECTION_COUNT; i++)
        for (int player = 0; connection_at(i)->open && player < PLAYER_COUNT; player++)
            check_membership(&connection_at(i)->mirror.players[player], player_name(player));
}

const struct property stores_property = {.record = follow, .told = count_news, .check = check};
