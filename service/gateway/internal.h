/* What the gateway is made of. Only gateway/ includes this.
 *
 * gateway.c starts, stops, and keeps the deadlines. The other files are declared below from the top
 * down: none calls one that comes before it.
 *
 * The app's callbacks only queue. Sockets are written, and clients disconnected, as a turn ends. */
#pragma once

#include "auth/address.h"
#include "auth/allowance.h"
#include "base/log.h"
#include "base/text.h"
#include "gateway/gateway.h"
#include "gateway/output/outbox.h"
#include "gateway/relay/relay.h"
#include "gateway/tcp_counters.h"
#include "protocol/content_message.h"
#include "protocol/moves.h"

#include <libwebsockets.h>
#include <sys/queue.h>

enum {
    BURST_S = 5, /* How many seconds' worth of a rate may come at once. */
    SWEEP_MS = 250,
    PACE_MS = 20,
    TICK_WAIT_MS = 10,
    CLOSE_REPLY_MS = 1000,                    /* For a client to answer a close frame. */
    BACKLOG_FREE_BYTES = 2 * FRAME_BYTES_MAX, /* A queue of up to this is never dropped. */
};

/* ---- rate_usage.c ---- */
struct rate_usage {
    struct allowance messages, bytes;
    struct allowance excess; /* Messages that were refused for rate. */
};

/* Empty when zeroed. */
struct rate_usage_table {
    struct map by_player;
    VEC(struct player_usage *) absent;
};

/* For one connection, until it calls rate_usage_release(). */
NEVER_NULL struct rate_usage *rate_usage_hold(struct rate_usage_table *all, const char *player);
void rate_usage_release(struct rate_usage_table *all, struct rate_usage *held);
/* Forgets each player who has no connection and has spent nothing after `before_ms`. */
void rate_usage_forget(struct rate_usage_table *all, int64_t before_ms);
/* Only once nothing is held. */
void rate_usage_free(struct rate_usage_table *all);
/* Returns false. */
bool rate_refuse(struct refusal *refusal, struct rate rate);

/* ---- output/reusable.c ---- */
/* Encodings that later clients are likely to need, such as the cells of a snapshot. Empty when
 * zeroed. */
struct reusables {
    struct map by_key;
    size_t bytes;
};

/* NULL if it has not been kept. */
const message_vec *reusable_find(struct reusables *all, uint64_t key, int64_t now_ms);
/* Takes the messages, which it returns. */
message_vec reusable_keep(struct reusables *all, uint64_t key, message_vec *messages,
                          int64_t now_ms);
/* Forgets those that nobody has needed for a while, or with NEVER_MS all. */
void reusables_sweep(struct reusables *all, int64_t now_ms);

/* ---- The state ---- */
/* The limits that differ between players and hosts. */
struct sender_limits {
    size_t frame_bytes, send_queue_bytes;
    struct rate messages, bytes;
};

/* One address, for as long as it has connections or recent guests. */
struct address_usage {
    char key[ADDRESS_KEY_SIZE];
    int64_t connections;
    struct allowance guests;
};

/* Each leads only to later ones. */
enum stage {
    STAGE_HANDSHAKE,
    STAGE_OPEN,
    STAGE_DRAINING,  /* `closing` is queued. Nothing more is read or queued. */
    STAGE_LINGERING, /* It was sent. Some engines lose a message that a close follows at once. */
    STAGE_ENDED,     /* Nothing more may be written; libwebsockets has yet to let go. */
};

/* A refusal that waits for the replies to the player's earlier messages. */
struct deferred_refusal {
    struct deferred_refusal *next;
    uint64_t after; /* How many commands had been submitted. */
    message_vec messages;
};

/* A hello, for as long as it is being answered. */
struct hello {
    struct connection *connection;
    enum hello_stage {
        HELLO_CHECKING, /* Its token is with a worker, or waits for its key. */
        HELLO_CHECKED,
        HELLO_SUBMITTED,
        HELLO_REFUSED, /* By the app, so the connection has to become anonymous again. */
        HELLO_OVER,
    } stage;
    bool woken; /* It is in the gateway's list of those. */
    TAILQ_ENTRY(hello) in_woken;
    char *reply_id;
    bool compact;
    size_t content_edition; /* The one that the client has, or 0. */
    struct login login;
    char guest_to_link[PLAYER_ID_BYTES_MAX + 1]; /* Or "". */
};

