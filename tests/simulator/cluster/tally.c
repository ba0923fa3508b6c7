#include "simulator/cluster/tally.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "simulator/census.h"
#include "simulator/run.h"
#include "store/postgres/reading.h"
#include "unit/store/postgres.h"

const char *const player_ids[] = {"ada", "bo",  "cy",  "di",  "ed",
                                  "flo", "gus", "hal", "ivy", "stranger_7340"};
const char *const room_ids[] = {"hall0", "hall1", "hall2", "hall3", "tent0", "tent1"};
const char *const deed_names[] = {"make", "deposit", "withdraw", "pay_blue", "pay_red",
                                  "post", "collect", "order",    "visit",    "descend"};

struct use {
    bool replied, in_feed;
    char id[];
};

static struct tally {
    struct store_options options;
    PGconn *database;
    int keys;
    struct map uses;
    long long carried[PLAYER_COUNT], mailed[PLAYER_COUNT + 1], banked, blue_coins;

    char cursor[64];
    long long seq;
    uint64_t hash;
    char rooms[PLAYER_COUNT][ID_SIZE]; /* Where the feed has each player. */
    long long presses[HALL_COUNT];
} tally;

void tally_open(const char *url) {
    tally = (struct tally){{.database = url}, test_database_connect(url)};
}

int tally_new_key(void) {
    return ++tally.keys;
}

static struct use *use_with(const char *id) {
    struct use *use = map_get(&tally.uses, id);
    if (use) return use;
    use = MEM_WITH_TEXT(struct use, id, id);
    map_put(&tally.uses, use->id, use);
    return use;
}

void tally_settle(const struct request *request, const char *use) {
    census_try("Requests", deed_names[request->deed], use);
    if (!use || request->player == STRANGER) return;
    use_with(use)->replied = true;
    long long *carried = &tally.carried[request->player];
    switch (request->deed) {
    case DEED_MAKE: *carried += 2; break;
    case DEED_DEPOSIT: --*carried, tally.banked++; break;
    case DEED_WITHDRAW: ++*carried, tally.banked--; break;
    case DEED_PAY_BLUE: tally.blue_coins++; break;
    case DEED_PAY_RED: tally.blue_coins--; break;
    case DEED_POST: --*carried, tally.mailed[request->to]++; break;
    case DEED_COLLECT: ++*carried, tally.mailed[request->player]--; break;
    case DEED_ORDER: tally.banked++; break;
    default: break;
    }
}

static void follow_use(const struct committed_use *line) {
    if (text_index(deed_names, DEED_COUNT, line->option) < 0) return;
    trace("feed %lld: use %s, %s of %s", tally.seq, line->id, line->option, line->player);
    int hall = text_index(room_ids, HALL_COUNT, line->room);
    if (hall >= 0) tally.presses[hall]++;
    if (text_index(player_ids, PLAYER_COUNT, line->player) < 0) return;
    struct use *use = use_with(line->id);
    REQUIRE(!use->in_feed, WHOLE_FEED, "The use %s is there twice.", use->id);
    use->in_feed = true;
    tally.hash = hash_text(tally.hash, line->id);
}

static void follow_membership(const struct membership_record *change) {
    int player = text_index(player_ids, PLAYER_COUNT, change->player);
    if (player < 0) return;
    char *room = tally.rooms[player];
    REQUIRE(text_equal(room, change->joined ? "" : change->room), JOINS_ADD_UP,
            "%s %s %s, and was in \"%s\".", change->player, change->joined ? "joined" : "left",
            change->room, room);
    text_copy(room, ID_SIZE, change->joined ? change->room : "");
}

void tally_follow_feed(void) {
    for (bool more = true; more;) {
        struct answer answer = {0};
        store_query(&tally.options,
                    &(struct query){QUERY_EVENTS, .types = FEED_USUAL | FEED_JOINS | FEED_LEAVES,
                                    .after = *tally.cursor ? tally.cursor : NULL},
                    &answer);
        REQUIRE(!answer.refusal.reason, WHOLE_FEED, "%s", answer.refusal.message);
        EACH(const struct answer_row, row, answer.rows) {
            long long seq = atoll(strchr(row->cursor, '-') + 1);
            REQUIRE(seq == ++tally.seq, WHOLE_FEED, "Event %lld came in place of %lld.", seq,
                    tally.seq);
            tally.hash = hash_integer(tally.hash, (uint64_t)record_event_ms(&row->record));
            if (row->record.kind == RECORD_USE) follow_use(&row->record.use);
            if (row->record.kind == RECORD_MEMBERSHIP) follow_membership(&row->record.membership);
        }
        text_copy(tally.cursor, sizeof tally.cursor, answer.cursor);
        more = answer.next;
        answer_free(&answer);
    }
}

