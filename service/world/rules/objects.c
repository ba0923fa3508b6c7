/* Objects coming into a room, changing, and going. */
#include "world/rules/items/items.h"

/* How far from its parent an attached part is looked for. */
static const double ATTACHMENT_RANGE_M = 8;

static void appear(struct world *world, struct object *object, const struct placed *placed,
                   const struct frame *frame) {
    EDIT(world, object, next) {
        next->exists = true;
        next->presence = PRESENCE_HERE;
        next->placed = placed;
        next->state = definitions_intern(world, placed->state);
        next->enabled = placed->enabled;
        next->moved = frame != NULL;
        next->body = (struct body){frame ? *frame : placed->body.frame, placed->body.shape};
        next->created_ms = world->now_ms;
    }
    wiring_put_off(world, (struct pending_wiring){placed->on, "create", .room = object->room,
                                                  .object = object});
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

static int issued_of(const struct object *object, const struct stack *stack) {
    return (int)fact_value(object->facts, FACT_ISSUED, stack->item->definition.id, 0);
}

bool object_has_stack_left(const struct object *object, const struct stack *stack) {
    return stack->count.formula || stack->count.constant.number > issued_of(object, stack);
}

static bool set_computed_vars(const struct context *context, struct object *object) {
    EACH(const struct var_setting, setting, object->now.placed->computed_vars) {
        struct scalar value;
        if (!value_compute(context, &setting->value, &value)) return false;
        value.number = value_clamped(value.number);
        fact_set_scalar(context->world, &object->entity, FACT_VAR, setting->name, value);
    }
    return true;
}

static bool fill_holder(const struct context *context, struct holder holder,
                        contents_list contents);

static bool create_stack(const struct context *context, const struct stack *stack, int count,
                         struct slot slot) {
    struct stack_key key;
    bool ok = stack_key_make(context, stack->item, &stack->traits, &key);
    struct instance *instance = instance_create(context, &key, count, slot);
    return fill_holder(context, holder_inside(instance), stack->contents) && ok;
}

/* Each entry has a slot. Once none is to spare, the rest of an entry is one oversized stack. */
static bool fill_section(const struct context *context, struct holder holder,
                         const struct section *section, contents_list contents) {
    struct slot slot = {{holder.owner, holder.type, section->id}};
    int spare = section->slots;
    bool ok = true;
    EACH(const struct stack, stack, contents) spare -= text_equal(stack->section->id, section->id);
    EACH(const struct stack, stack, contents) {
        int left = 0;
        if (text_equal(stack->section->id, section->id))
            ok &= value_count(context, &stack->count, &left);
        for (int count; left > 0; left -= count, slot.index++) {
            count = left > stack->item->stack && spare-- > 0 ? stack->item->stack : left;
            ok &= create_stack(context, stack, count, slot);
        }
    }
    return ok;
}

static bool fill_holder(const struct context *context, struct holder holder,
                        contents_list contents) {
    bool ok = true;
    section_list sections = holder_sections(context->world, &holder);
    EACH(const struct section, section, sections)
        ok &= fill_section(context, holder, section, contents);
    return ok;
}

/* If its count comes to nothing, the object goes again. */
static bool lay_own_stack(const struct context *context, struct object *object,
                          const struct stack *stack) {
    int count;
    bool ok = value_count(context, &stack->count, &count);
    count -= issued_of(object, stack);
    if (count <= 0) {
        object_remove(context, object, PRESENCE_GONE);
        return ok;
    }
    count_issued(context->world, object, stack->item, count);
    return create_stack(context, stack, count, (struct slot){{&object->entity, PLACE_GROUND}});
}

bool object_begin(const struct context *outer, struct object *object, const struct placed *placed,
                  const struct frame *frame) {
    struct refusal refusal;
    struct context context = *outer;
    context.object = object;
    context.refusal = &refusal;
    appear(context.world, object, placed, frame);
    bool ok = set_computed_vars(&context, object);
    if (placed->stack.item) ok &= lay_own_stack(&context, object, &placed->stack);
    if (object_is_here(&object->now))
        ok &= fill_holder(&context, (struct holder){&object->entity, PLACE_CONTAINER},
                          placed->contents);
    if (ok) return true;
    if (outer->refusal) *outer->refusal = refusal;
    if (!context.from_request && refusal.reason != REASON_CONTENT_ERROR && !context.for_row)
        context_fault(&context, "A starting value could not be worked out: %s", refusal.message);
    return false;
}

struct object *object_for_drop(const struct context *context, const struct item *item,
                               struct vec3 pos) {
    char id[GENERATED_ID_SIZE];
    id_generate(context->world->ids, id);
    struct object *object = object_new(context->room, id, ORIGIN_DROPPED, context->quota_player);
    struct frame frame = frame_at(pos, 0);
    appear(context->world, object, definitions_item(context->world, item)->ground, &frame);
    object_schedule_decay(context->world, object);
    zones_note_item(context, object, NULL);
    return object;
}

void object_schedule_decay(struct world *world, struct object *object) {
    int64_t life_ms = room_rules(object->room)->ground_expire_ms;
    if (life_ms)
        timer_set(world, object->room, TIMER_DECAY, object->id, object->now.created_ms + life_ms);
    else
        timer_cancel(world, object->room, TIMER_DECAY, object->id);
}

void object_throw(struct world *world, struct object *object) {
    int64_t flight_ms = room_rules(object->room)->drop_flight_ms;
    if (!flight_ms) return;
    EDIT(world, object, next) next->flying = true;
    timer_set(world, object->room, TIMER_LANDING, object->id, world->now_ms + flight_ms);
}

bool object_set_state(const struct context *context, struct object *object, const char *state) {
    if (!text_listed(object->now.placed->interactable->states, state))
        return context_refuse_or_fault(context, REASON_BAD_REQUEST, "'%s' has no state '%s'.",
                                       object->id, state);
    if (!object_is_here(&object->now) || text_equal(object->now.state, state)) return true;
    EDIT(context->world, object, next) next->state = definitions_intern(context->world, state);

    struct context wired =
        object->ground ? context_with_instance(context, object->ground, 0) : *context;
    wired.object = object;
    return wiring_fire(&wired, object->now.placed->on, "state:", state);
}

static void move_with_parts(struct world *world, struct object *object, struct frame frame,
                            const struct object *root) {
    struct frame from = object->now.body.frame;
    struct rect area = body_bounds(&object->now.body);
    EDIT(world, object, next) {
        next->moved = true;
        next->body.frame = frame;
    }

    struct vec3 low = {area.min_x, 0, area.min_z}, high = {area.max_x, 0, area.max_z};
    struct search near =
        search_undropped_objects(world, object->room, rect_around(low, high, ATTACHMENT_RANGE_M));
    for (size_t i = near.first; i < near.end; i++) {
        struct object *part = world->found.at[i];
        /* Each has one parent, so a ring of attachments can only lead back to the root. */
        if (part == root || !text_equal(part->now.placed->attached_to, object->id)) continue;
        struct vec3 pos = frame_to_world(&frame, frame_to_local(&from, part->now.body.frame.pos));
        double yaw_deg = part->now.body.frame.yaw_deg + turn_deg(from.yaw_deg, frame.yaw_deg);
        move_with_parts(world, part, frame_at(pos, fmod(yaw_deg, 360)), root);
    }
    search_end(world, near);
}

void object_move(struct world *world, struct object *object, struct frame frame) {
    move_with_parts(world, object, frame, object);
}

static void vanish(const struct context *context, struct object *object, enum presence presence,
                   bool on_record) {
    struct world *world = context->world;
    object->removal_cause = context->own_cause ? context->own_cause : "destroyed";
    if (presence == PRESENCE_GONE) facts_clear(world, &object->entity, false);
    timers_cancel_owned(world, &object->entity);
    if (object->origin == ORIGIN_DROPPED) {
        timer_cancel(world, object->room, TIMER_LANDING, object->id);
        timer_cancel(world, object->room, TIMER_DECAY, object->id);
    }
    EDIT(world, object, next) {
        next->presence = presence;
        next->exists = on_record;
    }
}

void object_remove(const struct context *context, struct object *object, enum presence presence) {
    struct world *world = context->world;
    if (!object->now.exists || object->now.presence != PRESENCE_HERE) return;
    bool from_layout = object->origin == ORIGIN_LAYOUT;
    vanish(context, object, from_layout ? presence : PRESENCE_GONE, from_layout);
    if (presence == PRESENCE_WITHDRAWN) object->removal_cause = "edited";

    if (object->ground) {
        count_issued(world, object, object->ground->now.item, -object->ground->now.count);
        instance_destroy(context, object->ground, object->ground->now.count);
    }
    while (object->contents) {
        struct object *spilt =
            object_for_drop(context, object->contents->now.item, object->now.body.frame.pos);
        instance_move(context, object->contents, (struct slot){{&spilt->entity, PLACE_GROUND}});
    }
    if (from_layout && presence == PRESENCE_GONE && object->now.placed->respawn_ms)
        timer_set(world, object->room, TIMER_RESPAWN, object->id,
                  world->now_ms + object->now.placed->respawn_ms);
}

void object_destroy(const struct context *context, struct object *object) {
    vanish(context, object, PRESENCE_GONE, true);
    if (object->ground) instance_destroy(context, object->ground, object->ground->now.count);
    instances_destroy_all(context, &object->entity);
}

void object_erase(const struct context *context, struct object *object) {
    object_destroy(context, object);
    journal_set_exists(context->world, &object->entity, false);
}
