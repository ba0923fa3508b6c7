#include "world/view.h"

#include "base/hash.h"
#include "base/prefetch.h"
#include "world/character.h"
#include "world/detection.h"
#include "world/objects.h"
#include "world/press.h"
#include "world/scripts.h"
#include "world/tell.h"
#include "world/tick.h"

/* A view asks the checks of a press in three groups: once for the object, for each option's
 * having a row at all, and for that row's being usable. */
static const unsigned OBJECT_CHECKS = CHECK(CHECK_IDLE) | CHECK(CHECK_ENABLED) |
                                      CHECK(CHECK_VACANT) | CHECK(CHECK_REACH) |
                                      CHECK(CHECK_FACING) | CHECK(CHECK_SIGHT);
static const unsigned ROW_CHECKS = CHECK(CHECK_SIDE) | CHECK(CHECK_REQUIRED_TAGS) |
                                   CHECK(CHECK_BLOCKED_TAGS) | CHECK(CHECK_VISIBLE);
static const unsigned USABLE_CHECKS =
    CHECK(CHECK_USABLE) | CHECK(CHECK_COOLDOWN) | CHECK(CHECK_FITS);

static enum reason reason_of(struct press *press, unsigned checks) {
    return press_passes(press, checks) ? REASON_NONE : press->scene.refusal->reason;
}

/* Reasons are numbered in the order of their checks. */
static enum reason earlier(enum reason a, enum reason b) {
    return a == REASON_NONE || (b != REASON_NONE && b < a) ? b : a;
}

static bool make_row(struct press *press, enum reason reason, struct prompt_row *row) {
    const struct option *option = press->option;
    const struct placed *placed = press->scene.object->placed;
    const struct inquest *inquest = &press->inquest;
    bool by_condition = reason == REASON_CONDITION_FAILED;
    size_t number;
    if (reason == REASON_CONTENT_ERROR || (by_condition && !inquest->reason_tag) ||
        !press_variant(press, &number))
        return false;

    const struct variant *variant = number ? &option->variants.at[number - 1] : &option->base;
    *row = (struct prompt_row){
        .option = option->id,
        .verb = by_condition && inquest->verb ? inquest->verb : variant->verb,
        .name = option->name ? option->name : placed->name,
        .icon = option->icon ? option->icon : placed->icon,
        .input = option->input,
        .duration_ms = variant->duration_ms,
        .hold = (variant->duration_ms || option->channel) &&
                option->cancel_on & 1u << INTERRUPT_RELEASE,
        .reason = reason,
        .reason_tag = by_condition ? inquest->reason_tag : NULL,
        .client.count = inquest->client_count,
    };
    if (row->client.count)
        row->client.at = arena_copy(&press->scene.world->scratch, inquest->client,
                                    row->client.count * sizeof *inquest->client);
    return true;
}

/* What an object offers one player from one side, wherever on that side they stand. Working it out
 * rehearses actions, so a player keeps those of their last view until stir_player: stir_walker
 * leaves them be. They lie end to end, each without its unused rows. */
struct offer {
    const struct object *object; /* Never followed: it may be gone. */
    const struct side *side;
    uint64_t stirred_serial, hash;
    enum reason furthest; /* Of the options that failed. */
    bool offered, passed, lasts;
    size_t row_count;
    struct prompt_row rows[INPUT_COUNT];
};

static size_t offer_size(const struct offer *offer) {
    return offsetof(struct offer, rows) + offer->row_count * sizeof(struct prompt_row);
}

static uint64_t hash_row(uint64_t hash, const struct prompt_row *row) {
    hash = hash_text(hash_text(hash_text(hash, row->option), row->verb), row->name);
    hash = hash_text(hash_text(hash, row->icon), row->reason_tag);
    EACH(const char *const, name, row->client) hash = hash_text(hash, *name);
    return hash_integer(hash, (uint64_t)row->duration_ms << 16 | row->reason << 8 |
                                  row->input << 1 | row->hold);
}

