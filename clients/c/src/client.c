/* A client's life, its steps, and the queue of events. */
#include "client.h"

#include <assert.h>
#include <stdlib.h>

enum { MEMORY_MAX_BYTES = 512 << 20, AWAKE_STEP_MS_MAX = 1000 };

static void *default_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static bool is_given(const char *text) {
    return text && *text;
}

static bool has_scheme(const char *url, const char *scheme) {
    for (; *scheme; url++, scheme++)
        if (*url != *scheme && !(*scheme >= 'a' && *url == *scheme - 'a' + 'A')) return false;
    return true;
}

static const char *problem_in(const struct latch_options *options) {
    const struct latch_socket *socket = &options->socket;
    if (!options->url || !(has_scheme(options->url, "ws://") || has_scheme(options->url, "wss://")))
        return "`url` must be ws:// or wss://.";
    if (!is_given(options->token) && (options->host || is_given(options->link_guest)))
        return "`host` and `link_guest` need a `token`.";
    if (!is_given(options->token) && !is_given(options->guest))
        return "Give a `token` or a `guest` name.";
    if (!socket->open || !socket->send || !socket->close)
        return "`socket` needs `open`, `send` and `close`.";
    if (!options->allocator.allocate != !options->allocator.release)
        return "`allocator` needs both `allocate` and `release`.";
    if (options->move_interval_ms < 0 || options->request_timeout_ms < 0 ||
        options->silence_ms < 0 || options->reconnect_min_ms < 0 || options->reconnect_max_ms < 0)
        return "A time must not be negative.";
    return NULL;
}

static struct latch_options with_defaults(struct latch_options options) {
    options.url = options.token = options.guest = options.link_guest = options.saved_content = NULL;
    if (!options.allocator.allocate)
        options.allocator = (struct latch_allocator){default_allocate, default_release, NULL};
    if (!options.memory_max_bytes) options.memory_max_bytes = MEMORY_MAX_BYTES;
    if (!options.move_interval_ms) options.move_interval_ms = 100;
    if (!options.request_timeout_ms) options.request_timeout_ms = 15000;
    if (!options.silence_ms) options.silence_ms = 10000;
    if (!options.reconnect_min_ms) options.reconnect_min_ms = 250;
    if (!options.reconnect_max_ms) options.reconnect_max_ms = 5000;
    return options;
}

static char *copy_if_given(struct latch_heap *heap, const char *text) {
    return is_given(text) ? latch_duplicate(heap, text) : NULL;
}

static struct latch_client *create(const struct latch_options *given) {
    struct latch_options options = with_defaults(*given);
    struct latch_heap first = {.allocator = options.allocator, .limit = options.memory_max_bytes};
    struct latch_client *client = latch_allocate(&first, sizeof *client);
    if (!client) return NULL;
    struct latch_heap *heap = &client->heap;
    *heap = first;
    heap->hash_seed = latch_mix(options.seed ^ (uintptr_t)client);
    client->options = options;
    list_init(&client->notices);
    list_init(&client->requests);
    list_init(&client->unsettled);
    list_init(&client->moving);
    client->connection = (struct connection){
        .url = copy_if_given(heap, given->url),
        .token = copy_if_given(heap, given->token),
        .guest = copy_if_given(heap, given->guest),
        .guest_to_link = copy_if_given(heap, given->link_guest),
        .decoder.heap = heap,
        .outbox.frames.heap = heap,
        .moves_at_ms = INT64_MIN,
        .random = latch_mix(heap->hash_seed),
    };
    if (!options.host) latch_player_create(client, NULL);
    if (given->saved_content) latch_content_load(client, given->saved_content);
    if (!heap->failed) return client;
    latch_destroy(client);
    return NULL;
}

struct latch_client *latch_create(const struct latch_options *options, const char **problem) {
    const char *why = problem_in(options);
    struct latch_client *client = why ? NULL : create(options);
    if (problem) *problem = why || client ? why : "Memory has run out.";
    return client;
}

static void free_client(struct latch_client *client) {
    struct latch_heap *heap = &client->heap;
    const struct connection *connection = &client->connection;
    while (client->players.count) latch_player_retire(client->players.entries[0].value);
    const struct latch_map *maps[] = {&client->players, &client->rooms, &client->requests_by_id,
                                      &client->content.items, &client->content.interactables};
    for (size_t i = 0; i < COUNT_OF(maps); i++) latch_map_retire(heap, maps[i]);
    const char *texts[] = {connection->url, connection->token, connection->guest,
                           connection->guest_token, connection->guest_to_link};
    for (size_t i = 0; i < COUNT_OF(texts); i++) latch_free(heap, texts[i]);
    latch_sweep(heap);
    struct latch_heap last = *heap;
    latch_free(&last, client);
    assert(last.used == 0);
}

