/* Parts of the world as JSON values, for messages and for the admin's answers.
 * A _fields function adds to an object that the caller has opened. */
#pragma once

#include "model/event.h"
#include "model/query.h"
#include "json/problems.h"
#include "json/writer.h"

/* reason, message, and reason_tag and detail if it has any. */
void write_refusal_fields(struct writer *writer, const struct refusal *refusal);
void write_refusal_detail(struct writer *writer, const struct refusal *refusal);
/* [{path, message}] */
void write_problems(struct writer *writer, const char *key, const struct problems *problems);

void write_numbers(struct writer *writer, const char *key, number_list numbers);
/* The member `place`, which leaves out the player or room. */
void write_location_fields(struct writer *writer, const struct location *location);
void write_instance_fields(struct writer *writer, const struct instance_record *instance);
/* Without `secrets`, only the variables that players are told. The same goes for an object. */
void write_instance(struct writer *writer, const char *key, const struct instance_info *instance,
                    bool secrets);
void write_instances(struct writer *writer, instance_list instances, bool secrets);
static inline var_list vars_told(struct vars_info vars, bool secrets) {
    return (var_list){vars.all.at, secrets ? vars.all.count : vars.shown_count};
}

/* pos, yaw_deg, and shape if it has one. */
void write_body_fields(struct writer *writer, const struct body *body);
void write_object_fields(struct writer *writer, const struct object_info *object, bool secrets);
/* As an element of an event's list: with its shown contents and variables, and at most so many
 * users. It is its `id` and only the `parts` given, unless those are PART_ALL. */
void write_object_parts(struct writer *writer, const struct object_info *object, unsigned parts,
                        bool secrets);
void write_row_fields(struct writer *writer, const struct prompt_row *row);
/* A struct near_object, as an element of an array. */
void write_near_object(struct writer *writer, const void *element);
/* Those that its hash covers. */
void write_near_object_fields(struct writer *writer, const void *element);
/* The same object, but without `visible`, `usable` and `reason`. */
void write_prompt(struct writer *writer, const struct near_object *near);
/* phase, and for a use that has finished, outcome and perhaps cause. */
void write_progress_fields(struct writer *writer, enum phase phase, bool committed,
                           const char *cause);
void write_use_fields(struct writer *writer, const struct use_info *use);
/* A slot's number, or null for NO_SLOT. */
void write_slot(struct writer *writer, const char *key, int slot);

/* The rest tell what only admins may know. */

/* {id, name, online, guest, login?, room, pos, look, reach_m, facing_deg, instances (carried, then
 * stashed), selected, weight_kg, tags, attributes, max, effects, vars, timers, use (or null)} */
void write_player_info(struct writer *writer, const char *key, const struct player_info *player);
/* {id, layout, group, vars, objects (each with contents and vars), players (as above),
 * timers: [{name, due_ms, object?, repeat_ms?}]} */
void write_room_info(struct writer *writer, const char *key, const struct room_info *room);
/* {store, key, slots, sections?, instances, vars, senders?} */
void write_store_info(struct writer *writer, const char *key, const struct container_info *store);
/* [{object, option, reason (null if a press would pass), message?, reason_tag?, detail}] */
void write_explanations(struct writer *writer, const char *key, explanation_list explanations);

/* ---- answers.c ---- */
/* A stack as a list of instances has it. `remakes` may be NULL. */
void write_returned(struct writer *writer, const char *key, const struct instance_record *stack,
                    const char *remakes);
/* `answer` has no refusal. QUERY_ICON has no JSON. */
void write_answer(struct writer *writer, const char *key, enum query_kind kind,
                  const struct answer *answer);
/* One of its rows, as an element of an array or by itself. */
void write_answer_row(struct writer *writer, enum query_kind kind, const struct answer_row *row);
/* The same, within an object that has been begun. */
void write_answer_row_fields(struct writer *writer, enum query_kind kind,
                             const struct answer_row *row);

/* ---- paging.c ---- */
enum { PAGED_LISTS_MAX = 3 };

struct paged_list {
    const char *key; /* NULL for a list that is not there, nor any after it. */
    const void *elements;
    size_t count, element_size;
    void (*write)(struct writer *writer, const void *element);
    bool keyed; /* It is an object, and `write` adds a member. */
    /* For a list that is inside an object of the message: opens that, with its other fields. */
    void (*open_parent)(struct writer *writer, const void *parent);
    const void *parent;
    /* If there are any, each run of elements that the hearer has is written as [first, count]. */
    const struct repeat *repeats;
    bool secrets; /* The hearer is told them. */
};

struct paged_lists {
    struct paged_list at[PAGED_LISTS_MAX];
    bool more; /* Even the last page is not the end of the message. */
};

#define PAGED(key, list, write)                                                                    \
    { key, (list).at, (list).count, sizeof *(list).at, write }
#define PAGED_MAP(key, list, write)                                                                \
    { key, (list).at, (list).count, sizeof *(list).at, write, true }

/* Adds the lists to an open object, however long they are. */
void write_lists(struct writer *writer, struct paged_lists lists);

/* The open message began at byte `start` of the buffer. Each page repeats what it holds so far. */
void write_pages(struct writer *writer, size_t start, struct paged_lists lists);

/* Opens a message, and returns where it starts. */
size_t write_message(struct writer *writer, const char *type);
void write_message_end(struct writer *writer);
