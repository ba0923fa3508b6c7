/* What the rules need from a scripting language. A call changes nothing and remembers nothing:
 * it is given a picture and returns JSON, which the world checks and applies. */
#pragma once

#include "content/catalogue.h"
#include "model/info.h"

enum script_hook {
    HOOK_CHECK,   /* Returns passed, then perhaps a reason tag and a verb. */
    HOOK_RUN,     /* Returns actions. */
    HOOK_OPTIONS, /* Returns whole options; those authored are in the call. */
    HOOK_START,   /* Returns actions. */
    HOOK_TICK,    /* Returns actions, then perhaps "continue", "complete" or "cancel". */
    HOOK_FINISH,  /* Returns actions. */
    HOOK_COUNT,
};

struct script_call {
    const struct script *script;
    enum script_hook hook;
    const cJSON *params;              /* Each of these pointers may be NULL. */
    const cJSON *asked;               /* The params that the player sent. */
    const struct player_info *player; /* Without the stash. */
    const struct player_info *target;
    const struct instance_info *instance; /* The one at hand. */
    const struct map *items;              /* Each struct item, by id. */
    const struct object_info *object;
    const char *side;
    const struct room_info *room; /* Without objects, players and timers. */
    const cJSON *options;         /* HOOK_OPTIONS: the authored ones that the state offers. */
    const struct use_info *use;   /* From HOOK_START on. */
    int64_t elapsed_ms;           /* Since acting began. */
    uint64_t seed;                /* The only source of randomness. */
    int64_t now_ms;
};

enum { SCRIPT_VALUES_MAX = 3 };

struct script_outcome {
    enum { SCRIPT_RETURNED, SCRIPT_UNDEFINED, SCRIPT_FAILED } status;
    /* What it returned, for cJSON_Delete(). nil is NULL, and an empty table an empty array. */
    cJSON *values[SCRIPT_VALUES_MAX];
    int64_t steps;   /* What the call cost. A step is about the time of one instruction. */
    bool drew;       /* It asked for a random number. */
    bool read_clock; /* It asked for the time. */
    bool read_asked; /* It asked for the player's params. */
    /* Why it failed or, for HOOK_OPTIONS, why a row that JSON cannot hold was left out. */
    char error[200];
    int line; /* Of the error, else of the function that returned; 0 if unknown. */
};

struct script_engine {
    void (*call)(struct script_engine *engine, const struct script_call *call,
                 struct script_outcome *outcome);
    /* Whether calling the hook could do anything. */
    bool (*defines)(struct script_engine *engine, const struct script *script,
                    enum script_hook hook);
    /* The content was swapped: no script seen so far will be asked for again. */
    void (*forget)(struct script_engine *engine);
};
