/* Something that happened, to be told once it is saved. Borrowed for the length of a callback. */
#pragma once

#include "model/info.h"

enum event_type {
    EVENT_ROOM,   /* Starts a snapshot. */
    EVENT_RULES,  /* An edit changed the room's rules. */
    EVENT_SOLIDS, /* All of them: in a snapshot, and after an edit. */
    EVENT_OBJECTS,
    EVENT_PLAYERS,
    EVENT_POSES,
    EVENT_LEFT, /* The player is no longer in the room. */
    EVENT_INVENTORY,
    EVENT_CONTAINER,
    EVENT_CHARACTER,
    EVENT_APPEARANCE,
    EVENT_VARS, /* The room's. */
    EVENT_VIEW,
    EVENT_USE,
    EVENT_DIALOGUE,
    EVENT_MENU,
    EVENT_MENU_CLOSED,
    EVENT_TRADE,
    EVENT_CUE,
    EVENT_CORRECTION,
    /* For observers only. */
    EVENT_REFUSAL,
    EVENT_FAULT, /* Content misbehaved at run time. */
    EVENT_TYPE_COUNT,
};

/* Whose poses a player's connection is to be sent at a tick. */
enum pose_need {
    POSES_OF_MOVERS,
    POSES_OF_ALL, /* It has missed some, and has caught up since. */
    POSES_LATER,  /* It is behind. Ask again at the next tick. */
    POSES_UNWANTED,
};

struct removal {
    const char *object, *cause;
};

/* Whether an element of a list was in that list when the player was last told of it. */
struct repeat {
    uint32_t place;      /* Where it was, from 1; or 0 if it is new or has changed. */
    bool secret_changed; /* It is the same only for those who are not told secrets. */
};

/* So that a host's handle for a room has space to tell which node it is on. */
enum { ROOM_NUMBER_MAX = (1 << 21) - 1 };

struct event {
    enum event_type type;
    uint64_t serial;    /* The same for all who hear one event, so it need be encoded only once. */
    const char *room;   /* Or NULL. */
    const char *player; /* The one player that it is meant for, or NULL if it is the room's. */
    bool secret; /* Only variables that players are not told have changed, so they are not sent it.
                  */
    uint32_t room_number, player_number; /* Short names for those two, or 0. */
    /* For each element of a view, an inventory, a container or a menu. It may be NULL. */
    const struct repeat *repeats;
    bool by_range; /* These objects or players have only come into range, or gone out of it. */
    bool more;     /* The next event goes on with this one's lists. */
    bool reusable; /* Later hearers may be given this serial alone: see `resend` in app/app.h. */
    union {
        struct {
            const char *layout;
            const char *rules; /* JSON, with every default filled in. */
        } setting;             /* EVENT_ROOM and EVENT_RULES. */
        LIST(const struct solid) solids;
        struct {
            object_list set;
            LIST(struct removal) removed;
        } objects;
        struct {
            pose_list joined;
            text_list left;
        } players;
        pose_list poses; /* May include the hearer's own. */
        struct {
            enum leave_cause cause;
        } left;
        struct inventory_info inventory;
        struct {
            const char *object;
            struct container_info info;
        } container;
        struct character_info character;
        struct appearance_info appearance;
        struct vars_info vars;
        struct view view;
        struct use_info use;
        struct {
            const char *object, *node, *text;
            LIST(struct choice_info) choices;
        } dialogue;
        struct {
            const char *object; /* NULL for the player's own options. */
            menu_row_list rows;
            const char *cause; /* EVENT_MENU_CLOSED. */
        } menu;
        const struct trade_info *trade;
        struct {
            const char *name, *object;
            const char *data; /* JSON, or NULL. */
        } cue;
        struct {
            struct vec3 pos;
            int64_t epoch;
        } correction;
        struct {
            const char *request; /* The message's type. */
            const char *object, *option;
            const struct refusal *refusal;
        } refused;
        struct {
            const char *object, *option; /* Each may be NULL. */
            const char *script;          /* Or NULL. */
            int line;                    /* In the script, or 0. */
            const char *message;
        } fault;
    };
};
