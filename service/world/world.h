/* The rules of the game. It has no socket, SQL, clock or global: time and ids are passed in, and
 * what happens is handed to a listener, as records to save and then as events to send.
 *
 * A change that meets a shared store or a named room that is not in memory is rolled back, and the
 * listener is asked to load that. A request is then refused with REASON_LOADING, which means that
 * it is to be made again later. Holds, timers and views go on by themselves at world_resume().
 *
 * What a call returns or answers is borrowed until the next call. A listener must not call back. */
#pragma once

#include "model/command.h"
#include "model/event.h"
#include "model/fate.h"
#include "world/script_engine.h"

/* Past one of these, the change is refused and reported. */
enum {
    ACTIONS_PER_CHANGE_MAX = 10000,
    ACTION_DEPTH_MAX = 16,      /* Wiring or scripts, set off by wiring or scripts. */
    TIMERS_PER_ROOM_MAX = 1000, /* Those set by `after`. */
    TIMERS_PER_OBJECT_MAX = 32,
    TIMERS_PER_PLAYER_MAX = 100,
    SHORT_TIMER_MS = 10,         /* Timers shorter than this... */
    SHORT_TIMER_CHAIN_MAX = 100, /* ...may set one another only so often. */
    ADDED_OBJECTS_MAX = 10000,   /* Dropped and spawned, in one room. */
    TRAVELS_PER_SECOND_MAX = 16, /* Teleports of one player to other rooms. */
    FACTS_PER_OWNER_MAX = 1000,  /* Variables of one player, object or room. */
    NESTED_STACKS_MAX = 1000,    /* Inside one instance, at any depth. */
    SCRIPT_STEPS_PER_CHANGE_MAX = 3000000,
    QUOTA_RESERVE_PCT = 20,      /* How far timers may take a room past its timers and objects. */
    ALARMS_PER_PASS_MAX = 1000,  /* Not a refusal: the rest wait for the next pass. */
    LOADS_PER_CHANGE_MAX = 1000, /* How often it may be made again for what it has met. */
};

struct world;
struct room;
struct player;
struct shared_store;

enum audience {
    AUDIENCE_ROOM,         /* All who hear the room. The player, if any, is whom it is about. */
    AUDIENCE_AT_ANY_RANGE, /* Of those, only hosts, watchers and that player's own connection. */
    AUDIENCE_PLAYER,       /* The player's own connection, and their host. */
    AUDIENCE_OWN_SOCKET,   /* The player's own connection alone, if it has joined the room. */
    AUDIENCE_OBSERVERS,    /* Of the whole server: its log, and the admin's live page. */
};

/* Somebody who is told how a room, or a part of it, stands. */
struct hearer {
    void (*hear)(struct hearer *hearer, const struct event *event);
    /* Whether a `reusable` event of that serial has been seen to, and need not be worked out. */
    bool (*resend)(struct hearer *hearer, uint64_t serial);
};

/* Rooms and players are named by the `handle` that they were added with. */
struct world_listener {
    void (*save)(struct world_listener *listener, const struct record *record);
    void (*emit)(struct world_listener *listener, enum audience audience, void *room, void *player,
                 const struct event *event);
    /* As a hearer's, for the player's own connection. If they have none, it is true. */
    bool (*resend)(struct world_listener *listener, void *player, uint64_t serial);
    /* What that connection is to be sent at this tick. */
    enum pose_need (*pose_need)(struct world_listener *listener, void *player);
    /* A room has ticked, and given its views and poses. */
    void (*ticked)(struct world_listener *listener, void *room);
    void (*room_ended)(struct world_listener *listener, void *room);
    /* The player is bound for another room: find or make its room, and call world_enter(). */
    void (*travel_begun)(struct world_listener *listener, void *player);
    /* Load the store, and call world_load_store(). It may be asked for again meanwhile. Returns
     * whether this is the first that has been heard of it. */
    bool (*store_wanted)(struct world_listener *listener, const char *address);
    /* A change that needs both of these has had to wait for one. It may be NULL. */
    void (*stores_wanted_together)(struct world_listener *listener, const char *address,
                                   const char *other);
    /* A store has been made that cannot have been saved, since its key is a new id. */
    void (*store_made)(struct world_listener *listener, const char *address,
                       struct shared_store *store);
    /* Whether the room is loaded, or known to be elsewhere or not to exist. If not, find out. */
    bool (*require_room)(struct world_listener *listener, const char *id);
};

struct world_config {
    const struct catalogue *catalogue;
    struct script_engine *scripts; /* Or NULL. */
    struct id_generator *ids;
    int64_t tick_ms, now_ms;
    uint64_t seed; /* A secret, for hashes that players must not foresee. */
    int rooms_per_player;
    const char *draw_key; /* Borrowed, or NULL. The secret from which rolls come. */
};

struct world *world_create(const struct world_config *config, struct world_listener *listener);
void world_destroy(struct world *world);