/* From a callback, the step that is running does the freeing. */
void latch_destroy(struct latch_client *client) {
    if (!client) return;
    latch_disconnect(client);
    client->destroyed = true;
    if (!client->stepping) free_client(client);
}

size_t latch_memory_bytes(const struct latch_client *client) {
    return client->heap.used;
}

void latch_queue(struct latch_client *client, struct notice *notice, struct latch_event event) {
    notice->event = event;
    list_append(&client->notices, &notice->link);
}

void latch_emit(struct latch_client *client, struct latch_event event) {
    struct notice *notice = latch_allocate(&client->heap, sizeof *notice);
    if (notice) latch_queue(client, notice, event);
    latch_retire(&client->heap, notice);
}

void latch_tell(struct player *player, struct latch_event event) {
    event.player = &player->api;
    latch_emit(player->api.client, event);
}

void latch_tell_listeners(struct latch_client *client, struct latch_event event) {
    for (size_t i = 0; i < client->players.count; i++) {
        struct player *player = client->players.entries[i].value;
        if (player->listening) latch_tell(player, event);
    }
}

const char *latch_lend_text(struct latch_client *client, const char *text) {
    char *copy = text ? latch_duplicate(&client->heap, text) : NULL;
    latch_retire(&client->heap, copy);
    return copy;
}

void latch_raise_events(struct latch_client *client) {
    const struct latch_options *options = &client->options;
    while (!list_is_empty(&client->notices)) {
        struct notice *notice = CONTAINER_OF(client->notices.next, struct notice, link);
        list_remove(&notice->link);
        if (options->on_event && !client->destroyed)
            options->on_event(options->user, &notice->event);
        /* The game has freed it, and a FOCUS that follows may name the handle as `previous`. */
        if (notice->event.type == LATCH_EVENT_EXIT) notice->event.handle->user = NULL;
    }
}

/* Until nothing is left to do, since the game may answer an event with a request. */
static void settle(struct latch_client *client) {
    latch_raise_events(client);
    while (!list_is_empty(&client->unsettled) && !client->destroyed) {
        latch_player_settle(CONTAINER_OF(client->unsettled.next, struct player, unsettled));
        latch_raise_events(client);
    }
}

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static void begin_step(struct latch_client *client, int64_t now_ms) {
    assert(!client->stepping && "A callback must not call latch_tick() or latch_receive_*().");
    client->stepping = true;
    /* What the server sent during a hitch is still in the socket, so no one gap may use up a
     * deadline. */
    int64_t shortest_ms = smaller(client->options.silence_ms, client->options.request_timeout_ms);
    int64_t step_ms_max = smaller(AWAKE_STEP_MS_MAX, shortest_ms / 4 + 1);
    /* An engine's clock may start again with each level, which must not put off moves and retries.
     */
    int64_t elapsed_ms =
        client->has_time && now_ms > client->given_ms ? now_ms - client->given_ms : 0;
    client->awake_ms += smaller(elapsed_ms, step_ms_max);
    client->now_ms = client->has_time ? client->now_ms + elapsed_ms : now_ms;
    client->given_ms = now_ms;
    client->has_time = true;
    settle(client);
}

static void end_step(struct latch_client *client) {
    static const struct latch_error out_of_memory = {
        .reason = LATCH_REASON_OUT_OF_MEMORY,
        .message = "The allocator failed, or `memory_max_bytes` was reached."};
    settle(client);
    latch_connection_flush(client);
    if (client->heap.failed) {
        latch_outbox_clear(&client->connection.outbox);
        client->heap.failed = false;
        latch_connection_close(client, &out_of_memory, &client->out_of_memory);
        settle(client);
        /* If the game has connected again and memory is still short, the next step says so. */
        if (client->connection.status == LATCH_CLOSED) client->heap.failed = false;
    }
    latch_sweep(&client->heap);
    client->stepping = false;
    if (client->destroyed) free_client(client);
}

void latch_tick(struct latch_client *client, int64_t now_ms) {
    begin_step(client, now_ms);
    latch_connection_tick(client);
    latch_requests_expire(client);
    end_step(client);
}

static void receive(struct latch_client *client, int64_t now_ms, const void *frame, size_t size,
                    bool binary) {
    begin_step(client, now_ms);
    latch_connection_receive(client, frame, size, binary);
    end_step(client);
}

void latch_receive_text(struct latch_client *client, int64_t now_ms, const char *text,
                        size_t size) {
    receive(client, now_ms, text, size, false);
}

void latch_receive_binary(struct latch_client *client, int64_t now_ms, const void *bytes,
                          size_t size) {
    receive(client, now_ms, bytes, size, true);
}
