/* The world as others are told of it. All of it is borrowed, for the length of a callback. */
#pragma once

#include "base/vec.h"
#include "model/record.h"
#include "model/refusal.h"

struct named_number {
    const char *name;
    double value;
};
typedef LIST(struct named_number) number_list;
typedef LIST(struct instance_record) instance_list;

struct object_info {
    const char *id, *interactable, *name;
    struct body body;
    const char *state; /* NULL if it has no states. */
    bool enabled;
    text_list users;                        /* Players' ids. */
    const char *props;                      /* A JSON object. */
    const struct instance_record *instance; /* If it is an item on the ground. */
    /* For admins and scripts only; empty in events. */
    instance_list contents;
    number_list vars;
};
typedef LIST(struct object_info) object_list;

struct inventory_info {
    instance_list instances;
    int selected; /* Or NO_SLOT. */
    double weight_kg;
};

struct character_info {
    text_list tags;
    number_list attributes, effects;
};

struct use_info {
    const char *id, *player, *object, *option;
    enum phase phase;
    const char *side; /* Or NULL. */
    bool has_spot;    /* Where to stand, and which way to look. */
    struct vec3 spot, spot_look;
    int64_t duration_ms, commit_ms; /* 0 when instant or a channel. */
    bool channel;
    const char *payload;     /* JSON, or NULL. */
    int64_t acting_since_ms; /* 0 until it acts. */
    bool committed;          /* With PHASE_FINISHED, the outcome: completed, else cancelled. */
    const char *cause;       /* Why it finished, if it did not just run its course. */
};

/* Who a player is and where they stand. */
struct pose_info {
    const char *player, *name;
    struct vec3 pos, look;
};
typedef LIST(struct pose_info) pose_list;

struct player_info {
    struct pose_info pose;
    const char *room; /* Or NULL. */
    bool online, guest;
    double reach_m, facing_deg;
    struct inventory_info inventory;
    instance_list stash;
    struct character_info character;
    number_list vars;
    const struct use_info *use; /* Or NULL. */
};

struct timer_info {
    const char *name;
    int64_t due_ms;
};

struct room_info {
    const char *id, *layout, *group;
    number_list vars;
    object_list objects;
    LIST(struct player_info) players;
    LIST(struct timer_info) timers;
};

struct prompt_row {
    const char *option, *verb, *name;
    const char *icon; /* Or NULL. */
    enum input input;
    int64_t duration_ms;
    bool hold;              /* Key-up cancels it. */
    enum reason reason;     /* Why it is greyed; REASON_NONE when usable. */
    const char *reason_tag; /* Or NULL. */
    text_list client;       /* Conditions for the game to answer; a leading '!' negates one. */
};

struct near_object {
    const char *object;
    const char *side; /* NULL between sides. */
    struct vec3 anchor;
    bool visible, usable;
    enum reason reason; /* Why it is not usable. */
    LIST(const struct prompt_row) rows;
    uint64_t hash; /* Of all the above. */
};

struct view {
    const char *focus; /* Or NULL. */
    LIST(struct near_object) near;
};

struct choice_info {
    const char *id, *text;
};

/* What a press of one option would meet now. */
struct explanation {
    const char *object, *option;
    struct refusal refusal;
};
typedef LIST(struct explanation) explanation_list;