static bool is_erasing(void) {
    return *test_database_run(tally.database, "SELECT alias FROM erasures");
}

void tally_audit(void) {
    struct answer answer = {0};
    store_query(&tally.options, &(struct query){QUERY_AUDIT}, &answer);
    if (answer.refusal.reason && is_erasing()) {
        answer_free(&answer);
        return;
    }
    REQUIRE(!answer.refusal.reason, ONE_PLACE, "%s", answer.refusal.message);
    REQUIRE(!answer.audit.difference_count, ONE_PLACE, "The audit finds %s: %s",
            answer.rows.at->difference.kind, answer.rows.at->difference.message);
    answer_free(&answer);
}

bool tally_all_is_released(const char **held) {
    *held = test_database_run(
        tally.database,
        "SELECT kind || ' ' || id FROM live_leases WHERE kind <> 'job'"
        " UNION ALL SELECT 'place of ' || id FROM players WHERE room NOTNULL"
        " UNION ALL SELECT 'timer in ' || room FROM timers"
        " WHERE kind <> 'expire' UNION ALL SELECT 'erasure of ' || id FROM erasures");
    return !**held;
}

static void check_sum(long long expected, const char *column, const char *from, const char *name) {
    char sql[256];
    text_format(sql, sizeof sql, "SELECT coalesce(sum(%s), 0) FROM %s = '%s'", column, from, name);
    long long saved = atoll(test_database_run(tally.database, sql));
    REQUIRE(saved == expected, SAID_IS_SAVED, "%s gives %lld, and should give %lld.", sql, saved,
            expected);
}

static void check_erased(void) {
    static const char *const tables[] = {"players", "instances",        "ledger",
                                         "uses",    "receipts",         "rooms",
                                         "timers",  "joins_and_leaves", "opening_balances"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        char sql[128];
        text_format(sql, sizeof sql, "SELECT it::text FROM %s AS it WHERE it::text LIKE '%%%s%%'",
                    tables[i], player_ids[STRANGER]);
        const char *row = test_database_run(tally.database, sql);
        REQUIRE(!*row, ERASED_WHOLLY, "%s has %s.", tables[i], row);
    }
}

uint64_t tally_close(void) {
    tally_follow_feed();
    tally_audit();
    check_erased();
    MAP_EACH(struct use, use, &tally.uses) {
        REQUIRE(use->in_feed, SAID_IS_SAVED, "The use %s was told of, and never happened.",
                use->id);
        REQUIRE(use->replied, SAFE_RETRY, "The use %s happened, and no retry was told.", use->id);
        free(use);
    }
    for (size_t i = 0; i < PLAYER_COUNT; i++) {
        char mailbox[32];
        text_format(mailbox, sizeof mailbox, MAIL_KIND "/%s", player_ids[i]);
        check_sum(tally.carried[i], "count", "instances WHERE player", player_ids[i]);
        check_sum(tally.mailed[i], "count", "instances WHERE store", mailbox);
        REQUIRE(!*tally.rooms[i], JOINS_ADD_UP, "%s never left %s.", player_ids[i], tally.rooms[i]);
    }
    for (size_t i = 0; i < HALL_COUNT; i++)
        check_sum(tally.presses[i], "value", "room_facts WHERE name = 'presses' AND room",
                  room_ids[i]);
    check_sum(tally.banked, "count", "instances WHERE store", "guild/red");
    check_sum(tally.blue_coins, "value", "store_facts WHERE store", "guild/blue");
    check_sum(-tally.blue_coins, "value", "store_facts WHERE store", "guild/red");
    map_free(&tally.uses);
    postgres_close_readers(tally.options.database);
    PQfinish(tally.database);
    return tally.hash;
}
