#include "simulator/cluster/nodes.h"

#include "app/runtime.h"
#include "base/text.h"
#include "simulator/census.h"
#include "simulator/cluster/designer.h"
#include "simulator/cluster/owners.h"
#include "simulator/run.h"
#include "store/leases.h"
#include "unit/store/faulty_link.h"

enum { TURNS_MAX = 10000, START_MS_LEAST = 100, HISTORY_MS = 40000, DRAIN_MS_MAX = 12000 };

typedef VEC(struct parcel *) parcel_vec;

struct node {
    struct runtime runtime;
    struct messenger messenger;
    struct observer observer;
    struct store_options options;
    struct faulty_link *link;
    struct store *store;
    struct app *app; /* NULL while it is down. */
    int64_t id;
    pointer_vec clients;
    parcel_vec inbox, outbox;
    struct task *storing;
    bool stored; /* That task's work is done, and the loop has yet to hear. */
    VEC(struct task *) working;
    struct designer designer;
    struct owners filling, sealed;
    int64_t wake_ms; /* By the app's clock. */

    /* These times are the true ones. */
    int64_t start_ms, paused_ms, resume_ms, draining_ms;
    int64_t reaches_database_ms, reaches_peers_ms;
    int64_t clock_error_ms, cpu_ms;
    bool busy, halted;
};

static struct cluster {
    struct node nodes[NODE_COUNT];
    const char *pack;
    PGconn *database;
    struct store_options readers; /* They go past the faulty links. */
    int64_t now_ms, database_ms;
    size_t lost_pct; /* Of messages. Until it is 0, some calls to the database are lost too. */
} cluster;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `it`.
#define EACH_NODE(it) for (struct node *it = cluster.nodes; it < cluster.nodes + NODE_COUNT; it++)

int64_t nodes_now_ms(void) {
    return cluster.now_ms;
}

struct node *nodes_find(int64_t id) {
    EACH_NODE(node)
        if (node->app && node->id == id) return node;
    return NULL;
}

struct node *nodes_pick(void) {
    for (size_t i = 0, first = roll(NODE_COUNT); i < NODE_COUNT; i++)
        if (cluster.nodes[(first + i) % NODE_COUNT].app)
            return &cluster.nodes[(first + i) % NODE_COUNT];
    return NULL;
}

int64_t node_id(const struct node *node) {
    return node->id;
}

struct app *node_app(const struct node *node) {
    return node->app;
}

static bool is_paused(const struct node *node) {
    return cluster.now_ms < node->resume_ms;
}

int64_t node_silent_ms(const struct node *node) {
    return is_paused(node) ? cluster.now_ms - node->paused_ms : 0;
}

void node_deliver(struct node *node, struct parcel *parcel) {
    VEC_PUSH(node->inbox, parcel);
}

void node_say(struct node *node, struct parcel *parcel) {
    parcel->gate = app_pending_round(node->app);
    VEC_PUSH(node->outbox, parcel);
}

void node_add_client(struct node *node, struct client *client) {
    VEC_PUSH(node->clients, client);
}

void node_disconnect(struct node *node, struct client *client) {
    app_disconnect(node->app, client);
    VEC_DISCARD(node->clients, (void *)client);
}

/* Without a node, it is lost. */
static void take_first(parcel_vec *parcels, struct node *node) {
    struct parcel *parcel = parcels->at[0];
    memmove(parcels->at, parcels->at + 1, --parcels->count * sizeof(void *));
    if (node) parcel->run(parcel, node);
    if (parcel->release) parcel->release(parcel);
    free(parcel);
}

struct message {
    struct parcel parcel;
    int64_t from;
    char text[];
};

static void take_message(struct parcel *parcel, struct node *node) {
    const struct message *message = (struct message *)parcel;
    trace("node %lld hears from %lld: %s", (long long)node->id, (long long)message->from,
          message->text);
    app_take_message(node->app, message->from, message->text, strlen(message->text));
}

