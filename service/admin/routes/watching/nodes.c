/* The nodes of a cluster, and what each owns. */
#include "admin/routes/routes.h"
#include "base/text.h"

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

void handle_list_leases(struct request *request) {
    struct query *query = &request->query_task.query;
    if (!query_from_request(request, QUERY_LEASES) ||
        !parameter_integer(request, "node", 1, INT64_MAX, &query->node))
        return;
    query->lease_kind = parameter_text(request, "kind");
    if (query->lease_kind && text_index(lease_kind_names, LEASE_KIND_COUNT, query->lease_kind) < 0)
        reply_error(request, REASON_BAD_REQUEST,
                    "kind must be group, room, player, store, key or job.");
    else if (query->id && !query->lease_kind)
        reply_error(request, REASON_BAD_REQUEST, "An id needs its kind too.");
    else if (app_node(request->admin->app))
        query_ask(request, query_reply);
    else
        query_reply(request);
}
