#include "simulator/model/model.h"

#include "base/hash.h"
#include "simulator/cast.h"
#include "simulator/machine.h"
#include "simulator/model/books.h"
#include "simulator/model/holdings.h"
#include "simulator/model/joins.h"
#include "simulator/model/ledger.h"
#include "simulator/model/money.h"
#include "simulator/properties.h"
#include "simulator/run.h"

/* Facts are kept as whole numbers of this part of 1. */
static const double FACT_UNIT = 1e-6;

static struct records unchecked;
static uint64_t record_count;

static const char *digit(int number) {
    static const char *const digits[] = {"-1", "0", "1", "2", "3",  "4", "5",
                                         "6",  "7", "8", "9", "10", "11"};
    REQUIRE(number >= -1 && number + 1 < (int)COUNT_OF(digits), ONE_PLACE,
            "Nothing here has a slot %d.", number);
    return digits[number + 1];
}

/* Adding 0 makes -0 equal to it. */
static uint64_t hash_pos(uint64_t hash, struct vec3 pos) {
    return hash_number(hash_number(hash_number(hash, pos.x + 0.0), pos.y + 0.0), pos.z + 0.0);
}

uint64_t outward_digest(const struct instance_record *instance) {
    struct traits traits = instance->traits;
    traits.vars.count = 0;
    uint64_t hash = hash_text(whereabouts(instance->item, &instance->location), instance->id);
    hash =
        hash_integer(hash_integer(hash, (uint64_t)instance->count), (uint64_t)instance->spoils_ms);
    return traits_hash(hash, traits);
}

static uint64_t instance_digest(const struct instance_record *instance) {
    uint64_t sum = outward_digest(instance);
    EACH(const struct var, var, instance->traits.vars) sum += var_digest(var->name, var->value);
    return sum;
}

uint64_t object_digest(const char *id, const char *state, struct vec3 pos, double yaw_deg) {
    return hash_number(hash_pos(hash_text(hash_text(0, id), state), pos), yaw_deg + 0.0);
}

static struct key slot_key(const struct location *at) {
    return KEY(place_type_names[at->type], at->player, at->section, at->room, at->object,
               at->instance, at->store, digit(at->slot));
}

static struct key fact_key(const struct fact_record *fact) {
    return KEY("fact", fact->player, fact->room, fact->object, fact->store, digit((int)fact->kind),
               fact->name);
}

static struct key enter_instance(const struct instance_record *instance, struct entry *entry) {
    const struct location *at = &instance->location;
    entry->digest = instance_digest(instance);
    entry->number = instance->count;
    entry->shares[1] = (struct share){slot_key(at), 1};
    if (at->type == PLACE_GROUND)
        entry->shares[2] = (struct share){KEY("scenery", at->room), outward_digest(instance)};
    return KEY("instance", instance->id);
}

static struct key enter_object(const struct object_record *object, struct entry *entry) {
    uint64_t look = object_digest(object->id, object->state, object->pos, object->yaw_deg);
    entry->digest = hash_integer(hash_text(look, object->placed),
                                 object->presence << 2 | object->enabled << 1 | object->moved);
    entry->number = object->presence == PRESENCE_HERE;
    entry->shares[2] = (struct share){KEY("disabled", object->room, object->id), !object->enabled};
    if (entry->number) entry->shares[1] = (struct share){KEY("scenery", object->room), look};
    return KEY("object", object->room, object->id);
}

static struct key enter_player(const struct player_record *player, struct entry *entry) {
    uint64_t hash = hash_text(hash_text(hash_pos(0, player->pos), player->room), player->name);
    entry->digest =
        hash_integer(hash_text(hash_text(hash, player->travel.layout), player->travel.room),
                     (uint64_t)player->selected);
    entry->number = player->room != NULL;
    entry->shares[1] = (struct share){KEY("members", player->room), 1u << player_index(player->id)};
    entry->shares[2] = (struct share){KEY("room of", player->id), hash_text(0, player->room)};
    return KEY("player", player->id);
}