static void send_message(struct messenger *messenger, int64_t to, const char *text, size_t size) {
    struct node *node = CONTAINER_OF(messenger, struct node, messenger), *other = nodes_find(to);
    bool arrives = other &&
                   cluster.now_ms >= MAX(node->reaches_peers_ms, other->reaches_peers_ms) &&
                   !chance(cluster.lost_pct);
    census_try("Also", "messages between nodes", arrives);
    if (!arrives) return;
    struct message *message = mem_alloc(sizeof *message + size + 1);
    *message = (struct message){{take_message}, node->id};
    memcpy(message->text, text, size);
    node_deliver(other, &message->parcel);
}

static struct node *node_of(struct runtime *runtime) {
    return CONTAINER_OF(runtime, struct node, runtime);
}

static int64_t now_ms(struct runtime *runtime) {
    return cluster.now_ms + node_of(runtime)->clock_error_ms;
}

static int64_t cpu_ms(struct runtime *runtime) {
    return node_of(runtime)->cpu_ms;
}

static void on_store_thread(struct runtime *runtime, struct task *task) {
    struct node *node = node_of(runtime);
    REQUIRE(!node->storing, KEEPS_RUNNING, "Two rounds are with the store.");
    node->storing = task;
    node->stored = false;
    owners_free(&node->sealed);
    node->sealed = node->filling;
    node->filling = (struct owners){0};
}

static void on_worker(struct runtime *runtime, struct task *task) {
    VEC_PUSH(node_of(runtime)->working, task);
}

static void run_worker(struct node *node) {
    size_t index = roll(node->working.count);
    struct task *task = node->working.at[index];
    VEC_SWAP_REMOVE(node->working, index);
    task->work(task);
    task->done(task);
}

static void halt(struct runtime *runtime, const char *cause) {
    REQUIRE(strstr(cause, "fenced"), KEEPS_RUNNING, "The store failed: %s", cause);
    node_of(runtime)->halted = true;
}

static void observe_record(struct observer *observer, const struct record *record) {
    struct node *node = CONTAINER_OF(observer, struct node, observer);
    owners_note(&node->filling, record, node->id);
}

static void observe_event(struct observer *observer, const struct event *event) {
    (void)observer;
    REQUIRE(event->type != EVENT_FAULT, KEEPS_RUNNING, "A fault: %s", event->fault.message);
}

static void set_database_clock(void) {
    if (cluster.database_ms == cluster.now_ms) return;
    test_database_set_clock(cluster.database, cluster.database_ms = cluster.now_ms);
}

static void turn(struct node *node) {
    for (int turns = 0; (node->wake_ms = app_turn(node->app)) <= app_now_ms(node->app); turns++)
        REQUIRE(turns < TURNS_MAX, KEEPS_RUNNING, "The loop never sleeps.");
    while (node->outbox.count && node->outbox.at[0]->gate <= app_saved_round(node->app))
        take_first(&node->outbox, node);
}

static void start(struct node *node) {
    char error[512];
    bool seeded;
    struct problems problems = {0};
    set_database_clock();
    node->store = store_open(&node->options, error, sizeof error);
    REQUIRE(node->store, KEEPS_RUNNING, "A node cannot start: %s", error);
    node->id = store_node(node->store);
    node->clock_error_ms = (int64_t)roll(120000) - 60000;
    struct app_config config = {
        .store = node->store,
        .store_options = &cluster.readers,
        .catalogue = content_load(node->store, cluster.pack, cluster.now_ms,
                                  &designer_compiler_config, &seeded, &problems),
        .seed = roll(SIZE_MAX),
        .tick_hz = 10,
        .rooms_per_player = 100,
        .idle_ms = 1000,
        .commit_gap_ms = 3,
        .retention = {.history_ms = HISTORY_MS},
    };
    REQUIRE(config.catalogue, KEEPS_RUNNING, "The content does not load. %s: %s",
            problems.kept.at->path, problems.kept.at->message);
    text_format(config.draw_key, sizeof config.draw_key, "%zx", roll(SIZE_MAX));
    node->app = app_create(&config, &node->runtime);
    app_observe(node->app, &node->observer);
    designer_start(&node->designer, node->app);
    app_set_messenger(node->app, &node->messenger);
    if (seeded) app_release(node->app, LEASE_JOB, shared_job_names[JOB_CONTENT]);
    cluster.pack = NULL;
    trace("node %lld starts", (long long)node->id);
    turn(node);
}

