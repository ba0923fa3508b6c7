/* Making a use, for a press or for an item. uses.c has its steps from then on. */
#include "world/play/play.h"

/* The checks that must go on passing while it runs. */
static const unsigned WATCHED =
    CHECK_BIT(CHECK_OBJECT) | CHECK_BIT(CHECK_ENABLED) | CHECK_BIT(CHECK_OPTION) |
    CHECK_BIT(CHECK_PARAMS) | CHECK_BIT(CHECK_REACH) | CHECK_BIT(CHECK_REQUIRED_TAGS) |
    CHECK_BIT(CHECK_SIGHT) | CHECK_BIT(CHECK_VISIBLE) | CHECK_BIT(CHECK_USABLE) |
    CHECK_BIT(CHECK_COOLDOWN) | CHECK_BIT(CHECK_FITS);

const struct option *use_compile_option(struct world *world, struct use *use, const cJSON *source) {
    struct problems problems = {0};
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemReferenceToArray(list, (cJSON *)source);
    struct snippet *snippet = snippet_compile(world->catalogue, SNIPPET_OPTIONS, list, &problems);
    cJSON_Delete(list);
    problems_free(&problems);
    if (!snippet) return NULL;
    if (use->scripted) VEC_PUSH(world->snippets, use->scripted);
    use->scripted = snippet;
    return snippet->options.at;
}

static void aim_at_spot(struct use *use, const struct side *side) {
    const struct frame *frame = &use->object->now.body.frame;
    use->has_spot = true;
    use->spot = frame_to_world(frame, side->spot);
    use->spot_look = vec3_unit(vec3_flat(vec3_sub(frame->pos, use->spot)), use->player->now.look);
    use->closest_m = use->closest_deg = INFINITY;
    use->progress_ms = use->started_ms;
}

static struct use *new_use(const struct context *context) {
    char id[GENERATED_ID_SIZE];
    id_generate(context->world->ids, id);
    struct use *use = entity_new(ENTITY_USE, id);
    use->player = context->player;
    use->room = context->room;
    use->object = context->object;
    use->params = context->params ? cJSON_Duplicate(context->params, true) : NULL;
    use->started_ms = context->world->now_ms;
    return use;
}

struct use *use_start_with_item(const struct context *context, const struct item *item,
                                const struct item_request *request) {
    if (!press_is_idle(context) || !item_use_dry_run(context, request)) return NULL;
    struct use *use = new_use(context);
    use->item = item;
    use->item_request =
        (struct item_request){mem_text(request->instance), mem_text(request->target),
                              mem_text(request->object), request->validation};
    EDIT(context->world, use, next) {
        next->exists = true;
        next->option = &item->use->option;
    }
    use_enter_phase(context->world, use, PHASE_STARTED);
    use_begin_acting(context->world, use);
    return use;
}

struct use *use_start(struct press *press, unsigned checks) {
    struct world *world = press->context.world;
    const struct option *option = press->option;
    struct use *use = new_use(&press->context);
    use->side = definitions_intern(world, press->context.side);
    use->checks_blocked_tags = checks & CHECK_BIT(CHECK_BLOCKED_TAGS);
    use->checks_geometry = press->with_geometry;
    if (!option_choose_variant(&press->context, option, &use->variant))
        option = NULL;
    else if (script_defines(world, object_script(world, use->object), HOOK_OPTIONS))
        option = use_compile_option(world, use, option->source);
    if (!option) {
        entity_free(world, &use->entity);
        context_refuse(&press->context, REASON_CONTENT_ERROR, "A script failed.");
        return NULL;
    }

    enum approach approach = option_variant(option, use->variant)->approach;
    if (approach != APPROACH_NONE && press->side && press->side->has_spot)
        aim_at_spot(use, press->side);
    EDIT(world, use, next) {
        next->exists = true;
        next->option = option;
        next->watched = checks & WATCHED;
        next->approaching = use->has_spot;
    }
    use_enter_phase(world, use, PHASE_STARTED);
    if (use->now.approaching) use_enter_phase(world, use, PHASE_MOVING);
    if (!use->now.approaching || approach == APPROACH_PARALLEL) use_begin_acting(world, use);
    return use;
}
