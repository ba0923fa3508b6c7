/* Who and what is at hand while conditions are asked and actions applied, and how they say no. */
#pragma once

#include "world/state.h"

/* What one list of actions has spawned, newest first. */
struct brood {
    struct object *object;
    const struct brood *older;
};

/* How many actions changed something, and how many had nobody to act on. Cues count as neither. */
struct tally {
    int applied, skipped;
};

/* How hard it would be to say no. */
enum urgency {
    URGENCY_REQUEST, /* It can be refused. */
    URGENCY_TIMER,
    URGENCY_EVENT,   /* Wiring for what happens whatever comes of it. */
    URGENCY_MINIMUM, /* `min` wiring, which goes on without what a full room cannot take. */
    URGENCY_DEATH,   /* That of a `damage` attribute, which no bag or purse can stop either. */
};

/* Each pointer but `world` and `refusal` may be NULL. */
struct scene {
    struct world *world;
    struct room *room;
    struct player *player, *target;
    struct player *initiator; /* Who set all this off, whoever `player` has become since. */
    const char *billed;       /* Whose share of the room what it adds counts against. */
    struct budget *budget;    /* Pays for its scripts. */
    struct object *object;
    const struct object *spawned; /* `object`, if that is at hand only for having been spawned. */
    const struct brood *brood;
    const struct use *use;     /* Whose doing this is. */
    const struct timer *timer; /* Or whose. */
    const char *option, *side;
    const char *actor, *cause; /* For the ledger. */
    struct tally *tally;
    struct refusal *refusal;
    bool trusted;   /* The refusal goes to a host or an admin, who may be told secrets. */
    bool deciding;  /* A change follows from what is asked, so random draws are used up. */
    bool terse;     /* Only the reason will be read, so no sentence is written. */
    bool requested; /* The actions come straight from a request, rather than from content. */
    bool unaimed;   /* They are an item's, and its user named no object. */
    bool unpaid;    /* A price in this list was left out, so it gives nothing more. */
    enum urgency urgency;
    int depth, hasty_chain;
    size_t turn; /* Under `who: "room"`, how many players came before this one. */
};

struct scene scene_of_player(struct world *world, struct player *player, const char *cause,
                             struct refusal *refusal);
struct scene scene_of_room(struct world *world, struct room *room, const char *cause,
                           struct refusal *refusal);
struct scene scene_of_use(struct world *world, struct use *use, struct refusal *refusal);

/* Each of these returns false. */

/* An ordinary refusal. */
PRINTF_LIKE(3) bool deny(const struct scene *scene, enum reason reason, const char *format, ...);
/* Something named does not fit this room. A request is refused for `reason`; content is at fault.
 */
PRINTF_LIKE(3) bool misfit(const struct scene *scene, enum reason reason, const char *format, ...);
/* Content is at fault. It is reported, once in a while, even if the change is rolled back. */
PRINTF_LIKE(2) bool fault(const struct scene *scene, const char *format, ...);
bool script_fault(const struct scene *scene, const char *script, int line, const char *message);

/* The object of that id if it is here, or for a NULL id the one at hand, which may have just gone.
 */
struct object *scene_object(const struct scene *scene, const char *id);
/* Refuses, for an id that scene_object() did not find. */
bool no_such_object(const struct scene *scene, const char *id);
