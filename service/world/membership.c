#include "world/membership.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/chance.h"
#include "world/change.h"
#include "world/describe.h"
#include "world/facts.h"
#include "world/groups.h"
#include "world/index.h"
#include "world/instances.h"
#include "world/journal.h"
#include "world/movement.h"
#include "world/rooms.h"
#include "world/saving.h"
#include "world/shares.h"
#include "world/tell.h"
#include "world/timers.h"
#include "world/travel.h"
#include "world/uses.h"
#include "world/view.h"
#include "world/zones.h"

struct player *member_find(const struct world *world, const struct room *room, const char *id) {
    struct player *player = map_get(&world->players, id);
    return player && room && player->room == room ? player : NULL;
}

static void set_room(struct world *world, struct player *player, struct room *room) {
    const void *before = journal_save(world, &player->entity);
    player->room = room;
    player->travel = (struct travel){0};
    player->seen_ms = world->now_ms;
    index_update(&player->entity, before);
}

/* Exit wiring may teleport the player into yet another zone. */
static void forget_zones(struct world *world, struct player *player) {
    for (struct fact *fact = player->facts, *next; fact; fact = next) {
        next = fact->next;
        if (fact->kind == FACT_ZONE) journal_set_exists(world, &fact->entity, false);
    }
}

void member_leave(struct world *world, struct player *player, enum leave_cause cause) {
    struct room *room = player->room;
    struct refusal refusal;
    struct scene scene = scene_of_player(world, player, "leave", &refusal);
    if (player->use) use_finish(world, player->use, "left");
    wiring_attempt(&scene, room->layout->on, "leave", "");
    zones_leave_all(&scene);
    forget_zones(world, player);
    timer_cancel(world, room, TIMER_REJOIN, player->id);

    const char **ids = ARENA_NEW(&world->scratch, const char *, 1);
    ids[0] = player->id;
    notify_player(world, player, (struct event){.type = EVENT_LEFT, .left.cause = cause});
    notify_room(world, room, NULL, (struct event){.type = EVENT_PLAYERS, .players.left = {ids, 1}});
    set_room(world, player, NULL);
    room_await_players(world, room);
    player->online = false;
}

void member_await(struct world *world, struct player *player) {
    struct room *room = player->room;
    if (!timer_find(room, TIMER_REJOIN, player->id))
        timer_set(world, room, TIMER_REJOIN, player->id,
                  world->now_ms + room_rules(room)->rejoin_ms);
}

void player_create(struct world *world, struct player *player, bool guest) {
    journal_save(world, &player->entity);
    player->entity.exists = true;
    player->guest = guest;
    player->seen_ms = world->now_ms;
}

void player_rename(struct player *player, const char *name) {
    if (text_equal(name, player->name)) return;
    if (player->name != player->id) free((void *)player->name);
    player->name = text_equal(name, player->id) ? player->id : mem_text(name);
}

void world_greet(struct world *world, struct player *player, const char *name, bool guest) {
    journal_sweep(world);
    if (!player->entity.exists) player_create(world, player, guest);
    journal_save(world, &player->entity);
    player->seen_ms = world->now_ms;
    if (name) player_rename(player, name);
    /* Nothing has changed for the player, and joining will say what they have. */
    save_entity(world, &player->entity, &player->entity);
    journal_clear(world);
}

bool world_admits(const struct room *room, const struct player *player, enum arrival arrival,
                  struct refusal *refusal) {
    const struct layout *layout = room->layout;
    if (player->room == room) return true;
    if (!room->entity.exists)
        return refuse(refusal, REASON_UNKNOWN_ROOM, "There is no room '%s'.", room->id);
    if (arrival == ARRIVAL_TRAVEL) return true;
    if (!layout->entry)
        return refuse(refusal, REASON_FORBIDDEN, "The room '%s' is reached only by a teleport.",
                      room->id);
    size_t inbound = group_inbound(room->group, layout->definition.id, player);
    if (room->players.count + inbound < (size_t)layout->max_players)
        return share_allows_request(room, player, refusal);
    refuse(refusal, REASON_ROOM_FULL, "The room '%s' is full.", room->id);
    refusal_add_number(refusal, "max_players", layout->max_players);
    return false;
}

