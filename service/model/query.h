/* A read of the database alone, made off the loop, and the rows that answer it. protocol/answers.c
 * turns an answer into an HTTP body.
 *
 * A kind that is PAGED takes `after` and `limit`, and its answer has `next`. Cursors are opaque and
 * safe in a URL. One that this kind of query did not give is REASON_BAD_REQUEST.
 * If the database cannot be read, the refusal is REASON_INTERNAL. */
#pragma once

#include "model/economy.h"
#include "model/fate.h"
#include "model/refusal.h"

#include <stdatomic.h>

enum { QUERY_LIMIT_DEFAULT = 100, QUERY_LIMIT_MAX = 1000, QUERY_EVENTS_SEARCHED_MAX = 20000 };
enum { QUERY_EXPORTED_MAX = 5000, QUERY_EXPORT_SEARCHED_MAX = 200000 };

enum query_kind {
    /* PAGED rooms, by id. Optional `id`, `layout`, and `search` in the id. */
    QUERY_ROOMS,
    /* PAGED players, by id. Optional `id`, `room`, and `search` in the id or name, whatever the
     * case and accents. */
    QUERY_PLAYERS,
    /* PAGED instances, oldest first. Any of `id`, `item`, `player`, `room`, `store`, `key` and
     * `inside` narrow it. A player's mail counts as theirs, here and in every other query. */
    QUERY_INSTANCES,
    /* PAGED ledger entries, oldest first, of the instance `id`, which may have ended: its own, and
     * those of each stack that it was split from or that merged into it, up to that moment.
     * REASON_NOT_FOUND if nothing is known of it. */
    QUERY_HISTORY,
    /* PAGED ledger and money entries, newest first, by which the player `id` gained or lost
     * something. `item`, `since_ms` and `until_ms` narrow it. REASON_UNKNOWN_PLAYER if there is
     * neither such a player nor such an entry. */
    QUERY_PLAYER_HISTORY,
    /* The records of rooms, players, objects, instances, facts and timers that name the player
     * `id`, and the `erasure` that finds them, without an alias. It reads them all. Refused
     * likewise. */
    QUERY_MENTIONS,
    /* The same and their lines of the admin's log, on the first page only. Then on each page, the
     * events of the feed that name them: up to QUERY_EXPORTED_MAX, of so many that it searches. */
    QUERY_PLAYER_EXPORT,
    /* PAGED item counts, by item, of each item of which any exists. `item`, `player`, `room`,
     * `store` and `key` narrow what is counted. */
    QUERY_ITEM_COUNTS,
    /* PAGED keys of the shared stores of the kind `id` that have an instance or a fact. Optional
     * `search` in the key. */
    QUERY_STORE_KEYS,
    /* PAGED supplies, by type and id, with their turnover in `days`. Optional `supply`, and
     * `search` in the id. */
    QUERY_ECONOMY,
    /* A row for each of `days`, about the item or currency that `supply` and `id` name. */
    QUERY_ECONOMY_DAYS,
    /* PAGED events of the feed's `types`, in the order saved. With no `after` it starts at the
     * oldest kept, and with "now" after the newest. REASON_CURSOR_EXPIRED if something after the
     * cursor has been pruned, or the database has since been restored or replaced; but see
     * `crosses_gaps`. `player`, `room`, `item`, `store`, `key` and `ref` narrow it. With any of
     * them a page is taken from the next QUERY_EVENTS_SEARCHED_MAX events, so it may be short or
     * empty and still have a `next`. */
    QUERY_EVENTS,
    /* No rows, but how many QUERY_EVENTS would give from the next QUERY_EVENTS_SEARCHED_MAX events,
     * with a `cursor` and `next` likewise. If `counted_through` is beyond `after`, it goes on from
     * there. */
    QUERY_EVENT_COUNT,
    /* The first QUERY_LIMIT_MAX differences between the ledger and what exists. */
    QUERY_AUDIT,
    /* PAGED revisions, newest first, without their packs. */
    QUERY_REVISIONS,
    /* The revision numbered `revision`, or REASON_NOT_FOUND. */
    QUERY_REVISION,
    /* Who made the revisions after `revision`, the latest first. At most QUERY_LIMIT_MAX. */
    QUERY_REVISION_AUTHORS,
    /* No rows, but the `impact` of changing `items`, `layouts` and `interactables`. The store does
     * not read content, so name the layouts that place those interactables too. */
    QUERY_IMPACT,
    /* The icon `id`, or REASON_NOT_FOUND. */
    QUERY_ICON,
    /* PAGED lines of the admin's log, newest first, each with a `cursor`. Those about accounts,
     * sign-ins, keys and backups are left out, unless `with_access`. */
    QUERY_ADMIN_LOG,
    /* Makes a checked copy in the data folder's backups/, named for `now_ms`, and removes the
     * oldest beyond the number to keep. Its one row is the new backup. */
    QUERY_BACKUP,
    /* The backups in backups/, newest first. */
    QUERY_BACKUPS,
    /* PAGED leases of nodes that are not dead, by kind and id. Optional `node`, `lease_kind` and
     * `id`. Only for a store that nodes share. */
    QUERY_LEASES,
    QUERY_KIND_COUNT,
};

