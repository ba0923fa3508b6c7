#include "simulator/cluster/users.h"

#include "base/text.h"
#include "simulator/census.h"
#include "simulator/cluster/nodes.h"
#include "simulator/cluster/tally.h"
#include "simulator/run.h"

enum { HOSTED_COUNT = 3, ADMIN = STRANGER + 1, THINK_MS = 700 };
enum { LINK_SILENT_MS = 5000, UNREACHABLE_RETRY_MS = 250 };

/* A connection's client at one node. */
struct node_channel {
    struct client client;
    struct connection *connection;
    int64_t node;
    struct node_channel *next;
};

struct connection {
    enum client_kind kind;
    struct node_channel *channels;
    bool closed;
};

/* A command on its way to a node, or back from one. */
struct errand {
    struct parcel parcel;
    struct node_channel *channel;
    struct command command;
    struct arena arena;
    int64_t elsewhere;
    enum reason reason;
    char use[GENERATED_ID_SIZE]; /* If one committed. */
    bool replayed;
};

/* Each has one request out at a time. */
struct user {
    struct connection *connection; /* Or NULL. */
    bool greeted, joined, waiting;
    bool must_close;               /* The bank is open, and keeps them from anything else. */
    struct request request;        /* Its key is 0 if there is none. */
    VEC(struct errand *) outgoing; /* In order, for `owner`. */
    int64_t owner;                 /* Or 0. */
    int64_t next_ms;
};

static struct users {
    struct user at[ADMIN + 1]; /* The first are the host's. */
    size_t halls_made;
    bool finishing, finished; /* With the last erasure. */
    struct arena arena;       /* Of connections and channels, to which parcels may still point. */
} users;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `it`.
#define EACH_USER(it) for (struct user *it = users.at; it <= &users.at[ADMIN]; it++)

static void release_errand(struct parcel *parcel) {
    struct errand *errand = (struct errand *)parcel;
    command_free_copy(&errand->command);
    arena_free(&errand->arena);
}

static struct errand *errand_for(void (*run)(struct parcel *, struct node *),
                                 struct node_channel *channel, const struct command *command) {
    struct errand *errand = mem_alloc(sizeof *errand);
    *errand = (struct errand){{run, release_errand}, channel};
    errand->command = command_copy(command, &errand->arena);
    return errand;
}

static void run_disconnect(struct parcel *parcel, struct node *node) {
    node_disconnect(node, &((struct errand *)parcel)->channel->client);
}

static void close_connection(struct connection *connection, const char *why) {
    if (!connection || connection->closed) return;
    census_add("Connections that ended", why);
    connection->closed = true;
    for (struct node_channel *channel = connection->channels; channel; channel = channel->next) {
        struct node *node = nodes_find(channel->node);
        if (node)
            node_deliver(node, &errand_for(run_disconnect, channel, &(struct command){0})->parcel);
    }
    EACH_USER(user) {
        if (user->connection != connection) continue;
        trace("user %td is cut off: %s", user - users.at, why);
        EACH(struct errand *, errand, user->outgoing) {
            release_errand(&(*errand)->parcel);
            free(*errand);
        }
        VEC_FREE(user->outgoing);
        *user = (struct user){.request = user->request,
                              .next_ms = nodes_now_ms() + (int64_t)roll(THINK_MS)};
    }
}

static struct user *user_of(const struct errand *errand) {
    if (errand->channel->connection->kind == CLIENT_ADMIN) return &users.at[ADMIN];
    return &users.at[text_index(player_ids, ADMIN, errand->command.player)];
}

static void run_submit(struct parcel *parcel, struct node *node) {
    struct errand *errand = (struct errand *)parcel;
    trace("node %lld runs %s of user %td", (long long)node_id(node),
          command_specs[errand->command.type].name, user_of(errand) - users.at);
    app_submit(node_app(node), &errand->channel->client, &errand->command);
}

static void enqueue(struct user *user, const struct command *command) {
    struct errand *errand = errand_for(run_submit, NULL, command);
    VEC_PUSH(user->outgoing, errand);
}