TAILQ_HEAD(connection_list, connection);

/* What comes before `in_all` is used for every message, and is prefetched by the inbox. */
struct connection {
    struct client client;
    struct gateway *gateway;
    enum stage stage;
    enum sender sender;
    bool compact;            /* It is on the compact wire. */
    bool poses_missed;       /* Some were dropped, and have yet to be made up for. */
    bool is_channel;         /* Its socket is on another node, and it is not among `all`. */
    bool leaving;            /* The node is draining, and takes no more from it. */
    bool told_behind;        /* Its player's owner has been told to send no poses. */
    uint32_t first_handle;   /* Added to rooms' numbers, for a host that hears several nodes. */
    struct routing *routing; /* NULL until it has spoken of what another node holds. */
    struct outbox outbox;

    struct connection_list *pending; /* The list that `in_pending` is in, or NULL. */
    TAILQ_ENTRY(connection) in_pending;
    /* A frame is wanted as soon as `first_due` is saved, and after each round up to `last_due`. */
    bool due;
    uint64_t first_due, last_due;
    uint64_t ping_round, pose_round; /* The rounds of what these may not overtake. */
    uint64_t tick_round; /* A tick's frame waits for this, but only until `tick_due_ms`. */
    int64_t tick_due_ms; /* Or 0. */
    int64_t pace_start_ms;
    size_t paced_bytes;
    struct lws *wsi;
    bool choked; /* It is in the gateway's list of those. */
    TAILQ_ENTRY(connection) in_choked;

    int64_t received_ms;
    bool pinged;                  /* It was sent a WebSocket ping since it last sent anything. */
    bool attached;                /* The app may know it, so it needs its app_disconnect(). */
    bool has_content;             /* It has the content, and so needs each change. */
    char *identity;               /* The player's id, or the host's name. */
    struct hello *hello;          /* Or NULL. */
    struct buffer partial;        /* A frame that has not all come. */
    struct rate_usage *spent;     /* The player's, or else `spent_alone`. */
    uint64_t submitted, answered; /* Commands, to and from the app. */
    struct deferred_refusal *first_deferred, *last_deferred;

    TAILQ_ENTRY(connection) in_all;
    struct rate_usage spent_alone; /* By a host, or before hello. */
    struct buffer held;            /* What came after `hello`. See input.c. */
    int descriptor;
    enum closing closing;
    struct address address;
    struct address_usage *from; /* NULL while it is only known to be a proxy. */
    char *only_room;            /* Or NULL. */
    int64_t deadline_ms;        /* For hello, or for this stage of closing. */
    int64_t leaving_ms;
    size_t marks_out; /* See lanes_mark(). */
    int64_t metered_ms;
    struct tcp_counters metered; /* As it was then. */
};

struct inbox {
    VEC(struct received_frame {
        struct connection *connection;
        size_t start; /* In the text. */
        size_t size;
    }) frames;
    struct buffer text;
};

struct health {
    bool failing;
    bool trying; /* A handshake has been sent from `client`, and not yet been taken. */
    int client;
    unsigned sweeps;
};

struct gateway {
    uv_loop_t *uv;
    struct app *app;
    struct observer observer;
    struct gateway_options options;
    struct relay *relay; /* NULL on a single server. */
    const struct client_calls *client_calls;
    struct sender_limits player_limits, host_limits;
    struct gateway_stats stats;
    struct log_limit log_limit;

    int listener, port;
    uv_poll_t accepting;
    struct proxies proxies;
    struct map addresses;
    struct rate_usage_table rate_usage;
    struct health health;