/* Unless it is `leaving`, the database is not told. */
static void end(struct node *node, bool leaving, const char *how) {
    trace("node %lld ends: %s", (long long)node->id, how);
    census_add("Nodes that ended", how);
    while (node->clients.count) node_disconnect(node, node->clients.at[0]);
    while (node->working.count) run_worker(node); /* They own memory until they are done. */
    app_destroy(node->app);
    while (node->inbox.count) take_first(&node->inbox, NULL);
    while (node->outbox.count) take_first(&node->outbox, NULL);
    owners_free(&node->filling);
    if (!leaving) faulty_link_fail_next(node->link, LINK_LOSE_REQUEST);
    store_close(node->store);
    faulty_link_mend(node->link);
    node->app = NULL;
    node->storing = NULL;
    node->halted = false;
    node->draining_ms = node->resume_ms = 0;
    node->start_ms = cluster.now_ms + START_MS_LEAST + (int64_t)roll(4000);
}

/* Half a step: the task's work is done, or the loop hears that it was. */
static void run_store(struct node *node) {
    struct task *task = node->storing;
    if (node->stored) {
        node->storing = NULL;
        task->done(task);
        return;
    }
    set_database_clock();
    const char *trespass = owners_find_unleased(&node->sealed, cluster.database, node->id);
    bool loses = cluster.lost_pct && chance(1);
    if (loses) faulty_link_fail_next(node->link, chance(70) ? LINK_LOSE_REPLY : LINK_LOSE_REQUEST);
    task->work(task);
    if (faulty_link_mend(node->link) && loses) census_add("Faults", "a call of unknown outcome");
    store_maintain(node->store);
    node->stored = true;
    census_add("Also", "rounds");
    if (!trespass) return;
    REQUIRE(!owners_round_was_saved(cluster.database, node->id), ONE_OWNER,
            "Node %lld saved the %s, which it does not hold.", (long long)node->id, trespass);
    census_add("Also", "rounds that the fence kept from another node's things");
}

/* As the server does it, once the node has drained. */
static void stop(struct node *node) {
    app_wind_down(node->app);
    while (node->clients.count) node_disconnect(node, node->clients.at[0]);
    app_wind_down(node->app);
    turn(node);
    for (int turns = 0; !app_settled(node->app) && !node->halted; turns++) {
        REQUIRE(turns < TURNS_MAX, KEEPS_RUNNING, "A node that is stopping never settles.");
        if (node->storing)
            run_store(node);
        else if (node->working.count)
            run_worker(node);
        else
            cluster.now_ms++;
        turn(node);
    }
    end(node, true, "stopped");
}

static void serve(struct node *node) {
    for (int steps = 0; steps < 8 && !node->halted && chance(85); steps++) {
        bool stores = node->storing && cluster.now_ms >= node->reaches_database_ms;
        if (node->working.count && cluster.now_ms >= node->reaches_database_ms && chance(20))
            run_worker(node);
        else if (node->inbox.count && (!stores || chance(50)))
            take_first(&node->inbox, node);
        else if (stores)
            run_store(node);
        else if (node->wake_ms > app_now_ms(node->app))
            break;
        turn(node);
    }
    if (node->halted)
        end(node, false, "fenced");
    else if (node->draining_ms && cluster.now_ms >= node->reaches_database_ms &&
             (app_drained(node->app) || cluster.now_ms > node->draining_ms + DRAIN_MS_MAX))
        stop(node);
}

/* A node that starts among none but expired ones waits for them, by the real clock. */
static bool may_start(void) {
    bool any = false;
    EACH_NODE(node) {
        if (node->app && app_health(node->app) < NODE_LAPSED) return true;
        any |= node->app != NULL;
    }
    return !any;
}

