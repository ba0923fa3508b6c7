#include "world/objects.h"

#include "base/text.h"
#include "world/actions.h"
#include "world/bindings.h"
#include "world/facts.h"
#include "world/index.h"
#include "world/instances.h"
#include "world/journal.h"
#include "world/space.h"
#include "world/timers.h"

/* How far from its parent an attached part is looked for. */
static const double ATTACHMENT_RANGE_M = 8;

struct object *object_find(const struct room *room, const char *id) {
    struct object *object = map_get(&room->objects, id);
    return object && object_here(object) ? object : NULL;
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(struct object *const *)a)->id, (*(struct object *const *)b)->id);
}

void objects_sort(object_pointers list) {
    qsort(list.at, list.count, sizeof *list.at, compare_ids);
}

object_pointers objects_in(struct world *world, const struct room *room) {
    object_pointers list = {ARENA_NEW(&world->scratch, struct object *, room->objects.count), 0};
    MAP_EACH(struct object, object, &room->objects) list.at[list.count++] = object;
    objects_sort(list);
    return list;
}

bool object_blocks(const struct object *object) {
    return text_listed(object->placed->interactable->blocks,
                       object->state ? object->state : "default");
}

struct object *object_new(struct room *room, const char *id, enum origin origin,
                          const char *added_by) {
    struct object *object = entity_new(ENTITY_OBJECT, id);
    object->room = room;
    object->origin = origin;
    object->added_by = mem_text(added_by);
    return object;
}

static void appear(struct world *world, struct object *object, const struct placed *placed,
                   const struct frame *frame) {
    const void *before = journal_save(world, &object->entity);
    object->entity.exists = true;
    object->presence = PRESENCE_HERE;
    object->placed = placed;
    object->state = world_intern(world, placed->state);
    object->enabled = placed->enabled;
    object->moved = frame != NULL;
    object->body = (struct body){frame ? *frame : placed->body.frame, placed->body.shape};
    object->created_ms = world->now_ms;
    index_update(&object->entity, before);
}

/* A layout's stack counts what it has issued, less what an edit took back, so that it returns
 * without what players took. One unit needs no count: if it is taken, the object is gone. */
static void count_issued(struct world *world, struct object *object, const struct item *item,
                         int change) {
    const char *name = item->definition.id;
    double issued = fact_value(object->facts, FACT_ISSUED, name, 0) + change;
    if (object->origin == ORIGIN_LAYOUT && issued > (change > 0 ? 1 : 0))
        fact_set(world, &object->entity, FACT_ISSUED, name, issued);
    else
        fact_unset(world, &object->entity, FACT_ISSUED, name);
}

int object_stack_left(const struct object *object, const struct stack *stack) {
    return stack->count -
           (int)fact_value(object->facts, FACT_ISSUED, stack->item->definition.id, 0);
}

void object_begin(const struct scene *scene, struct object *object, const struct placed *placed,
                  const struct frame *frame) {
    appear(scene->world, object, placed, frame);
    if (placed->stack.item) {
        int count = object_stack_left(object, &placed->stack);
        instance_create(scene, &(struct kind){placed->stack.item, placed->stack.charges}, count,
                        (struct spot){PLACE_GROUND, .object = object});
        count_issued(scene->world, object, placed->stack.item, count);
    }

    /* Each entry has a slot. Once none is to spare, the rest of an entry is one oversized stack. */
    struct spot spot = {PLACE_CONTAINER, .object = object};
    int spare = placed->interactable->slots - (int)placed->contents.count;
    EACH(const struct stack, stack, placed->contents) {
        struct kind kind = {stack->item, stack->charges};
        for (int left = stack->count, count; left > 0; left -= count, spot.slot++) {
            count = left > stack->item->stack && spare-- > 0 ? stack->item->stack : left;
            instance_create(scene, &kind, count, spot);
        }
    }
}

struct object *object_for_drop(const struct scene *scene, const struct item *item,
                               struct vec3 pos) {
    char id[GENERATED_ID_SIZE];
    id_generate(scene->world->ids, id);
    struct object *object = object_new(scene->room, id, ORIGIN_DROPPED, scene->billed);
    struct frame frame = frame_at(pos, 0);
    appear(scene->world, object, bound_item(scene->world, item)->ground, &frame);
    object_schedule_decay(scene->world, object);
    return object;
}

