/* The relay lets a client reach players and rooms that other nodes hold.
 *
 * The *front* is the node with the socket. It logs the client in, keeps it within its limits, and
 * sends it `content`. Each player or room that the client speaks of has a *lane* there, which leads
 * to its *owner*; a subject with no lane is tried on the front's own app. The client has a *route*
 * to each node that a lane leads to. The owner's end of a route is a *channel*: a connection with
 * no socket, whose output is encoded and held like any other's, and then passed to the front.
 *
 * Invariants:
 * (1) A lane's commands are with one node at a time, so they run once and in order. An owner that
 *     has returned one submits no more. It answers the front's FLUSH once it has returned all the
 *     rest. The front holds new ones back until then, and sends everything on, oldest first.
 * (2) What is returned goes behind the channel's output, and so only once that is saved. The front
 *     passes output on in the order that it came. So an old owner's precedes the new one's.
 * (3) A client has a link at an owner only while a lane leads there.
 *
 * The files are declared below and in relay.h from the top down. */
#pragma once

#include "gateway/internal.h"

/* A message between two nodes is the sender's revision of the content, and then records: a byte for
 * the kind, a channel's id, a size, and so many bytes. Numbers are little-endian. Adjacent releases
 * share a cluster, so no kind changes its meaning, and one that is not known is passed over. */
enum relay_kind {
    /* To an owner. */
    RELAY_OPEN = 1, /* JSON: who the client is. It comes again after a hello. */
    RELAY_COMMAND,  /* A passed command. */
    RELAY_FLUSH,    /* A subject. */
    RELAY_IDLE,     /* A subject, whose lane the front would like to forget. */
    RELAY_BEHIND,   /* A byte: whether the socket is behind. */
    RELAY_CLOSE,

    /* To a front. */
    RELAY_TEXT = 64, /* JSON messages, each with a comma after it. */
    RELAY_BINARY,    /* Records of the compact wire. */
    RELAY_RETURNED,  /* The node to try, or 0, and a passed command that has not run. */
    RELAY_RELEASED,  /* A subject: yes to RELAY_IDLE. It is as if a command had been returned. */
    RELAY_FLUSHED,   /* A subject. */
    RELAY_MARK,      /* The `mark` of a command that has been answered. */
    RELAY_HELLO,     /* The answer to a hello: its refusal, a newline, and the command. */
    RELAY_END,       /* A `closing` message. */
};

struct bytes {
    const char *at;
    size_t size;
};

struct relay_record {
    enum relay_kind kind;
    uint64_t channel; /* Its lower half is a place in a table, and the upper is never reused. */
    struct bytes body;
};

/* A command on its way, of which a lane needs to read only the head. */
struct passed {
    struct bytes whole;
    const char *subject;
    int64_t waiting_since_ms;
    bool is_move;
    struct bytes body;
};

enum { SUBJECT_SIZE = PLAYER_ID_BYTES_MAX + 1 };

/* One other node, as an owner and as a front. */
struct remote {
    struct relay *relay;
    int64_t node;
    struct buffer out; /* The message that is being gathered for it. */
    int64_t out_revision;
    VEC(struct route *) routes; /* These two are by the lower half of the id, and have gaps. */
    VEC(struct relay_channel *) channels;
    VEC(uint32_t) gaps; /* In `routes`. */

    /* Its records for fronts, while this node has yet to load the content that they rest on. */
    struct buffer held;
    int64_t held_for_revision, held_since_ms;
};

struct route {
    struct connection *connection;
    struct remote *remote;
    uint64_t channel;
    size_t lanes;
    bool draining; /* Its node was, at the last sweep. */
    uint32_t slot; /* Sets this owner's room handles apart from others', for a host. */
};

struct lane {
    struct connection *connection;
    enum lane_stage {
        LANE_OPEN,      /* Commands go along `route`. */
        LANE_RETURNING, /* That has been sent a FLUSH. */
        LANE_SAVING,    /* The front's own app has returned some, and `round` is not saved. */
        LANE_RETRYING,  /* The owner cannot be reached. The app is asked again at `retry_ms`. */
    } stage;
    struct route *route;          /* In the first two stages. */
    TAILQ_ENTRY(lane) in_waiting; /* In the last two. */
    uint64_t round;
    int64_t retry_ms, used_ms;
    int64_t next_node;            /* Or 0. */
    struct buffer returned, held; /* Queues of passed commands, which go on in this order. */
    bool settling;                /* It has been marked by lanes_settle(). */
    char subject[];
};

/* What a front keeps for a connection, from when the app first says `elsewhere`. */
struct routing {
    struct map lanes; /* By subject. */
    VEC(struct route *) routes;
    size_t waiting_bytes;
    uint32_t last_slot;
};

struct relay_channel {
    struct connection connection;
    struct remote *remote;
    uint64_t id;
    bool behind;
    struct map returning; /* Of struct returning, by subject. */
};