/* Sets the time, which never goes back, and does what is due. Call it before each request. */
void world_advance(struct world *world, int64_t now_ms);
/* Sets the time, and leaves what is due for later. */
void world_set_clock(struct world *world, int64_t now_ms);
int64_t world_next_ms(const struct world *world);
/* For an event that is made outside the world. */
uint64_t world_new_serial(struct world *world);
/* Brings every room and player up to date. The old catalogue may be freed afterwards. */
void world_swap_catalogue(struct world *world, const struct catalogue *catalogue);

/* Residency. One that is added does not exist until it is loaded or made. A room and the players
 * in it are resident together: remove the players last. */

struct room *world_add_room(struct world *world, const char *id, void *handle);
struct player *world_add_player(struct world *world, const char *id, void *handle);
void world_remove_room(struct world *world, struct room *room);
void world_remove_player(struct world *world, struct player *player);

/* Whether the content still defines all that the records name. */
bool world_can_load(const struct world *world, const struct records *records,
                    struct refusal *refusal);
/* Fills in the room and players that the records are about, which must have just been added. */
void world_load(struct world *world, const struct records *records);

/* Adds a store with its saved instances and variables, of which there may be none. With NULL they
 * could not be loaded, and it refuses every use. It takes the place of any copy. */
struct shared_store *world_load_store(struct world *world, const char *address,
                                      const struct records *records);
/* Whether nobody has it open, and nothing has met it after `since_ms`. */
bool world_store_is_idle(const struct shared_store *store, int64_t since_ms);
void world_remove_store(struct world *world, struct shared_store *store);
/* Whether the last change that had to wait met a store that nothing had asked for before. */
bool world_met_new_store(const struct world *world);
/* Something has been loaded, so all that waited is tried again. */
void world_resume(struct world *world);

/* Adds to `records` all that is saved of the room and its players, as it stands now. Another world
 * can load them. It is then as after a restart: nobody is online, and uses have been cancelled. */
void world_export_room(struct world *world, struct room *room, struct records *records);
/* A hash of those records: equal in any two worlds that have the room in the same state. */
uint64_t world_hash_room(struct world *world, struct room *room);
/* The first of the invariants in state/state.h that is broken, or NULL. See state/check.c. */
const char *world_check(struct world *world);

struct room_status {
    bool exists;
    const char *layout, *group;
    size_t player_count;
};

struct player_status {
    bool exists, guest;
    const char *login; /* Or NULL. */
    int64_t seen_ms;
    void *room;                /* Its handle, or NULL. */
    const char *travel_layout; /* Or NULL. */
    const char *travel_room;   /* Or NULL, if the group decides. */
    const char *use;           /* Or NULL. */
    enum phase phase;
    struct vec3 pos;
    int64_t epoch;
};

struct room_status world_room_status(const struct room *room);
struct player_status world_player_status(const struct player *player);
/* Of the rooms that the world knows, the one that a traveller is bound for. Unless it is
 * `occupied`, the store may know of an older one. */
struct destination_status {
    const char *room; /* Or NULL. */
    bool occupied;
};
struct destination_status world_destination(const struct player *player);
void *world_room_member(const struct room *room, size_t index);
/* When its first saved timer is due, or NEVER_MS. */
int64_t world_room_due_ms(const struct room *room);

/* What other nodes hold. See copies.c. */

/* The store is another node's from now on. */
void world_make_copy(struct world *world, struct shared_store *store);
/* Whether it is open, or a prompt rests on it. */
bool world_store_is_watched(const struct shared_store *store);
void world_refresh_copy(struct world *world, struct shared_store *copy,
                        const struct records *records);
/* For a room that does not exist here. NULL forgets what was noted. */
void world_note_room_elsewhere(struct room *room, const struct room_status *status);

/* Rooms. */

struct room_order {
    const char *layout;
    const char *group; /* By default, the room's own id. */
    const char *owner; /* The player who asks for it, against their quota; or NULL. */
    const char *actor;
    enum { ROOM_FOR_ADMIN, ROOM_FOR_JOIN, ROOM_FOR_HOST, ROOM_FOR_TRAVEL } purpose;
    bool id_is_new; /* Its id is the last that was generated. */
    uint64_t seed;
};

/* Whether a player who has made so many, which only the store knows, may make another. */
bool world_may_own_room(const struct world *world, int rooms_owned, struct refusal *refusal);
/* Whether world_make_room() would succeed, as far as can be told without running any wiring. */
bool world_may_make_room(const struct world *world, const struct room *room,
                         const struct room_order *order, struct refusal *refusal);
/* The id of the group that it would be in. */
const char *world_group_for_order(struct world *world, const struct room *room,
                                  const struct room_order *order);
bool world_make_room(struct world *world, struct room *room, const struct room_order *order,
                     struct refusal *refusal);
/* Reads, acts on, resets or deletes a room. */
void world_run_on_room(struct world *world, struct room *room, const struct command *command,
                       struct result *result);

/* Reads or acts on a store. */
void world_run_on_store(struct world *world, struct shared_store *store,
                        const struct command *command, struct result *result);

/* Players. Joining is world_enter(), then world_snapshot() for new subscribers, then
 * world_finish_join(). */

