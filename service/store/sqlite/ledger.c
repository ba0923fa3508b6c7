/* Saves instances, and the events of the feed. */
#include "store/sqlite/internal.h"

/* Writes say OR FAIL because any failure ends the whole transaction: SQLite then keeps no journal
 * for undoing one statement. */

int64_t ledger_last_seq(struct database *database) {
    // clang-format off
    return SQL_INTEGER(database, "SELECT max(pruned_through, " LAST_USUAL_SEQ("") ","
                                 " coalesce((SELECT max(seq) FROM joins_and_leaves), 0))"
                                 " FROM bookkeeping");
    // clang-format on
}

int64_t ledger_pruned_through(struct database *database) {
    return SQL_INTEGER(database, "SELECT pruned_through FROM bookkeeping");
}

void ledger_writer_finish(struct ledger_writer *writer) {
    economy_save(writer->database, &writer->supply_changes);
    VEC_FREE(writer->supply_changes);
    buffer_free(&writer->vars);
    buffer_free(&writer->vars_before);
}

static struct sql_value next_seq(struct ledger_writer *writer) {
    if (writer->first_seq) return as_integer(++writer->last_seq);
    writer->first_seq = writer->last_seq = ledger_last_seq(writer->database) + 1;
    return as_integer(writer->last_seq);
}

/* Equal variables give equal text, which is what the audit compares. */
static struct sql_value as_vars(struct buffer *json, var_list vars) {
    if (!vars.count) return (struct sql_value){0};
    json->size = 0;
    write_vars(&(struct writer){.out = json}, NULL, vars);
    return as_text(buffer_text(json));
}

/* A location's columns, with NULL in those that its type of place does not have. */
struct location_values {
    struct sql_value place, player, room, object, inside, section, slot, store;
};
/* All but the store, whose column came later and is at the end of a table. */
#define LOCATION_VALUES(at)                                                                        \
    (at).place, (at).player, (at).room, (at).object, (at).inside, (at).section, (at).slot

static struct location_values location_values(const struct location *location) {
    enum place_type type = location->type;
    struct location_values values = {0};
    if (type == PLACE_VOID) return values;
    values.place = as_text(place_type_names[type]);
    bool in_object = type == PLACE_CONTAINER || type == PLACE_GROUND;
    bool in_store = type == PLACE_STORE || type == PLACE_MAIL;
    if (!in_object && !in_store) values.player = as_text(location->player);
    if (in_store || type == PLACE_ITEM) values.store = as_text(location->store);
    if (in_object || type == PLACE_ITEM) values.room = as_text(location->room);
    if (in_object) values.object = as_text(location->object);
    if (type == PLACE_ITEM) values.inside = as_text(location->instance);
    if (type != PLACE_GROUND && type != PLACE_STASH) values.section = as_text(location->section);
    if (type != PLACE_GROUND) values.slot = as_optional(location->slot, NO_SLOT);
    return values;
}

void ledger_add_entry(struct ledger_writer *writer, const struct ledger_record *entry) {
    struct location_values from = location_values(&entry->from), to = location_values(&entry->to);
    struct sql_value charges = {0}, vars = {0}, charges_before = {0}, vars_before = {0};
    bool has_before = entry->kind == LEDGER_SPLIT || entry->kind == LEDGER_CHANGE;
    if (has_before || entry->kind == LEDGER_CREATE) {
        charges = as_integer(entry->traits.charges);
        vars = as_vars(&writer->vars, entry->traits.vars);
    }
    if (has_before) {
        charges_before = as_integer(entry->before.charges);
        vars_before = as_vars(&writer->vars_before, entry->before.vars);
    }
    struct sql_value seq = next_seq(writer);
    SQL_RUN(writer->database,
            "INSERT OR FAIL INTO ledger"
            " VALUES (?,?,?,?,?,?,?, ?,?,?,?,?,?,?, ?,?,?,?,?,?,?, ?,?,?,?,?,?, ?,?,?,?, ?,?,?)",
            seq, as_integer(entry->at_ms), as_text(ledger_kind_names[entry->kind]),
            as_text(entry->item), as_integer(entry->count), as_text(entry->instance),
            as_text(entry->other), LOCATION_VALUES(from), LOCATION_VALUES(to),
            as_text(entry->actor), as_text(entry->room), as_text(entry->cause),
            as_text(entry->object), as_text(entry->option), as_text(entry->ref), charges, vars,
            charges_before, vars_before, from.store, to.store, as_text(entry->remakes));
    economy_note_entry(&writer->supply_changes, entry);
}

