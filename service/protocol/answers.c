/* The answers to queries, as the JSON that schema/openapi.json describes. */
#include "protocol/info.h"

#include "base/text.h"

#include <assert.h>
#include <time.h>

static void room_fields(struct writer *writer, const struct answer_row *row) {
    const struct room_record *room = &row->record.room;
    char *group = mem_text(room->group);
    if (group) group[strcspn(group, "/")] = '\0'; /* Its name, without whose it is. */
    write_text(writer, "id", room->id);
    write_text(writer, "layout", room->layout);
    write_text(writer, "owner", room->owner);
    write_text(writer, "group", group);
    write_bool(writer, "on_demand", room->on_demand);
    write_integer(writer, "created_ms", room->created_ms);
    write_integer(writer, "player_count", row->player_count);
    free(group);
}

static void player_fields(struct writer *writer, const struct answer_row *row) {
    const struct player_record *player = &row->record.player;
    write_text(writer, "id", player->id);
    write_text(writer, "name", player->name);
    write_bool(writer, "guest", player->guest);
    write_optional_text(writer, "login", player->login);
    write_text(writer, "room", player->room);
    write_integer(writer, "seen_ms", player->seen_ms);
    write_bool(writer, "online", row->online);
}

static void owner_fields(struct writer *writer, const struct location *location) {
    write_optional_text(writer, "player", location->player);
    write_optional_text(writer, "room", location->room);
    if (!location->store) return;
    struct store_name name = store_name_of(location->store);
    write_text(writer, "store", name.kind);
    write_text(writer, "key", name.key);
    if (text_equal(name.kind, MAIL_KIND)) write_text(writer, "player", name.key);
}

static void instance_fields(struct writer *writer, const struct answer_row *row) {
    write_instance_fields(writer, &row->record.instance);
    owner_fields(writer, &row->record.instance.location);
}

static void write_location(struct writer *writer, const char *key,
                           const struct location *location) {
    if (location->type == PLACE_VOID) return;
    write_object(writer, key);
    write_location_fields(writer, location);
    owner_fields(writer, location);
    write_object_end(writer);
}

static void trait_fields(struct writer *writer, const struct traits *traits) {
    write_integer(writer, "charges", traits->charges);
    if (traits->vars.count) write_vars(writer, "vars", traits->vars);
}

static void entry_fields(struct writer *writer, const struct answer_row *row) {
    const struct ledger_record *entry = &row->record.ledger;
    write_text(writer, "type", "item");
    write_text(writer, "kind", ledger_kind_names[entry->kind]);
    write_integer(writer, "at_ms", entry->at_ms);
    write_text(writer, "instance", entry->instance);
    write_optional_text(writer, "other", entry->other);
    write_text(writer, "item", entry->item);
    write_integer(writer, "count", entry->count);
    write_location(writer, "from", &entry->from);
    write_location(writer, "to", &entry->to);
    if (entry->traits.charges != CHARGES_UNRECORDED) trait_fields(writer, &entry->traits);
    if (entry->before.charges != CHARGES_UNRECORDED) {
        write_object(writer, "before");
        trait_fields(writer, &entry->before);
        write_object_end(writer);
    }
    write_optional_text(writer, "actor", entry->actor);
    write_optional_text(writer, "room", entry->room);
    write_text(writer, "cause", entry->cause);
    write_optional_text(writer, "object", entry->object);
    write_optional_text(writer, "option", entry->option);
    write_optional_text(writer, "ref", entry->ref);
}

static void use_fields(struct writer *writer, const struct committed_use *use) {
    write_text(writer, "type", "use");
    write_integer(writer, "at_ms", use->at_ms);
    write_text(writer, "use", use->id);
    write_text(writer, "room", use->room);
    write_text(writer, "player", use->player);
    write_text(writer, "object", use->object);
    write_text(writer, "option", use->option);
}

