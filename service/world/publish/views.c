/* A view is the objects near a player, and the prompts that each shows them. What these functions
 * return is in the scratch arena. */
#include "base/hash.h"
#include "base/prefetch.h"
#include "world/publish/publish.h"

/* How far an option got before it was refused: by the checks in order, then by its actions. */
static const uint8_t progress[REASON_COUNT] = {
    [REASON_NO_OBJECT] = 1,    [REASON_BUSY] = 2,           [REASON_DISABLED] = 3,
    [REASON_OCCUPIED] = 4,     [REASON_NO_OPTION] = 5,      [REASON_WRONG_SIDE] = 6,
    [REASON_OUT_OF_REACH] = 7, [REASON_NOT_FACING] = 8,     [REASON_MISSING_TAG] = 9,
    [REASON_BLOCKED_TAG] = 10, [REASON_NO_SIGHT] = 11,      [REASON_CONDITION_FAILED] = 12,
    [REASON_COOLDOWN] = 13,    [REASON_NO_ROOM] = 14,       [REASON_NOT_ENOUGH] = 15,
    [REASON_ROOM_FULL] = 16,   [REASON_WRONG_SECTION] = 17, [REASON_LIMIT_REACHED] = 18,
    [REASON_TOO_DEEP] = 19,    [REASON_NO_INSTANCE] = 20,   [REASON_BAD_VALUE] = 21,
    [REASON_NO_STORE] = 22,    [REASON_BLOCKED] = 23,       [REASON_UNKNOWN_PLAYER] = 24,
};

/* The rows that an object shows one player from one side, wherever on that side they stand. Working
 * them out takes dry runs of actions, so a player's cache keeps those of their last view until
 * invalidate_view(). A plain move leaves them be. They lie end to end, less their unused rows. */
struct prompt {
    const struct object *object; /* Never followed: it may be gone. */
    const struct side *side;
    uint64_t view_serial, hash;
    enum reason furthest; /* Of the options that failed. */
    bool offered, passed, cacheable, has_menu;
    size_t row_count;
    struct prompt_row rows[INPUT_MENU];
};

static size_t prompt_size(const struct prompt *prompt) {
    return offsetof(struct prompt, rows) + prompt->row_count * sizeof(struct prompt_row);
}

static uint64_t hash_point(uint64_t hash, struct vec3 point) {
    return hash_number(hash_number(hash_number(hash, point.x), point.y), point.z);
}

/* Seeded, or a player might drop something just where it would pass for another object. */
static uint64_t hash_prompt(const struct world *world, const struct prompt *prompt) {
    struct vec3 anchor = prompt->object->bearer ? (struct vec3){0} : reach_anchor(prompt->object);
    uint64_t hash = hash_text(hash_text(world->seed + prompt->has_menu, prompt->object->id),
                              prompt->side ? prompt->side->id : NULL);
    hash = hash_point(hash, anchor);
    for (size_t i = 0; i < prompt->row_count; i++) hash = row_hash(hash, &prompt->rows[i]);
    return hash;
}

/* Options come best first, so a row gives way only if it is greyed and the later one is not. */
static const struct prompt *make_prompt(struct press *press) {
    struct world *world = press->context.world;
    const struct object *object = press->context.object;
    struct prompt *prompt = SCRATCH(world, struct prompt, 1);
    *prompt = (struct prompt){object, press->side, object->view_serial, .cacheable = true};
    world->position_was_read = false;
    option_list options;
    if (!script_options(&press->context, &options)) options.count = 0;
    struct prompt_row *rows = prompt->rows;
    EACH(const struct option, option, options) {
        if (option->input == INPUT_MENU) {
            if ((prompt->has_menu = object_offers(object, option))) break;
            continue;
        }
        struct prompt_row *row = &rows[option->input], candidate;
        if (!object_offers(object, option) || (row->option && !row->reason)) continue;
        press_set_option(press, option);
        enum reason reason = reason_of(press, ROW_CHECKS);
        if (!reason) {
            reason = reason_of(press, USABLE_CHECKS);
            prompt->offered |= reason != REASON_CONTENT_ERROR;
            if ((!row->option || !reason) && row_make(press, reason, &candidate)) *row = candidate;
        }
        prompt->passed |= !reason;
        if (progress[reason] > progress[prompt->furthest]) prompt->furthest = reason;
    }
    for (size_t input = 0; input < INPUT_MENU; input++) {
        if (!rows[input].option) continue;
        prompt->cacheable &= !rows[input].client.count; /* That list is in the scratch arena. */
        rows[prompt->row_count++] = rows[input];
    }
    prompt->cacheable &= !world->position_was_read && !world->journal.missed;
    prompt->hash = hash_prompt(world, prompt);
    return prompt;
}

