/* Keeps each client's content up to date, from whichever revision it says that it has. */
#include "base/hash.h"
#include "gateway/internal.h"

static void encode(struct gateway *gateway, bool compact, size_t edition, message_vec *messages) {
    encode_content(&gateway->lines, app_catalogue(gateway->app), &gateway->content_history,
                   edition);
    connection_take_lines(gateway, compact, messages);
    /* Too large to keep as scratch. */
    buffer_free(&gateway->lines);
    buffer_free(&gateway->compact.records);
}

static message_vec content_since(struct gateway *gateway, bool compact, size_t edition) {
    if (!edition) {
        if (!gateway->content[compact].count)
            encode(gateway, compact, 0, &gateway->content[compact]);
        return gateway->content[compact];
    }
    int64_t now_ms = gateway_now_ms(gateway);
    uint64_t key = hash_integer(hash_text(compact, "content"),
                                (uint64_t)gateway->content_history.digests.count << 32 | edition);
    const message_vec *kept = reusable_find(&gateway->reusables, key, now_ms);
    if (kept) return *kept;
    encode(gateway, compact, edition, &gateway->messages);
    return reusable_keep(&gateway->reusables, key, &gateway->messages, now_ms);
}

void content_output_start(struct connection *connection, size_t edition) {
    struct gateway *gateway = connection->gateway;
    backlog_add(connection, content_since(gateway, connection->compact, edition),
                app_pending_round(gateway->app));
    connection->has_content = true;
}

void content_output_changed(struct observer *observer, const struct catalogue *previous) {
    struct gateway *gateway = CONTAINER_OF(observer, struct gateway, observer);
    size_t edition = gateway->content_history.digests.count;
    content_history_add(&gateway->content_history, app_catalogue(gateway->app), previous);
    for (size_t i = 0; i < COUNT_OF(gateway->content); i++) messages_clear(&gateway->content[i]);
    struct connection *connection;
    TAILQ_FOREACH(connection, &gateway->all, in_all) {
        if (!connection->has_content) continue;
        content_output_start(connection, edition);
        connection_make_due(connection, app_pending_round(gateway->app));
    }
}
