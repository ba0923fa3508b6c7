#include "tools/requests.h"

#include "base/hash.h"
#include "base/text.h"

enum { COUNTS_TRIED = 3, TEXT_DIGITS = 4, TEXT_DIGITS_MAX = 256 };

static const double build_ahead_m = 1.5;

struct made_up {
    struct latch_vec3 pos;
    char text[TEXT_DIGITS_MAX + 1];
};

int bot_pick(struct bot *bot, size_t count) {
    bot->random = hash_integer(bot->random, 1);
    return (int)(bot->random % count);
}

const struct latch_instance *bot_pick_carried(struct bot *bot) {
    const struct latch_inventory_message *inventory = bot->player->inventory;
    return inventory->instances_count
               ? &inventory->instances[bot_pick(bot, inventory->instances_count)]
               : NULL;
}

bool bot_can_answer(const struct bot *bot, const struct latch_question *ask, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_equal(ask[i].type, "instance") && !bot->player->inventory->instances_count)
            return false;
    return true;
}

static struct latch_param answer(struct bot *bot, const struct latch_question *question,
                                 struct made_up *made_up) {
    struct latch_param param = {.name = question->name};
    if (text_equal(question->type, "count")) {
        param.count = (question->has_min ? question->min : 1) + bot_pick(bot, COUNTS_TRIED);
        if (question->has_max) param.count = MIN(param.count, question->max);
    } else if (text_equal(question->type, "text")) {
        int64_t size = MAX(question->min, TEXT_DIGITS);
        if (question->has_max) size = MIN(size, question->max);
        for (int64_t i = 0; i < size && i < TEXT_DIGITS_MAX; i++)
            made_up->text[i] = (char)('0' + bot_pick(bot, 10));
        param.text = made_up->text;
    } else if (text_equal(question->type, "pos")) {
        double ahead_m =
            question->has_max_m ? MIN(build_ahead_m, question->max_m * 0.9) : build_ahead_m;
        made_up->pos =
            vec3_for_client(vec3_add(vec3_of(bot->player->pos), vec3_scale(bot->look, ahead_m)));
        param.pos = &made_up->pos;
    } else if (text_equal(question->type, "instance")) {
        const struct latch_instance *instance = bot_pick_carried(bot);
        param.text = instance ? instance->id : "";
    }
    return param;
}

/* One block, which also holds what the params point to. The caller frees it. */
static struct latch_param *answer_all(struct bot *bot, const struct latch_question *ask,
                                      size_t count) {
    if (count == 0) return NULL;
    struct latch_param *params = mem_alloc(count * (sizeof *params + sizeof(struct made_up)));
    struct made_up *made_up = (struct made_up *)(params + count);
    for (size_t i = 0; i < count; i++) params[i] = answer(bot, &ask[i], &made_up[i]);
    return params;
}

static void await_use(struct bot *bot, bool buying) {
    bot->group->presses++;
    bot->activity = BOT_BUSY;
    bot->steps_left = BOT_PATIENCE_STEPS;
    bot->buying = buying;
}

void bot_press(struct bot *bot, const struct latch_handle *handle, const struct latch_row *row) {
    struct latch_param *params = answer_all(bot, row->ask, row->ask_count);
    latch_press_row(
        handle, row,
        &(struct latch_interact_request){.params = params, .params_count = row->ask_count});
    free(params);
    await_use(bot, false);
}

void bot_press_menu_row(struct bot *bot, const struct latch_menu_row *row) {
    struct latch_param *params = answer_all(bot, row->ask, row->ask_count);
    latch_press_menu_row(
        bot->player, row,
        &(struct latch_interact_request){.params = params, .params_count = row->ask_count});
    free(params);
    await_use(bot, bot->player->menu->object && row->gives_count);
}

void bot_choose(struct bot *bot, const struct latch_dialogue_choice *choice) {
    if (!bot_can_answer(bot, choice->ask, choice->ask_count)) return;
    struct latch_param *params = answer_all(bot, choice->ask, choice->ask_count);
    latch_choose(bot->player, &(struct latch_choose_request){.choice = choice->id,
                                                             .params = params,
                                                             .params_count = choice->ask_count});
    free(params);
}
