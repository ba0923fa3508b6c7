/* The world as one client has been told it. Simulated players act on this alone. */
#pragma once

#include "model/command.h"
#include "model/event.h"
#include "simulator/cast.h"
#include "simulator/dealing/seen.h"

struct seen_object {
    struct name id, interactable;
    uint64_t id_hash; /* A room may have thousands to look through. */
    struct vec3 pos;
    uint64_t saved_digest, whole_digest, state_digest;
    uint64_t bearer; /* The bit of the player that it is, or 0. */
    bool is_item;
    bool is_plain; /* Whatever the edits, it has no variables and shows no contents. */
};

struct seen_room {
    struct name id;
    VEC(struct seen_object) objects;
    uint64_t members, vars_digest;
    struct seen_appearance {
        uint64_t digest, effects_digest;
    } appearances[PLAYER_COUNT];
};

struct seen_instance {
    struct name id, item;
    int count;
    bool usable, is_bag;
};

struct seen_shelf {
    VEC(struct seen_instance) instances;
    uint64_t digest;
};

struct offer {
    struct name object, option;
    enum input input;
};

/* One that the client speaks for. */
struct seen_player {
    char room[ID_SIZE]; /* Or "". */
    int64_t epoch;
    struct seen_shelf carried, opened;
    enum place_type opened_type; /* PLACE_VOID until a use opens something. */
    struct name opened_owner;    /* The address or the other player that is open, or "". */
    uint64_t opened_vars_digest;
    struct seen_menu menu;
    struct seen_trade trade;
    enum reason last_answer;
    uint64_t character_digest, vars_digest, views;
    uint64_t view_hash, view_digest; /* By the server, and by what the view says. */
    VEC(struct offer) offers;        /* The view's usable rows. */
    VEC(struct name) choices;
};

/* Empty when zeroed. */
struct mirror {
    VEC(struct seen_room) rooms;
    struct seen_player players[PLAYER_COUNT];
    char watched[ID_SIZE]; /* Or "". */
    bool secrets;          /* It is a host's or an admin's. */
};

/* Fails if the event tells of what the model has not seen saved. */
void mirror_hear(struct mirror *mirror, const struct event *event);
void mirror_hear_reply(struct mirror *mirror, const struct command *command,
                       const struct result *result);
/* NULL unless the client is hearing that room. */
const struct seen_room *mirror_room(const struct mirror *mirror, const char *id);
/* The object that a player is, or NULL. */
const struct seen_object *mirror_body(const struct seen_room *room, int index);
/* Fails unless it equals the model. Only between changes. */
void mirror_check(const struct mirror *mirror);
void mirror_free(struct mirror *mirror);

uint64_t numbers_digest(number_list numbers);
uint64_t character_digest(const struct character_info *character);
struct seen_object see_object(const struct object_info *object);
