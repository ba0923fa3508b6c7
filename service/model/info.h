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

/* Players are told the first `shown_count`. Hosts, admins and scripts see all. */
struct vars_info {
    var_list all;
    size_t shown_count;
};

/* Its variables are likewise in an order that puts the shown ones first. */
struct instance_info {
    struct instance_record record;
    size_t shown_count;
};
/* What is inside an instance follows it. */
typedef LIST(struct instance_info) instance_list;

/* The members of an object that can change while it stays the same thing. */
enum object_part {
    PART_STATE = 1,
    PART_ENABLED = 2,
    PART_USERS = 4,
    PART_POSE = 8,
    PART_VARS = 16,
    PART_ITEMS = 32,
    PART_ALL = 127, /* And the rest: it is new, or has been edited. */
};

/* Which parts of an object differ from what was last said of it, as players and as hosts see it. */
struct changed_parts {
    uint8_t shown, secret;
};

struct object_info {
    const char *id, *interactable, *name;
    const char *player; /* The one that it is, or NULL. */
    struct body body;
    const char *state; /* NULL if it has no states. */
    bool enabled;
    text_list users;                      /* Players' ids. */
    const char *props;                    /* A JSON object. */
    const struct instance_info *instance; /* If it is an item on the ground. */
    instance_list contents;               /* In events, only what is in shown sections. */
    struct vars_info vars;
    struct changed_parts changed; /* None, for a hearer who may not have it. */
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
    number_list max; /* Of the attributes whose maximum an effect has moved. */
    struct vars_info vars;
};

/* What the room sees of a player. */
struct appearance_info {
    const char *player;
    int selected;
    instance_list instances;
    number_list effects;
};

static inline bool appearance_is_empty(const struct appearance_info *appearance) {
    return appearance->selected == NO_SLOT && !appearance->instances.count &&
           !appearance->effects.count;
}

struct use_info {
    const char *id, *player, *object, *option; /* `object` may be NULL. */
    const char *item;                          /* The one that is being used, or NULL. */
    const char *object_name;                   /* For observers only, or NULL. */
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
    uint32_t number; /* Small, from 1, and no other's in their room. */
};
typedef LIST(struct pose_info) pose_list;

struct timer_info {
    const char *name;
    const char *object; /* Its owner, if that is an object. */
    int64_t due_ms, repeat_ms;
};
typedef LIST(struct timer_info) timer_list;

enum { BAN_REASON_BYTES_MAX = 200 };

struct ban {
    const char *reason; /* NULL if there is none. */
    int64_t until_ms;   /* 0 for ever. */
};

struct player_info {
    struct pose_info pose;
    const char *room; /* Or NULL. */
    bool online, guest;
    const char *login; /* Or NULL. */
    struct ban ban;
    double reach_m, facing_deg;
    struct inventory_info inventory;
    instance_list stash;
    struct character_info character;
    timer_list timers;
    const struct use_info *use; /* Or NULL. */
};

struct room_info {
    const char *id, *layout, *group;
    struct vars_info vars;
    object_list objects;
    LIST(struct player_info) players;
    timer_list timers;
};

/* All that is in a container, a stash or a store. */
struct container_info {
    enum place_type type;           /* What a `transfer` calls it. */
    const char *player;             /* If it is what another player carries. */
    const struct section *sections; /* As in content/vocabulary.h. */
    size_t section_count;
    instance_list instances;
    const char *address; /* Of a store or a mailbox. It alone has the rest. */
    struct vars_info vars;
    var_list senders; /* The ids of instances, each with the player who mailed it. */
};

struct prompt_row {
    const char *option, *verb, *name;
    const char *object; /* The attached part that it is of, or NULL. */
    const char *icon;   /* Or NULL. */
    enum input input;
    int64_t duration_ms;
    bool hold;              /* Key-up cancels it. */
    uint8_t client_visible; /* How many of `client`, from the first, are `visible` conditions. */
    enum reason reason;     /* Why it is greyed; REASON_NONE when usable. */
    const char *reason_tag; /* Or NULL. */
    text_list client;       /* Conditions for the game to answer; a leading '!' negates one. */
    const char *ask;        /* JSON, or NULL. */
};

/* Something that a menu's row plainly takes or gives. */
struct portion {
    const char *kind, *name; /* An "item", a "tag" or an "attribute", and which. */
    double count;
};
typedef LIST(struct portion) portion_list;

struct menu_row {
    struct prompt_row row;
    const struct refusal *refusal; /* Why it is greyed, or NULL. */
    portion_list takes, gives;
};
typedef LIST(struct menu_row) menu_row_list;

struct trade_side_info {
    instance_list items; /* Each has the count that is offered. */
    number_list amounts;
    bool accepted;
};

struct trade_info {
    const char *with;
    int64_t version;
    struct trade_side_info mine, theirs;
    bool finished, completed;
    const char *cause; /* Why it was cancelled, or NULL. */
};

struct near_object {
    const char *object;
    const char *side; /* NULL between sides. */
    struct vec3 anchor;
    bool visible, usable, has_menu;
    enum reason reason; /* Why it is not usable. */
    LIST(const struct prompt_row) rows;
    bool is_player;
    /* Neither covers a player's anchor: their moving is no reason for a new view. */
    uint64_t prompt_hash; /* Of all the above but `visible`, `usable` and `reason`. */
    uint64_t hash;        /* With those. */
};

struct view {
    const char *focus; /* Or NULL. */
    LIST(struct near_object) near;
};

struct choice_info {
    const char *id, *text;
    const char *ask; /* JSON, or NULL. */
};

/* What a press of one option would meet now. */
struct explanation {
    const char *object, *option;
    struct refusal refusal;
};
typedef LIST(struct explanation) explanation_list;