static void take_reply(struct user *user, const struct errand *errand) {
    enum command_type type = errand->command.type;
    enum reason reason = errand->reason;
    REQUIRE(reason != REASON_INTERNAL && reason != REASON_CONTENT_ERROR &&
                reason != REASON_KEY_REUSED && reason != REASON_LOADING,
            KEEPS_RUNNING, "A %s was refused as %d.", command_specs[type].name, reason);
    if (reason) census_add("Refusals", reason_names[reason]);
    if (type == COMMAND_ATTACH) {
        census_try("Also", "links that followed their player", !reason);
        if (reason) close_connection(user->connection, "could not follow");
        return;
    }
    REQUIRE(user->waiting, SAFE_RETRY, "A %s was answered twice.", command_specs[type].name);
    user->waiting = false;
    user->next_ms = nodes_now_ms() + (int64_t)roll(THINK_MS);
    if (reason == REASON_NOT_JOINED || (type == COMMAND_LEAVE && !reason)) user->joined = false;
    user->must_close = reason == REASON_BUSY;
    if (type == COMMAND_HELLO) user->greeted = !reason;
    if (type == COMMAND_JOIN) user->joined |= !reason;
    if (type == COMMAND_CREATE_ROOM) users.halls_made += reason != REASON_OVERLOADED;
    if (type == COMMAND_ERASE) {
        census_try("Also", "erasures", !reason);
        users.finished = users.finishing && reason != REASON_OVERLOADED;
    }
    if (!errand->command.key || reason == REASON_OVERLOADED) return;
    if (errand->replayed) census_add("Also", "retries that got the first answer");
    tally_settle(&user->request, *errand->use ? errand->use : NULL);
    user->request.key = 0;
}

static void run_answer(struct parcel *parcel, struct node *node) {
    struct errand *errand = (struct errand *)parcel;
    if (errand->channel->connection->closed) return;
    struct user *user = user_of(errand);
    trace("node %lld answers %s %s of user %td: %s %.0lld", (long long)node_id(node),
          command_specs[errand->command.type].name, errand->command.key ? errand->command.key : "",
          user - users.at,
          errand->elsewhere ? "elsewhere"
          : errand->reason  ? reason_names[errand->reason]
                            : "ok",
          (long long)errand->elsewhere);
    if (!errand->elsewhere) {
        take_reply(user, errand);
        return;
    }
    user->owner = errand->elsewhere;
    if (!nodes_find(user->owner)) user->next_ms = nodes_now_ms() + UNREACHABLE_RETRY_MS;
    enqueue(user, &errand->command);
}

static struct errand *say(struct client *client, void (*run)(struct parcel *, struct node *),
                          const struct command *command) {
    struct node_channel *channel = CONTAINER_OF(client, struct node_channel, client);
    struct errand *errand = errand_for(run, channel, command);
    node_say(nodes_find(channel->node), &errand->parcel);
    return errand;
}

static void on_reply(struct client *client, const struct command *command,
                     const struct result *result) {
    struct errand *errand = say(client, run_answer, command);
    errand->reason = result->refusal.reason;
    if (result->committed) text_copy(errand->use, sizeof errand->use, result->use);
    errand->replayed = result->replayed;
    if (errand->reason) trace("refused: %s", result->refusal.message);
}

static void on_elsewhere(struct client *client, const struct command *command, int64_t node) {
    say(client, run_answer, command)->elsewhere = node;
}

static void run_dismissal(struct parcel *parcel, struct node *node) {
    (void)node;
    close_connection(((struct errand *)parcel)->channel->connection, "dismissed");
}

static void on_dismiss(struct client *client, enum dismissal reason) {
    (void)reason;
    say(client, run_dismissal, &(struct command){0});
}

static void on_event(struct client *client, const struct event *event, bool urgent) {
    (void)client, (void)event, (void)urgent;
}

static void on_flush(struct client *client) {
    (void)client;
}

static struct node_channel *channel_to(struct connection *connection, struct node *node) {
    static const struct client_calls calls = {on_reply, on_event, on_flush, on_dismiss,
                                              .elsewhere = on_elsewhere};
    for (struct node_channel *channel = connection->channels; channel; channel = channel->next)
        if (channel->node == node_id(node)) return channel;
    struct node_channel *channel = ARENA_NEW(&users.arena, struct node_channel, 1);
    *channel = (struct node_channel){
        {&calls, connection->kind}, connection, node_id(node), connection->channels};
    node_add_client(node, &channel->client);
    return connection->channels = channel;
}

/* While the owner is not known or not there, any node is asked. */
static void send_outgoing(struct user *user) {
    struct node *node = nodes_find(user->owner);
    if (!node && nodes_now_ms() >= user->next_ms) node = nodes_pick();
    if (!node) return;
    user->owner = node_id(node);
    EACH(struct errand *, errand, user->outgoing) {
        (*errand)->channel = channel_to(user->connection, node);
        node_deliver(node, &(*errand)->parcel);
    }
    user->outgoing.count = 0;
}

static void connect(struct user *user) {
    size_t number = (size_t)(user - users.at);
    struct connection *connection = ARENA_NEW(&users.arena, struct connection, 1);
    connection->kind = number == ADMIN         ? CLIENT_ADMIN
                       : number < HOSTED_COUNT ? CLIENT_HOST
                                               : CLIENT_PLAYER;
    user->connection = connection;
    for (size_t i = 0; connection->kind == CLIENT_HOST && i < HOSTED_COUNT; i++)
        users.at[i].connection = connection;
}

