/* Things to use, compiled. An interactable is compiled once for each set of params that it is
 * placed with, so nothing after this knows that params exist. */
#pragma once

#include "content/vocabulary.h"

enum approach { APPROACH_NONE, APPROACH_BEFORE, APPROACH_PARALLEL };

/* How an option looks and runs. Each of its `variants` takes what it leaves out from its `base`. */
struct variant {
    condition_list when; /* Empty for the option's own. */
    const char *verb;
    int64_t duration_ms;
    int64_t commit_ms;   /* At most `duration_ms`. */
    const char *payload; /* JSON, or NULL. */
    enum approach approach;
};

struct channel {
    struct quantity from, to;
    double per_second;
};

struct option {
    const char *id;
    const char *name, *icon; /* For its row, instead of the object's; or NULL. */
    text_list states, sides; /* Empty for all. */
    enum input input;
    int priority;
    text_list required_tags, blocked_tags;
    condition_list visible, usable;
    struct variant base;
    LIST(const struct variant) variants; /* The first that applies is taken. */
    unsigned cancel_on;                  /* A bit for each enum interrupt. */
    text_list restricts;
    bool server_only;
    int64_t cooldown_ms;
    const struct channel *channel; /* Or NULL. */
    struct ask ask;
    /* What it opens, if anything: one of these three. */
    struct place container; /* PLACE_VOID for none. What the target carries is PLACE_CARRIED. */
    const struct dialogue *dialogue;
    bool trade;
    action_list actions;
    const cJSON *source;  /* With params replaced. */
    size_t position;      /* In the list that it was written in. */
    uint64_t fingerprint; /* Changes when the option, or its dialogue, does. */
};
typedef LIST(const struct option) option_list;

struct side {
    const char *id;
    double yaw_deg, arc_deg;
    struct sector sector;
    bool has_spot;
    struct vec3 spot; /* In the object's own frame, as are `anchor` and `trigger`. */
};

struct interactable {
    const char *id;
    text_list states, blocks; /* With no states it has one, which `blocks` may name as "default". */
    bool exclusive;
    section_list sections;
    text_list show;                /* The variables that players are told. */
    double facing_deg;             /* 0 to follow the rules. */
    LIST(const struct side) sides; /* Never empty. */
    text_list required_tags, blocked_tags;
    condition_list visible, usable;
    /* Those on keys and then those on the menu, each with the highest priority first. The first
     * then go by id, and the second as they were written. */
    option_list options;
    struct script_ref script; /* Its params are the object's. */
};

struct stack;
typedef LIST(const struct stack) contents_list;

/* Items that an object starts with. */
struct stack {
    const struct item *item;
    struct value count; /* It may be several stacks' worth. */
    struct trait_settings traits;
    const struct section *section; /* Where it starts, unless it is on the ground. */
    contents_list contents;        /* Only if its count is 1. */
};

/* How many parents an object may have above it, by `attached_to`. */
enum { ATTACHMENT_DEPTH_MAX = 16 };

/* One object as authored, with what it takes from its interactable or item filled in. */
struct placed {
    const char *id; /* NULL for an item's `ground`, and for a spawn that names none. */
    const struct interactable *interactable;
    const char *name;
    const char *icon;      /* Or NULL. */
    const char *props;     /* A JSON object: the interactable's, overlaid with its own. */
    bool has_pos;          /* Only a spawn may leave it out. */
    const char *pos_param; /* Of a spawn: the param that says where, or NULL. */
    struct body body;
    bool has_anchor;
    struct vec3 anchor;
    struct shape trigger; /* SHAPE_NONE when it has none. */
    const char *state;    /* To start in; NULL if it has no states. */
    bool enabled;
    const char *attached_to;
    bool merge_rows;
    var_list vars;                  /* The interactable's, overlaid with its own. */
    var_setting_list computed_vars; /* Those of its own that are worked out as it is made. */
    wiring on;
    struct stack stack; /* `item` is NULL unless it is an item on the ground. */
    contents_list contents;
    int64_t respawn_ms;   /* 0 for never. */
    uint64_t fingerprint; /* Changes when anything that clients are told of it does. */
};