static void money_fields(struct writer *writer, const struct money_record *money) {
    write_text(writer, "type", "money");
    write_integer(writer, "at_ms", money->at_ms);
    write_text(writer, "player", money->player);
    write_text(writer, "attribute", money->attribute);
    write_integer(writer, "amount", money->amount);
    write_integer(writer, "balance", money->balance);
    write_optional_text(writer, "actor", money->actor);
    write_optional_text(writer, "room", money->room);
    write_text(writer, "cause", money->cause);
    write_optional_text(writer, "object", money->object);
    write_optional_text(writer, "option", money->option);
    write_optional_text(writer, "ref", money->ref);
}

static void emit_fields(struct writer *writer, const struct emit_record *emit) {
    write_text(writer, "type", "emit");
    write_integer(writer, "at_ms", emit->at_ms);
    write_text(writer, "name", emit->name);
    write_raw(writer, "data", emit->data);
    write_optional_text(writer, "room", emit->room);
    write_optional_text(writer, "player", emit->player);
    write_optional_text(writer, "object", emit->object);
    write_optional_text(writer, "ref", emit->ref);
}

static void membership_fields(struct writer *writer, const struct membership_record *change) {
    write_text(writer, "type", change->joined ? "join" : "leave");
    write_integer(writer, "at_ms", change->at_ms);
    write_text(writer, "player", change->player);
    write_text(writer, "room", change->room);
    write_text(writer, "cause", change->cause);
}

static void event_fields(struct writer *writer, const struct answer_row *row) {
    switch (row->record.kind) {
    case RECORD_USE: use_fields(writer, &row->record.use); break;
    case RECORD_MONEY: money_fields(writer, &row->record.money); break;
    case RECORD_EMIT: emit_fields(writer, &row->record.emit); break;
    case RECORD_MEMBERSHIP: membership_fields(writer, &row->record.membership); break;
    default: entry_fields(writer, row);
    }
    write_text(writer, "cursor", row->cursor);
}

static void item_count_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "item", row->item_count.item);
    write_integer(writer, "instances", row->item_count.instances);
    write_integer(writer, "count", row->item_count.units);
}

static void store_key_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "key", row->store_key.key);
    write_integer(writer, "instances", row->store_key.instances);
    write_integer(writer, "units", row->store_key.units);
}

static void write_day(struct writer *writer, const char *key, int64_t day) {
    time_t start_s = day * (ECONOMY_DAY_MS / 1000);
    struct tm date;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%d", gmtime_r(&start_s, &date));
    write_text(writer, key, text);
}

static void day_range_fields(struct writer *writer, struct day_range days) {
    write_day(writer, "from", days.first);
    write_day(writer, "until", days.last);
}

static void turnover_fields(struct writer *writer, struct turnover turnover) {
    write_number(writer, "made", turnover.made);
    write_number(writer, "destroyed", turnover.destroyed);
}

static void supply_fields(struct writer *writer, const struct supply *supply) {
    write_text(writer, "type", supply_type_names[supply->type]);
    write_text(writer, "id", supply->id);
    write_number(writer, "exists", supply->exists);
    turnover_fields(writer, supply->turnover);
}

static void economy_fields(struct writer *writer, const struct answer_row *row) {
    supply_fields(writer, &row->supply);
}

static void economy_day_fields(struct writer *writer, const struct answer_row *row) {
    write_day(writer, "day", row->day.day);
    write_number(writer, "exists", row->day.exists);
    turnover_fields(writer, row->day.turnover);
    write_array(writer, "causes");
    EACH(const struct cause_turnover, each, row->day.causes) {
        write_object(writer, NULL);
        write_text(writer, "cause", each->cause);
        turnover_fields(writer, each->turnover);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void difference_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "kind", row->difference.kind);
    write_optional_text(writer, "instance", row->difference.instance);
    write_text(writer, "message", row->difference.message);
}

static void author_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "author", row->author.name);
    write_integer(writer, "saves", row->author.saves);
}

static void revision_fields(struct writer *writer, const struct answer_row *row) {
    const struct revision_record *revision = &row->record.revision;
    write_integer(writer, "revision", revision->number);
    write_integer(writer, "at_ms", revision->at_ms);
    write_text(writer, "author", revision->author);
    write_raw(writer, "changes", revision->changes);
    write_raw(writer, "pack", revision->pack);
}