/* Seeded, or a player might drop something just where it would pass for another object. */
static uint64_t hash_offer(const struct world *world, const struct offer *offer) {
    struct vec3 anchor = anchor_of(offer->object);
    uint64_t hash =
        hash_text(hash_text(world->seed, offer->object->id), offer->side ? offer->side->id : NULL);
    hash = hash_number(hash_number(hash_number(hash, anchor.x), anchor.y), anchor.z);
    for (size_t i = 0; i < offer->row_count; i++) hash = hash_row(hash, &offer->rows[i]);
    return hash;
}

/* Options come best first, so a row gives way only if it is greyed and the later one is not. */
static const struct offer *make_offer(struct press *press) {
    struct world *world = press->scene.world;
    const struct object *object = press->scene.object;
    struct offer *offer = ARENA_NEW(&world->scratch, struct offer, 1);
    *offer = (struct offer){object, press->side, object->stirred_serial, .lasts = true};
    world->read_position = false;
    option_list options;
    if (!script_options(&press->scene, &options)) options.count = 0;
    struct prompt_row *rows = offer->rows;
    EACH(const struct option, option, options) {
        struct prompt_row *row = &rows[option->input], candidate;
        if (!option_in_state(option, object) || (row->option && !row->reason)) continue;
        press_set_option(press, option);
        enum reason reason = reason_of(press, ROW_CHECKS);
        if (!reason) {
            reason = reason_of(press, USABLE_CHECKS);
            offer->offered |= reason != REASON_CONTENT_ERROR;
            if ((!row->option || !reason) && make_row(press, reason, &candidate)) *row = candidate;
        }
        offer->passed |= !reason;
        if (reason != REASON_CONTENT_ERROR) offer->furthest = MAX(offer->furthest, reason);
    }
    for (size_t input = 0; input < INPUT_COUNT; input++) {
        if (!rows[input].option) continue;
        offer->lasts &= !rows[input].client.count; /* That list is in the scratch arena. */
        rows[offer->row_count++] = rows[input];
    }
    offer->lasts &= !world->read_position;
    offer->hash = hash_offer(world, offer);
    return offer;
}

/* A copy, so that the player's can be replaced while the view still points at its rows. */
static const struct offer *find_offer(const struct press *press) {
    const struct object *object = press->scene.object;
    const struct buffer *kept = &press->scene.player->offers;
    for (size_t at = 0; at < kept->size;) {
        const struct offer *offer = (const void *)(kept->bytes + at);
        if (offer->object == object && offer->side == press->side &&
            offer->stirred_serial == object->stirred_serial)
            return arena_copy(&press->scene.world->scratch, offer, offer_size(offer));
        at += offer_size(offer);
    }
    return NULL;
}

static void keep_offers(struct player *player, const struct offer **offers, size_t count) {
    player->offers.size = 0;
    for (size_t i = 0; i < count; i++)
        if (offers[i]->lasts) buffer_add(&player->offers, offers[i], offer_size(offers[i]));
}

static void show_offer(const struct offer *offer, enum reason object_reason,
                       struct near_object *near) {
    near->visible = offer->offered && !object_reason;
    near->rows.at = offer->rows;
    near->rows.count = offer->row_count;
    EACH(const struct prompt_row, row, near->rows) near->usable |= near->visible && !row->reason;
    if (near->usable) return;
    /* The object's reason is that of the option that got furthest. */
    if (offer->passed && object_reason)
        near->reason = object_reason;
    else
        near->reason = earlier(object_reason, offer->furthest ? offer->furthest : REASON_NO_OPTION);
}

