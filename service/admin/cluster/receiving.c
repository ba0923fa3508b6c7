/* Reading what the other nodes' admin ports send. */
#include "admin/http/server.h"
#include "base/text.h"

static const struct {
    const char *type;
    message_handler *take;
} handlers[] = {
    {"changed", following_take_nudge}, {"guess", guess_limits_take_guess},
    {"erasure", live_take_erasure},    {"question", gather_take_question},
    {"answer", gather_take_answer},    {"ping", relayed_take_ping},
    {"pong", relay_take_pong},         {"request", relayed_take_request},
    {"reply", relay_take_reply},       {"entries", relay_take_entries},
    {"cancel", relayed_take_cancel},
};

static struct admin *admin_of(struct peer_listener *listener) {
    return CONTAINER_OF(listener, struct admin, cluster.listener);
}

/* A type that is not known is a later release's, and is passed over. */
static void on_received(struct peer_listener *listener, int64_t node, const char *bytes,
                        size_t size) {
    const char *newline = memchr(bytes, '\n', size);
    if (!newline) return;
    size_t fields_size = (size_t)(newline - bytes);
    cJSON *fields = json_parse(bytes, fields_size, NULL);
    struct received message = {node, json_integer(fields, "serial", 0), fields, newline + 1,
                               size - fields_size - 1};
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (text_equal(handlers[i].type, json_text(fields, "type", NULL)))
            handlers[i].take(admin_of(listener), &message);
    cJSON_Delete(fields);
}

static void on_lost(struct peer_listener *listener, int64_t node) {
    relay_lost(admin_of(listener), node);
    relayed_lost(admin_of(listener), node);
    gather_lost(admin_of(listener), node);
}

void receiving_start(struct admin *admin) {
    admin->cluster.listener = (struct peer_listener){on_received, on_lost};
    peers_listen(admin->options.peers, PEER_ADMIN, &admin->cluster.listener);
}

void receiving_stop(struct admin *admin) {
    peers_listen(admin->options.peers, PEER_ADMIN, NULL);
}
