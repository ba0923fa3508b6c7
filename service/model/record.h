/* What is saved. A record is the whole present value of one thing; it names content by id, and its
 * times are UTC milliseconds. Strings are borrowed; records_add() copies them. */
#pragma once

#include "base/arena.h"
#include "base/vec.h"
#include "model/access.h"
#include "model/cluster.h"
#include "model/erasure.h"
#include "model/feed.h"
#include "model/place.h"
#include "model/traits.h"

/* Saved once, when the room is made. Saving an id that is taken fails the commit. */
struct room_record {
    const char *id, *layout;
    const char *group; /* Its name and, if a player named it, a '/' and that player's id. */
    const char *owner; /* Whose quota it counts against, or NULL. */
    bool on_demand;    /* It goes when it has been empty for a while. */
    uint64_t seed;     /* Secret: the randomness of scripts that no player set off. */
    int64_t created_ms;
};

/* A teleport to another room, which is granted and not yet made. */
struct travel {
    const char *layout; /* NULL when there is none. */
    const char *spawn;
    bool has_pos;
    struct vec3 pos;
    const char *room; /* If it is to one room, which is made if need be; else NULL. */
};

struct player_record {
    const char *id, *name;
    bool guest;
    const char *room; /* Or NULL. */
    struct vec3 pos, look;
    int selected; /* Or NO_SLOT. */
    struct travel travel;
    int64_t seen_ms;
    const char *login; /* The id by which a former guest signs in, or NULL. */
};

/* An object that is a player is never saved. */
enum origin { ORIGIN_LAYOUT, ORIGIN_SPAWNED, ORIGIN_DROPPED, ORIGIN_PLAYER };

/* A layout's objects stay on record after they go, so that no edit brings back what was taken. */
enum presence {
    PRESENCE_HERE,
    PRESENCE_GONE,      /* Taken or removed in play. */
    PRESENCE_WITHDRAWN, /* Edited out of the layout. */
};

struct object_record {
    const char *room, *id;
    enum origin origin;
    enum presence presence;
    const char *placed; /* ORIGIN_SPAWNED: its JSON, as in a layout. */
    const char *state;  /* Or NULL. */
    bool enabled;
    bool moved; /* `pos` and `yaw_deg` overrule the layout's. */
    struct vec3 pos;
    double yaw_deg;
    int64_t created_ms;
    const char *added_by; /* The player whose action dropped or spawned it, or NULL. */
};

struct instance_record {
    const char *id, *item;
    int count;
    struct traits traits;
    struct location location;
    int64_t spoils_ms; /* Or 0. */
};

enum fact_kind {
    FACT_VAR,
    FACT_ATTRIBUTE, /* Before modifiers. */
    FACT_EFFECT,    /* When it ends, or 0 for never. */
    FACT_COOLDOWN,  /* When it is over; named for an object's option or a player's item. */
    FACT_ZONE,      /* The player stands in it. */
    FACT_DRAWS,     /* How many random draws the named script has used; see random.c. */
    FACT_ISSUED,    /* How many units of the named item a placed stack gave out; see objects.c. */
    FACT_UNSETTLED, /* The named attribute was changed under a modifier; see attributes.c. */
    FACT_GROUP,     /* The player was in the named group in database format 1; see groups.c. */
    FACT_BALANCE,   /* Of a currency. It is the sum of the player's money records for it. */
    FACT_SENDER,    /* Its text is who sent what lies in the named slot of a mailbox. */
    FACT_CAME_FROM, /* Its text is a room or group that the player left; see teleport.c. */
    FACT_BAN,       /* When the player's ban ends, or 0 for never. Its text is the reason. */
    FACT_KIND_COUNT,
};

/* One named value about a player, a room, a store, or (with `room` too) an object. */
struct fact_record {
    const char *player, *room, *object;
    enum fact_kind kind;
    const char *name;
    double value;
    const char *text;  /* Or NULL. It stands in place of `value`. */
    const char *store; /* Its address. */
};