static struct key vars_key(const struct fact_record *owner) {
    return KEY("vars", owner->player, owner->room, owner->object, owner->store);
}

static struct key enter_fact(const struct fact_record *fact, struct entry *entry) {
    entry->digest = var_digest(fact->name, (struct scalar){fact->value, fact->text});
    entry->number = llround(fact->value / FACT_UNIT);
    if (fact->kind == FACT_VAR) entry->shares[1] = (struct share){vars_key(fact), entry->digest};
    return fact_key(fact);
}

static struct key enter_timer(const struct timer_record *timer, struct entry *entry) {
    uint64_t hash = hash_text(hash_text((uint64_t)timer->due_ms, timer->actions), timer->player);
    hash = hash_text(hash_text(hash_text(hash, timer->object), timer->instance), timer->params);
    entry->digest =
        hash_integer(hash_integer(hash, (uint64_t)timer->repeat_ms), (uint64_t)timer->catch_up);
    const char *owner = timer->kind == TIMER_PLAYER ? timer->player : timer->room;
    return KEY("timer", owner, digit((int)timer->kind), timer->name);
}

/* The row of a thing that is loaded with its room, player or store. */
static struct key enter_loadable(const struct record *record, struct entry *entry) {
    *entry = (struct entry){.shares[0] = {KEY("loadable"), 1}};
    switch (record->kind) {
    case RECORD_INSTANCE: return enter_instance(&record->instance, entry);
    case RECORD_OBJECT: return enter_object(&record->object, entry);
    case RECORD_PLAYER: return enter_player(&record->player, entry);
    case RECORD_FACT: return enter_fact(&record->fact, entry);
    case RECORD_TIMER: return enter_timer(&record->timer, entry);
    default:
        entry->digest =
            hash_text(hash_text(record->room.seed, record->room.layout), record->room.group);
        entry->shares[1] = (struct share){KEY("layout", record->room.id, record->room.layout), 1};
        return KEY("room", record->room.id);
    }
}

/* A key whose receipt may have been pruned can rightly succeed, and be paid for, again. */
static void enter_receipt(const struct receipt_record *receipt) {
    struct key key = KEY("receipt", receipt->scope, receipt->key);
    const struct entry *before = books_get(key);
    uint64_t payments = before ? before->shares[0].amount : 0;
    if (!before || machine_now_ms() - before->number > RECEIPT_MS)
        payments += text_starts_with(receipt->key, PAID);
    books_put(key, &(struct entry){receipt->fingerprint,
                                   machine_now_ms(),
                                   {{KEY(PAID, receipt->scope), payments}}});
}

static void enter_circumstances(const struct player_record *player, bool deleted) {
    joins_check(player);
    bool camping = !deleted && model_is_of_layout(player->room, "camp");
    books_put(KEY("selected", player->id), &(struct entry){.number = player->selected});
    books_put(KEY("camping", player->id), camping ? &(struct entry){0} : NULL);
}

void model_record(const struct record *record) {
    record_count++;
    if (record->kind <= RECORD_TIMER) {
        struct entry entry;
        struct key key = enter_loadable(record, &entry);
        trace("%s %s as %016llx", record->deleted ? "deleted" : "saved", key.text,
              (unsigned long long)entry.digest);
        books_put(key, record->deleted ? NULL : &entry);
        if (record->kind == RECORD_INSTANCE) holdings_enter(&record->instance, !record->deleted);
        if (record->kind == RECORD_PLAYER) enter_circumstances(&record->player, record->deleted);
    } else if (record->kind == RECORD_LEDGER) {
        ledger_post(&record->ledger);
    } else if (record->kind == RECORD_MONEY) {
        money_post(&record->money);
    } else if (record->kind == RECORD_MEMBERSHIP) {
        joins_post(&record->membership);
    } else if (record->kind == RECORD_RECEIPT) {
        enter_receipt(&record->receipt);
    } else if (record->kind == RECORD_USE) {
        REQUIRE(!model_use_committed(record->use.id), SAFE_RETRY, "The use %s committed twice.",
                record->use.id);
        books_put(KEY("use", record->use.id), &(struct entry){0});
    } else if (record->kind == RECORD_REVISION) {
        books_put(KEY("revision"), &(struct entry){.number = record->revision.number});
        return;
    }
    records_add(&unchecked, record);
}

