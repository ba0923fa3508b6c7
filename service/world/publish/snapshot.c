/* A whole room, as events, for someone who starts to listen to it. */
#include "world/publish/publish.h"

void snapshot_emit(struct world *world, struct room *room,
                   void (*hear)(void *listener, const struct event *event), void *listener) {
    pose_list poses = {SCRATCH(world, struct pose_info, room->players.count), 0};
    EACH(struct player *, player, room->players) poses.at[poses.count++] = describe_pose(*player);
    struct event events[] = {
        describe_setting(room, EVENT_ROOM),
        describe_setting(room, EVENT_SOLIDS),
        {.type = EVENT_OBJECTS, .objects.set = describe_objects(world, room, false)},
        {.type = EVENT_PLAYERS, .players.joined = poses},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i].room = room->id;
        events[i].serial = ++world->serial;
        hear(listener, &events[i]);
    }
}