extern const char *const fact_kind_names[FACT_KIND_COUNT];

static inline enum text_form fact_text_form(enum fact_kind kind) {
    return kind == FACT_SENDER ? FORM_PLAYER : kind == FACT_CAME_FROM ? FORM_GROUP : FORM_TEXT;
}

enum timer_kind {
    TIMER_ACTIONS, /* An `after` whose scope is the room. */
    TIMER_RESPAWN, /* Of the object that it names. */
    TIMER_REJOIN,  /* Until the player that it names counts as having left. */
    TIMER_EXPIRE,  /* Of an empty room. */
    TIMER_USE,     /* A use whose wiring must still fire if the server stops during it. */
    TIMER_OBJECT,  /* An `after` of its `object`. Its name is that id, a '/' and its own name. */
    TIMER_PLAYER,  /* An `after` of its `player`. It has no room, and is saved with the player. */
    /* These two name a dropped object, and are never saved. */
    TIMER_LANDING,
    TIMER_DECAY,
};

struct timer_record {
    const char *room;
    enum timer_kind kind;
    const char *name; /* Unique among the room's, or the player's, timers of this kind. */
    int64_t due_ms;
    const char *actions; /* JSON: an `after`'s actions, or how far a use had got. */
    const char *object, *player, *target; /* Those at hand when it was set; each may be NULL. */
    const char *added_by;                 /* The player who set it off, or NULL. */
    const char *instance;                 /* The one at hand when it was set, or NULL. */
    int64_t repeat_ms;                    /* 0 if it fires once. */
    int catch_up;
    const char *params; /* JSON: what the player had been asked for, or NULL. */
};

/* `count` is how many units the entry is about. */
enum ledger_kind {
    LEDGER_CREATE,  /* `instance` begins at `to`. */
    LEDGER_MOVE,    /* All of `instance` goes from `from` to `to`. */
    LEDGER_SPLIT,   /* Units leave `other`, at `from`, and begin `instance`, at `to`. */
    LEDGER_MERGE,   /* Units leave `instance`, at `from`, and join `other`, at `to`. */
    LEDGER_DESTROY, /* Units of `instance`, at `from`, end. */
    LEDGER_CHANGE,  /* All of `instance` gets other charges or variables. `to` equals `from`. */
    LEDGER_KIND_COUNT,
};
extern const char *const ledger_kind_names[LEDGER_KIND_COUNT];

/* An instance ends when its last unit is merged or destroyed. When one goes to another player,
 * room or store, each instance inside it gets a move of its own, whose two ends differ only in
 * that. */
struct ledger_record {
    enum ledger_kind kind;
    const char *instance, *other, *item;
    int count;
    struct location from, to;
    const char *actor;           /* The player or admin who caused it, or NULL. */
    const char *room;            /* Where, or NULL. */
    const char *cause;           /* Why: interact, drop, timer, admin... */
    const char *object, *option; /* What was in use, or NULL. */
    int64_t at_ms;
    const char *ref; /* What the backend calls the request, such as an order's id; or NULL. */
    /* Only their charges and variables count. A create, a split and a change have `traits`, which
     * `instance` then has. A split and a change also have `before`, which the units had. */
    struct traits traits, before;
    const char *remakes; /* In a create: the destroyed instance that it stands in for; or NULL. */
};

/* One change to a player's balance of a currency. */
struct money_record {
    const char *player, *attribute;
    int64_t amount;                                           /* Never 0. */
    int64_t balance;                                          /* After it. */
    const char *actor, *room, *cause, *object, *option, *ref; /* As in a ledger record. */
    int64_t at_ms;
};

/* What an `emit` action puts in the event feed. */
struct emit_record {
    const char *name;
    const char *data;                         /* JSON, or NULL. */
    const char *room, *player, *object, *ref; /* Each may be NULL. */
    int64_t at_ms;
};

