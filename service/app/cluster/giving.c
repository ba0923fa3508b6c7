/* Giving other nodes what they have asked for, and everything when draining. */
#include "app/internal.h"

enum {
    WISH_KEPT_MS = 500, /* Its node asks again, if it still wants it. */
    DRAIN_EVERY_MS = 20,
    DRAIN_RECORDS_AT_ONCE = 200,
};

void giving_note_wish(struct app *app, int64_t node, enum lease_kind kind, const char *id) {
    EACH(struct lease_wish, wish, app->node.wishes)
        if (wish->node == node && wish->kind == kind && text_equal(wish->id, id)) return;
    VEC_PUSH(app->node.wishes, (struct lease_wish){kind, mem_text(id), node, app->now_ms});
    app->turn_wanted = true;
}

/* Two nodes that each hold one of two stores, and need both, would swap them for ever. So a node
 * keeps the one with the lesser address while it waits for the other. */
static bool is_kept_for_another(const struct app *app, const struct command_queue *queue) {
    if (queue->kind != LEASE_STORE) return false;
    const struct store_handle *store = CONTAINER_OF(queue, struct store_handle, queue);
    const struct command_queue *other = leases_find(app, LEASE_STORE, store->needed_with);
    return other && (other->reading || other->asked);
}

static void tell_given(struct app *app, struct round_read *read) {
    leases_send(app, read->node, "given", read->lease.kind, read->subject);
}

/* False if it has to wait. Those who asked later are told too, and ask the new holder. */
static bool grant(struct app *app, const struct lease_wish *wish) {
    struct command_queue *queue = leases_find(app, wish->kind, wish->id);
    bool is_late = app->now_ms - wish->since_ms >= WISH_KEPT_MS;
    if (!queue) return true;
    if (!queue->leased && queue->reading) return is_late;
    if (queue->leased && !is_late && is_kept_for_another(app, queue)) return false;
    if (queue->leased) {
        if (!moves_give(app, queue, wish->node)) return is_late;
        queue->given_round = app_pending_round(app);
    }
    if (queue->given_round > app->saved)
        rounds_read(app, (struct round_read){NULL, tell_given, wish->id, .node = wish->node,
                                             .lease.kind = wish->kind});
    return true;
}

static void grant_wishes(struct app *app) {
    size_t kept = 0;
    EACH(struct lease_wish, wish, app->node.wishes) {
        if (grant(app, wish))
            free(wish->id);
        else
            app->node.wishes.at[kept++] = *wish;
    }
    app->node.wishes.count = kept;
}

void app_drain(struct app *app) {
    if (!app->node.id || app->node.draining) return;
    app->node.draining = true;
    app_renew(app);
}

void app_stop_draining(struct app *app) {
    app->node.draining = false;
    app_renew(app);
}

void giving_leave_deferred(struct app *app) {
    if (!app->node.draining || app->saving || !node_has_peer_for_work(app)) return;
    EACH(struct round_read *, read, app->node.deferred) {
        leases_release_unused(app, *read);
        (*read)->lease.holder = node_for_new_work(app);
    }
}

static struct command_queue *first_leased(const struct map *handles) {
    MAP_EACH(struct command_queue, queue, handles)
        if (queue->leased) return queue;
    return NULL;
}

bool app_drained(const struct app *app) {
    return !node_has_peer_for_work(app) ||
           (!first_leased(&app->rooms) && !first_leased(&app->players) &&
            app_saved_round(app) >= app->node.drained_round);
}

/* Stores go to whoever next asks, and the rest of the leases end with the node. */
static void drain_some(struct app *app) {
    size_t until = app->filling->records.list.count + DRAIN_RECORDS_AT_ONCE;
    const struct map *kinds[] = {&app->rooms, &app->players};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        MAP_EACH(struct command_queue, queue, kinds[i]) {
            if (app->filling->records.list.count >= until) return;
            if (queue->leased && moves_give(app, queue, node_for_new_work(app)))
                app->node.drained_round = app_pending_round(app);
        }
    }
}

int64_t giving_turn(struct app *app) {
    struct node_state *node = &app->node;
    if (!leases_may_release(app)) return NEVER_MS; /* The round's return ends the sleep. */
    grant_wishes(app);
    int64_t wake_ms = node->wishes.count ? app->now_ms + ASK_AGAIN_MS : NEVER_MS;
    if (!node->draining || app->winding_down || !node_has_peer_for_work(app)) return wake_ms;
    if (app->now_ms >= node->drain_ms) {
        node->drain_ms = app->now_ms + DRAIN_EVERY_MS;
        drain_some(app);
    }
    return MIN(wake_ms, node->drain_ms);
}