    struct lws_context *context;
    struct lws_vhost *vhost;
    struct connection_list all;
    struct connection_list ready;       /* To be served as this turn ends. */
    struct connection_list waiting;     /* To be served after the next commit. */
    struct connection_list pausing;     /* The same, or after the next pace if that is sooner. */
    struct connection_list long_queues; /* To be served after the ready, a few in each turn. */
    struct connection_list choked; /* Whose sockets take no more, in the order that they stopped. */
    TAILQ_HEAD(, hello) woken;     /* Whose wait is over. They go on as this turn ends. */
    struct inbox inbox;
    struct message_pool pool;
    uint64_t saved;
    uv_timer_t sweeping, pacing;

    /* Scratch, kept for its storage. */
    struct plain_moves moves;
    struct buffer id_text, lines, frame;
    message_vec messages;

    struct shared_event {
        uint64_t serial;
        uint32_t first_handle;
        message_vec messages;
    } shared[2][2]; /* The last room event, by whether it is compact and whether it is for hosts. */
    struct reusables reusables;
    struct content_history content_history;
    message_vec content[2]; /* All of it, by whether it is compact. Empty until it is needed. */
    message_vec compact_table;
    struct json_cache json_cache;
    struct compact_encoder compact;

    size_t leaving_per_sweep;       /* 0 until it drains. */
    void (*stopped)(void *context); /* Set once it is stopping. */
    void *stopped_context;
};

static inline int64_t gateway_now_ms(const struct gateway *gateway) {
    return (int64_t)uv_now(gateway->uv);
}

static inline const struct sender_limits *connection_limits(const struct connection *connection) {
    const struct gateway *gateway = connection->gateway;
    return connection->sender == SENDER_HOST ? &gateway->host_limits : &gateway->player_limits;
}

static inline void connection_submit(struct connection *connection, const struct command *command) {
    connection->attached = true;
    connection->submitted++;
    if (connection->routing)
        lanes_submit(connection, command);
    else
        app_submit(connection->gateway->app, &connection->client, command);
}

/* ---- draining.c ---- */
void draining_sweep(struct gateway *gateway);

/* ---- listener.c accepts, within the limit on connections ---- */
/* Accepts, or goes on accepting after descriptors ran out. */
void listener_resume(struct gateway *gateway);
void listener_close(struct gateway *gateway);

/* ---- socket_events.c takes libwebsockets' callbacks ---- */
bool socket_events_start(struct gateway *gateway);
/* Takes the connection, whatever comes of it. */
void socket_events_adopt(struct connection *connection);
/* With a close frame. It may free the connection. */
void socket_events_close(struct connection *connection);

/* ---- health.c finds out whether the port works ---- */
void health_sweep(struct gateway *gateway);
/* The library has completed a handshake that belongs to no connection. */
void health_note_established(struct health *health);
void health_stop(struct health *health);

/* ---- frames.c puts frames together, within the limits on bytes ---- */
/* `coming` is how much more of the frame is known to follow. */
void frames_receive(struct connection *connection, const char *bytes, size_t size, size_t coming,
                    bool last);
/* Holds what never gets that far, such as WebSocket pings, to the rate in bytes. */
void frames_meter(struct connection *connection, int64_t now_ms);
/* Call it as a turn begins, and before anything else is done about a connection's input. */
void inbox_run(struct inbox *inbox);

/* ---- input.c turns frames into commands, within the limits on messages ---- */
void input_take_frame(struct connection *connection, const char *text, size_t size);
/* Goes on with each hello that is woken, and then with what was held behind it. */
void input_continue_hellos(struct gateway *gateway);

/* ---- hello.c finds out who a client is ---- */
/* Each leaves the connection with a `hello` if that has to wait. */
void hello_take(struct connection *connection, const struct command *command);
void hello_continue(struct connection *connection);

/* ---- addresses.c keeps the limits on each address ---- */
/* Counts it against its address. False, having told it so, if that has too many. */
bool address_admit(struct connection *connection);
/* Answers in HTTP, and counts and logs it. */
void address_refuse(struct connection *connection, const char *status, const char *sentence);
bool address_spend_guest(struct connection *connection);
/* Forgets the addresses that have nothing left to count. */
void addresses_sweep(struct gateway *gateway);

