/* This node's place in the cluster: renewing it, watching the others, and taking over from the
 * dead. */
#include "app/internal.h"

enum {
    BUSY_PCT = 70,
    CLOCK_SLEW_MS =
        10, /* For each report: how fast the game's clock is held back, if it is ahead. */
};

static int64_t steady_ms(const struct app *app) {
    return app->runtime->now_ms(app->runtime);
}

int64_t app_node(const struct app *app) {
    return app->node.id;
}

node_list app_nodes(const struct app *app) {
    return (node_list){app->node.all.at, app->node.all.count};
}

const struct node_record *app_find_node(const struct app *app, int64_t id) {
    EACH(const struct node_record, node, app->node.all)
        if (node->id == id) return node;
    return NULL;
}

struct cluster_news app_news(const struct app *app) {
    return app->node.news;
}

void app_set_access_seen(struct app *app, int64_t version) {
    app->node.access_seen = version;
}

void app_renew(struct app *app) {
    app->node.renewal_due = app->node.id != 0;
    app->turn_wanted = true;
}

enum node_health app_health(const struct app *app) {
    int64_t silent_ms = app->node.id ? steady_ms(app) - app->node.acknowledged_ms : 0;
    return silent_ms >= NODE_ISOLATED_MS ? NODE_ISOLATED
           : silent_ms >= NODE_TRUST_MS  ? NODE_LAPSED
           : app->node.draining          ? NODE_DRAINING
                                         : NODE_READY;
}

void app_set_messenger(struct app *app, struct messenger *messenger) {
    app->node.messenger = messenger;
}

void node_send(struct app *app, int64_t node, struct writer *message) {
    write_object_end(message);
    struct messenger *messenger = app->node.messenger;
    if (messenger) messenger->send(messenger, node, message->out->bytes, message->out->size);
    buffer_free(message->out);
}

static bool takes_work(const struct app *app, const struct node_record *node) {
    return node->id != app->node.id && !node->draining && !node->expired;
}

static const struct node_record *pick_at_random(struct app *app) {
    size_t count = 0;
    EACH(const struct node_record, node, app->node.all) count += takes_work(app, node);
    size_t index = count ? hash_integer(app->config.seed, ++app->node.picks) % count : 0;
    EACH(const struct node_record, node, app->node.all)
        if (takes_work(app, node) && !index--) return node;
    return NULL;
}

bool node_has_peer_for_work(const struct app *app) {
    EACH(const struct node_record, node, app->node.all)
        if (takes_work(app, node)) return true;
    return false;
}

/* The idlest of all would be chosen by every node at once, on news that is a second old. */
int64_t node_for_new_work(struct app *app) {
    if (!app->node.draining && app->node.load_pct < BUSY_PCT) return 0;
    const struct node_record *one = pick_at_random(app), *other = pick_at_random(app);
    if (!one || !other) return 0;
    const struct node_record *idler = one->load_pct <= other->load_pct ? one : other;
    return app->node.draining || idler->load_pct < BUSY_PCT ? idler->id : 0;
}

static bool read_nodes(struct store *store, struct round_read *read) {
    return store_load_nodes(store, &read->records);
}

static bool take_over(struct store *store, struct round_read *read) {
    return store_take_over(store, read->node) && read_nodes(store, read);
}

static void take_in_nodes(struct app *app, struct round_read *read) {
    struct node_state *self = &app->node;
    size_t still_there = 0;
    EACH(const struct record, record, read->records.list)
        still_there += app_find_node(app, record->node.id) != NULL;
    self->lost_a_node |= still_there < self->all.count;
    struct records old = self->records;
    self->records = read->records;
    read->records = old;
    self->all.count = 0;
    EACH(const struct record, record, self->records.list) VEC_PUSH(self->all, record->node);
    self->news_changed = true;
}

static void taken_over(struct app *app, struct round_read *read) {
    take_in_nodes(app, read);
    if (!app_find_node(app, read->node))
        log_line(LOG_WARN, "node_taken_over", "Node %lld stopped saving, so its leases are free",
                 (long long)read->node);
}