static void admin_log_fields(struct writer *writer, const struct answer_row *row) {
    const struct admin_log_record *line = &row->log_line.saved;
    write_integer(writer, "at_ms", line->at_ms);
    write_text(writer, "actor", line->actor);
    write_text(writer, "action", line->action);
    write_raw(writer, "detail", line->detail ? line->detail : "null");
}

static void backup_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "file", row->backup.name);
    write_integer(writer, "bytes", row->backup.bytes);
    write_integer(writer, "at_ms", row->backup.at_ms);
    if (row->backup.next_to_go) write_bool(writer, "next_to_go", true);
}

static void (*const row_fields[QUERY_KIND_COUNT])(struct writer *, const struct answer_row *) = {
    [QUERY_ROOMS] = room_fields,
    [QUERY_PLAYERS] = player_fields,
    [QUERY_INSTANCES] = instance_fields,
    [QUERY_HISTORY] = entry_fields,
    [QUERY_ITEM_COUNTS] = item_count_fields,
    [QUERY_STORE_KEYS] = store_key_fields,
    [QUERY_ECONOMY] = economy_fields,
    [QUERY_ECONOMY_DAYS] = economy_day_fields,
    [QUERY_EVENTS] = event_fields,
    [QUERY_AUDIT] = difference_fields,
    [QUERY_REVISIONS] = revision_fields,
    [QUERY_REVISION] = revision_fields,
    [QUERY_REVISION_AUTHORS] = author_fields,
    [QUERY_ADMIN_LOG] = admin_log_fields,
    [QUERY_BACKUP] = backup_fields,
    [QUERY_BACKUPS] = backup_fields,
};

void write_answer_row_fields(struct writer *writer, enum query_kind kind,
                             const struct answer_row *row) {
    assert(row_fields[kind]);
    row_fields[kind](writer, row);
}

void write_answer_row(struct writer *writer, enum query_kind kind, const struct answer_row *row) {
    write_object(writer, NULL);
    write_answer_row_fields(writer, kind, row);
    write_object_end(writer);
}

static void write_rows(struct writer *writer, const char *key, enum query_kind kind,
                       const struct answer *answer) {
    write_array(writer, key);
    EACH(const struct answer_row, row, answer->rows) write_answer_row(writer, kind, row);
    write_array_end(writer);
}

void write_answer(struct writer *writer, const char *key, enum query_kind kind,
                  const struct answer *answer) {
    write_object(writer, key);
    switch (kind) {
    case QUERY_REVISION:
    case QUERY_BACKUP: row_fields[kind](writer, answer->rows.at); break;
    case QUERY_IMPACT:
        write_integer(writer, "instances", answer->impact.instances);
        write_integer(writer, "players", answer->impact.players);
        write_integer(writer, "rooms", answer->impact.rooms);
        if (answer->impact.stores) write_integer(writer, "stores", answer->impact.stores);
        break;
    case QUERY_ECONOMY_DAYS:
        supply_fields(writer, &answer->economy.supply);
        day_range_fields(writer, answer->economy.days);
        if (answer->economy.since_ms)
            write_day(writer, "since", answer->economy.since_ms / ECONOMY_DAY_MS);
        write_rows(writer, "days", kind, answer);
        break;
    case QUERY_AUDIT:
        write_bool(writer, "ok", !answer->audit.difference_count);
        write_integer(writer, "instances", answer->audit.instances);
        write_integer(writer, "entries", answer->audit.entries);
        write_integer(writer, "difference_count", answer->audit.difference_count);
        write_rows(writer, "differences", kind, answer);
        break;
    default:
        write_rows(writer, "data", kind, answer);
        write_text(writer, "next", answer->next);
        write_optional_text(writer, "cursor", answer->cursor);
    }
    if (kind == QUERY_ECONOMY) day_range_fields(writer, answer->economy.days);
    if (kind == QUERY_HISTORY) {
        write_bool(writer, "exists", answer->history.exists);
        write_bool(writer, "complete", answer->history.complete);
    }
    write_object_end(writer);
}
