#include "model/record.h"

#include "base/hash.h"

#include <assert.h>

enum { RECORDS_KEPT_MAX = 4096 };

const char *const ledger_kind_names[] = {"create", "move", "split", "merge", "destroy", "change"};
const char *const fact_kind_names[] = {"var",    "attribute", "effect",    "cooldown", "zone",
                                       "rolls",  "issued",    "unsettled", "group",    "balance",
                                       "sender", "came_from", "ban"};

#define AT(field) offsetof(struct record, field)
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be parenthesised.
#define LOCATION_AT(field)                                                                         \
    AT(field.player), AT(field.section), AT(field.room), AT(field.object), AT(field.instance),     \
        AT(field.store)
// NOLINTEND(bugprone-macro-parentheses)
#define OFFSETS(...) ((const uint16_t[]){__VA_ARGS__, 0})

/* Where each kind of record keeps its strings. 0 ends a row. */
static const uint16_t *const text_offsets[RECORD_KIND_COUNT] = {
    [RECORD_ROOM] = OFFSETS(AT(room.id), AT(room.layout), AT(room.group), AT(room.owner)),
    [RECORD_PLAYER] =
        OFFSETS(AT(player.id), AT(player.name), AT(player.room), AT(player.travel.layout),
                AT(player.travel.spawn), AT(player.travel.room), AT(player.login)),
    [RECORD_OBJECT] = OFFSETS(AT(object.room), AT(object.id), AT(object.placed), AT(object.state),
                              AT(object.added_by)),
    [RECORD_INSTANCE] = OFFSETS(AT(instance.id), AT(instance.item), LOCATION_AT(instance.location)),
    [RECORD_FACT] = OFFSETS(AT(fact.player), AT(fact.room), AT(fact.object), AT(fact.name),
                            AT(fact.text), AT(fact.store)),
    [RECORD_TIMER] = OFFSETS(AT(timer.room), AT(timer.name), AT(timer.actions), AT(timer.object),
                             AT(timer.player), AT(timer.target), AT(timer.added_by),
                             AT(timer.instance), AT(timer.params)),
    [RECORD_LEDGER] =
        OFFSETS(AT(ledger.instance), AT(ledger.other), AT(ledger.item), LOCATION_AT(ledger.from),
                LOCATION_AT(ledger.to), AT(ledger.actor), AT(ledger.room), AT(ledger.cause),
                AT(ledger.object), AT(ledger.option), AT(ledger.ref), AT(ledger.remakes)),
    [RECORD_MONEY] = OFFSETS(AT(money.player), AT(money.attribute), AT(money.actor), AT(money.room),
                             AT(money.cause), AT(money.object), AT(money.option), AT(money.ref)),
    [RECORD_EMIT] = OFFSETS(AT(emit.name), AT(emit.data), AT(emit.room), AT(emit.player),
                            AT(emit.object), AT(emit.ref)),
    [RECORD_USE] =
        OFFSETS(AT(use.id), AT(use.room), AT(use.player), AT(use.object), AT(use.option)),
    [RECORD_MEMBERSHIP] = OFFSETS(AT(membership.player), AT(membership.room), AT(membership.cause)),
    [RECORD_RECEIPT] = OFFSETS(AT(receipt.scope), AT(receipt.key), AT(receipt.answer)),
    [RECORD_REVISION] = OFFSETS(AT(revision.author), AT(revision.changes), AT(revision.pack)),
    [RECORD_ICON] = OFFSETS(AT(icon.id), AT(icon.media_type)),
    [RECORD_ACCOUNT] = OFFSETS(AT(account.name), AT(account.password_hash)),
    [RECORD_CREDENTIAL] =
        OFFSETS(AT(credential.id), AT(credential.name), AT(credential.secret_hash)),
    [RECORD_ADMIN_LOG] = OFFSETS(AT(admin_log.actor), AT(admin_log.action), AT(admin_log.detail)),
    [RECORD_WEBHOOK] = OFFSETS(AT(webhook.id), AT(webhook.cursor)),
    [RECORD_ERASURE] =
        OFFSETS(AT(erasure.alias), AT(erasure.terms[TERM_ID].text),
                AT(erasure.terms[TERM_LOGIN].text), AT(erasure.terms[TERM_NAME].text)),
    [RECORD_LEASE] = OFFSETS(AT(lease.id)),
    [RECORD_NODE] = OFFSETS(AT(node.peer), AT(node.version)),
};

