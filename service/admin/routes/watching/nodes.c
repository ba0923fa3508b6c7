/* The nodes of a cluster. What each owns is a plain query. */
#include "admin/routes/routes.h"

static const char *state_of(const struct node_record *node) {
    return node->expired ? "silent" : node->draining ? "draining" : "ready";
}

/* There are few, so they are one page. */
void handle_list_nodes(struct request *request) {
    struct writer *writer = &request->writer;
    node_list nodes = app_nodes(request->admin->app);
    reply_page_begin(request);
    EACH(const struct node_record, node, nodes) {
        write_object(writer, NULL);
        write_integer(writer, "id", node->id);
        write_text(writer, "peer", node->peer);
        write_text(writer, "version", node->version);
        write_integer(writer, "started_ms", node->started_ms);
        write_text(writer, "state", state_of(node));
        write_integer(writer, "load_pct", node->load_pct);
        write_integer(writer, "rooms", node->rooms);
        write_integer(writer, "players", node->players);
        write_integer(writer, "revision", node->content_seen);
        write_object_end(writer);
    }
    reply_page_end(request, NULL);
}