/* `hash` differs whenever the view does. */
static struct view compute(struct world *world, struct player *player, struct budget *budget,
                           uint64_t *hash) {
    struct refusal refusal;
    struct scene scene = scene_of_player(world, player, "interact", &refusal);
    scene.terse = true;
    scene.budget = budget;
    struct press press = press_begin(&scene, PURPOSE_PROMPT);
    struct candidate candidates[NEAR_OBJECTS_MAX];
    size_t count = detect(world, player, &press.interactor, candidates);
    player->near_m = press.interactor.near_m;

    struct view view = {.near = {ARENA_NEW(&world->scratch, struct near_object, count), count}};
    const char *first_greyed = NULL;
    const struct offer *offers[NEAR_OBJECTS_MAX];
    size_t kept_size = 0;
    bool all_kept = true;
    *hash = 0;
    for (size_t i = 0; i < count; i++) {
        struct object *object = candidates[i].object;
        struct near_object *near = &view.near.at[i];
        press_set_object(&press, object);
        near->object = object->id;
        near->side = press.scene.side;
        near->anchor = anchor_of(object);
        const struct offer *kept = find_offer(&press);
        offers[i] = kept ? kept : make_offer(&press);
        all_kept &= kept != NULL;
        kept_size += offer_size(offers[i]);
        show_offer(offers[i], reason_of(&press, OBJECT_CHECKS), near);
        near->hash =
            hash_integer(offers[i]->hash, near->reason << 2 | near->visible << 1 | near->usable);
        *hash = hash_integer(*hash, near->hash);

        if (candidates[i].tier == TIER_UNDETECTED) continue;
        if (!view.focus && near->usable) view.focus = object->id;
        if (!first_greyed && near->visible && near->rows.count) first_greyed = object->id;
    }
    if (!view.focus) view.focus = first_greyed;
    *hash = hash_text(*hash, view.focus);
    if (!all_kept || kept_size != player->offers.size) keep_offers(player, offers, count);
    return view;
}

static bool tracks(struct world *world, struct player *player) {
    return player->online && interactor_of(world, player).tracking == TRACKING_CONTINUOUS;
}

static void tell_if_changed(struct world *world, struct player *player, const struct view *view,
                            uint64_t hash) {
    if (hash == player->told_view) return;
    player->told_view = hash;
    tell_player(world, player, (struct event){.type = EVENT_VIEW, .view = *view});
}

void view_prefetch(const struct player *player) {
    for (size_t at = 0; player->view_stale && at < player->offers.size;) {
        const struct offer *offer = (const void *)(player->offers.bytes + at);
        prefetch(offer->object, sizeof *offer->object);
        at += offer_size(offer);
    }
}

void view_tell(struct world *world, struct player *player) {
    if (!player->view_stale || !player->room) return;
    if (budget_wait_ms(world, &player->prompt_budget)) {
        tick_request(world, player->room);
        return;
    }
    player->view_stale = false;
    if (!tracks(world, player)) {
        player->told_view = 0;
        return;
    }
    uint64_t hash;
    struct view view = compute(world, player, &player->prompt_budget, &hash);
    tell_if_changed(world, player, &view, hash);
}

const struct view *view_refresh(struct world *world, struct player *player) {
    player->offers.size = 0;
    uint64_t hash;
    struct view view = compute(world, player, &player->budget, &hash);
    player->view_stale = false;
    if (tracks(world, player)) tell_if_changed(world, player, &view, hash);
    return arena_copy(&world->scratch, &view, sizeof view);
}

explanation_list view_explain(struct world *world, struct player *player) {
    struct scene scene = scene_of_player(world, player, "interact", NULL);
    scene.trusted = true;
    scene.budget = &player->room->budget;
    struct press press = press_begin(&scene, PURPOSE_PRESS);
    struct candidate candidates[NEAR_OBJECTS_MAX];
    size_t count = detect(world, player, &press.interactor, candidates);
    VEC(struct explanation) list = {0};

    for (size_t i = 0; i < count; i++) {
        struct object *object = candidates[i].object;
        struct refusal ignored;
        option_list options;
        press.scene.refusal = &ignored;
        press_set_object(&press, object);
        script_options(&press.scene, &options);
        EACH(const struct option, option, options) {
            struct explanation explanation = {object->id, option->id};
            press.scene.refusal = &explanation.refusal;
            press_set_option(&press, option);
            if (press_passes(&press, checks_for(room_rules(player->room)->validation)))
                explanation.refusal = (struct refusal){0};
            VEC_PUSH(list, explanation);
        }
    }
    explanation_list explanations = {
        arena_copy(&world->scratch, list.at, list.count * sizeof *list.at), list.count};
    VEC_FREE(list);
    return explanations;
}