uint64_t model_record_count(void) {
    return record_count;
}

static int64_t whole_fact(struct fact_record fact) {
    return llround((double)books_number(fact_key(&fact)) * FACT_UNIT);
}

int64_t model_counter(const char *player, const char *name) {
    return whole_fact((struct fact_record){player, .kind = FACT_VAR, name});
}

int64_t model_store_counter(const char *address, const char *name) {
    return whole_fact((struct fact_record){.kind = FACT_VAR, name, .store = address});
}

int64_t model_balance(const char *player, const char *currency) {
    return whole_fact((struct fact_record){player, .kind = FACT_BALANCE, currency});
}

/* The content counts with variables: see content.json. */
void model_check_player(const char *player) {
    REQUIRE(model_counter(player, "begun") == model_counter(player, "ended"), ALL_OR_NOTHING,
            "Only a part of an action list was applied to %s.", player);
    int64_t rooms = model_counter(player, "joins") +
                    (int64_t)books_total(KEY("joins put off", player)) -
                    model_counter(player, "leaves");
    REQUIRE(rooms == books_number(KEY("player", player)) - model_is_camping(player), WIRED_ONCE,
            "%s has joined %lld times more than left.", player, (long long)rooms);
    REQUIRE((uint64_t)model_counter(player, PAID) == books_total(KEY(PAID, player)), SAFE_RETRY,
            "%s was paid %lld times for %llu keys.", player, (long long)model_counter(player, PAID),
            (unsigned long long)books_total(KEY(PAID, player)));
    money_check(player);
}

static void check_balance(const char *instance) {
    const struct entry *entry = books_get(KEY("instance", instance));
    ledger_check_count(instance, entry ? entry->number : 0);
}

static void check_instance(const struct instance_record *instance) {
    const struct location *at = &instance->location;
    const struct entry *entry = books_get(KEY("instance", instance->id));
    check_balance(instance->id);
    holdings_check(instance->id);
    if (!entry || entry->digest != instance_digest(instance)) return; /* A later record holds. */
    ledger_check_instance(instance);
    REQUIRE(books_total(slot_key(at)) == 1, ONE_PLACE, "Two instances are at %s.",
            slot_key(at).text);
    if (at->type == PLACE_ITEM || at->store) return;
    REQUIRE(at->player ? model_has_player(at->player) : model_has_object(at->room, at->object),
            ONE_PLACE, "%s is at %s, which is not there.", instance->id, slot_key(at).text);
}

static void check_object(const struct object_record *object) {
    if (model_has_object(object->room, object->id)) return;
    REQUIRE(!holdings_in(PLACE_GROUND, object->room, object->id)->count &&
                !holdings_in(PLACE_CONTAINER, object->room, object->id)->count,
            ONE_PLACE, "The object %s has gone, with an instance in it.", object->id);
}

static void check_line(const struct ledger_record *line) {
    check_balance(line->instance);
    if (line->other) check_balance(line->other);
    ledger_check_line(line);
    const struct instance_record *instance = holdings_find(line->instance);
    if (instance) ledger_check_instance(instance);
}

