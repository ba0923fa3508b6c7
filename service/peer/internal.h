/* What the links between nodes are made of. Only peer/ includes this.
 *
 * A link is one TCP connection, which carries frames: four bytes of size, lowest first, a byte for
 * the kind, and so many bytes. Adjacent releases share a cluster, so a kind never changes its
 * meaning, and one that is not known is passed over.
 *
 * peers.c starts, stops, and keeps the deadlines. The other files are declared below from the top
 * down: none calls one that comes before it. */
#pragma once

#include "base/buffer.h"
#include "base/listen.h"
#include "base/log.h"
#include "base/text.h"
#include "peer/peers.h"

/* Time is counted in sweeps, so that a stalled loop does not take its own delay for silence. */
enum {
    SWEEP_MS = 250,
    HEARTBEAT_SWEEPS = 1000 / SWEEP_MS,
    SILENCE_SWEEPS = 5000 / SWEEP_MS, /* Also the longest that a link may take to make. */
};

enum { FRAME_HEAD_BYTES = 5, PEER_ADDRESS_SIZE = LISTEN_HOST_SIZE + 8 };

enum frame_kind {
    FRAME_GREETING = 1,
    FRAME_CHALLENGE,
    FRAME_PROOF,
    FRAME_REFUSAL, /* A sentence. */
    FRAME_CHOSEN,  /* From the node of the lower id: this connection is the link. */
    FRAME_HEARTBEAT,
    FRAME_DEAD,       /* The receiver has been taken over. */
    FRAME_TOPIC = 32, /* Plus an enum peer_topic. */
};

struct peer_frame {
    enum frame_kind kind;
    const char *bytes;
    size_t size;
};

/* One TCP connection, which may become a link's. */
struct peer_socket {
    uv_tcp_t tcp;
    uv_connect_t connecting;
    struct peers *peers;
    enum socket_stage {
        AWAITS_GREETING,
        AWAITS_CHALLENGE,
        AWAITS_PROOF,
        AWAITS_CHOICE,
        SOCKET_LINKED,
        SOCKET_CLOSED,
    } stage;
    bool dialled;
    int64_t node;     /* At the other end, once that is known. */
    int quiet_sweeps; /* Since it was opened, or once it is linked since anything was read. */
    struct buffer in; /* A frame that has not all come. */
    struct buffer greeting, challenge; /* What both proofs are of. */
    char address[PEER_ADDRESS_SIZE];   /* Of the other end, for the log. */
};

/* All that is known of one other node. */
struct link {
    int64_t node;
    bool listed;                /* It has been among app_nodes(). */
    struct peer_socket *socket; /* Or NULL. */
    struct peer_socket *dialling;
    struct buffer out; /* Frames to write as the turn ends, or once there is a socket. */
    bool overflowed;   /* Something did not fit, so nothing more may be sent until it is cut. */
    int waited_sweeps; /* For how long `out` has had no socket. */
    int rest_sweeps;   /* Until it may be dialled again. */
    uint64_t logged;   /* A hash of the last cause of failure, which is not logged twice running. */
};

struct peers {
    struct peers_options options;
    char address[PEER_ADDRESS_SIZE];
    int descriptor; /* The listener's, until libuv has it. */

    uv_loop_t *uv;
    struct app *app;
    struct observer observer;
    struct messenger messenger;
    struct peer_listener app_listener, *listeners[PEER_TOPIC_COUNT];
    uv_tcp_t accepting;
    uv_timer_t sweeping, meeting;
    unsigned sweeps;
    struct log_limit log_limit;

    VEC(struct link *) links;
    VEC(struct peer_socket *) unlinked; /* Oldest first. */
    VEC(int64_t) dead;                  /* The last few nodes that were listed and are no more. */
    int unheard_sweeps;                 /* Since any link last read anything. */
    bool cut_off;
};

/* ---- connecting.c accepts and dials, and reads what comes ---- */
/* Begins to accept, once this node has read its own row: greetings are checked against that. */
void connecting_listen(struct peers *peers);
/* Does nothing if it is linked, being dialled or resting, or its address is not known yet. */
void connecting_dial(struct peers *peers, struct link *link);

/* ---- proving.c has each end prove itself, and chooses one socket for each pair ---- */
void proving_greet(struct peer_socket *socket, const struct node_record *node);
void proving_take(struct peer_socket *socket, struct peer_frame frame);
void proving_refuse_stranger(struct peer_socket *socket);

/* ---- links.c ---- */
/* NULL if there is none. */
struct link *peer_link_find(const struct peers *peers, int64_t node);
NEVER_NULL struct link *peer_link_to(struct peers *peers, int64_t node);
void peer_link_flush(struct link *link);
/* These call the listeners, so they are not for the app's callbacks. */
void peer_link_adopt(struct link *link, struct peer_socket *socket);
/* Closes its socket if it has one, and drops what is queued. */
void peer_link_cut(struct peers *peers, struct link *link, const char *cause);
/* Closes any socket. If it was a link's, or was dialled to be, that link is cut. */
void peer_link_fail_socket(struct peer_socket *socket, const char *cause);

/* ---- sockets.c ---- */
NEVER_NULL struct peer_socket *peer_socket_create(struct peers *peers);
void peer_frame_add(struct buffer *out, struct peer_frame frame);
/* A failure shows as the end of what is read, or as silence. */
void peer_socket_write(struct peer_socket *socket, const struct buffer *frames);
void peer_socket_write_frame(struct peer_socket *socket, struct peer_frame frame);
/* Takes it off the list of those that are not linked, and from the link that dialled it. */
void peer_socket_unlist(struct peer_socket *socket);
/* It is freed on a later turn. */
void peer_socket_close(struct peer_socket *socket);
