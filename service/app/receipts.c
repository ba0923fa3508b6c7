/* Idempotency keys on the game socket. A receipt is saved in the round of its effect. A filter in
 * memory says that a key is new, so the store is asked only about one that probably is not.
 * Without the filter, 1,024 players who drop and pick up flat out get 24% fewer operations done. */
#include "app/internal.h"

/* A filter that has doubled, to at least this size, is loaded again without the expired keys. */
enum { FILTER_RELOAD_MIN = 1 << 16, FILTER_CAPACITY_MIN = 16 };

struct keyed_use {
    char use[GENERATED_ID_SIZE];
    uint64_t fingerprint;
    int64_t at_ms;
    char key[IDEMPOTENCY_KEY_BYTES_MAX + 1];
};

/* The slot that holds the hash, or the empty one where it would go. 0 marks an empty slot. */
static uint32_t *filter_slot(const struct key_filter *filter, uint32_t hash) {
    size_t at = map_hash_integer(hash) & (filter->capacity - 1);
    while (filter->slots[at] && filter->slots[at] != hash) at = (at + 1) & (filter->capacity - 1);
    return &filter->slots[at];
}

static void filter_reserve(struct key_filter *filter, size_t count) {
    if (filter->slots && count * 4 <= filter->capacity * 3) return;
    struct key_filter old = *filter;
    for (filter->capacity = FILTER_CAPACITY_MIN; count * 4 > filter->capacity * 3;)
        filter->capacity *= 2;
    filter->slots = mem_alloc(filter->capacity * sizeof *filter->slots);
    for (size_t i = 0; old.slots && i < old.capacity; i++)
        if (old.slots[i]) *filter_slot(filter, old.slots[i]) = old.slots[i];
    free(old.slots);
}

static void filter_add(struct key_filter *filter, uint32_t hash) {
    filter_reserve(filter, ++filter->count);
    *filter_slot(filter, MAX(hash, 1)) = MAX(hash, 1);
}

static uint32_t key_hash(const char *key) {
    return MAX((uint32_t)hash_text(0, key), 1);
}

static bool read_key_hashes(struct store *store, struct round_read *read) {
    return store_load_key_hashes(store, read->subject, &read->hashes);
}

static bool filter_ready(struct player_handle *player) {
    struct key_filter *filter = &player->keys;
    struct needed_read hashes = {read_key_hashes, player->id};
    const struct round_read *read = queue_take_read(player, hashes);
    if (read) {
        free(filter->slots);
        *filter = (struct key_filter){.loaded_count = read->hashes.count};
        filter_reserve(filter, read->hashes.count);
        EACH(const uint32_t, hash, read->hashes) filter_add(filter, *hash);
    }
    if (filter->slots && filter->count < MAX(filter->loaded_count * 2, FILTER_RELOAD_MIN))
        return true;
    player->needed = hashes;
    return false;
}

static void replay(const struct player_handle *player, const char *answer, struct result *result) {
    cJSON *saved = json_parse(answer, strlen(answer), NULL);
    result->replayed = true;
    text_copy(result->object, sizeof result->object, json_text(saved, "object", ""));
    text_copy(result->use, sizeof result->use, json_text(saved, "use", ""));
    text_copy(result->cause, sizeof result->cause, json_text(saved, "cause", ""));
    result->committed = json_bool(saved, "committed", false);
    result->phase = PHASE_FINISHED;

    struct player_status status = world_player_status(player->in_world);
    if (text_equal(status.use, result->use))
        result->phase = status.phase;
    else if (result->use[0] && !json_bool(saved, "finished", false))
        text_copy(result->cause, sizeof result->cause, "restart");
    cJSON_Delete(saved);
}

static bool load_receipt(struct store *store, struct round_read *read) {
    return store_load_receipt(store, read->subject, read->detail, &read->records);
}

/* What that read found, or what has been made since. NULL if there is none. */
static const struct receipt_record *found_receipt(const struct app *app,
                                                  const struct round_read *read) {
    const struct records *unsaved = &app->filling->records;
    for (size_t i = unsaved->list.count; i-- > 0;) {
        const struct record *record = &unsaved->list.at[i];
        if (record->kind == RECORD_RECEIPT && text_equal(record->receipt.key, read->detail) &&
            text_equal(record->receipt.scope, read->subject))
            return &record->receipt;
    }
    return read->records.list.count ? &read->records.list.at->receipt : NULL;
}

