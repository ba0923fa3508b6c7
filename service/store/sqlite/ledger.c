/* Saves instances, ledger entries and uses. They go together because each entry points at the one
 * before it for the same instance, and each instance at its newest. */
#include "store/sqlite/internal.h"

/* Writes say OR FAIL because any failure ends the whole transaction: SQLite then keeps no journal
 * for undoing one statement. */

struct pending_instance {
    const char *id;
    bool on_disk;
    int64_t last_entry, saved_entry; /* Or 0. They differ while its row is behind the ledger. */
};

int64_t ledger_last_seq(struct database *database) {
    return SQL_INTEGER(database, "SELECT max(pruned_through,"
                                 " coalesce((SELECT max(seq) FROM ledger), 0),"
                                 " coalesce((SELECT max(seq) FROM uses), 0))"
                                 " FROM bookkeeping");
}

int64_t ledger_pruned_through(struct database *database) {
    return SQL_INTEGER(database, "SELECT pruned_through FROM bookkeeping");
}

void ledger_free(struct ledger *ledger) {
    map_free(&ledger->by_id);
    VEC_FREE(ledger->pending);
    arena_free(&ledger->arena);
}

static struct pending_instance *find_pending(struct ledger *ledger, struct database *database,
                                             const char *id) {
    struct pending_instance *pending = map_get(&ledger->by_id, id);
    if (pending) return pending;

    pending = ARENA_NEW(&ledger->arena, struct pending_instance, 1);
    pending->id = arena_text(&ledger->arena, id);
    sqlite3_stmt *row = SQL(database, "SELECT last_entry FROM instances WHERE id = ?", as_text(id));
    while (database_row(database, row)) {
        pending->on_disk = true;
        pending->last_entry = pending->saved_entry = sqlite3_column_int64(row, 0);
    }
    map_put(&ledger->by_id, pending->id, pending);
    VEC_PUSH(ledger->pending, pending);
    return pending;
}

/* Makes `seq` the instance's newest entry, and returns the one that was. */
static struct sql_value extend_chain(struct ledger *ledger, struct database *database,
                                     const char *id, int64_t seq) {
    if (!id) return (struct sql_value){0};
    struct pending_instance *pending = find_pending(ledger, database, id);
    struct sql_value previous = as_optional(pending->last_entry, 0);
    pending->last_entry = seq;
    return previous;
}

/* A location's columns, with NULL in those that its type of place does not have. */
struct location_values {
    struct sql_value place, player, section, room, object, slot, owner, part;
};

static struct location_values location_values(const struct location *location) {
    struct location_values values = {0};
    if (location->type == PLACE_VOID) return values;
    values.place = as_text(place_type_names[location->type]);
    if (location->type != PLACE_GROUND) values.slot = as_optional(location->slot, NO_SLOT);
    if (location->type == PLACE_CARRIED) values.part = values.section = as_text(location->section);
    if (location->type == PLACE_CARRIED || location->type == PLACE_STASH) {
        values.owner = values.player = as_text(location->player);
    } else {
        values.owner = values.room = as_text(location->room);
        values.part = values.object = as_text(location->object);
    }
    return values;
}

void ledger_add_entry(struct ledger *ledger, struct database *database,
                      const struct ledger_record *entry) {
    int64_t seq = ++ledger->last_seq;
    struct sql_value previous = extend_chain(ledger, database, entry->instance, seq);
    struct sql_value other_previous = extend_chain(ledger, database, entry->other, seq);
    struct location_values from = location_values(&entry->from), to = location_values(&entry->to);
    SQL_RUN(database,
            "INSERT OR FAIL INTO ledger VALUES (?,?,?,?,?, ?,?, ?,?, ?,?,?,?, ?,?,?,?, ?,?,?,?,?)",
            as_integer(seq), as_integer(entry->at_ms), as_text(ledger_kind_names[entry->kind]),
            as_text(entry->item), as_integer(entry->count), as_text(entry->instance), previous,
            as_text(entry->other), other_previous, from.place, from.owner, from.part, from.slot,
            to.place, to.owner, to.part, to.slot, as_text(entry->actor), as_text(entry->room),
            as_text(entry->cause), as_text(entry->object), as_text(entry->option));
}

void ledger_add_use(struct ledger *ledger, struct database *database,
                    const struct committed_use *use) {
    int64_t seq = ++ledger->last_seq;
    SQL_RUN(database, "INSERT OR FAIL INTO uses VALUES (?,?,?,?,?,?,?)", as_integer(seq),
            as_integer(use->at_ms), as_text(use->id), as_text(use->room), as_text(use->player),
            as_text(use->object), as_text(use->option));
}

#define TRAIT_NAME(type, name) ", " #name
#define TRAIT_PARAMETER(type, name) ", ?"
#define TRAIT_ASSIGNMENT(type, name) ", " #name " = ?"
#define TRAIT_VALUE(type, name) , as_integer(instance->traits.name)

static void save_instance(struct database *database, const struct pending_instance *pending,
                          const struct instance_record *instance) {
    // clang-format off
    static const char insert[] =
        "INSERT OR FAIL INTO instances (id, item, count, place, player, section, room, object, slot,"
        " last_entry" TRAITS(TRAIT_NAME) ") VALUES (?,?,?, ?,?,?,?,?,?, ?" TRAITS(TRAIT_PARAMETER) ")";
    /* An instance never changes its item, so that index is left alone. */
    static const char update[] =
        "UPDATE OR FAIL instances SET count = ?3, place = ?4, player = ?5, section = ?6, room = ?7,"
        " object = ?8, slot = ?9, last_entry = ?10" TRAITS(TRAIT_ASSIGNMENT) " WHERE id = ?1";
    // clang-format on
    struct location_values at = location_values(&instance->location);
    SQL_RUN(database, pending->on_disk ? update : insert, as_text(instance->id),
            as_text(instance->item), as_integer(instance->count), at.place, at.player, at.section,
            at.room, at.object, at.slot, as_optional(pending->last_entry, 0) TRAITS(TRAIT_VALUE));
}

void ledger_add_instance(struct ledger *ledger, struct database *database,
                         const struct record *record) {
    struct pending_instance *pending = find_pending(ledger, database, record->instance.id);
    if (!record->deleted)
        save_instance(database, pending, &record->instance);
    else if (pending->on_disk)
        SQL_RUN(database, "DELETE FROM instances WHERE id = ?", as_text(pending->id));
    pending->on_disk = !record->deleted;
    pending->saved_entry = pending->on_disk ? pending->last_entry : 0;
}

/* It has ended, or an entry came without a new record of the instance: it gave as much as it got,
 * say. */
static void save_last_entry(struct database *database, struct pending_instance *pending) {
    static const char existing[] = "UPDATE OR FAIL instances SET last_entry = ?2 WHERE id = ?1";
    static const char ended[] = "INSERT OR REPLACE INTO ended_instances VALUES (?, ?)";
    if (pending->last_entry != pending->saved_entry)
        SQL_RUN(database, pending->on_disk ? existing : ended, as_text(pending->id),
                as_integer(pending->last_entry));
}

void ledger_flush(struct ledger *ledger, struct database *database) {
    EACH(void *, pending, ledger->pending) save_last_entry(database, *pending);
    ledger->pending.count = 0;
    map_free(&ledger->by_id);
    arena_reset(&ledger->arena);
}