void object_schedule_decay(struct world *world, struct object *object) {
    int64_t life_ms = room_rules(object->room)->ground_expire_ms;
    if (life_ms)
        timer_set(world, object->room, TIMER_DECAY, object->id, object->created_ms + life_ms);
    else
        timer_cancel(world, object->room, TIMER_DECAY, object->id);
}

void object_throw(struct world *world, struct object *object) {
    int64_t flight_ms = room_rules(object->room)->drop_flight_ms;
    if (!flight_ms) return;
    journal_save(world, &object->entity);
    object->flying = true;
    timer_set(world, object->room, TIMER_LANDING, object->id, world->now_ms + flight_ms);
}

void object_land(struct world *world, struct object *object) {
    journal_save(world, &object->entity);
    object->flying = false;
}

bool object_set_state(const struct scene *scene, struct object *object, const char *state) {
    if (!text_listed(object->placed->interactable->states, state))
        return misfit(scene, REASON_BAD_REQUEST, "'%s' has no state '%s'.", object->id, state);
    if (!object_here(object) || text_equal(object->state, state)) return true;
    journal_save(scene->world, &object->entity);
    object->state = world_intern(scene->world, state);

    struct scene wired = *scene;
    wired.object = object;
    return wiring_fire(&wired, object->placed->on, "state:", state);
}

static void move_with_parts(struct world *world, struct object *object, struct frame frame,
                            const struct object *root) {
    struct frame from = object->body.frame;
    struct rect area = body_bounds(&object->body);
    const void *before = journal_save(world, &object->entity);
    object->moved = true;
    object->body.frame = frame;
    index_update(&object->entity, before);

    struct vec3 low = {area.min_x, 0, area.min_z}, high = {area.max_x, 0, area.max_z};
    struct search near =
        search_objects(world, object->room, rect_around(low, high, ATTACHMENT_RANGE_M), false);
    for (size_t i = near.first; i < near.end; i++) {
        struct object *part = world->found.at[i];
        /* Each has one parent, so a ring of attachments can only lead back to the root. */
        if (part == root || !text_equal(part->placed->attached_to, object->id)) continue;
        struct vec3 pos = frame_to_world(&frame, frame_to_local(&from, part->body.frame.pos));
        double yaw_deg = part->body.frame.yaw_deg + turn_deg(from.yaw_deg, frame.yaw_deg);
        move_with_parts(world, part, frame_at(pos, fmod(yaw_deg, 360)), root);
    }
    search_end(world, near);
}

void object_move(struct world *world, struct object *object, struct frame frame) {
    move_with_parts(world, object, frame, object);
}

static void vanish(struct world *world, struct object *object, enum presence presence,
                   bool on_record) {
    if (presence == PRESENCE_GONE) facts_clear(world, &object->entity);
    if (object->origin == ORIGIN_DROPPED) {
        timer_cancel(world, object->room, TIMER_LANDING, object->id);
        timer_cancel(world, object->room, TIMER_DECAY, object->id);
    }
    const void *before = journal_save(world, &object->entity);
    object->presence = presence;
    object->entity.exists = on_record;
    index_update(&object->entity, before);
}

void object_remove(const struct scene *scene, struct object *object, enum presence presence) {
    struct world *world = scene->world;
    if (!object->entity.exists || object->presence != PRESENCE_HERE) return;
    bool from_layout = object->origin == ORIGIN_LAYOUT;
    vanish(world, object, from_layout ? presence : PRESENCE_GONE, from_layout);

    if (object->ground) {
        count_issued(world, object, object->ground->item, -object->ground->count);
        instance_destroy(scene, object->ground, object->ground->count);
    }
    while (object->contents) {
        struct object *spilt =
            object_for_drop(scene, object->contents->item, object->body.frame.pos);
        instance_move(scene, object->contents, (struct spot){PLACE_GROUND, .object = spilt});
    }
    if (from_layout && presence == PRESENCE_GONE && object->placed->respawn_ms)
        timer_set(world, object->room, TIMER_RESPAWN, object->id,
                  world->now_ms + object->placed->respawn_ms);
}

void object_empty(const struct scene *scene, struct object *object) {
    vanish(scene->world, object, PRESENCE_GONE, true);
    instances_destroy_all(scene, &object->ground);
    instances_destroy_all(scene, &object->contents);
}

void object_erase(const struct scene *scene, struct object *object) {
    object_empty(scene, object);
    journal_set_exists(scene->world, &object->entity, false);
}