int64_t record_event_ms(const struct record *record) {
    switch (record->kind) {
    case RECORD_LEDGER: return record->ledger.at_ms;
    case RECORD_USE: return record->use.at_ms;
    case RECORD_MONEY: return record->money.at_ms;
    case RECORD_EMIT: return record->emit.at_ms;
    default: assert(record->kind == RECORD_MEMBERSHIP); return record->membership.at_ms;
    }
}

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    /* Adding zero makes -0 into 0, as saving it does. */
    for (size_t i = 0; i < count; i++) hash = hash_number(hash, numbers[i] + 0.0);
    return hash;
}

#define HASH_NUMBERS(hash, ...)                                                                    \
    hash_numbers(hash, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))
#define XYZ(vector) (vector).x, (vector).y, (vector).z

uint64_t record_hash(const struct record *record) {
    uint64_t hash = hash_integer(record->kind, record->deleted);
    for (const uint16_t *offset = text_offsets[record->kind]; *offset; offset++)
        hash =
            hash_text(hash, *(const char *const *)(const void *)((const char *)record + *offset));

    const struct player_record *player = &record->player;
    const struct object_record *object = &record->object;
    const struct instance_record *instance = &record->instance;
    switch (record->kind) {
    case RECORD_ROOM:
        return HASH_NUMBERS(hash_integer(hash, record->room.seed), record->room.on_demand,
                            record->room.created_ms);
    case RECORD_PLAYER:
        return HASH_NUMBERS(hash, player->guest, XYZ(player->pos), XYZ(player->look),
                            player->selected, player->travel.has_pos, XYZ(player->travel.pos),
                            player->seen_ms);
    case RECORD_OBJECT:
        return HASH_NUMBERS(hash, object->origin, object->presence, object->enabled, object->moved,
                            XYZ(object->pos), object->yaw_deg, object->created_ms);
    case RECORD_INSTANCE:
        return HASH_NUMBERS(traits_hash(hash, instance->traits), instance->count,
                            instance->location.type, instance->location.slot, instance->spoils_ms);
    case RECORD_FACT: return HASH_NUMBERS(hash, record->fact.kind, record->fact.value);
    default:
        assert(record->kind == RECORD_TIMER);
        return HASH_NUMBERS(hash, record->timer.kind, record->timer.due_ms, record->timer.repeat_ms,
                            record->timer.catch_up);
    }
}

static void own_vars(struct records *records, struct traits *traits) {
    traits->vars = vars_copy(&records->arena, traits->vars);
}

void records_add(struct records *records, const struct record *record) {
    VEC_PUSH(records->list, *record);
    struct record *copy = &records->list.at[records->list.count - 1];
    for (const uint16_t *offset = text_offsets[copy->kind]; *offset; offset++) {
        const char **text = (const char **)(void *)((char *)copy + *offset);
        if (*text) *text = arena_text(&records->arena, *text);
    }
    if (copy->kind == RECORD_INSTANCE) own_vars(records, &copy->instance.traits);
    if (copy->kind == RECORD_LEDGER) {
        own_vars(records, &copy->ledger.traits);
        own_vars(records, &copy->ledger.before);
    }
    if (copy->kind == RECORD_ICON)
        copy->icon.bytes = arena_copy(&records->arena, copy->icon.bytes, copy->icon.size);
}

void records_clear(struct records *records) {
    if (records->list.capacity > RECORDS_KEPT_MAX) VEC_FREE(records->list);
    records->list.count = 0;
    arena_reset(&records->arena);
}

void records_free(struct records *records) {
    VEC_FREE(records->list);
    arena_free(&records->arena);
}
