#include "simulator/retries.h"

#include "base/hash.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/machine.h"
#include "simulator/model/books.h"
#include "simulator/model/model.h"
#include "simulator/run.h"

enum { RETRY_WITHIN_MS = RECEIPT_MS / 4, REMEMBERED = 4 };

static struct sent {
    struct command command; /* Its `actions` outlive the run. */
    struct arena arena;
    int64_t at_ms;
} sent[PLAYER_COUNT][REMEMBERED];

static uint64_t keys_made;

void retries_send(struct connection *connection, struct command command, const char *prefix) {
    struct sent *slot = &PICK(sent[player_index(command.player)]);
    char key[IDEMPOTENCY_KEY_BYTES_MAX];
    text_format(key, sizeof key, "%s%llu@%lld", prefix, (unsigned long long)++keys_made,
                (long long)machine_now_ms());
    const cJSON *actions = command.actions;
    command.actions = NULL;
    command.key = key;
    command.fingerprint = keys_made;
    slot->command.actions = NULL;
    command_free_copy(&slot->command);
    arena_reset(&slot->arena);
    slot->command = command_copy(&command, &slot->arena);
    slot->command.actions = actions;
    slot->at_ms = machine_now_ms();
    connection_send(connection, slot->command);
}

void retries_perhaps_send(struct connection *connection, struct command command) {
    if (chance(25))
        retries_send(connection, command, "key");
    else
        connection_send(connection, command);
}

void retries_repeat(struct connection *connection, int player) {
    const struct sent *slot = &PICK(sent[player]);
    struct command command = slot->command;
    if (machine_now_ms() - slot->at_ms > RETRY_WITHIN_MS) return;
    if (command.type == COMMAND_ACT && connection->client.kind != CLIENT_HOST) return;
    if (chance(10)) command.fingerprint = ~command.fingerprint;
    connection_send(connection, command);
}

static void check_replayed_use(const struct command *command, const struct result *result) {
    const struct claim *claim = claim_of(player_index(command->player));
    bool running = claim && text_equal(claim->use, result->use);
    REQUIRE(result->committed == model_use_committed(result->use) &&
                running == (result->phase != PHASE_FINISHED),
            SAFE_RETRY, "The replay of %s is not the truth about its use.", command->key);
    if (text_equal(result->cause, "restart"))
        census_add("Keys", "replayed for a use that a restart ended");
}

void retries_check_reply(const struct command *command, const struct result *result) {
    /* A retry may wait so long for the store that its receipt is pruned. Its key tells its age. */
    if (machine_now_ms() - strtoll(strchr(command->key, '@') + 1, NULL, 10) >= RECEIPT_MS) return;
    enum reason reason = result->refusal.reason;
    uint64_t fingerprint = 0, answer = hash_text(hash_text(0, result->use), result->object);
    bool known = model_receipt(command->player, command->key, &fingerprint);
    bool reused = known && fingerprint != command->fingerprint;
    REQUIRE(reused == (reason == REASON_KEY_REUSED) && (reused || known == !reason), SAFE_RETRY,
            "The key %s has %s receipt, and the answer was '%s'.", command->key,
            reused  ? "another request's"
            : known ? "a"
                    : "no",
            reason ? reason_names[reason] : "ok");
    census_add("Keys", reused             ? "reused"
                       : reason           ? "refused"
                       : result->replayed ? "replayed"
                                          : "first success");
    if (reason) return;

    struct key key = KEY("answer", command->player, command->key);
    const struct entry *first = books_get(key);
    REQUIRE(!first || (result->replayed && first->digest == answer), SAFE_RETRY,
            "The key %s succeeded twice.", command->key);
    if (!first) books_put(key, &(struct entry){answer});
    if (result->replayed && result->use[0]) check_replayed_use(command, result);
}

void retries_clear(void) {
    keys_made = 0;
    for (size_t player = 0; player < PLAYER_COUNT; player++)
        for (size_t i = 0; i < REMEMBERED; i++) sent[player][i].at_ms = 0;
}
