/* Writing to the other nodes' admin ports. */
#include "admin/http/server.h"

void message_begin(struct message *message, const char *type, int64_t serial) {
    *message = (struct message){.writer.out = &message->bytes};
    write_object(&message->writer, NULL);
    write_text(&message->writer, "type", type);
    write_integer(&message->writer, "serial", serial);
}

static void end_fields(struct message *message) {
    write_object_end(&message->writer);
    buffer_add_byte(&message->bytes, '\n');
}

static void send_to(struct admin *admin, int64_t node, const struct message *message) {
    peers_send(admin->options.peers, node, PEER_ADMIN, message->bytes.bytes, message->bytes.size);
}

void message_send(struct admin *admin, int64_t node, struct message *message, const char *payload,
                  size_t size) {
    end_fields(message);
    buffer_add(&message->bytes, payload, size);
    send_to(admin, node, message);
    buffer_free(&message->bytes);
}

bool node_is_live_peer(const struct admin *admin, const struct node_record *node) {
    return node->id != app_node(admin->app) && !node->expired;
}

void message_broadcast(struct admin *admin, struct message *message) {
    end_fields(message);
    node_list nodes = app_nodes(admin->app);
    EACH(const struct node_record, node, nodes)
        if (node_is_live_peer(admin, node)) send_to(admin, node->id, message);
    buffer_free(&message->bytes);
}
