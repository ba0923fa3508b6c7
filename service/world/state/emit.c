/* Handing events to the listener.
 *
 * An event that is emitted now cannot be taken back, so that is only for what is already final: the
 * publishing of a commit, a view, or the report of a fault. Anything inside a change emits on
 * commit, and is then heard only if the change is not rolled back. */
#include "world/state/state.h"

void emit_now(struct world *world, enum audience audience, struct room *room, struct player *player,
              struct event *event) {
    if (!event->serial) event->serial = ++world->serial;
    event->room_number = room ? room->number : 0;
    event->player_number = player ? player->number : 0;
    /* What is not urgent is sent at the tick. */
    if (audience != AUDIENCE_PLAYER && audience != AUDIENCE_OBSERVERS && event->type != EVENT_POSES)
        invalidate_room_tick(world, room);
    world->listener->emit(world->listener, audience, room ? room->handle : NULL,
                          player ? player->handle : NULL, event);
}

void emit_now_to_room(struct world *world, struct room *room, struct event event) {
    event.room = room->id;
    emit_now(world, AUDIENCE_ROOM, room, NULL, &event);
}

void emit_now_to_player(struct world *world, struct player *player, struct event event) {
    event.room = player->now.room ? player->now.room->id : NULL;
    event.player = player->id;
    emit_now(world, AUDIENCE_PLAYER, player->now.room, player, &event);
}

void emit_on_commit_to_room(struct world *world, struct room *room, struct player *about,
                            struct event event) {
    event.room = room->id;
    VEC_PUSH(world->journal.events, (struct pending_event){AUDIENCE_ROOM, room, about, event});
}

void emit_on_commit_to_player(struct world *world, struct player *player, struct event event) {
    event.room = player->now.room ? player->now.room->id : NULL;
    event.player = player->id;
    VEC_PUSH(world->journal.events,
             (struct pending_event){AUDIENCE_PLAYER, player->now.room, player, event});
}
