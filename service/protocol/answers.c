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
    free(group);
}

static void listed_room_fields(struct writer *writer, const struct answer_row *row) {
    room_fields(writer, row);
    write_integer(writer, "player_count", row->player_count);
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
    if (row->banned) write_bool(writer, "banned", true);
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

void write_returned(struct writer *writer, const char *key, const struct instance_record *stack,
                    const char *remakes) {
    write_object(writer, key);
    write_instance_fields(writer, stack);
    owner_fields(writer, &stack->location);
    write_optional_text(writer, "remakes", remakes);
    write_object_end(writer);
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
    write_optional_text(writer, "remakes", entry->remakes);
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
    write_optional_text(writer, "cursor", row->cursor);
}

static void write_whereabouts(struct writer *writer, const struct whereabouts *now) {
    const struct stack_fate *fate = &now->fate;
    if (fate->kind == FATE_UNKNOWN) return;
    write_object(writer, "now");
    write_text(writer, "instance", fate->stack.id);
    write_bool(writer, "exists", fate->kind == FATE_EXISTS);
    write_integer(writer, "count", fate->stack.count);
    write_location(writer, "place", &fate->stack.location);
    if (fate->kind == FATE_DESTROYED) write_integer(writer, "destroyed_ms", fate->ended_ms);
    if (now->merged) write_bool(writer, "merged", true);
    if (now->remade) write_bool(writer, "remade", true);
    write_object_end(writer);
}

static void player_history_fields(struct writer *writer, const struct answer_row *row) {
    if (row->record.kind == RECORD_MONEY) {
        money_fields(writer, &row->record.money);
    } else {
        entry_fields(writer, row);
        write_whereabouts(writer, row->now);
    }
    write_text(writer, "direction", row->gained ? "gained" : "lost");
}

static void item_count_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "item", row->item_count.item);
    write_integer(writer, "instances", row->item_count.instances);
    write_integer(writer, "count", row->item_count.units);
}

static void lease_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "kind", lease_kind_names[row->record.lease.kind]);
    write_text(writer, "id", row->record.lease.id);
    write_integer(writer, "node", row->record.lease.node);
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

static void log_line_fields(struct writer *writer, const struct admin_log_record *line) {
    write_integer(writer, "at_ms", line->at_ms);
    write_text(writer, "actor", line->actor);
    write_text(writer, "action", line->action);
    write_raw(writer, "detail", line->detail ? line->detail : "null");
}

static void admin_log_fields(struct writer *writer, const struct answer_row *row) {
    log_line_fields(writer, &row->log_line.saved);
}

static void exported_log_fields(struct writer *writer, const struct answer_row *row) {
    log_line_fields(writer, &row->record.admin_log);
}

static void backup_fields(struct writer *writer, const struct answer_row *row) {
    write_text(writer, "file", row->backup.name);
    write_integer(writer, "bytes", row->backup.bytes);
    write_integer(writer, "at_ms", row->backup.at_ms);
    if (row->backup.next_to_go) write_bool(writer, "next_to_go", true);
}

static void exported_player_fields(struct writer *writer, const struct answer_row *row) {
    const struct player_record *player = &row->record.player;
    write_text(writer, "id", player->id);
    write_text(writer, "name", player->name);
    write_bool(writer, "guest", player->guest);
    write_optional_text(writer, "login", player->login);
    write_text(writer, "room", player->room);
    write_vec3(writer, "pos", player->pos);
    write_vec3(writer, "look", player->look);
    write_integer(writer, "seen_ms", player->seen_ms);
}

static void object_fields(struct writer *writer, const struct answer_row *row) {
    const struct object_record *object = &row->record.object;
    write_text(writer, "room", object->room);
    write_text(writer, "id", object->id);
    write_optional_text(writer, "added_by", object->added_by);
    write_vec3(writer, "pos", object->pos);
    write_integer(writer, "created_ms", object->created_ms);
    write_raw(writer, "placed", object->placed);
}

static void fact_fields(struct writer *writer, const struct answer_row *row) {
    const struct fact_record *fact = &row->record.fact;
    owner_fields(writer, &(struct location){
                             .player = fact->player, .room = fact->room, .store = fact->store});
    write_optional_text(writer, "object", fact->object);
    write_text(writer, "kind", fact_kind_names[fact->kind]);
    write_text(writer, "name", fact->name);
    /* What a player's rolls come from would let them foresee the next. */
    if (fact->kind != FACT_DRAWS)
        write_scalar(writer, "value", (struct scalar){fact->value, fact->text});
    if (fact->kind == FACT_BAN && fact->value) write_number(writer, "until_ms", fact->value);
}

static void timer_fields(struct writer *writer, const struct answer_row *row) {
    const struct timer_record *timer = &row->record.timer;
    write_text(writer, "name", timer->name);
    write_integer(writer, "due_ms", timer->due_ms);
    write_optional_text(writer, "room", timer->room);
    write_optional_text(writer, "player", timer->player);
    write_optional_text(writer, "target", timer->target);
    write_raw(writer, "actions", timer->actions);
    write_raw(writer, "params", timer->params);
}

static void export_fields(struct writer *writer, const struct answer *answer) {
    static const struct {
        const char *key;
        enum record_kind first, last;
        void (*fields)(struct writer *, const struct answer_row *);
    } parts[] = {
        {"players", RECORD_PLAYER, RECORD_PLAYER, exported_player_fields},
        {"instances", RECORD_INSTANCE, RECORD_INSTANCE, instance_fields},
        {"values", RECORD_FACT, RECORD_FACT, fact_fields},
        {"timers", RECORD_TIMER, RECORD_TIMER, timer_fields},
        {"rooms", RECORD_ROOM, RECORD_ROOM, room_fields},
        {"objects", RECORD_OBJECT, RECORD_OBJECT, object_fields},
        {"admin_log", RECORD_ADMIN_LOG, RECORD_ADMIN_LOG, exported_log_fields},
        {"events", RECORD_LEDGER, RECORD_MEMBERSHIP, event_fields},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        write_array(writer, parts[i].key);
        EACH(const struct answer_row, row, answer->rows) {
            if (row->record.kind < parts[i].first || row->record.kind > parts[i].last) continue;
            write_object(writer, NULL);
            parts[i].fields(writer, row);
            write_object_end(writer);
        }
        write_array_end(writer);
    }
    write_text(writer, "next", answer->next);
}

static void (*const row_fields[QUERY_KIND_COUNT])(struct writer *, const struct answer_row *) = {
    [QUERY_ROOMS] = listed_room_fields,
    [QUERY_PLAYERS] = player_fields,
    [QUERY_INSTANCES] = instance_fields,
    [QUERY_HISTORY] = entry_fields,
    [QUERY_PLAYER_HISTORY] = player_history_fields,
    [QUERY_ITEM_COUNTS] = item_count_fields,
    [QUERY_STORE_KEYS] = store_key_fields,
    [QUERY_LEASES] = lease_fields,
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
    case QUERY_PLAYER_EXPORT: export_fields(writer, answer); break;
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
    if (kind == QUERY_HISTORY) write_bool(writer, "exists", answer->history.exists);
    if (kind == QUERY_HISTORY || kind == QUERY_PLAYER_HISTORY)
        write_bool(writer, "complete", answer->history.complete);
    write_object_end(writer);
}