void nodes_tick(void) {
    int64_t ms = 1 + (int64_t)roll(30);
    cluster.now_ms += ms;
    for (size_t i = 0, first = roll(NODE_COUNT); i < NODE_COUNT; i++) {
        struct node *node = &cluster.nodes[(first + i) % NODE_COUNT];
        node->cpu_ms += node->busy ? ms : 0;
        if (node->app && !is_paused(node))
            serve(node);
        else if (!node->app && cluster.now_ms >= node->start_ms && may_start())
            start(node);
    }
}

static void note_fault(const struct node *node, const char *name) {
    trace("node %lld: %s", (long long)node->id, name);
    census_add("Faults", name);
}

static void pause_for(struct node *node, int64_t ms) {
    if (!is_paused(node)) node->paused_ms = cluster.now_ms;
    node->resume_ms = cluster.now_ms + ms;
}

void nodes_cause_fault(void) {
    struct node *node = nodes_pick();
    if (!node) return;
    int64_t past_expiry_ms = NODE_EXPIRY_MS + (int64_t)roll(4000);
    int64_t outage_ms = (int64_t)roll(8000);
    switch (roll(9)) {
    case 0:
        note_fault(node, "a short pause");
        pause_for(node, (int64_t)roll(NODE_EXPIRY_MS));
        break;
    case 1:
        note_fault(node, "a pause past its lease");
        pause_for(node, past_expiry_ms);
        break;
    case 2:
        note_fault(node, "cut off from the database");
        node->reaches_database_ms = cluster.now_ms + past_expiry_ms;
        break;
    case 3:
        note_fault(node, "cut off from its peers");
        node->reaches_peers_ms = cluster.now_ms + (int64_t)roll(10000);
        break;
    case 4:
        note_fault(node, "the database is down");
        EACH_NODE(each) each->reaches_database_ms = cluster.now_ms + outage_ms + (int64_t)roll(300);
        break;
    case 5:
        note_fault(node, "a crash");
        if (node->storing && !node->stored && chance(50)) run_store(node);
        end(node, false, "crashed");
        break;
    case 6:
        note_fault(node, "busy, or no longer");
        node->busy = !node->busy;
        break;
    default:
        if (is_paused(node) || node->draining_ms) break;
        note_fault(node, "a drain");
        node->draining_ms = cluster.now_ms;
        app_drain(node->app);
        turn(node);
    }
}

void nodes_edit_content(void) {
    struct node *node = nodes_pick();
    if (!node || is_paused(node)) return;
    designer_edit(&node->designer);
    turn(node);
}

bool nodes_agree_on_content(void) {
    EACH_NODE(node)
        if (node->app && app_catalogue(node->app)->revision != app_news(node->app).content_version)
            return false;
    return true;
}

void nodes_heal(void) {
    cluster.lost_pct = 0;
    EACH_NODE(node) node->resume_ms = node->reaches_database_ms = node->reaches_peers_ms = 0;
}

void nodes_open(const char *url, const char *pack) {
    char error[512];
    store_close(store_open(&(struct store_options){.database = url}, error, sizeof error));
    cluster = (struct cluster){.pack = pack,
                               .database = test_database_connect(url),
                               .readers.database = url,
                               .now_ms = 1800000000000,
                               .lost_pct = 1 + roll(25)};
    EACH_NODE(node) {
        node->runtime = (struct runtime){now_ms, now_ms, on_store_thread, on_worker, halt, cpu_ms};
        node->messenger.send = send_message;
        node->observer = (struct observer){.event = observe_event, .record = observe_record};
        node->link = faulty_link_open(url);
        node->options =
            (struct store_options){.database = faulty_link_url(node->link), .peer = "-"};
        start(node);
    }
}

void nodes_close(void) {
    EACH_NODE(node) {
        if (node->app) stop(node);
        faulty_link_close(node->link);
        owners_free(&node->sealed);
        VEC_FREE(node->working);
        VEC_FREE(node->clients);
        VEC_FREE(node->inbox);
        VEC_FREE(node->outbox);
    }
    PQfinish(cluster.database);
}
