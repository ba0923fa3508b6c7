/* Finding the places and the stacks that content names. */
#include "world/rules/items/items.h"

/* As a source, a `pos` on the ground takes in what lies this near. */
static const double GROUND_POINT_RADIUS_M = 0.5;

static const struct place CARRIED = {PLACE_CARRIED, NO_SLOT};

struct stack_search {
    const struct context *context;
    const struct item_filter *filter;
    const char *id; /* The filter's `instance`, worked out. */
    enum search_purpose purpose;
    instance_vec *found;
    bool refused;
};

static bool matches(struct stack_search *search, struct instance *instance) {
    const struct item_filter *filter = search->filter;
    const struct item *item = instance->now.item;
    if ((filter->item && !items_equal(item, filter->item)) ||
        (filter->tag && !tags_match(item->tags, filter->tag)) ||
        (search->id && !text_equal(instance->id, search->id)) ||
        (search->purpose == SEARCH_TO_TAKE && instance->contents && !search->id))
        return false;
    if (!filter->where.count) return true;
    struct context at_hand = context_with_instance(search->context, instance, 0);
    struct evaluation evaluation = {0};
    bool passes = conditions_pass(&at_hand, filter->where, &evaluation);
    search->refused |= evaluation.content_fault;
    return passes;
}

static void consider(struct stack_search *search, struct instance *instance) {
    if (!instance || search->refused) return;
    if (matches(search, instance)) {
        VEC_PUSH(*search->found, instance);
        if (search->purpose != SEARCH_TO_READ) return;
    }
    for (struct instance *inner = instance->contents; inner; inner = inner->next)
        consider(search, inner);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(struct instance *const *)a)->id, (*(struct instance *const *)b)->id);
}

/* With no `area`, the whole room. */
static void search_area(struct stack_search *search, const struct body *area) {
    struct world *world = search->context->world;
    struct search near =
        read_objects_in(search->context, area ? body_bounds(area) : RECT_EVERYWHERE);
    for (size_t i = near.first; i < near.end; i++) {
        const struct object *object = world->found.at[i];
        if (!area ||
            body_distance(area, object->now.body.frame.pos, object->now.body.shape.size.y) < 1e-9)
            consider(search, object->ground);
    }
    search_end(world, near);
    LIST_SORT(*search->found, compare_ids);
}

static const struct zone *find_zone(const struct context *context, const char *id) {
    const struct zone *zone = layout_find_zone(context->room->layout, id);
    if (!zone)
        context_refuse_or_fault(context, REASON_BAD_REQUEST, "There is no zone '%s' in this room.",
                                id);
    return zone;
}

static bool search_ground(struct stack_search *search, const struct place *in) {
    const struct context *context = search->context;
    const struct object *object = read_object(context, in->object);
    if (in->zone) {
        const struct zone *zone = find_zone(context, in->zone);
        if (!zone) return false;
        search_area(search, &zone->body);
    } else if (in->has_pos) {
        double size_m = 2 * GROUND_POINT_RADIUS_M;
        struct frame at = {in->pos};
        if (in->pos_param &&
            !(params_all_known(context) && param_read_frame(context, in->pos_param, &at)))
            return false;
        struct body ball = {frame_at(vec3_raised(at.pos, -GROUND_POINT_RADIUS_M), 0),
                            {SHAPE_SPHERE, {size_m, size_m, size_m}}};
        search_area(search, &ball);
    } else if (object) {
        consider(search, object->ground);
    } else if (search->id && !in->object) {
        search_area(search, NULL);
    } else {
        return context_no_object(context, in->object);
    }
    return true;
}

static bool require_room(const struct context *context) {
    return context->room ||
           context_refuse(context, REASON_NOT_JOINED, "That needs the player to be in a room.");
}

static bool search_place(struct stack_search *search, const struct place *in) {
    const struct context *context = search->context;
    struct instance *at_hand = search->id && !in->given ? context_instance(context) : NULL;
    if (at_hand && text_equal(at_hand->id, search->id)) {
        if (search->purpose == SEARCH_TO_READ || (at_hand->now.exists && !context->units_spent))
            consider(search, at_hand);
        return true;
    }
    if (in->type == PLACE_GROUND) return require_room(context) && search_ground(search, in);
    struct resolved_place range;
    /* Nothing is in a bag that the player does not have. */
    if (!place_resolve(context, in, &range)) return context->refusal->reason == REASON_NO_INSTANCE;
    for (struct instance *instance = *holder_list(&range.slot.holder); instance;
         instance = instance->next)
        if (slot_is_within(&instance->now.slot, &range.slot)) consider(search, instance);
    return true;
}

static bool run_search(struct stack_search *search, const struct place *in) {
    const struct value *id = search->filter->instance;
    return (!id || value_text(search->context, id, &search->id)) && search_place(search, in) &&
           !search->refused;
}