/* A zeroed field was not given. */
struct query {
    enum query_kind kind;
    const char *id;
    const char *item, *player, *room, *layout, *search, *ref;
    const char *object;      /* One that the room has on record, even if it is gone. */
    const char *inside;      /* The instance that they are directly inside. */
    const char *store, *key; /* The two halves of a shared store's address. */
    const char *lease_kind;  /* One of lease_kind_names. */
    int64_t node;
    enum supply_type supply;
    struct day_range days; /* At most ECONOMY_DAYS_MAX. */
    unsigned types;        /* Of enum feed_type. None is FEED_USUAL. */
    /* `after` was saved in this database, so it names a place even in a restored copy. If it has
     * expired, go on from the nearest event that is kept, and say so in the answer's `feed`. */
    bool crosses_gaps;
    bool with_access;
    const char *counted_through; /* The `cursor` of the last count. */
    int64_t revision, now_ms;
    int64_t since_ms, until_ms; /* From the one, and before the other. */
    text_list items, layouts, interactables;
    const char *after;
    int limit; /* Held to QUERY_LIMIT_MAX. */

    /* It is cut short after so many of the database's steps, or once another thread sets this. */
    int64_t steps_max;
    const atomic_bool *abandoned;
};

struct item_count {
    const char *item;
    int64_t instances, units;
};

struct store_key {
    const char *key;
    int64_t instances, units;
};

struct audit_difference {
    const char *kind, *message;
    const char *instance; /* Or NULL. */
};

/* Each string beside `saved` may be NULL. */
struct admin_log_row {
    struct admin_log_record saved;
    const char *player;      /* The one whom it is about. */
    const char *player_name; /* "" if they have none, and NULL if there is no such player now. */
    const char *item;        /* Of the stack that it is about, while that exists. */
    const char *changes;     /* JSON: the first few entries of the revision that it made. */
    int64_t change_count;    /* Of that revision. */
};

struct backup_file {
    const char *path;
    const char *name; /* Without its folder. */
    int64_t bytes, at_ms;
    bool next_to_go; /* Of QUERY_BACKUPS: one more backup would remove it. */
};

/* Where the units of a ledger entry have got to. */
struct whereabouts {
    struct stack_fate fate; /* Of the last stack that they are known to have been in. */
    bool merged, remade;    /* How they came to be in that one. */
};

struct answer_row {
    union {
        struct record record; /* Unless the query's kind has one of its own below. */
        struct item_count item_count;
        struct store_key store_key;
        struct {
            const char *name;
            int64_t saves;
        } author;
        struct supply supply;
        struct supply_day day;
        struct audit_difference difference;
        struct admin_log_row log_line;
        struct backup_file backup;
    };
    const char *key;      /* In a page: the value that the rows are ordered by. */
    const char *cursor;   /* Of an event or a log line: where to go on from after it. */
    int64_t player_count; /* Of a room. */
    bool online;          /* Of a player. The store cannot know, and leaves it for the asker. */
    bool banned;          /* Of a player. */
    bool gained;          /* In a player's history; else it is a loss. */
    const struct whereabouts *now; /* Of a ledger entry there. */
};

/* Start it zeroed, and end it with answer_free(). With a refusal the rest means nothing. */
struct answer {
    struct refusal refusal;
    bool cut_short; /* The refusal is then REASON_OVERLOADED. */

    VEC(struct answer_row) rows;
    const char *next;   /* The cursor of the next page, or NULL on the last. */
    const char *cursor; /* Of QUERY_EVENTS, and never NULL: where to ask from next time. */
    struct {
        const char *start; /* The cursor that `after` stood for, once any gap was crossed. */
        enum feed_gap gap;
        int64_t pruned; /* How many events were crossed, whether or not the filters pass them. */
        int64_t count;
        bool count_goes_on; /* From `counted_through`. */
    } feed;
    struct {
        bool exists;   /* The instance has not ended. */
        bool complete; /* Its first entries have not been pruned. */
    } history;
    struct {
        int64_t instances, entries, difference_count;
    } audit;
    struct {
        struct day_range days; /* As asked. The rest is for QUERY_ECONOMY_DAYS. */
        struct supply supply;
        int64_t since_ms; /* Nothing is known from before it; 0 if everything is. */
    } economy;
    /* How many instances of the items exist; how many players, online or not, and how many stores
     * have one; and how many rooms hold one, are a copy of a layout, or have a spawned object of an
     * interactable. */
    struct {
        int64_t instances, players, stores, rooms;
    } impact;
    struct erasure erasure;
    struct arena arena; /* Owns every string. */
};

/* Leaves it zeroed. */
static inline void answer_free(struct answer *answer) {
    VEC_FREE(answer->rows);
    arena_free(&answer->arena);
    *answer = (struct answer){0};
}