void model_check(void) {
    bool concerned[PLAYER_COUNT] = {0};
    EACH(const struct record, record, unchecked.list) {
        if (record->kind == RECORD_INSTANCE) check_instance(&record->instance);
        if (record->kind == RECORD_OBJECT) check_object(&record->object);
        if (record->kind == RECORD_LEDGER) check_line(&record->ledger);
        properties_hear_settled(record);
        const char *player = record->kind == RECORD_PLAYER    ? record->player.id
                             : record->kind == RECORD_FACT    ? record->fact.player
                             : record->kind == RECORD_MONEY   ? record->money.player
                             : record->kind == RECORD_RECEIPT ? record->receipt.scope
                                                              : NULL;
        if (player) concerned[player_index(player)] = true;
    }
    records_clear(&unchecked);
    for (int i = 0; i < PLAYER_COUNT; i++)
        if (concerned[i]) model_check_player(player_name(i));
}

void model_check_loaded(const struct record *record) {
    struct entry loaded;
    struct key key = enter_loadable(record, &loaded);
    const struct entry *known = books_get(key);
    REQUIRE(known && known->digest == loaded.digest, SAID_IS_SAVED,
            "On the disk, %s is not as it was saved.", key.text);
}

void model_overrule(const struct record *record, bool exists) {
    struct entry entry;
    struct key key = enter_loadable(record, &entry);
    books_put(key, exists ? &entry : NULL);
    if (record->kind == RECORD_INSTANCE) holdings_enter(&record->instance, exists);
}

uint64_t model_loadable_count(void) {
    return books_total(KEY("loadable"));
}

uint64_t model_scenery(const char *room) {
    return books_total(KEY("scenery", room));
}

uint64_t model_members(const char *room) {
    return books_total(KEY("members", room));
}

uint64_t model_var_digest(const struct fact_record *owner, const char *name) {
    struct fact_record var = {owner->player, owner->room, owner->object,
                              FACT_VAR,      name,        .store = owner->store};
    const struct entry *entry = books_get(fact_key(&var));
    return entry ? entry->digest : 0;
}

uint64_t model_vars_digest(const struct fact_record *owner) {
    return books_total(vars_key(owner));
}

int64_t model_counter_step(const struct record *record, const char *name) {
    const struct fact_record *fact = &record->fact;
    bool counts = record->kind == RECORD_FACT && !record->deleted && fact->kind == FACT_VAR &&
                  fact->player && text_equal(fact->name, name);
    return counts ? llround(fact->value) - model_counter(fact->player, name) : 0;
}

bool model_has_player(const char *player) {
    return books_get(KEY("player", player)) != NULL;
}

bool model_has_object(const char *room, const char *object) {
    return books_number(KEY("object", room, object));
}

bool model_is_camping(const char *player) {
    return books_get(KEY("camping", player)) != NULL;
}

bool model_has_way_back(const char *player, const char *layout) {
    return books_get(fact_key(&(struct fact_record){player, .kind = FACT_CAME_FROM, layout})) !=
           NULL;
}

int model_selected(const char *player) {
    return (int)books_number(KEY("selected", player));
}

bool model_has_effect(const char *player, const char *effect) {
    return books_get(fact_key(&(struct fact_record){player, .kind = FACT_EFFECT, effect})) != NULL;
}

int64_t model_cooldown_ms(const char *room, const char *object, const char *option) {
    return whole_fact((struct fact_record){NULL, room, object, FACT_COOLDOWN, option});
}

bool model_is_disabled(const char *room, const char *object) {
    return books_total(KEY("disabled", room, object));
}

bool model_is_of_layout(const char *room, const char *layout) {
    return books_total(KEY("layout", room, layout));
}

uint64_t model_room_digest(const char *player) {
    return books_number(KEY("player", player)) ? books_total(KEY("room of", player)) : 0;
}

bool model_use_committed(const char *use) {
    return books_get(KEY("use", use)) != NULL;
}

bool model_receipt(const char *player, const char *key, uint64_t *fingerprint) {
    const struct entry *entry = books_get(KEY("receipt", player, key));
    if (entry) *fingerprint = entry->digest;
    return entry != NULL;
}
