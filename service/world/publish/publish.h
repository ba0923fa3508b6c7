/* What goes out: the records and events of a commit, and each player's view and poses. */
#pragma once

#include "world/play/play.h"

/* ---- changes.c ---- */
void changes_save(struct world *world);
/* Also sets the alarms of what changed, and marks the views and uses that depend on it. */
void changes_emit(struct world *world);

/* ---- player_events.c ---- */
/* Their inventory and their character, and to the room their appearance. */
void player_events_emit_own(struct world *world, struct player *player);
/* The container or the dialogue that the use has open. */
void player_events_emit_open(struct world *world, struct use *use);

/* ---- merged_rows.c ---- */
/* It drops the parts from both the view and its candidates. `reasons` are those of the checks on
 * each object as a whole. */
void view_merge_parts(struct world *world, struct view *view, struct candidate *candidates,
                      const enum reason *reasons);

/* ---- views.c ---- */
/* Sends the player's view if it may have changed, did, and is tracked continuously. While
 * their prompts are over budget, it is put off to a later tick. */
void view_emit(struct world *world, struct player *player);
/* Computes it now, and sends it likewise. */
const struct view *view_refresh(struct world *world, struct player *player);
/* What a press of each option of each nearby object would meet. */
explanation_list view_explain(struct world *world, struct player *player);
/* Starts fetching the objects of the last view, which the next will mostly have too. */
void view_prefetch(const struct player *player);

/* ---- poses.c ---- */
void poses_emit(struct world *world, struct room *room);

/* ---- tick.c ---- */
/* First, for prompts that read where room-mates stand. It is done once a tick, not at each move. */
void tick_invalidate_views(struct world *world, struct room *room);
void tick_emit(struct world *world, struct room *room);