static void nodes_read(struct app *app, struct round_read *read) {
    app->node.reading_nodes = false;
    take_in_nodes(app, read);
    /* After an outage of the database, every node gets time to connect again. */
    if (app_health(app) >= NODE_LAPSED ||
        steady_ms(app) - app->node.steady_since_ms < NODE_EXPIRY_MS)
        return;
    EACH(const struct node_record, node, app->node.all)
        if (node->expired && node->id != app->node.id)
            rounds_read(app, (struct round_read){take_over, taken_over, .node = node->id});
}

void app_refresh_nodes(struct app *app) {
    if (!app->node.id || app->node.reading_nodes) return;
    app->node.reading_nodes = true;
    rounds_read(app, (struct round_read){read_nodes, nodes_read});
}

void node_start(struct app *app) {
    struct node_state *self = &app->node;
    self->id = store_node(app->config.store);
    if (!self->id) return;
    self->news = store_news(app->config.store);
    self->acknowledged_ms = self->steady_since_ms = self->reported_ms = steady_ms(app);
    self->clock_offset_ms = self->news.clock_ms - steady_ms(app);
}

/* The database's clock was read between the round's leaving and its return. */
static void follow_clock(struct app *app, int64_t sent_ms) {
    struct node_state *self = &app->node;
    int64_t behind_ms = self->news.clock_ms - (steady_ms(app) + self->clock_offset_ms),
            ahead_ms = sent_ms + self->clock_offset_ms - self->news.clock_ms;
    if (behind_ms > 0) self->clock_offset_ms += behind_ms;
    if (ahead_ms > 0) self->clock_offset_ms -= MIN(ahead_ms, CLOCK_SLEW_MS);
}

static void renewed(struct app *app, struct round_read *read) {
    follow_clock(app, read->from_ms);
}

static void save_own_record(struct app *app) {
    struct node_state *self = &app->node;
    self->renewal_due = false;
    if (self->renewal_round == app->sealed + 1 && app_health(app) >= NODE_LAPSED) return;
    self->renewal_round = app->sealed + 1;
    struct app_stats stats = app_stats(app);
    app_save(app, &(struct record){RECORD_NODE, .node = {
                                                    .id = self->id,
                                                    .draining = self->draining,
                                                    .load_pct = self->load_pct,
                                                    .rooms = (int64_t)stats.rooms_loaded,
                                                    .players = (int64_t)stats.players_online,
                                                    .content_seen = app->config.catalogue->revision,
                                                    .access_seen = self->access_seen,
                                                }});
    rounds_hurry(app);
}

static void report(struct app *app, int64_t now_ms) {
    struct node_state *self = &app->node;
    int64_t cpu_ms = app->runtime->cpu_ms ? app->runtime->cpu_ms(app->runtime) : 0;
    if (self->report_ms)
        self->load_pct = (int)MIN(100, 100 * (cpu_ms - self->reported_cpu_ms) /
                                           MAX(1, now_ms - self->reported_ms));
    self->reported_cpu_ms = cpu_ms;
    self->reported_ms = now_ms;
    self->report_ms = now_ms + NODE_RENEW_MS;
    self->renewal_due = true;
    if (!self->reading_nodes)
        rounds_read(app, (struct round_read){.done = renewed, .from_ms = now_ms});
    app_refresh_nodes(app);
}

static void note_health(struct app *app) {
    enum node_health was = app->node.health, is = app->node.health = app_health(app);
    if (was < NODE_LAPSED && is >= NODE_LAPSED)
        log_line(
            LOG_WARN, "node_lapsed",
            "The database has saved nothing for %d s, so this node answers nothing until it does",
            NODE_TRUST_MS / 1000);
    if (was >= NODE_LAPSED && is < NODE_LAPSED)
        log_line(LOG_INFO, "node_recovered", "The database saves this node's rounds again");
    app->node.news_changed |= was != is;
}

int64_t node_turn(struct app *app) {
    struct node_state *self = &app->node;
    int64_t now_ms = steady_ms(app);
    if (now_ms >= self->report_ms) report(app, now_ms);
    note_health(app);
    if (self->news_changed) {
        self->news_changed = false;
        observers_cluster_changed(app);
    }
    if (self->renewal_due) save_own_record(app);
    int64_t wake_ms = self->report_ms;
    if (self->health < NODE_LAPSED) wake_ms = MIN(wake_ms, self->acknowledged_ms + NODE_TRUST_MS);
    return wake_ms + self->clock_offset_ms;
}

void node_free(struct app *app) {
    records_free(&app->node.records);
    VEC_FREE(app->node.all);
}
