#include "tools/requests.h"

#include "base/hash.h"
#include "base/text.h"

enum { COUNTS_TRIED = 3, TEXT_DIGITS = 4, TEXT_DIGITS_MAX = 256 };

static const double build_ahead_m = 1.5;

int bot_pick(struct bot *bot, int count) {
    bot->random = hash_integer(bot->random, 1);
    return (int)(bot->random % (uint64_t)count);
}

const cJSON *bot_pick_element(struct bot *bot, const cJSON *array) {
    int count = cJSON_GetArraySize(array);
    return count ? cJSON_GetArrayItem(array, bot_pick(bot, count)) : NULL;
}

/* The message's id is its type, which is all that a bot needs to know of a reply. */
struct writer bot_request(struct bot *bot, const char *type) {
    struct writer writer = {.out = &bot->out, .needs_comma = bot->out.size > 0};
    write_object(&writer, NULL);
    write_text(&writer, "type", type);
    if (!text_equal(type, "move")) write_text(&writer, "id", type);
    return writer;
}

void bot_send(struct bot *bot, const char *type, const char *key, const char *text) {
    struct writer writer = bot_request(bot, type);
    write_optional_text(&writer, key, text);
    write_object_end(&writer);
}

bool bot_can_answer(const struct bot *bot, const cJSON *row) {
    JSON_EACH(question, json_get(row, "ask"))
        if (text_equal(json_text(question, "type", NULL), "instance") &&
            !json_first(bot->inventory))
            return false;
    return true;
}

static void answer_text(struct bot *bot, struct writer *writer, const cJSON *question) {
    char text[TEXT_DIGITS_MAX + 1] = "";
    int64_t size = MAX(json_integer(question, "min", 0), TEXT_DIGITS);
    size = MIN(size, json_integer(question, "max", TEXT_DIGITS_MAX));
    for (int64_t i = 0; i < size && i < TEXT_DIGITS_MAX; i++)
        text[i] = (char)('0' + bot_pick(bot, 10));
    write_text(writer, question->string, text);
}

static void answer(struct bot *bot, struct writer *writer, const cJSON *question) {
    const char *type = json_text(question, "type", NULL), *name = question->string;
    if (text_equal(type, "count")) {
        int64_t count = json_integer(question, "min", 1) + bot_pick(bot, COUNTS_TRIED);
        write_integer(writer, name, MIN(count, json_integer(question, "max", count)));
    } else if (text_equal(type, "text")) {
        answer_text(bot, writer, question);
    } else if (text_equal(type, "pos")) {
        /* Short of the limit, since a position is rounded as it is written. */
        double ahead_m = MIN(build_ahead_m, json_number(question, "max_m", build_ahead_m) * 0.9);
        write_vec3(writer, name, vec3_add(bot->pos, vec3_scale(bot->look, ahead_m)));
    } else if (text_equal(type, "instance")) {
        write_text(writer, name, json_text(bot_pick_element(bot, bot->inventory), "id", ""));
    }
}

void bot_answer(struct bot *bot, struct writer *writer, const cJSON *row) {
    if (!json_get(row, "ask")) return;
    write_object(writer, "params");
    JSON_EACH(question, json_get(row, "ask")) answer(bot, writer, question);
    write_object_end(writer);
}

void bot_press(struct bot *bot, const char *object, const cJSON *row) {
    struct writer writer = bot_request(bot, "interact");
    write_optional_text(&writer, "object", json_text(row, "object", object));
    write_text(&writer, "option", json_text(row, "option", ""));
    write_text(&writer, "input", json_text(row, "input", ""));
    bot_answer(bot, &writer, row);
    write_object_end(&writer);
    bot->group->presses++;
    bot->activity = BOT_BUSY;
    bot->steps_left = BOT_PATIENCE_STEPS;
    bot->buying = object && json_first(json_get(row, "gives"));
}
