#include "simulator/cluster/owners.h"

#include "base/text.h"

static long long round_before;

static void add(struct buffer *list, enum lease_kind kind, const char *id) {
    if (id) buffer_format(list, "'%s %s',", lease_kind_names[kind], id);
}

static void add_any(struct owners *owners, const char *player, const char *room,
                    const char *store) {
    add(&owners->changed, LEASE_PLAYER, player);
    add(&owners->changed, LEASE_ROOM, room);
    add(&owners->changed, LEASE_STORE, store);
}

static void add_location(struct owners *owners, const struct location *at) {
    if (at->type != PLACE_VOID) add_any(owners, at->player, at->room, at->store);
}

void owners_note(struct owners *owners, const struct record *record, int64_t node) {
    switch (record->kind) {
    case RECORD_ROOM:
        add(&owners->changed, LEASE_ROOM, record->room.id);
        add(&owners->changed, LEASE_GROUP, record->room.group);
        break;
    case RECORD_PLAYER: add_any(owners, record->player.id, record->player.room, NULL); break;
    case RECORD_OBJECT: add_any(owners, NULL, record->object.room, NULL); break;
    case RECORD_INSTANCE: add_location(owners, &record->instance.location); break;
    case RECORD_FACT:
        add_any(owners, record->fact.player, record->fact.room, record->fact.store);
        break;
    case RECORD_TIMER:
        add_any(owners, record->timer.kind == TIMER_PLAYER ? record->timer.player : NULL,
                record->timer.room, NULL);
        break;
    case RECORD_LEDGER:
        add_location(owners, &record->ledger.from);
        add_location(owners, &record->ledger.to);
        break;
    case RECORD_MEMBERSHIP:
        add_any(owners, record->membership.player, record->membership.room, NULL);
        break;
    case RECORD_RECEIPT: add_any(owners, record->receipt.scope, NULL, NULL); break;
    case RECORD_LEASE:
        if (record->lease.node == node) add(&owners->made, record->lease.kind, record->lease.id);
        break;
    default: break;
    }
}

static long long last_round(PGconn *database, int64_t node) {
    char sql[80];
    text_format(sql, sizeof sql, "SELECT round FROM nodes WHERE id = %lld", (long long)node);
    return atoll(test_database_run(database, sql));
}

const char *owners_find_unleased(struct owners *owners, PGconn *database, int64_t node) {
    static char found[256];
    if (!owners->changed.size) return NULL;
    struct buffer sql = {0};
    buffer_format(&sql,
                  "SELECT unnest(ARRAY[%s '']) EXCEPT SELECT unnest(ARRAY[%s ''])"
                  " EXCEPT SELECT kind || ' ' || id FROM leases"
                  " WHERE node = %lld AND offered_until_ms IS NULL ORDER BY 1",
                  buffer_text(&owners->changed), buffer_text(&owners->made), (long long)node);
    text_copy(found, sizeof found, test_database_run(database, buffer_text(&sql)));
    buffer_free(&sql);
    if (!*found) return NULL;
    round_before = last_round(database, node);
    return found;
}

bool owners_round_was_saved(PGconn *database, int64_t node) {
    return last_round(database, node) > round_before;
}

void owners_free(struct owners *owners) {
    buffer_free(&owners->changed);
    buffer_free(&owners->made);
}
