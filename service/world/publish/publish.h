/* What goes out: the records and events of a commit, and each player's view and poses. */
#pragma once

#include "world/play/play.h"

typedef LIST(struct player *) player_list;

/* ---- changes.c ---- */
void changes_save(struct world *world);
/* Also sets the alarms of what changed, and marks the views and uses that depend on it. */
void changes_emit(struct world *world);

/* ---- object_events.c ---- */
/* These tell the room of the stale objects. The second comes last, and leaves none stale. */
void object_events_emit_set(struct world *world);
void object_events_emit_removed(struct world *world);

/* ---- interest.c ---- */
/* Makes, changes or ends the room's range, if its rules now call for that. */
void interest_follow_rules(struct world *world, struct room *room);
/* As a commit's events begin, for a player who has entered; as they end, for one who has left. */
void interest_begin(struct world *world, struct player *player);
void interest_end(struct room *room, struct player *player);
/* If the player has gone far enough, these tell them and others what has come and gone. The second
 * does so only a few times between two ticks. */
void interest_follow_at_tick(struct world *world, struct player *player);
void interest_follow_for_view(struct world *world, struct player *player);
/* Chooses their cells for a snapshot, and tells them nothing. */
void interest_start_afresh(struct world *world, struct player *player);
/* An event of the room. If it is about a player, it goes only to those who have them in range. */
void interest_emit(struct world *world, struct room *room, struct player *about,
                   struct event *event);
/* The viewers of `cell` who are, or are not, viewers of `other` too. In the scratch arena. */
player_list interest_viewers(struct world *world, const struct cell *cell, const struct cell *other,
                             bool of_other);

/* ---- snapshots.c ---- */
/* A hearer that is the own connections of some players of one room. */
struct sockets {
    struct hearer hearer;
    struct world *world;
    struct room *room;
    player_list players;
};
struct sockets sockets_of(struct world *world, struct room *room, player_list players);

enum telling { TELL_SNAPSHOT, TELL_CAME_IN_RANGE, TELL_WENT_OUT_OF_RANGE };

/* What `interest` has in range, or with NULL the whole room. */
void snapshot_tell(struct world *world, struct room *room, const struct interest *interest,
                   struct hearer *hearer);
/* These are not for TELL_SNAPSHOT. Players come and go with their objects, looks and uses. */
void snapshot_tell_cell(struct world *world, struct room *room, const struct cell *cell,
                        enum telling telling, struct hearer *hearer);
void snapshot_tell_objects(struct world *world, struct room *room, object_pointers objects,
                           enum telling telling, struct hearer *hearer);
void snapshot_tell_players(struct world *world, struct room *room, player_list players,
                           enum telling telling, struct hearer *hearer);

/* ---- repeats.c ---- */
/* Where each of a list's elements was when it was last sent. `hashes` then replace those in `sent`.
 */
const struct repeat *repeats_find(struct world *world, sent_list *sent, const struct sent *hashes,
                                  size_t count);

/* ---- pacing.c ---- */
/* If so, their room will tick again. */
bool pacing_holds_back(struct world *world, struct player *player);
/* For the stacks or rows of an event that they have been sent. */
void pacing_count(struct world *world, struct player *player, size_t elements);

/* ---- player_events.c ---- */
/* Their inventory and their character, and to the room their appearance. */
void player_events_emit_own(struct world *world, struct player *player);
/* The container, dialogue or trade that the use has open. */
void player_events_emit_open(struct world *world, struct use *use);

/* ---- merged_rows.c ---- */
/* It drops the parts from both the view and its candidates. `reasons` are those of the checks on
 * each object as a whole. */
void view_merge_parts(struct world *world, struct view *view, struct candidate *candidates,
                      const enum reason *reasons);

/* ---- rows.c ---- */
/* A view asks the checks of a press in three groups: once for the object, for each option's
 * having a row at all, and for that row's being usable. */
enum {
    OBJECT_CHECKS = CHECK_BIT(CHECK_IDLE) | CHECK_BIT(CHECK_ENABLED) | CHECK_BIT(CHECK_VACANT) |
                    CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_FACING) | CHECK_BIT(CHECK_SIGHT),
    ROW_CHECKS = CHECK_BIT(CHECK_SIDE) | CHECK_BIT(CHECK_REQUIRED_TAGS) |
                 CHECK_BIT(CHECK_BLOCKED_TAGS) | CHECK_BIT(CHECK_VISIBLE),
    USABLE_CHECKS = CHECK_BIT(CHECK_USABLE) | CHECK_BIT(CHECK_COOLDOWN) | CHECK_BIT(CHECK_FITS),
};

static inline enum reason reason_of(struct press *press, unsigned checks) {
    return press_passes(press, checks) ? REASON_NONE : press->context.refusal->reason;
}

/* For the press's option, which met `reason`. False if it has no row. */
bool row_make(struct press *press, enum reason reason, struct prompt_row *row);
uint64_t row_hash(uint64_t hash, const struct prompt_row *row);
/* Fills in what the actions plainly take from the context's player, and give them. */
void row_add_portions(const struct context *context, action_list actions, struct menu_row *row);

/* ---- menus.c ---- */
/* Whether the player may have the menu of that object open, or for NULL their own. */
bool menu_may_open(const struct context *context, const char *object, struct object **found);
/* In place of any other. `object` is NULL for their own options. Its rows follow at menu_emit(). */
void menu_open(struct world *world, struct player *player, const struct object *object);
/* `room` is where it was open. With no `cause`, nothing is sent. */
void menu_close(struct world *world, struct player *player, struct room *room, const char *cause);
/* Closes it if it is out of reach, and else sends it if something that it read has changed. */
void menu_emit(struct world *world, struct player *player);

/* ---- views.c ---- */
/* Sends the player's view if it may have changed, did, and is tracked continuously. While
 * their prompts are over budget, it is put off to a later tick. */
void view_emit(struct world *world, struct player *player, bool at_tick);
/* Computes it now, and sends it likewise. */
const struct view *view_refresh(struct world *world, struct player *player);
/* What a press of each option of each nearby object would meet. */
explanation_list view_explain(struct world *world, struct player *player);
/* Starts fetching the objects of the last view, which the next will mostly have too. */
void view_prefetch(const struct player *player);

/* ---- poses.c ---- */
void poses_emit(struct world *world, struct room *room);

/* ---- tick.c ---- */
/* First, for ranges and prompts that depend on where players stand. It is done once a tick, and not
 * at each move. */
void tick_invalidate_views(struct world *world, struct room *room);
void tick_emit(struct world *world, struct room *room);
