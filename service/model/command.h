/* A request from either transport, already parsed and authorised, and its answer. */
#pragma once

#include "model/info.h"
#include "json/problems.h"
#include "json/reader.h"

enum command_type {
    /* These need `player`. */
    COMMAND_HELLO, /* Makes the client the player's own connection. An unknown player is created. */
    COMMAND_JOIN,
    COMMAND_LEAVE,
    COMMAND_PING, /* Does nothing, in its turn. */
    COMMAND_MOVE,
    COMMAND_INTERACT,
    COMMAND_RELEASE,
    COMMAND_CLOSE,
    COMMAND_CANCEL,
    COMMAND_CHOOSE,
    COMMAND_SELECT,
    COMMAND_USE_ITEM,
    COMMAND_DROP,
    COMMAND_TRANSFER,
    COMMAND_CONFIGURE,
    COMMAND_REFRESH,
    COMMAND_ACT, /* From a host or an admin. An unknown player is created. */
    COMMAND_READ_PLAYER,
    COMMAND_EXPLAIN,
    COMMAND_FORCE_RELEASE,
    COMMAND_KICK, /* Leaves the room, and closes the player's own connection. */
    /* These need `room`. */
    COMMAND_CREATE_ROOM,
    COMMAND_READ_ROOM,
    COMMAND_WATCH_ROOM, /* The client gets a snapshot, then the room's events and all poses. */
    COMMAND_ACT_ON_ROOM,
    COMMAND_RESET_ROOM,
    COMMAND_DELETE_ROOM,
    COMMAND_TYPE_COUNT,
};
extern const char *const command_names[COMMAND_TYPE_COUNT];

/* A zeroed field means that it was not given, unless a `has_` flag says. */
struct command {
    enum command_type type;
    const char *reply_id; /* The message's `id` as JSON, only to be handed back. */
    const char *player, *room;
    const char *actor; /* An admin's or host's name, for the ledger. */

    const char *key;      /* Makes a player's request idempotent. */
    uint64_t fingerprint; /* With `key`: a hash of the request without its `id`. */

    const char *name; /* hello, and a host's join: what to call the player. */
    bool guest;
    const char *layout, *group; /* join, create room. */
    bool no_poses;
    bool resume; /* join: a player who still has a place in any room goes back to that one. */

    bool has_pos, has_look, has_camera, has_epoch; /* move; `pos` also for a host's drop. */
    struct vec3 pos, look, camera;
    int64_t epoch;

    const char *object, *option; /* interact; `object` also for use_item's target and for act. */
    enum input input;
    bool has_validation;
    enum validation validation;

    enum interrupt cause; /* cancel. */
    const char *choice;
    int slot; /* select: always given, and NO_SLOT for none. */

    const char *instance; /* use_item, drop, transfer. */
    const char *target;   /* A player, for use_item and act. */
    int count;            /* 0 for the whole stack. */
    struct place to;

    bool has_detection, has_tracking;
    enum detection detection;
    enum tracking tracking;

    const cJSON *actions; /* Unchecked: the world checks them against today's content. */
};

/* A deep copy, for a command that has to wait. Its `actions` are for cJSON_Delete(). */
struct command command_copy(const struct command *command, struct arena *arena);

struct result {
    struct refusal refusal;
    bool replayed; /* It is the first answer to this idempotency key, told again. */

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
    explanation_list explanations;
};