bool stacks_find(const struct context *context, const struct place *in,
                 const struct item_filter *filter, enum search_purpose purpose,
                 instance_vec *found) {
    return run_search(&(struct stack_search){context, filter, NULL, purpose, found}, in);
}

static double worth_of(const struct instance *instance, bool with_contents) {
    double worth = instance->now.item->value * instance->now.count;
    for (const struct instance *inner = instance->contents; inner && with_contents;
         inner = inner->next)
        worth += worth_of(inner, true);
    return worth;
}

bool stacks_total(const struct context *context, const struct place *in,
                  const struct item_filter *filter, bool worth, double *total) {
    instance_vec found = {0};
    bool ok = stacks_find(context, in, filter, SEARCH_TO_READ, &found);
    *total = 0;
    EACH(struct instance *, instance, found)
        *total += worth ? worth_of(*instance, filter->instance) : (*instance)->now.count;
    VEC_FREE(found);
    return ok;
}

bool stacks_may_be_secret(const struct place *in, const struct item_filter *filter) {
    return !holder_type_is_players(in->type) || in->who == WHO_TARGET || filter->where.count;
}

struct instance *stacks_find_by_id(const struct context *context, const char *id) {
    struct entity *owners[] = {(struct entity *)context->player, (struct entity *)context->object};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        for (struct holder holder = {owners[i]}; holder.owner && holder_next(&holder);) {
            struct instance *instance = instance_find(&holder, id);
            if (instance) return instance;
        }
    }
    return NULL;
}

/* It refuses and returns NULL if there is none. */
static struct instance *find_bag(const struct context *context, const struct item_filter *filter) {
    struct instance *bag = filter ? NULL : context_instance(context);
    instance_vec found = {0};
    struct stack_search search = {context, filter, NULL, SEARCH_TO_READ, &found};
    bool searched = !filter || run_search(&search, &CARRIED);
    if (found.count) bag = found.at[0];
    VEC_FREE(found);
    if (!searched && !search.id) return NULL;
    if (!bag && search.id) {
        bag = stacks_find_by_id(context, search.id);
        if (bag && !matches(&search, bag)) bag = NULL;
    }
    if (!bag)
        context_refuse(context, REASON_NO_INSTANCE,
                       "The item that this looks inside is not at hand.");
    return bag;
}

static bool find_ground(const struct context *context, const struct place *place,
                        struct vec3 *pos) {
    if (!require_room(context)) return false;
    if (place->has_pos) {
        struct frame at = {place->pos};
        if (place->pos_param && !param_read_frame(context, place->pos_param, &at)) return false;
        *pos = at.pos;
    } else if (place->zone) {
        const struct zone *zone = find_zone(context, place->zone);
        if (!zone) return false;
        *pos = zone->body.frame.pos;
    } else if (!place->object && context->player) {
        *pos = read_position(context);
    } else {
        const struct object *object = read_object(context, place->object);
        if (!object) return context_no_object(context, place->object);
        *pos = object->now.body.frame.pos;
    }
    return true;
}

static bool resolve(const struct context *context, const struct place *place,
                    struct resolved_place *to) {
    *to = (struct resolved_place){{{.type = place->type, .section = place->section}, place->slot}};
    struct holder *holder = &to->slot.holder;
    switch (place->type) {
    case PLACE_VOID: return true;
    case PLACE_GROUND: return find_ground(context, place, &to->pos);
    case PLACE_ITEM:
        holder->owner = (struct entity *)find_bag(context, place->bag);
        if (!holder->owner) return false;
        break;
    case PLACE_CONTAINER:
        holder->owner = (struct entity *)read_object(context, place->object);
        if (!holder->owner) return context_no_object(context, place->object);
        break;
    case PLACE_STORE:
    case PLACE_MAIL: {
        const struct shared_store *store = store_resolve(context, &place->store);
        if (!store) return false;
        holder->owner = (struct entity *)store;
        holder->type = holder_of_store(store).type;
        break;
    }
    default:
        holder->owner = (struct entity *)context->player;
        if (!holder->owner)
            return context_refuse(context, REASON_UNKNOWN_PLAYER, "No player is at hand.");
    }
    return !place->section || holder_section(context->world, holder) ||
           context_refuse_or_fault(context, REASON_BAD_REQUEST, "There is no section '%s'.",
                                   place->section);
}

bool place_resolve(const struct context *context, const struct place *place,
                   struct resolved_place *to) {
    if (place->who == WHO_USER) return resolve(context, place, to);
    struct context theirs = context_about(context, context->target);
    return context->target
               ? resolve(&theirs, place, to)
               : context_refuse(context, REASON_UNKNOWN_PLAYER, "No player is the target.");
}