TAILQ_HEAD(lane_list, lane);

struct relay {
    struct gateway *gateway;
    struct peers *peers;
    struct peer_listener listener;
    struct client_calls front_calls, channel_calls;
    char wire_digest[17]; /* Of the compact wire's table, which another release may not share. */

    VEC(struct remote *) remotes;
    uint32_t routes_made;
    size_t waiting_bytes;
    struct lane_list saving, retrying; /* Each in the order that they come due. */

    struct buffer scratch, id_text;
};

/* ---- channels.c is the owner ---- */
struct client_calls channel_calls(void);
void channels_take(struct remote *remote, struct relay_record record);
void channels_sweep(struct remote *remote, bool close_all);
void channels_free(struct remote *remote);

/* ---- deliveries.c is the front, as it takes what owners send ---- */
void deliveries_take(struct remote *remote, struct relay_record record);

/* ---- lanes.c is the front, as it takes commands to their owners ---- */
struct client_calls lanes_calls(void);
/* The owner has returned a command; or with none, has let the lane go. */
void lane_take_returned(struct route *route, const char *subject, int64_t node,
                        const struct passed *passed);
void lane_take_flushed(struct route *route, const char *subject);
void lanes_take_mark(struct connection *connection, uint64_t mark);
/* Sends on the commands of those whose wait is over. */
void lanes_resume(struct relay *relay);
/* Asks owners to let a host's unused lanes go. */
void lanes_sweep(struct connection *connection);

/* ---- channel_output.c ---- */
/* Queues a record for its front, to go once `round` is saved. The caller makes it due. */
void channel_tell(struct relay_channel *channel, enum relay_kind kind, struct bytes body,
                  uint64_t round);

/* ---- routes.c keeps a front's tables ---- */
/* NULL if it has been closed. */
struct route *route_of_channel(const struct remote *remote, uint64_t channel);
void route_send(const struct route *route, enum relay_kind kind, struct bytes body);
void route_introduce(const struct route *route);
struct lane *lane_find(const struct connection *connection, const char *subject);
/* It has no route, and is in no list. */
NEVER_NULL struct lane *lane_create(struct connection *connection, const char *subject);
/* Takes it off its route or its list, and puts it in that stage. `node` is for LANE_OPEN. */
void lane_enter(struct lane *lane, enum lane_stage stage, int64_t node);
void lane_queue(struct lane *lane, struct buffer *queue, struct bytes passed);
/* Empties it, and gives one queue for the caller to free. */
struct buffer lane_take_queue(struct lane *lane);
void lane_free(struct lane *lane);

/* ---- remotes.c gathers what is for each node ---- */
struct remote *remote_find(const struct relay *relay, int64_t node);
NEVER_NULL struct remote *remote_of(struct relay *relay, int64_t node);
void remote_send(struct remote *remote, struct relay_record record);
void remote_flush(struct remote *remote);

/* ---- format.c ---- */
/* Each of the readers takes from the start of `from`, and returns false if that is cut short. */
void number_add(struct buffer *out, uint64_t number);
bool number_read(struct bytes *from, uint64_t *number);
void record_add(struct buffer *out, struct relay_record record);
bool record_read(struct bytes *from, struct relay_record *record);
void queue_add(struct buffer *queue, struct bytes passed);
bool queue_read(struct bytes *from, struct passed *passed);

/* A player's own connection has one subject, which is "". `room` is for one to be written in. */
const char *subject_of(const struct connection *connection, const struct command *command,
                       char room[SUBJECT_SIZE]);
/* Its id, or NULL if the subject is a player. */
const char *subject_room(const char *subject);
/* Whether this node's app has yet to answer any of the connection's commands for it. */
bool subject_is_parked(const struct connection *connection, const char *subject);
/* NULL unless the body is one. */
const char *subject_read(struct bytes body);
void passed_add(struct buffer *out, const char *subject, const struct command *command);
/* A copy that has waited since `now_ms`, if it had not begun to. */
void passed_add_timed(struct buffer *out, const struct passed *passed, int64_t now_ms);
bool passed_read(struct bytes whole, struct passed *passed);

struct unpacked {
    struct command command;
    struct refusal refusal; /* If it cannot be read, as when it is new in the front's release. */
    cJSON *json;            /* Delete it once the command has been used. */
};

bool passed_unpack(const struct passed *passed, const struct connection *connection,
                   struct unpacked *unpacked);

static inline struct bytes bytes_in(const struct buffer *buffer) {
    return (struct bytes){buffer->bytes, buffer->size};
}

/* With its NUL. */
static inline struct bytes subject_bytes(const char *subject) {
    return (struct bytes){subject, strlen(subject) + 1};
}

static inline struct buffer *relay_scratch(struct relay *relay) {
    relay->scratch.size = 0;
    return &relay->scratch;
}