/* A copy, so that the player's can be replaced while the view still points at its rows. */
static const struct prompt *find_cached(const struct press *press) {
    const struct object *object = press->context.object;
    const struct buffer *kept = &press->context.player->prompt_cache;
    for (size_t at = 0; at < kept->size;) {
        const struct prompt *prompt = (const void *)(kept->bytes + at);
        if (prompt->object == object && prompt->side == press->side &&
            prompt->view_serial == object->view_serial)
            return arena_copy(&press->context.world->scratch, prompt, prompt_size(prompt));
        at += prompt_size(prompt);
    }
    return NULL;
}

static void cache_prompts(struct player *player, const struct prompt **prompts, size_t count,
                          size_t size) {
    /* Every player has one, so it does not grow by doubling. */
    struct buffer *cache = &player->prompt_cache;
    if (cache->capacity <= size) buffer_free(cache);
    cache->size = 0;
    buffer_reserve(cache, size);
    for (size_t i = 0; i < count; i++)
        if (prompts[i]->cacheable) buffer_add(cache, prompts[i], prompt_size(prompts[i]));
}

static void show_prompt(const struct prompt *prompt, enum reason object_reason,
                        struct near_object *near) {
    near->visible = (prompt->offered || prompt->has_menu) && !object_reason;
    near->rows.at = prompt->rows;
    near->has_menu = prompt->has_menu;
    near->rows.count = prompt->row_count;
    EACH(const struct prompt_row, row, near->rows) near->usable |= near->visible && !row->reason;
    if (near->usable) return;
    /* The object's reason is that of the option that got furthest. */
    enum reason furthest = prompt->furthest ? prompt->furthest : REASON_NO_OPTION;
    bool object_first = object_reason && (prompt->passed || prompt->has_menu ||
                                          progress[object_reason] <= progress[furthest]);
    near->reason = object_first ? object_reason : furthest;
}

/* Returns a hash that differs whenever the view does. */
static uint64_t choose_focus(struct view *view, const struct candidate *candidates) {
    const char *first_greyed = NULL;
    uint64_t hash = 0;
    for (size_t i = 0; i < view->near.count; i++) {
        const struct near_object *near = &view->near.at[i];
        hash = hash_integer(hash, near->hash);
        if (candidates[i].tier == TIER_UNDETECTED) continue;
        if (!view->focus && near->usable) view->focus = near->object;
        if (!first_greyed && near->visible && (near->rows.count || near->has_menu))
            first_greyed = near->object;
    }
    if (!view->focus) view->focus = first_greyed;
    return hash_text(hash, view->focus);
}

static struct view compute(struct world *world, struct player *player, struct script_budget *budget,
                           bool walking, uint64_t *hash) {
    /* So that they have all that it lists. */
    if (player->interest) interest_follow_for_view(world, player);
    struct refusal refusal;
    struct context context = context_for_player(world, player, "interact", &refusal);
    context.reason_only = context.for_row = true;
    context.budget = budget;
    struct press press = press_begin(&context, PURPOSE_PROMPT);
    struct candidate candidates[NEAR_OBJECTS_MAX];
    size_t count = detection_find(world, player, walking, &press.interactor, candidates);
    player->near_m = press.interactor.near_m;

    struct view view = {.near = {SCRATCH(world, struct near_object, count), count}};
    enum reason reasons[NEAR_OBJECTS_MAX];
    const struct prompt *prompts[NEAR_OBJECTS_MAX];
    size_t kept_size = 0;
    bool all_kept = true, any_parts = false;
    for (size_t i = 0; i < count; i++) {
        struct object *object = candidates[i].object;
        struct near_object *near = &view.near.at[i];
        press_set_object(&press, object);
        near->object = object->id;
        near->side = press.context.side;
        near->anchor = reach_anchor(object);
        near->is_player = object->bearer;
        const struct prompt *kept = find_cached(&press);
        prompts[i] = kept ? kept : make_prompt(&press);
        all_kept &= kept != NULL;
        kept_size += prompt_size(prompts[i]);
        reasons[i] = reason_of(&press, OBJECT_CHECKS);
        show_prompt(prompts[i], reasons[i], near);
        near->prompt_hash = prompts[i]->hash;
        near->hash =
            hash_integer(prompts[i]->hash, near->reason << 2 | near->visible << 1 | near->usable);
        any_parts |= object->now.placed->merge_rows;
    }
    if (any_parts) view_merge_parts(world, &view, candidates, reasons);
    *hash = choose_focus(&view, candidates);
    if (!all_kept || kept_size != player->prompt_cache.size)
        cache_prompts(player, prompts, count, kept_size);
    return view;
}