/* ---- handshake.c refuses a bad handshake in HTTP ---- */
/* Answers in HTTP, on a socket that is about to be closed. */
void handshake_refuse(int descriptor, const char *status, const char *sentence);
void handshake_refuse_http(const struct connection *connection);
/* False, having answered it, unless it is a WebSocket handshake that the library will take. */
bool handshake_check(const struct connection *connection, const char *upgrade,
                     const struct lws_protocols *ours);

/* ---- output/output.c encodes and queues what the app says ---- */
extern const struct client_calls output_calls;
/* These two answer a message that never reached the app. */
void output_success(struct connection *connection, const struct command *command);
void output_refusal(struct connection *connection, const struct command *command,
                    const struct refusal *refusal);
void output_free(struct gateway *gateway);

/* ---- output/content_output.c queues the `content` message ---- */
/* What has changed since that edition, or with 0 everything. Each later change follows. */
void content_output_start(struct connection *connection, size_t edition);
void content_output_changed(struct observer *observer, const struct catalogue *previous);

/* ---- output/sending.c sends what is saved and due ---- */
void sending_turn_ended(struct observer *observer);

/* ---- output/backlog.c keeps what is queued within the limits on memory ---- */
/* Each of these may close connections, and is safe in the app's callbacks. */
/* Queues the messages if the connection is open, to go once `round` is saved. */
void backlog_add(struct connection *connection, message_vec messages, uint64_t round);
void backlog_note_choked(struct connection *connection);
/* Whether there is memory for the command to wait in this node's app, and for what it will send.
 * `relay_full` says that too many wait for other nodes. */
bool backlog_admits(struct connection *connection, const struct command *command, bool relay_full,
                    struct refusal *refusal);

/* ---- connection.c makes, closes and frees a connection ---- */
extern const struct closing_spec {
    const char *message;
    enum lws_close_status status;
    bool logged;
} closing_specs[CLOSING_COUNT];
/* Moves what has been encoded into the gateway's `lines` to `messages`, as one wire or the other
 * has it, and returns those. */
message_vec connection_take_lines(struct gateway *gateway, bool compact, message_vec *messages);
struct connection *connection_create(struct gateway *gateway, int descriptor,
                                     struct address address);
/* Its hello has reached that stage. Safe in callbacks. */
void connection_wake_hello(struct connection *connection, enum hello_stage stage);
/* Frees its hello, if it has one. */
void connection_end_hello(struct connection *connection);
/* Queues the messages, to go once `round` is saved. */
void connection_queue(struct connection *connection, message_vec messages, uint64_t round);
/* Asks for a frame as soon as `round` is saved. */
void connection_make_due(struct connection *connection, uint64_t round);
void connection_make_ready(struct connection *connection);
/* `list` is one of the gateway's lists of those to be served, or NULL for none of them. */
void connection_move_to(struct connection *connection, struct connection_list *list);
void connection_clear_choked(struct connection *connection);
/* Lets go of the refusals that wait for no more than this many answers. */
void connection_send_deferred(struct connection *connection, uint64_t answered);
/* Sends what it is owed, then `closing`, then closes. Safe in the app's callbacks. */
void connection_close(struct connection *connection, enum closing reason);
void connection_close_saying(struct connection *connection, enum closing reason,
                             const char *message);
/* Ends the uses that it began. Not for the app's callbacks. */
void connection_detach(struct connection *connection);
/* Frees what it holds, which is all that a channel needs. */
void connection_release(struct connection *connection);
void connection_free(struct connection *connection);

/* ---- socket.c writes frames ---- */
/* Whether nothing may be written: the last frame has yet to leave, and the connection is served
 * again when it has; or the library has begun to close it, and its stage is then STAGE_ENDED. */
bool socket_choked(struct connection *connection);
bool socket_is_closing(const struct connection *connection);
/* `frame` starts with LWS_PRE spare bytes. */
void socket_send(struct connection *connection, struct buffer *frame, bool binary);
void socket_ping(struct connection *connection);
void socket_stop_writing(struct connection *connection);
/* Closes without a word. The connection is freed on a later turn. */
void socket_abort(struct connection *connection);