void ledger_add_use(struct ledger_writer *writer, const struct committed_use *use) {
    struct sql_value seq = next_seq(writer);
    SQL_RUN(writer->database, "INSERT OR FAIL INTO uses VALUES (?,?,?,?,?,?,?)", seq,
            as_integer(use->at_ms), as_text(use->id), as_text(use->room), as_text(use->player),
            as_text(use->object), as_text(use->option));
}

void ledger_add_money(struct ledger_writer *writer, const struct money_record *money) {
    struct sql_value seq = next_seq(writer);
    SQL_RUN(writer->database, "INSERT OR FAIL INTO money VALUES (?,?,?,?,?,?, ?,?,?,?,?,?)", seq,
            as_integer(money->at_ms), as_text(money->player), as_text(money->attribute),
            as_integer(money->amount), as_integer(money->balance), as_text(money->actor),
            as_text(money->room), as_text(money->cause), as_text(money->object),
            as_text(money->option), as_text(money->ref));
    economy_note_money(&writer->supply_changes, money);
}

void ledger_add_emit(struct ledger_writer *writer, const struct emit_record *emit) {
    struct sql_value seq = next_seq(writer);
    SQL_RUN(writer->database, "INSERT OR FAIL INTO emits VALUES (?,?,?,?,?,?,?,?)", seq,
            as_integer(emit->at_ms), as_text(emit->name), as_text(emit->data), as_text(emit->room),
            as_text(emit->player), as_text(emit->object), as_text(emit->ref));
}

void ledger_add_membership(struct ledger_writer *writer, const struct membership_record *change) {
    struct sql_value seq = next_seq(writer);
    SQL_RUN(writer->database, "INSERT OR FAIL INTO joins_and_leaves VALUES (?,?,?,?,?,?)", seq,
            as_integer(change->at_ms), as_integer(change->joined), as_text(change->player),
            as_text(change->room), as_text(change->cause));
}

#define TRAIT_NAME(type, name) ", " #name
#define TRAIT_PARAMETER(type, name) ", ?"
#define TRAIT_ASSIGNMENT(type, name) ", " #name " = ?"
#define TRAIT_VALUE(type, name) , as_integer(instance->traits.name)

void ledger_save_instance(struct ledger_writer *writer, const struct record *record) {
    // clang-format off
    static const char insert[] =
        "INSERT OR REPLACE INTO instances (id, item, count, store, place, player, room, object,"
        " inside, section, slot, spoils_ms, vars" TRAITS(TRAIT_NAME) ")"
        " VALUES (?,?,?, ?,?,?,?,?,?,?,?, ?,?" TRAITS(TRAIT_PARAMETER) ")";
    /* SQLite rewrites the index of each column that is set, changed or not, and every index if
     * `inside` is. So a row whose bag, deadline or store has changed, which is rare, is replaced
     * instead. */
    static const char update[] =
        "UPDATE OR FAIL instances SET count = ?3, place = ?5, player = ?6, room = ?7, object = ?8,"
        " section = ?10, slot = ?11, vars = ?13" TRAITS(TRAIT_ASSIGNMENT)
        " WHERE id = ?1 AND store IS ?4 AND inside IS ?9 AND spoils_ms = ?12";
    // clang-format on
    struct database *database = writer->database;
    const struct instance_record *instance = &record->instance;
    if (record->deleted) {
        SQL_RUN(database, "DELETE FROM instances WHERE id = ?", as_text(instance->id));
        return;
    }
    struct location_values at = location_values(&instance->location);
    const struct sql_value values[] = {{0},
                                       as_text(instance->id),
                                       as_text(instance->item),
                                       as_integer(instance->count),
                                       at.store,
                                       LOCATION_VALUES(at),
                                       as_integer(instance->spoils_ms),
                                       as_vars(&writer->vars, instance->traits.vars)
                                           TRAITS(TRAIT_VALUE)};
    database_run(database, database_bind(database, update, values, COUNT_OF(values)));
    if (!sqlite3_changes(database->handle))
        database_run(database, database_bind(database, insert, values, COUNT_OF(values)));
}