/* Creates the player if need be. `name` may be NULL. */
void world_log_in(struct world *world, struct player *player, const char *name, bool guest);
/* False if the login has a player of its own, so that no guest can be linked to it. */
bool world_login_is_free(const struct player *login, struct refusal *refusal);
/* Makes the guest a lasting player, who signs in by the id of `login`. False with no refusal if
 * there is nothing to do: they are linked already, or the guest has been erased. */
bool world_link_guest(struct world *world, struct player *guest, const struct player *login,
                      struct refusal *refusal);
/* For the mailbox of a linked login, as it is loaded: what is sent to it goes to that player. */
void world_forward_mail(struct shared_store *mailbox, const char *player);
/* That player's id, or NULL. */
const char *world_mail_forwarded_to(const struct shared_store *store);

/* The one that is in force, if any. */
struct ban world_player_ban(const struct world *world, const struct player *player);
/* Gives the player the stack that `fate` tells of. Whoever holds it must be loaded. False, having
 * done nothing, if it is no longer there. */
bool world_return(struct world *world, struct player *player, const struct stack_fate *fate,
                  const char *actor, struct result *result);

/* One who is invited may join a room that is otherwise reached only by a teleport. */
enum arrival { ARRIVAL_JOIN, ARRIVAL_INVITED, ARRIVAL_REJOIN, ARRIVAL_TRAVEL };

/* For a join that asks to resume: the handle of the room that the player is in, if teleports could
 * have led there from `asked`, and else of `asked`. So a token for one room opens no other. */
void *world_room_to_resume(const struct player *player, struct room *asked);
/* Whether world_enter() would succeed. A traveller's place was kept at the teleport. */
bool world_admits(const struct world *world, const struct room *room, const struct player *player,
                  enum arrival arrival, struct refusal *refusal);
/* Leaves any other room first. A refusal changes nothing. */
bool world_enter(struct world *world, struct player *player, struct room *room,
                 enum arrival arrival, struct refusal *refusal);
/* What is in the player's range, or with NULL the whole room. */
void world_snapshot(struct world *world, struct room *room, struct player *player,
                    struct hearer *hearer);
/* A traveller may be offline. */
void world_finish_join(struct world *world, struct player *player, enum arrival arrival,
                       bool online);
/* Gives a travel up, and reports why. */
void world_give_up_travel(struct world *world, struct player *player, const char *why);

/* Going to another node. See handover.c. */

/* As world_admits(), for a player who is not here yet. Their place is kept for a few seconds. */
bool world_reserve_place(struct world *world, struct room *room, const struct player *player,
                         enum arrival arrival, struct refusal *refusal);
/* Leaves any room. A traveller is still bound for theirs, and goes on wherever they are loaded. */
bool world_depart(struct world *world, struct player *player, struct refusal *refusal);
/* When the player will have paid for what they have used of each limit. These are not saved, so
 * they follow the player, or changing nodes would be a way to clear them. */
struct player_debts {
    int64_t rooms_ms, invitations_ms, scripts_ms;
    int64_t travels,
        travelling_ms; /* So many teleports in so long. Time between nodes is left out. */
};
struct player_debts world_player_debts(const struct world *world, const struct player *player);
/* The player need not be loaded yet. */
void world_add_debts(const struct world *world, struct player *player, struct player_debts debts);
/* A COMMAND_ATTACH with what the world knows of the player's connections, and does not save. */
struct command world_attachment(const struct player *player);
/* For one whose connections have yet to follow them from another node. They have not hung up, so
 * their place is kept for some seconds, however short `rejoin_ms` is. */
void world_await_attachment(struct world *world, struct player *player);
void world_attach(struct world *world, struct player *player, const struct command *attachment);
/* Sends them a correction. */
void world_tell_position(struct world *world, struct player *player);
/* The handles of a group's loaded rooms, and then NULL. */
void *world_group_room(const struct world *world, const char *id, size_t index);
/* Once none of its rooms is loaded: drops what is remembered of those that had players. */
void world_forget_group(struct world *world, const char *id);

/* A connection that spoke for the player is gone. Their use ends if it came through that one.
 * If it was the `last`, their place is kept for `rejoin_ms`. */
void world_lose_connection(struct world *world, struct player *player, bool began_use, bool last);
/* Saves where the player stands. */
void world_save_player(struct world *world, struct player *player);
/* Deletes a player who is in no room, and destroys what they own. It does nothing unless their
 * mailbox is loaded. */
void world_erase_player(struct world *world, struct player *player);

/* The same at an admin's request. All else that is loaded and names the player then has the alias.
 * False, having changed nothing, if it has to wait for a store. */
bool world_erase_everywhere(struct world *world, struct player *player,
                            const struct erasure *erasure, const char *admin);

/* How long a player's requests should wait, because of what their scripts have spent; mostly 0. */
enum { SCRIPT_WAIT_MAX_MS = 1500 };
int64_t world_player_wait_ms(const struct world *world, const struct player *player);

/* Starts fetching into the cache what a move of each will need. */
void world_prefetch(const struct player *const *players, size_t count);
/* Runs a command for a player, as one change. A host's moves are believed. */
void world_run(struct world *world, struct player *player, const struct command *command,
               bool from_host, struct result *result);
