/* A request from either transport, already parsed and authorised, and its answer.
 *
 * The commands that a game can send are the client messages of schema/protocol.schema.json. The
 * build turns that schema into the files included here, which are in build/generated/. The commands
 * that only the server itself gives are written by hand. */
#pragma once

#include "model/info.h"
#include "json/problems.h"
#include "json/reader.h"

enum command_type {
#include "generated/command_types.inc"
    COMMAND_ATTACH, /* A client's link to a player follows them to another node. */
    COMMAND_READ_PLAYER,
    COMMAND_EXPLAIN,
    COMMAND_FORCE_RELEASE,
    COMMAND_KICK,   /* Leaves the room, and closes the player's own connection. */
    COMMAND_BAN,    /* Kicks too. With no `ban.reason`, it only lifts the ban. */
    COMMAND_RETURN, /* Gives the player `instance`, from wherever it is. */
    COMMAND_ERASE,
    COMMAND_CREATE_ROOM,
    COMMAND_READ_ROOM,
    COMMAND_WATCH_ROOM,    /* The client gets a snapshot, then the room's events and all poses. */
    COMMAND_RESERVE_PLACE, /* Another node asks how the room stands, and may name a `player`. */
    COMMAND_ACT_ON_ROOM,
    COMMAND_RESET_ROOM,
    COMMAND_DELETE_ROOM,
    COMMAND_READ_STORE,
    COMMAND_ACT_ON_STORE,
    COMMAND_TYPE_COUNT,
};

/* Each field of a message is a member of the same name, such as `player`, `room` or `pos`. One that
 * was left out is zero, and unless it is a pointer it has a flag to say so, such as `has_pos`.
 * `idempotency_key` is `key`. A `target` that is an object is put in `object`. */
struct command {
    enum command_type type;
    const char *reply_id;         /* The message's `id` as JSON, only to be handed back. */
    const char *actor;            /* An admin's or host's name, for the ledger. */
    uint64_t fingerprint;         /* With `key`: a hash of the request without its `id`. */
    bool guest;                   /* hello: the player is one. */
    const char *provider_subject; /* hello: its token's login, if a provider made that. */
    const char *guest_to_link;    /* hello: the id in its `guest_token`, which has been verified. */
    bool invited;                 /* join: its token names the room. */
    bool to_spawn;                /* reset_room: its players go back to the first spawn. */
    const char *store;            /* The address of the one that an admin reads or acts on. */
    bool joined;                  /* attach: the link had joined their room, with `poses`. */
    int64_t linked_ms;            /* attach: when the link was made. The newest wins. */
    int64_t asking_node;          /* reserve_place. */
    int64_t mark;                 /* ping: the relay's own, which no client sent. */
    int64_t waiting_since_ms;     /* When the relay began to look for its subject's node, or 0. */
    struct ban ban;
#include "generated/command_members.inc"
};

/* A deep copy, for a command that has to wait. It needs command_free_copy() as well as the arena.
 */
struct command command_copy(const struct command *command, struct arena *arena);
void command_free_copy(struct command *copy);

/* How a field is checked and stored. protocol/decode.c has a reader for each. */
enum field_kind {
    FIELD_STRING,
    FIELD_TEXT, /* A string of `least` to `most` bytes. */
    FIELD_ID,
    FIELD_NAME,
    FIELD_PLAYER,
    FIELD_TARGET,
    FIELD_ARRAY,  /* Kept as JSON, with its elements unchecked. */
    FIELD_OBJECT, /* Likewise. */
    FIELD_FLAG,
    FIELD_INT, /* From `least` to `most`, as is the next. */
    FIELD_INT64,
    FIELD_WORD, /* One of `words`, stored as an enum. */
    FIELD_VECTOR,
    FIELD_DESTINATION,
};

struct field_spec {
    const char *key;
    enum field_kind kind;
    size_t offset, has_offset; /* In struct command. The second is of its flag, or 0. */
    bool required, hosts_only;
    bool nullable; /* An integer that may be null, which is stored as -1. */
    int64_t least, most;
    const struct field_word {
        const char *word; /* NULL ends the list. */
        int value;
    } * words;
    const char *expected; /* What a refusal says that it must be, if its kind does not say. */
};

/* Each may send all that those before it may, but for hello. */
enum sender { SENDER_ANONYMOUS, SENDER_PLAYER, SENDER_HOST };

/* All that the server knows about a type of command, but for what it does. */
struct command_spec {
    const char *name;
    /* In the order that they are checked, up to one with no key. NULL if it is not a message. */
    const struct field_spec *fields;
    enum sender sender; /* The least that may send it. */
    int cost;           /* Against the sender's limit on messages a second. */
    enum subject {
        SUBJECT_PLAYER,
        SUBJECT_ROOM,
        SUBJECT_STORE
    } subject;       /* Which member it is about. */
    bool needs_room; /* The player must be in a room. */
    bool is_play;    /* It may set wiring off. Unless refused, it delays what is open timing out. */
    bool is_light; /* It saves next to nothing, so a store that is behind is no reason to refuse. */
    /* Whether it waits while its player's scripts are over their budget. */
    enum { THROTTLED_ALWAYS, THROTTLED_UNLESS_HOST, THROTTLED_NEVER } throttled;
    /* Whether a connection that has not joined the player to a room may send it. It is linked if it
     * speaks for the player, and the player is free if no connection has joined them. */
    enum {
        BEFORE_JOIN_NEVER,
        BEFORE_JOIN_IF_LINKED,
        BEFORE_JOIN_IF_LINKED_OR_FREE,  /* As when a host comes back to let go of a player. */
        BEFORE_JOIN_IF_LINKED_AND_FREE, /* As when a key comes up just after its player left. */
    } before_join;
};
extern const struct command_spec command_specs[COMMAND_TYPE_COUNT];

struct erasure_outcome {
    char alias[ID_SIZE]; /* What the history now calls the player. */
    bool compacted;      /* The database's unused space has been cleared too. */
};

struct result {
    struct refusal refusal;
    int64_t elsewhere; /* The node that is to run it, since this one has not; or 0. */
    bool replayed;     /* It is the first answer to this idempotency key, told again. */

    char use[GENERATED_ID_SIZE]; /* interact. */
    enum phase phase;
    bool committed;
    char cause[24]; /* Or "". */

    char object[GENERATED_ID_SIZE]; /* drop. */

    char room_id[ID_SIZE]; /* join. */
    struct vec3 pos;
    int64_t epoch;

    /* Borrowed for the length of the reply. */
    const struct problems *problems;  /* With REASON_INVALID_CONTENT: what is wrong in `actions`. */
    const struct view *view;          /* refresh. */
    const struct player_info *player; /* Read player, and an admin's act. */
    const struct room_info *room;     /* Create, read and reset room, and an admin's act on it. */
    const struct container_info *store;     /* Read store, and act on it. */
    const struct instance_record *returned; /* Return: the stack, which is new if it was remade. */
    const struct erasure_outcome *erased;
    explanation_list explanations;
};