bool world_enter(struct world *world, struct player *player, struct room *room,
                 enum arrival arrival, struct refusal *refusal) {
    journal_sweep(world);
    if (player->room == room) return true;
    if (!world_admits(room, player, arrival, refusal)) return false;
    struct travel travel = arrival == ARRIVAL_TRAVEL ? player->travel : (struct travel){0};
    if (player->room) {
        member_leave(world, player, arrival == ARRIVAL_TRAVEL ? LEAVE_TRAVEL : LEAVE_ASKED);
        change_commit(world);
    }
    const struct spawn *spawn = spawn_find(room->layout, travel.spawn);
    if (!spawn) spawn = room->layout->spawns.at;
    if (!player->entity.exists) player_create(world, player, false);
    set_room(world, player, room);
    struct scene scene = scene_of_player(world, player, "join", refusal);
    player_put(&scene, travel.has_pos ? travel.pos : spawn->pos,
               arrival == ARRIVAL_TRAVEL ? player->look : spawn->look);
    room_await_players(world, room);

    struct pose_info pose = describe_pose(player);
    notify_room(world, room, NULL,
                (struct event){.type = EVENT_PLAYERS, .players.joined = {&pose, 1}});
    player->touched = true; /* The welcome tells their inventory, after the snapshot. */
    change_commit(world);
    player->touched = player->moved = false;
    return true;
}

void world_snapshot(struct world *world, struct room *room,
                    void (*hear)(void *context, const struct event *event), void *context) {
    journal_sweep(world);
    pose_list poses = {ARENA_NEW(&world->scratch, struct pose_info, room->players.count), 0};
    EACH(struct player *, player, room->players) poses.at[poses.count++] = describe_pose(*player);
    struct event events[] = {
        setting_event(room, EVENT_ROOM),
        setting_event(room, EVENT_SOLIDS),
        {.type = EVENT_OBJECTS, .objects.set = describe_objects(world, room, false)},
        {.type = EVENT_PLAYERS, .players.joined = poses},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        events[i].room = room->id;
        events[i].serial = ++world->serial;
        hear(context, &events[i]);
    }
}

void world_welcome(struct world *world, struct player *player, enum arrival arrival, bool online) {
    journal_sweep(world);
    struct room *room = player->room;
    /* A full budget on every rejoin would be a way to run faster. */
    if (arrival != ARRIVAL_REJOIN || !player->credit_at_ms) {
        player->credit_ms = (double)room_rules(room)->move_burst_ms;
        player->credit_at_ms = world->now_ms;
    }
    player->online = online;
    if (world->catalogue->definitions[COLLECTION_SCRIPTS].count) chance_keep_secret(world, player);
    if (online)
        timer_cancel(world, room, TIMER_REJOIN, player->id);
    else
        member_await(world, player);
    player->told_inventory = player->told_character = player->told_view = 0;
    if (player->use) player->use->told_open = 0;
    touch_player(world, player);
    if (arrival == ARRIVAL_TRAVEL) notify_correction(world, player);

    struct refusal refusal;
    struct scene scene = scene_of_player(world, player, "join", &refusal);
    if (arrival != ARRIVAL_REJOIN) wiring_attempt(&scene, room->layout->on, "join", "");
    zones_update(&scene, NULL);
    change_commit(world);
    view_tell(world, player);
}

void world_lose_connection(struct world *world, struct player *player, bool held_claim, bool last) {
    journal_sweep(world);
    if (!player->room) return;
    if (player->use && (held_claim || last)) use_finish(world, player->use, "left");
    if (last) {
        player->online = player->has_detection = player->has_tracking = false;
        journal_save(world, &player->entity);
        player->seen_ms = world->now_ms;
        member_await(world, player);
    }
    change_commit(world);
}

void world_save_player(struct world *world, struct player *player) {
    journal_sweep(world);
    if (!player->room || vec3_equal(player->pos, player->saved_pos)) return;
    journal_save(world, &player->entity);
    change_commit(world);
}

void world_erase_player(struct world *world, struct player *player) {
    journal_sweep(world);
    struct scene scene = scene_of_room(world, NULL, "expire", NULL);
    instances_destroy_all(&scene, &player->carried);
    instances_destroy_all(&scene, &player->stash);
    facts_clear(world, &player->entity);
    journal_set_exists(world, &player->entity, false);
    change_commit(world);
}