static void send_request(struct user *user) {
    const struct request *request = &user->request;
    char key[16];
    text_format(key, sizeof key, "%d", request->key);
    cJSON *params = cJSON_CreateObject();
    if (request->deed == DEED_POST) cJSON_AddStringToObject(params, "to", player_ids[request->to]);
    if (request->deed == DEED_VISIT)
        cJSON_AddStringToObject(params, "to", room_ids[request->to % HALL_COUNT]);
    enqueue(user,
            &(struct command){COMMAND_INTERACT, .player = player_ids[request->player],
                              .object = "desk", .option = deed_names[request->deed],
                              .params = params, .key = key, .fingerprint = (uint64_t)request->key});
    cJSON_Delete(params);
}

static void play(struct user *user) {
    size_t number = (size_t)(user - users.at);
    struct command command = {.player = player_ids[number]};
    bool is_free = !user->request.key;
    if (user->connection->kind == CLIENT_PLAYER && !user->greeted) {
        command.type = COMMAND_HELLO;
    } else if (!user->joined || (is_free && chance(12))) {
        size_t room = roll(COUNT_OF(room_ids));
        command = (struct command){COMMAND_JOIN, .player = command.player, .room = room_ids[room],
                                   .layout = room < HALL_COUNT ? NULL : "hall",
                                   .resume = !user->joined && chance(60)};
    } else if (user->must_close) {
        command.type = COMMAND_CLOSE;
    } else if (is_free && chance(2)) {
        command.type = COMMAND_LEAVE;
    } else if (is_free && chance(4)) {
        command = (struct command){COMMAND_INTERACT, .player = command.player, .object = "desk",
                                   .option = "open"};
    } else {
        if (is_free)
            user->request = (struct request){tally_new_key(), (enum deed)roll(DEED_COUNT), number,
                                             roll(COUNT_OF(player_ids))};
        if (is_free && number == STRANGER) user->request.deed = chance(50) ? DEED_MAKE : DEED_VISIT;
        send_request(user);
        return;
    }
    enqueue(user, &command);
}

/* Each of these takes a lease, or follows one. */
static void administer(struct user *user) {
    const struct command commands[] = {
        {COMMAND_READ_PLAYER, .player = PICK(player_ids)},
        {COMMAND_READ_ROOM, .room = PICK(room_ids)},
        {COMMAND_READ_STORE, .store = "guild/red"},
        {COMMAND_READ_STORE, .store = MAIL_KIND "/ada"},
        {chance(30) ? COMMAND_KICK : COMMAND_READ_PLAYER, .player = PICK(player_ids)},
        {users.finishing || chance(40) ? COMMAND_ERASE : COMMAND_READ_PLAYER,
         .player = player_ids[STRANGER], .actor = "admin"},
    };
    user->owner = 0;
    if (users.halls_made < HALL_COUNT)
        enqueue(user, &(struct command){COMMAND_CREATE_ROOM, .room = room_ids[users.halls_made],
                                        .layout = "hall"});
    else
        enqueue(user, users.finishing ? &commands[COUNT_OF(commands) - 1] : &PICK(commands));
}

static void watch_links(struct connection *connection) {
    for (struct node_channel *channel = connection->channels; channel; channel = channel->next) {
        const struct node *node = nodes_find(channel->node);
        if (!node || node_silent_ms(node) >= LINK_SILENT_MS)
            close_connection(connection, node ? "a node was silent" : "a node ended");
    }
}

void users_tick(bool playing) {
    if (playing && !roll(150)) close_connection(PICK(users.at).connection, "by its user");
    EACH_USER(user) {
        bool is_admin = user == &users.at[ADMIN];
        if (user->connection) watch_links(user->connection);
        if (!user->waiting && nodes_now_ms() >= user->next_ms &&
            (playing || user->request.key || (is_admin && users.finishing && !users.finished)) &&
            (is_admin || users.halls_made == HALL_COUNT)) {
            if (!user->connection) connect(user);
            user->waiting = true;
            (is_admin ? administer : play)(user);
        }
        if (user->outgoing.count) send_outgoing(user);
    }
}

bool users_are_done(void) {
    EACH_USER(user)
        if (user->waiting || user->request.key) return false;
    users.finishing = true;
    return users.finished;
}

void users_disconnect(void) {
    EACH_USER(user) close_connection(user->connection, "by its user");
}

void users_close(void) {
    arena_free(&users.arena);
    users = (struct users){0};
}
