#include "world/change.h"

#include "world/attributes.h"
#include "world/chance.h"
#include "world/describe.h"
#include "world/facts.h"
#include "world/journal.h"
#include "world/objects.h"
#include "world/saving.h"
#include "world/shares.h"
#include "world/tell.h"
#include "world/tick.h"
#include "world/timers.h"
#include "world/travel.h"
#include "world/unfinished_uses.h"
#include "world/use_progress.h"
#include "world/uses.h"

/* For what a condition anywhere in the room may ask about. */
static void stir_room(struct world *world, struct room *room) {
    room->read_afar = 0;
    EACH(struct player *, player, room->players) stir_player(world, *player);
}

/* For what those elsewhere in the room seldom ask about. */
static void stir_far_readers(struct world *world, struct room *room, enum afar changed) {
    if (room && room->read_afar & changed) stir_room(world, room);
}

/* For prompts that asked whether another level is full. */
static void stir_group(struct world *world, const struct room *room) {
    if (!room) return;
    EACH(struct copy, copy, room->group->copies)
        stir_far_readers(world, copy->room, AFAR_VACANCIES);
}

void stir_for_walks(struct world *world, struct room *room) {
    if (!(room->read_afar & AFAR_POSITIONS)) return;
    bool anyone_moved = false;
    EACH(struct player *, player, room->players) anyone_moved |= (*player)->moved;
    if (!anyone_moved) return;
    stir_room(world, room);
    change_commit(world);
}

void stir_walker(struct world *world, struct player *player) {
    if (!player->room || !player->online) return;
    player->view_stale = true;
    tick_request(world, player->room);
    if (!player->use || player->stirred) return;
    player->stirred = true;
    VEC_PUSH(world->stirred, player);
}

void stir_player(struct world *world, struct player *player) {
    player->offers.size = 0;
    stir_walker(world, player);
}

void touch_player(struct world *world, struct player *player) {
    stir_far_readers(world, player->room, AFAR_PLAYERS);
    stir_player(world, player);
    if (player->touched) return;
    player->touched = true;
    VEC_PUSH(world->touched, player);
}

/* For what matters only to those who see the object or use it. */
static void stir_near(struct world *world, struct object *object, const struct body *body) {
    object->stirred_serial = ++world->serial;
    stir_far_readers(world, object->room, AFAR_ITEMS);
    EACH(struct player *, player, object->room->players) {
        if (body_flat_distance(body, (*player)->pos) <= (*player)->near_m + 1e-3)
            stir_player(world, *player);
    }
    for (struct use *use = object->uses; use; use = use->next) stir_player(world, use->player);
}

static void announce(struct world *world, struct object *object) {
    if (object->announced) return;
    object->announced = true;
    VEC_PUSH(world->announced, object);
}

static bool looks_different(const struct object *object, const struct object *before) {
    if (!object_here(object) || !object_here(before))
        return object_here(object) != object_here(before);
    return object->state != before->state || object_enabled(object) != object_enabled(before) ||
           object->placed->fingerprint != before->placed->fingerprint ||
           !vec3_equal(object->body.frame.pos, before->body.frame.pos) ||
           object->body.frame.yaw_deg != before->body.frame.yaw_deg;
}

static void follow_object(struct world *world, struct object *object, const struct object *before) {
    if (!looks_different(object, before)) return;
    announce(world, object);
    const struct placed *placed = object_here(object) ? object->placed : before->placed;
    if (!placed->stack.item || placed->interactable->states.count ||
        placed->interactable->blocks.count) {
        stir_room(world, object->room);
        return;
    }
    if (object_here(before)) stir_near(world, object, &before->body);
    if (object_here(object)) stir_near(world, object, &object->body);
}

static void follow_spot(struct world *world, const struct spot *spot) {
    if (spot->type == PLACE_CARRIED || spot->type == PLACE_STASH) touch_player(world, spot->player);
    if (spot->type == PLACE_CONTAINER) stir_room(world, spot->object->room);
    if (spot->type == PLACE_GROUND && object_here(spot->object) && !spot->object->announced) {
        announce(world, spot->object);
        stir_near(world, spot->object, &spot->object->body);
    }
}

static void follow_instance(struct world *world, const struct instance *instance,
                            const struct instance *before) {
    if (before->entity.exists) follow_spot(world, &before->spot);
    if (instance->entity.exists) follow_spot(world, &instance->spot);
}

static void follow_fact(struct world *world, struct fact *fact) {
    fact_schedule(world, fact);
    struct object *object = (struct object *)fact->owner;
    if (fact->owner->kind == ENTITY_PLAYER)
        touch_player(world, (struct player *)fact->owner);
    else if (fact->owner->kind == ENTITY_ROOM)
        stir_room(world, (struct room *)fact->owner);
    else if (fact->kind == FACT_COOLDOWN)
        stir_near(world, object, &object->body);
    else
        stir_room(world, object->room);
}

static void follow_use(struct world *world, struct use *use, const struct use *before) {
    use_schedule(world, use);
    if (use->option->restricts.count) touch_player(world, use->player);
    stir_player(world, use->player);
    if (use->entity.exists == before->entity.exists || !object_here(use->object)) return;
    announce(world, use->object);
    stir_near(world, use->object, &use->object->body);
}

static void follow_player(struct world *world, struct player *player, const struct player *before) {
    touch_player(world, player);
    stir_far_readers(world, before->room, AFAR_PLAYERS);
    if (player->room && player->epoch != before->epoch) {
        player->moved = true;
        player->has_camera = false;
        tick_request(world, player->room);
    }
    if (player->room != before->room || player->travel.layout != before->travel.layout) {
        stir_group(world, before->room);
        stir_group(world, player->room);
    }
    if (player->travel.layout && !before->travel.layout) travel_begin(world, player);
}