static bool tracks(struct world *world, struct player *player) {
    return player->online && character_interactor(world, player).tracking == TRACKING_CONTINUOUS;
}

static void emit_if_changed(struct world *world, struct player *player, const struct view *view,
                            uint64_t hash) {
    if (hash == player->sent_view) return;
    player->sent_view = hash;
    struct sent hashes[NEAR_OBJECTS_MAX];
    for (size_t i = 0; i < view->near.count; i++) {
        const struct near_object *near = &view->near.at[i];
        hashes[i] = (struct sent){near->is_player ? hash_point(near->prompt_hash, near->anchor)
                                                  : near->prompt_hash};
    }
    const struct repeat *repeats =
        repeats_find(world, &player->sent_near, hashes, view->near.count);
    emit_now_to_player(world, player,
                       (struct event){.type = EVENT_VIEW, .repeats = repeats, .view = *view});
}

/* The answer to a `refresh` may take the place of the last view, so the next one comes whole. */
static void forget_sent(struct player *player) {
    player->sent_view = player->sent_near.count = 0;
}

void view_prefetch(const struct player *player) {
    for (size_t at = 0; player->view_stale && at < player->prompt_cache.size;) {
        const struct prompt *prompt = (const void *)(player->prompt_cache.bytes + at);
        prefetch(prompt->object, OBJECT_BYTES_IN_VIEW);
        at += prompt_size(prompt);
    }
}

void view_emit(struct world *world, struct player *player, bool at_tick) {
    if (!player->view_stale || !player->now.room) return;
    if (script_budget_wait_ms(world, &player->prompt_budget)) {
        invalidate_room_tick(world, player->now.room);
        return;
    }
    player->view_stale = false;
    if (!tracks(world, player)) {
        forget_sent(player);
        return;
    }
    uint64_t hash;
    world->journal.missed = false;
    bool walking = at_tick && player->walked;
    struct view view = compute(world, player, &player->prompt_budget, walking, &hash);
    if (walking && player->near_players[0]) {
        /* Unless they move on, the next tick adds any others. */
        player->view_stale = true;
        invalidate_room_tick(world, player->now.room);
    }
    if (world->journal.missed)
        waiting_add_player(world, player);
    else
        emit_if_changed(world, player, &view, hash);
}

const struct view *view_refresh(struct world *world, struct player *player) {
    player->prompt_cache.size = 0;
    uint64_t hash;
    struct view view = compute(world, player, &player->budget, false, &hash);
    if (world->journal.missed) return NULL;
    player->view_stale = false;
    if (tracks(world, player))
        emit_if_changed(world, player, &view, hash);
    else
        forget_sent(player);
    return arena_copy(&world->scratch, &view, sizeof view);
}

explanation_list view_explain(struct world *world, struct player *player) {
    struct context context = context_for_player(world, player, "interact", NULL);
    context.trusted = context.for_row = true;
    context.budget = &player->now.room->budget;
    struct press press = press_begin(&context, PURPOSE_PRESS);
    struct candidate candidates[NEAR_OBJECTS_MAX];
    size_t count = detection_find(world, player, false, &press.interactor, candidates);
    VEC(struct explanation) list = {0};

    for (size_t i = 0; i <= count; i++) {
        struct object *object = i < count ? candidates[i].object : NULL;
        struct refusal ignored;
        option_list options;
        press.context.refusal = &ignored;
        press_set_object(&press, object);
        press.own = !object;
        script_options(&press.context, &options);
        EACH(const struct option, option, options) {
            struct explanation explanation = {object ? object->id : NULL, option->id};
            press.context.refusal = &explanation.refusal;
            press_set_option(&press, option);
            if (press_passes(&press, press_checks_for(room_rules(player->now.room)->validation)))
                explanation.refusal = (struct refusal){0};
            VEC_PUSH(list, explanation);
        }
    }
    explanation_list explanations = {
        arena_copy(&world->scratch, list.at, list.count * sizeof *list.at), list.count};
    VEC_FREE(list);
    return explanations;
}