/* The line of history for a use that committed. A use in progress is never saved. */
struct committed_use {
    const char *id, *room, *player;
    const char *object; /* NULL for a player's own option, and for an item's use. */
    const char *option;
    int64_t at_ms;
};

/* A player's coming into a room, or going out of it. */
struct membership_record {
    bool joined;
    const char *player, *room;
    const char *cause; /* Of a join: join or travel. Of a leave: one of leave_cause_names. */
    int64_t at_ms;
};

/* How far a webhook has got in the event feed. */
struct webhook_record {
    const char *id;
    const char *cursor;    /* Nothing up to it remains to be sent. */
    int batch_events;      /* So many after it may have been sent, with no answer yet. */
    enum feed_gap gap;     /* What that batch, or else the next, tells the receiver of. */
    int64_t missed_events; /* Pruned before it had read them. */
    int64_t missed_ms;     /* When that last happened, or 0. */
};

/* The first answer to an idempotency key. Saving it again replaces `answer`. */
struct receipt_record {
    const char *scope; /* A player's id, or "/" and more for HTTP: no player's id holds a '/'. */
    const char *key;
    uint64_t fingerprint; /* Of the request. */
    const char *answer;
    int64_t at_ms;
};

struct revision_record {
    int64_t number, at_ms;
    const char *author;
    const char *changes; /* JSON: what differs from the revision before. */
    const char *pack;    /* JSON: the whole content. */
};

struct icon_record {
    const char *id, *media_type;
    const void *bytes;
    size_t size;
};

enum record_kind {
    RECORD_ROOM,
    RECORD_PLAYER,
    RECORD_OBJECT,
    RECORD_INSTANCE,
    RECORD_FACT,
    RECORD_TIMER,
    /* From here to RECORD_MEMBERSHIP are the events of the feed. */
    RECORD_LEDGER,
    RECORD_USE,
    RECORD_MONEY,
    RECORD_EMIT,
    RECORD_MEMBERSHIP,
    RECORD_RECEIPT,
    RECORD_REVISION,
    RECORD_ICON,
    RECORD_ACCOUNT,
    RECORD_CREDENTIAL,
    RECORD_ADMIN_LOG,
    RECORD_WEBHOOK,
    RECORD_ERASURE, /* The events that were saved before it are to be rewritten. */
    /* These two are only for a store that nodes share. */
    RECORD_LEASE,
    RECORD_NODE,
    RECORD_KIND_COUNT,
};

struct record {
    enum record_kind kind;
    bool deleted; /* The thing is no more. The fields that identify it still hold. */
    union {
        struct room_record room;
        struct player_record player;
        struct object_record object;
        struct instance_record instance;
        struct fact_record fact;
        struct timer_record timer;
        struct ledger_record ledger;
        struct committed_use use;
        struct money_record money;
        struct emit_record emit;
        struct membership_record membership;
        struct receipt_record receipt;
        struct revision_record revision;
        struct icon_record icon;
        struct account_record account;
        struct credential_record credential;
        struct admin_log_record admin_log;
        struct webhook_record webhook;
        struct erasure erasure;
        struct lease_record lease;
        struct node_record node;
    };
};

/* Records that own their strings: a change set to save, or what was loaded. Empty when zeroed. */
struct records {
    VEC(struct record) list;
    struct arena arena;
};

static inline bool record_is_in_feed(const struct record *record) {
    return record->kind >= RECORD_LEDGER && record->kind <= RECORD_MEMBERSHIP;
}

/* When an event of the feed happened. */
int64_t record_event_ms(const struct record *record);

/* Of every field, for a record of a room, a player or what they own. */
uint64_t record_hash(const struct record *record);

void records_add(struct records *records, const struct record *record);
/* Empties them, and keeps some storage for the next. */
void records_clear(struct records *records);
void records_free(struct records *records);
