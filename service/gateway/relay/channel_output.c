/* Takes a channel's output from its outbox to the link, as a socket's is taken to the socket. */
#include "gateway/relay/internal.h"

/* How much may be queued on a link before more waits in the outboxes, where it is shared and stale
 * poses are dropped. Snapshots stop first, so that replies do not wait behind many of them. */
enum { LINK_BYTES_FOR_LONG = 1024 * 1024, LINK_BYTES_FOR_SHORT = 8 * 1024 * 1024 };

/* Such a message is the record's kind, and then its body. */
static message_vec for_front(struct gateway *gateway, enum relay_kind kind, struct bytes body) {
    struct buffer *text = &gateway->frame;
    text->size = 0;
    buffer_add_byte(text, (char)kind);
    buffer_add(text, body.at, body.size);
    messages_set(&gateway->messages, &gateway->pool, text->bytes, text->size)->for_front = true;
    return gateway->messages;
}

void channel_tell(struct relay_channel *channel, enum relay_kind kind, struct bytes body,
                  uint64_t round) {
    struct connection *connection = &channel->connection;
    if (connection->stage != STAGE_OPEN) return;
    outbox_add(&connection->outbox, for_front(connection->gateway, kind, body), round,
               app_saved_round(connection->gateway->app));
}

message_vec channel_ending(struct gateway *gateway, enum closing reason, const char *message) {
    struct buffer *text = relay_scratch(gateway->relay);
    encode_closing(text, closing_names[reason], message);
    return for_front(gateway, RELAY_END, bytes_in(text));
}

bool channel_send(struct connection *connection) {
    struct relay_channel *channel = CONTAINER_OF(connection, struct relay_channel, connection);
    struct gateway *gateway = connection->gateway;
    size_t limit =
        connection->outbox.size > BACKLOG_FREE_BYTES ? LINK_BYTES_FOR_LONG : LINK_BYTES_FOR_SHORT;
    while (outbox_has_released(&connection->outbox, gateway->saved)) {
        if (peers_queued_bytes(gateway->relay->peers, channel->remote->node) > limit) return false;
        const struct message *first = outbox_first(&connection->outbox);
        bool is_record = first->for_front, binary = first->binary;
        struct buffer *run = &gateway->frame;
        run->size = 0;
        outbox_take_run(&connection->outbox, gateway->saved, run);
        struct relay_record record = {binary ? RELAY_BINARY : RELAY_TEXT, channel->id,
                                      bytes_in(run)};
        if (is_record)
            record = (struct relay_record){
                (uint8_t)*run->bytes, channel->id, {run->bytes + 1, run->size - 1}};
        remote_send(channel->remote, record);
    }
    return true;
}