static void receipt_done(struct app *app, struct round_read *read) {
    const struct receipt_record *found = found_receipt(app, read);
    /* The callback may save, which could move the filling round's records. */
    struct receipt_record copy = found ? *found : (struct receipt_record){0};
    read->found(read->context, found ? &copy : NULL);
}

void app_find_receipt(struct app *app, const char *scope, const char *key,
                      void (*found)(void *context, const struct receipt_record *receipt),
                      void *context) {
    rounds_read(app, (struct round_read){load_receipt, receipt_done, scope, key, .context = context,
                                         .found = found});
}

enum key_status receipts_check(struct app *app, struct player_handle *player,
                               const struct command *command, struct result *result) {
    if (!filter_ready(player)) return KEY_PENDING;
    if (!*filter_slot(&player->keys, key_hash(command->key))) return KEY_NEW;
    const struct round_read *read =
        queue_await_read(player, (struct needed_read){load_receipt, player->id, command->key});
    if (!read) return KEY_PENDING;
    const struct receipt_record *receipt = found_receipt(app, read);
    if (!receipt) return KEY_NEW;
    if (receipt->fingerprint == command->fingerprint)
        replay(player, receipt->answer, result);
    else
        refuse(&result->refusal, REASON_KEY_REUSED,
               "That idempotency key was used for another request.");
    return KEY_ANSWERED;
}

struct first_answer {
    const char *object, *use, *cause; /* Each NULL if it does not apply. */
    bool committed, finished;
};

static void save(struct app *app, struct receipt_record receipt, struct first_answer answer) {
    struct buffer *text = &app->receipt_text;
    struct writer writer = {.out = text};
    text->size = 0;
    write_object(&writer, NULL);
    write_optional_text(&writer, "object", answer.object);
    write_optional_text(&writer, "use", answer.use);
    write_optional_text(&writer, "cause", answer.cause);
    if (answer.committed) write_bool(&writer, "committed", true);
    if (answer.finished) write_bool(&writer, "finished", true);
    write_object_end(&writer);
    receipt.answer = buffer_text(text);
    app_save(app, &(struct record){.kind = RECORD_RECEIPT, .receipt = receipt});
}

static const char *unless_empty(const char *text) {
    return text[0] ? text : NULL;
}

void receipts_save(struct app *app, struct player_handle *player, const struct command *command,
                   const struct result *result) {
    bool finished = result->phase == PHASE_FINISHED;
    filter_add(&player->keys, key_hash(command->key));
    save(app,
         (struct receipt_record){player->id, command->key, command->fingerprint,
                                 .at_ms = app->now_ms},
         (struct first_answer){unless_empty(result->object), unless_empty(result->use),
                               unless_empty(result->cause), result->committed, finished});
    if (!result->use[0] || finished) return;

    struct keyed_use *keyed = player->keyed_use = mem_resize(player->keyed_use, sizeof *keyed);
    *keyed = (struct keyed_use){.fingerprint = command->fingerprint, .at_ms = app->now_ms};
    text_copy(keyed->use, sizeof keyed->use, result->use);
    text_copy(keyed->key, sizeof keyed->key, command->key);
}

void receipts_follow_use(struct app *app, struct player_handle *player,
                         const struct use_info *use) {
    struct keyed_use *keyed = player->keyed_use;
    bool finished = use->phase == PHASE_FINISHED;
    if (!keyed || !text_equal(keyed->use, use->id) || !(finished || use->phase == PHASE_COMMITTED))
        return;
    save(app,
         (struct receipt_record){player->id, keyed->key, keyed->fingerprint, .at_ms = keyed->at_ms},
         (struct first_answer){NULL, use->id, use->cause, use->committed, finished});
    if (!finished) return;
    free(keyed);
    player->keyed_use = NULL;
}

void receipts_forget(struct player_handle *player) {
    free(player->keys.slots);
    free(player->keyed_use);
    player->keys = (struct key_filter){0};
    player->keyed_use = NULL;
}