/* Works out who needs telling, and what needs a second look. */
static void follow(struct world *world, struct entity *entity, const void *before) {
    switch (entity->kind) {
    case ENTITY_PLAYER: follow_player(world, (struct player *)entity, before); break;
    case ENTITY_OBJECT: follow_object(world, (struct object *)entity, before); break;
    case ENTITY_INSTANCE: follow_instance(world, (struct instance *)entity, before); break;
    case ENTITY_FACT: follow_fact(world, (struct fact *)entity); break;
    case ENTITY_USE: follow_use(world, (struct use *)entity, before); break;
    case ENTITY_TIMER: timer_schedule(world, (struct timer *)entity); break;
    default: break;
    }
}

/* Only now, so that a use that starts and finishes in one change leaves no note. */
static void note_unfinished_uses(struct world *world) {
    for (size_t i = 0, count = world->journal.entries.count; i < count; i++) {
        struct journal_entry entry = world->journal.entries.at[i];
        if (entry.entity->kind != ENTITY_USE) continue;
        const struct use *use = (const struct use *)entry.entity, *before = entry.before;
        if (use->entity.exists != before->entity.exists ||
            (use->entity.exists &&
             (use->committed != before->committed || use->acting_ms != before->acting_ms)))
            unfinished_use_note(world, use);
    }
}

/* The ending of a use may remove more objects, so the journal can grow meanwhile. */
static void free_claims_on_removed_objects(struct world *world) {
    for (size_t i = 0; i < world->journal.entries.count; i++) {
        struct object *object = (struct object *)world->journal.entries.at[i].entity;
        if (object->entity.kind != ENTITY_OBJECT) continue;
        while (!object_here(object) && object->uses) {
            struct use *use = object->uses;
            use_finish(world, use, use->committed ? NULL : reason_names[REASON_NO_OBJECT]);
        }
    }
}

static void tell_objects_set(struct world *world) {
    if (!world->announced.count) return;
    object_list set = {ARENA_NEW(&world->scratch, struct object_info, world->announced.count), 0};
    EACH(struct object *, object, world->announced) {
        if (object_here(*object)) set.at[set.count++] = describe_object(world, *object);
    }
    if (set.count)
        tell_room(world, world->announced.at[0]->room,
                  (struct event){.type = EVENT_OBJECTS, .objects.set = set});
}

static void tell_objects_removed(struct world *world) {
    if (!world->announced.count) return;
    struct room *room = world->announced.at[0]->room;
    const char **ids = ARENA_NEW(&world->scratch, const char *, world->announced.count);
    size_t count = 0;
    EACH(struct object *, object, world->announced) {
        (*object)->announced = false;
        /* Another of the same id may have taken its place. */
        if (!object_here(*object) && !object_find(room, (*object)->id))
            ids[count++] = (*object)->id;
    }
    world->announced.count = 0;
    if (count)
        tell_room(world, room,
                  (struct event){.type = EVENT_OBJECTS, .objects.removed = {ids, count}});
}

static void tell_touched_players(struct world *world) {
    EACH(struct player *, player, world->touched) {
        (*player)->touched = false;
        if (!(*player)->entity.exists) continue;
        tell_inventory(world, *player);
        tell_character(world, *player);
        if (attributes_unsettled(*player)) VEC_PUSH(world->unsettled, *player);
    }
    world->touched.count = 0;
}

/* State comes first, so that whoever hears of a use's end already knows what it did. Removals come
 * last, so that nothing is said of an object after it has gone. */
static void publish(struct world *world) {
    struct journal *journal = &world->journal;
    shares_evict(world);
    free_claims_on_removed_objects(world);
    note_unfinished_uses(world);
    chance_commit(world);
    EACH(struct record, record, journal->history) world->listener->save(world->listener, record);
    EACH(struct journal_entry, entry, journal->entries) {
        struct entity *entity = entry->entity;
        if (entity->published) continue;
        entity->published = true;
        if (entity->kind != ENTITY_USE && !entity->exists &&
            !((const struct entity *)entry->before)->exists)
            continue;
        save_entity(world, entity, entry->before);
        follow(world, entity, entry->before);
    }

    tell_objects_set(world);
    tell_touched_players(world);
    EACH(struct notice, notice, journal->notices)
        tell(world, notice->audience, notice->room, notice->player, &notice->event);
    tell_objects_removed(world);
    journal_clear(world);
}

void change_commit(struct world *world) {
    publish(world);
    /* A review changes something only to move a use on, and late falls are limited, so this ends.
     */
    size_t settled = 0, reviewed = 0;
    while (settled < world->unsettled.count || reviewed < world->stirred.count) {
        if (settled < world->unsettled.count) {
            attributes_settle(world, world->unsettled.at[settled++]);
        } else {
            struct player *player = world->stirred.at[reviewed++];
            player->stirred = false;
            if (player->use) use_review(world, player->use);
        }
        if (world->journal.entries.count) publish(world);
    }
    EACH(struct player *, player, world->unsettled) (*player)->late_falls = 0;
    world->unsettled.count = world->stirred.count = 0;
}

bool change_finish(struct world *world, bool succeeded) {
    if (succeeded)
        change_commit(world);
    else
        journal_roll_back(world, (struct mark){.minted = world->ids->count});
    return succeeded;
}
