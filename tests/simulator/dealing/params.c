#include "simulator/dealing/params.h"

#include "simulator/run.h"
#include "simulator/scenario.h"

cJSON *params_of(const char *format, ...) {
    char text[400];
    TEXT_FORMAT_ARGUMENTS(text, format);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    cJSON *json = json_parse(text, strlen(text), NULL);
    REQUIRE(json, KEEPS_RUNNING, "The simulator wrote this as JSON: %s", text);
    return json;
}

/* Some are no key, player or room, and some would mean something to content, SQL or printf. */
static const char *any_text(const char *param) {
    static const char *const guilds[] = {"red", "red", "red", "blue", "blue", "", "a/b", "é %s"};
    static const char *const strangers[] = {"nobody", "no one", "", "a/b"};
    static const char *const rooms[] = {"camp1", "camp2", "camp2", "no/room", ""};
    static const char *const words[] = {"$key", "{\"attribute\":\"health\"}", "'); --", "%n", "7"};
    if (text_equal(param, "guild")) return PICK(guilds);
    if (text_equal(param, "room")) return PICK(rooms);
    if (!text_equal(param, "to")) return PICK(words);
    return chance(85) ? player_name((int)roll(PLAYER_COUNT)) : PICK(strangers);
}

static cJSON *any_answer(const struct actor *actor, const cJSON *question, bool least) {
    const char *type = json_text(question, "type", "");
    const struct seen_shelf *carried = &actor->seen->carried;
    if (text_equal(type, "text")) return cJSON_CreateString(any_text(question->string));
    if (text_equal(type, "count"))
        return cJSON_CreateNumber(least ? 1
                                        : 1 + (int)roll((size_t)json_integer(question, "max", 1)));
    if (text_equal(type, "instance"))
        return cJSON_CreateString(carried->instances.count ? PICK_FROM(carried->instances)->id.text
                                                           : "nothing");
    struct vec3 at = actor_position(actor);
    double x = at.x + (double)roll(51) / 10 - 2.5, z = at.z + (double)roll(51) / 10 - 2.5;
    return chance(50) ? params_of("[%g, 0, %g]", x, z)
                      : params_of("{'pos': [%g, 0, %g], 'yaw_deg': %zu}", x, z, roll(360));
}

cJSON *params_for(const struct actor *actor, const char *id, bool least) {
    const cJSON *ask = scenario_ask(id);
    cJSON *params = ask ? cJSON_CreateObject() : NULL;
    JSON_EACH(question, ask) json_add(params, question->string, any_answer(actor, question, least));
    return params;
}

static cJSON *wrong_answer(const struct actor *actor, const cJSON *question) {
    static const char *const for_all[] = {"{'attribute': 'credits'}", "{'param': 'n'}", "[1]",
                                          "{'id': 'player'}",         "null",           "true"};
    static const char *const for_count[] = {"0", "-1", "1.5", "'1'", "21", "1e300"};
    static const char *const for_text[] = {"7", "'far longer than any text that is asked for'"};
    static const char *const for_instance[] = {"7", "''", "'nothing'"};
    static const char *const for_pos[] = {"[0, 0, 2e6]", "[0, 0]", "['0', 0, 0]", "[1e300, 0, 0]",
                                          "{'pos': {'param': 'at'}}"};
    const char *type = json_text(question, "type", "");
    /* The vault, which has no kiosk, does not check distances. */
    if (text_equal(type, "pos") && actor_sees(actor, "kiosk") && chance(25))
        return params_of("[900, 0, 0]");
    return params_of("%s", chance(40)                     ? PICK(for_all)
                           : text_equal(type, "count")    ? PICK(for_count)
                           : text_equal(type, "text")     ? PICK(for_text)
                           : text_equal(type, "instance") ? PICK(for_instance)
                                                          : PICK(for_pos));
}

cJSON *params_spoilt(const struct actor *actor, const char *id) {
    const cJSON *ask = scenario_ask(id);
    if (!ask) return params_of("{'unasked': 1}");
    cJSON *params = params_for(actor, id, false);
    const cJSON *question = cJSON_GetArrayItem(ask, (int)roll((size_t)cJSON_GetArraySize(ask)));
    if (chance(10)) {
        json_add(params, "unasked", cJSON_CreateNumber(1));
        return params;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(params, question->string);
    if (chance(90)) json_add(params, question->string, wrong_answer(actor, question));
    return params;
}

bool params_are_counts(const char *id) {
    JSON_EACH(question, scenario_ask(id))
        if (!text_equal(json_text(question, "type", ""), "count")) return false;
    return true;
}
