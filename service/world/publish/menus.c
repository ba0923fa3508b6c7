/* A menu is the rows of all of an object's `menu` options, or of a player's own options. Each row
 * takes a dry run, and there may be thousands. So a menu is worked out only while it is open, notes
 * all that it reads, and is worked out again only when one of those has changed. */
#include "base/hash.h"
#include "world/publish/publish.h"

/* What a row costs its player, in the steps of a script that would take as long. */
enum { STEPS_PER_ROW = 100 };

static const char *object_id_of(const struct menu *menu) {
    return *menu->object ? menu->object : NULL;
}

bool menu_may_open(const struct context *context, const char *object, struct object **found) {
    *found = room_find_object(context->room, object);
    if (!object) return true;
    struct press press = press_begin(context, PURPOSE_PRESS);
    press.object_id = object;
    press.context.object = *found;
    unsigned checks = CHECK_BIT(CHECK_OBJECT) | CHECK_BIT(CHECK_ENABLED) | CHECK_BIT(CHECK_REACH) |
                      CHECK_BIT(CHECK_SIGHT);
    return press_passes(&press, checks & press_checks_for(room_rules(context->room)->validation));
}

void menu_open(struct world *world, struct player *player, const struct object *object) {
    if (!player->now.room || !player->online) return;
    if (!player->menu) {
        player->menu = mem_alloc(sizeof *player->menu);
        VEC_PUSH(player->now.room->menu_players, player);
    }
    text_copy(player->menu->object, sizeof player->menu->object, object ? object->id : NULL);
    player->menu->sent = player->menu->sent_rows.count = 0;
    invalidate_menu(world, player);
}

void menu_close(struct world *world, struct player *player, struct room *room, const char *cause) {
    struct menu *menu = player->menu;
    if (!menu) return;
    struct event event = {.type = EVENT_MENU_CLOSED,
                          .room = room->id,
                          .player = player->id,
                          .menu = {object_id_of(menu), .cause = cause}};
    if (cause) emit_now(world, AUDIENCE_PLAYER, room, player, &event);
    VEC_DISCARD(room->menu_players, player);
    player->menu = NULL;
    menu_free(menu);
}

static bool make_row(struct press *press, const struct option *option, struct menu_row *row) {
    const struct context *context = &press->context;
    press_set_option(press, option);
    if (!press_passes(press, ROW_CHECKS)) return false;
    enum reason reason = reason_of(press, USABLE_CHECKS);
    *row = (struct menu_row){0};
    if (reason)
        row->refusal = arena_copy(&context->world->scratch, context->refusal, sizeof *row->refusal);
    if (!row_make(press, reason, &row->row)) return false;
    row_add_portions(context, option->actions, row);
    return true;
}

static menu_row_list make_rows(struct press *press) {
    struct world *world = press->context.world;
    option_list options;
    if (!script_options(&press->context, &options)) options.count = 0;
    menu_row_list rows = {SCRATCH(world, struct menu_row, options.count)};
    EACH(const struct option, option, options)
        if ((press->own || option->input == INPUT_MENU) &&
            object_offers(press->context.object, option))
            rows.count += make_row(press, option, &rows.at[rows.count]);
    script_budget_spend(world, press->context.budget, (int64_t)options.count * STEPS_PER_ROW);
    return rows;
}

static uint64_t hash_portions(uint64_t hash, portion_list portions) {
    EACH(const struct portion, portion, portions)
        hash =
            hash_number(hash_text(hash_text(hash, portion->kind), portion->name), portion->count);
    return hash_integer(hash, portions.count);
}

static uint64_t hash_refusal(uint64_t hash, const struct refusal *refusal) {
    for (const struct detail *detail = refusal->details;
         detail < refusal->details + refusal->detail_count; detail++)
        hash = detail->is_text ? hash_text(hash, detail->text) : hash_number(hash, detail->number);
    return hash_text(hash, refusal->message);
}

/* Returns that of the whole. */
static uint64_t hash_rows(const struct world *world, menu_row_list rows, struct sent *each) {
    uint64_t all = hash_integer(1, rows.count);
    EACH(const struct menu_row, row, rows) {
        uint64_t hash = row_hash(world->seed, &row->row);
        hash = hash_portions(hash_portions(hash, row->takes), row->gives);
        each->shown = row->refusal ? hash_refusal(hash, row->refusal) : hash;
        all = hash_integer(all, each++->shown);
    }
    return all;
}

/* Tags follow from a player's items and effects, and through encumbrance from what they can carry.
 */
static void note_character(struct world *world, const struct player *player) {
    read_set_note(world, player, world->catalogue->max_carry_kg->id);
}

static void work_out(const struct context *context, struct object *object) {
    struct world *world = context->world;
    struct player *player = context->player;
    struct menu *menu = player->menu;
    struct press press = press_begin(context, PURPOSE_PROMPT);
    press_set_object(&press, object);
    press.own = !object;
    menu->stale = false;
    menu->side = press.side;
    menu->pos = player->now.pos;
    if (object) menu->object_pos = object->now.body.frame.pos;
    VEC_FREE(menu->reads.entities);
    menu->reads = (struct read_set){0};

    world->journal.missed = false;
    world->reading = &menu->reads;
    note_character(world, player);
    note_character(world, press.context.target);
    read_set_note(world, object, NULL);
    menu_row_list rows = make_rows(&press);
    world->reading = NULL;
    if (world->journal.missed) {
        waiting_add_player(world, player);
        return;
    }
    struct sent *hashes = SCRATCH(world, struct sent, rows.count);
    uint64_t hash = hash_rows(world, rows, hashes);
    if (hash == menu->sent) return;
    menu->sent = hash;
    pacing_count(world, player, rows.count);
    emit_now_to_player(
        world, player,
        (struct event){.type = EVENT_MENU,
                       .repeats = repeats_find(world, &menu->sent_rows, hashes, rows.count),
                       .menu = {object_id_of(menu), rows}});
}

static bool is_stale(const struct player *player, const struct object *object) {
    const struct menu *menu = player->menu;
    bool moved = !vec3_equal(menu->pos, player->now.pos) ||
                 (object && !vec3_equal(menu->object_pos, object->now.body.frame.pos));
    return menu->stale || (menu->reads.position && moved) ||
           (object && menu->side != reach_side_at(object, player->now.pos));
}

static void emit_with_budget(struct world *world, struct player *player,
                             struct script_budget *budget) {
    struct refusal refusal;
    struct context context = context_for_player(world, player, "interact", &refusal);
    context.for_row = true;
    context.budget = budget;
    struct object *object;
    if (!menu_may_open(&context, object_id_of(player->menu), &object))
        menu_close(world, player, context.room, reason_names[refusal.reason]);
    else if (!is_stale(player, object))
        return;
    else if (budget->for_prompts &&
             (script_budget_wait_ms(world, budget) || pacing_holds_back(world, player)))
        invalidate_room_tick(world, context.room);
    else
        work_out(&context, object);
}

/* The first rows were asked for, so they are paid for as a request is, and are never put off. */
void menu_emit(struct world *world, struct player *player) {
    if (player->menu)
        emit_with_budget(world, player,
                         player->menu->sent ? &player->prompt_budget : &player->budget);
}
