/* A question for the database alone, asked off the loop. The answer is an HTTP body.
 *
 * A PAGE is {"data": [...], "next": CURSOR or null}, and takes `after` and `limit`. Cursors are
 * opaque and safe in a URL. One that this kind of query did not give is REASON_BAD_REQUEST.
 * A field marked ? is left out when it does not apply; the others are always there.
 *
 * PLACE    {type, section?, slot?, object?}
 * LOCATION {place: PLACE, player?, room?}: `player` if carried or stashed, else `room`.
 * ENTRY    {type: "item", kind, at_ms, instance, other?, item, count, from?: LOCATION,
 *           to?: LOCATION, actor?, room?, cause, object?, option?}: one line of the ledger, whose
 *           `kind` is create, move, split, merge or destroy, as in model/record.h.
 *
 * If the database cannot be read, the refusal is REASON_INTERNAL. */
#pragma once

#include "base/buffer.h"
#include "base/vec.h"
#include "model/refusal.h"

#include <stdatomic.h>

enum { QUERY_LIMIT_DEFAULT = 100, QUERY_LIMIT_MAX = 1000, QUERY_EVENTS_SEARCHED_MAX = 20000 };

enum query_kind {
    /* Optional `id`, `layout`, and `search` in the id. In order of id.
     * PAGE of {id, layout, group, owner (or null), on_demand, created_ms, player_count}. */
    QUERY_ROOMS,
    /* Optional `id`, `room`, and `search` in the id or name, whatever the ASCII case. By id.
     * PAGE of {id, name, guest, room (or null), seen_ms}. */
    QUERY_PLAYERS,
    /* Any of `id`, `item`, `player` and `room` narrow it. Oldest first.
     * PAGE of {id, item, count, charges, activated, place: PLACE, player?, room?}. */
    QUERY_INSTANCES,
    /* `id`: an instance, which may have ended; REASON_NOT_FOUND if nothing is known of it.
     * PAGE of ENTRY, oldest first: its own, and those of each stack that it was split from or that
     * merged into it, up to that moment. The page also has `exists`, and `complete`, which is false
     * when its beginnings have been pruned. */
    QUERY_HISTORY,
    /* Each item of which any exists, in order of id. `item`, `player` and `room` narrow what is
     * counted. PAGE of {item, instances, count}. */
    QUERY_ITEM_COUNTS,
    /* Committed uses and ledger entries in the order saved. With no `after` it starts at the oldest
     * kept, and with "now" after the newest. REASON_CURSOR_EXPIRED if something after the cursor
     * has been pruned, or the database has since been restored or replaced.
     * PAGE of ENTRY or {type: "use", at_ms, use, room, player, object, option}, each with its own
     * `cursor`. The page has a `cursor` too, never null: where to ask from next time.
     * `player`, `room`, `item` and `type` narrow it. A page is taken from the next
     * QUERY_EVENTS_SEARCHED_MAX events, so it may be short or empty and still have a `next`. */
    QUERY_EVENTS,
    /* {ok, instances, entries, difference_count, differences: [{kind, instance?, message}]}.
     * Only the first QUERY_LIMIT_MAX differences are listed. */
    QUERY_AUDIT,
    /* Newest first. PAGE of {revision, at_ms, author, changes}. */
    QUERY_REVISIONS,
    /* `revision`, or REASON_NOT_FOUND. {revision, at_ms, author, changes, pack}. */
    QUERY_REVISION,
    /* `items`, `layouts`, `interactables`. {instances, players, rooms}: how many instances of the
     * items exist; how many players, online or not, have one; and how many rooms hold one, are a
     * copy of one of the layouts, or have a spawned object of one of the interactables. The store
     * does not read content, so name the layouts that place those interactables too. */
    QUERY_IMPACT,
    /* `id`, or REASON_NOT_FOUND. The image's bytes, with its `media_type`. */
    QUERY_ICON,
    /* Newest first. PAGE of {at_ms, actor, action, detail (or null)}. */
    QUERY_ADMIN_LOG,
    /* Makes a checked copy in the data folder's backups/, named for `now_ms`, and removes the
     * oldest beyond the number to keep. {file, bytes, at_ms}, where `file` has no folder. */
    QUERY_BACKUP,
    /* What is in backups/, newest first. {data: [{file, bytes, at_ms}], next: null}. */
    QUERY_BACKUPS,
    QUERY_KIND_COUNT,
};

/* A zeroed field was not given. */
struct query {
    enum query_kind kind;
    const char *id;
    const char *item, *player, *room, *layout, *search, *type;
    int64_t revision, now_ms;
    text_list items, layouts, interactables;
    const char *after;
    int limit; /* Held to QUERY_LIMIT_MAX. */

    /* It is cut short after so many of the database's steps, or once another thread sets this. */
    int64_t steps_max;
    const atomic_bool *abandoned;
};

/* Start it zeroed. With a refusal the body is empty. */
struct answer {
    struct refusal refusal;
    struct buffer body;
    char media_type[32]; /* "" for JSON. */
    bool cut_short;      /* The refusal is then REASON_OVERLOADED. */
};
