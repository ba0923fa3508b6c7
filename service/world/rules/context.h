/* Who and what is at hand while conditions are evaluated and actions applied, and the ways in which
 * they refuse. A context is a value: code that changes what is at hand works on a copy. */
#pragma once

#include "world/state/state.h"

/* What one list of actions has spawned, newest first. */
struct spawned_list {
    struct object *object;
    const struct spawned_list *older;
};

/* How many actions changed something, and how many had nobody to act on. Cues count as neither. */
struct action_counts {
    int applied, skipped;
};

/* What set the actions off, which decides what may stop them. */
enum trigger {
    TRIGGER_REQUEST,
    TRIGGER_TIMER,
    TRIGGER_EVENT,   /* Wiring for what happens whatever comes of it, such as a leaving. */
    TRIGGER_MINIMUM, /* `min` wiring. */
    TRIGGER_DEATH,   /* `min` wiring of an attribute that counts as damage. */
};

extern const struct trigger_type {
    int quota_pct;          /* How far it may fill a room, as a share of the room's limit. */
    bool ignores_own_quota; /* The player pays afterwards. See quotas.h. */
    bool survives_limits;   /* It goes on without an action that a full room refuses. */
    bool survives_no_room;  /* Nor can the player's own full bag or empty purse stop it. */
} trigger_types[];

/* Each pointer but `world` and `refusal` may be NULL. */
struct context {
    struct world *world;
    struct room *room;
    struct player *player, *target;
    struct player *initiator;     /* Who set all this off, whoever `player` has become since. */
    const char *quota_player;     /* Whose quota of the room what it adds counts against. */
    struct script_budget *budget; /* Pays for its scripts. */
    struct object *object;
    const struct object *spawned; /* `object`, if that is at hand only for having been spawned. */
    const struct spawned_list *spawned_list;
    const struct use *use;     /* Whose doing this is. */
    const struct timer *timer; /* Or whose. */
    const char *option, *side;
    const char *actor, *cause; /* For the ledger. */
    struct action_counts *counts;
    struct refusal *refusal;
    bool trusted;           /* The refusal goes to a host or an admin, who may be told secrets. */
    bool uses_draws;        /* A change follows from the answer, so random numbers are used up. */
    bool reason_only;       /* Only the refusal's reason will be read, so no sentence is written. */
    bool from_request;      /* The actions come straight from a request, and not from content. */
    bool item_lacks_target; /* They are an item's, and its user named no object. */
    bool price_skipped;     /* A price in this list was left out, so it gives nothing more. */
    bool room_wide;         /* Under `who: "room"`. */
    enum trigger trigger;
    int depth, short_timer_chain;
    size_t turn; /* Under `who: "room"`, how many players came before this one. */
};

struct context context_for_player(struct world *world, struct player *player, const char *cause,
                                  struct refusal *refusal);
struct context context_for_room(struct world *world, struct room *room, const char *cause,
                                struct refusal *refusal);
struct context context_for_use(struct world *world, struct use *use, struct refusal *refusal);

/* The tags of a use do not count against that same use. */
bool context_player_has_tag(const struct context *context, const char *tag);

/* Each of the rest fills in the context's refusal and returns false. */

PRINTF_LIKE(3)
bool context_refuse(const struct context *context, enum reason reason, const char *format, ...);
/* Content is at fault. That is reported to observers, even if the change is rolled back. */
PRINTF_LIKE(2) bool context_fault(const struct context *context, const char *format, ...);
bool context_script_fault(const struct context *context, const char *script, int line,
                          const char *message);
/* For a name that means nothing here: a refusal if a request gave it, and a fault if content did.
 */
PRINTF_LIKE(3)
bool context_refuse_or_fault(const struct context *context, enum reason reason, const char *format,
                             ...);
/* For an object that was not found. `id` is NULL if none was named. */
bool context_no_object(const struct context *context, const char *id);
