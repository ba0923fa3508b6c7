/* The input is a content pack. If it compiles, a player tries its objects and items. */
#include "base/text.h"
#include "content/pack.h"
#include "fuzz/fuzz.h"
#include "fuzz/session.h"
#include "json/writer.h"

enum { TRIED_MAX = 12, PAUSE_MS = 1100 }; /* Of each kind. */

/* As the host, for Ada. Ids have passed the schema, so they need no escaping. */
PRINTF_LIKE(1) static void say(const char *format, ...) {
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text =
        arena_format(&arena, "{\"player\": \"ada\", %s}", arena_vformat(&arena, format, arguments));
    va_end(arguments);
    cJSON *message = cJSON_Parse(text);
    session_say(SPEAKER_HOST, message);
    cJSON_Delete(message);
    arena_free(&arena);
}

static const char *id_of(const cJSON *definition) {
    return json_text(definition, "id", "none");
}

static const char *first_heard(const char *type, const char *list) {
    return id_of(json_first(json_get(session_heard(type), list)));
}

/* A likely answer to each question, for free(). */
static char *answer(const cJSON *ask, struct vec3 near) {
    cJSON *params = cJSON_CreateObject();
    JSON_EACH(question, ask) {
        const char *type = json_text(question, "type", "");
        cJSON *value = text_equal(type, "count")
                           ? cJSON_CreateNumber(json_number(question, "min", 1))
                       : text_equal(type, "pos")
                           ? cJSON_CreateDoubleArray((double[]){near.x + 2, near.y, near.z - 1}, 3)
                           : cJSON_CreateString(first_heard("inventory", "instances"));
        cJSON_AddItemToObject(params, question->string, value);
    }
    char *text = json_print(params);
    cJSON_Delete(params);
    return text;
}

/* With no object, the option is the player's own. With no option, it is the built-in pickup. */
static void press(const cJSON *object, const cJSON *option) {
    struct vec3 pos = {0};
    json_vec3(object, "pos", &pos);
    char *params = answer(json_get(option, "ask"), pos);
    say("\"type\": \"interact\", \"%s\": \"%s\", \"option\": \"%s\", \"input\": \"%s\", "
        "\"validation\": \"no_geometry\", \"params\": %s",
        object ? "object" : "ignored", id_of(object), json_text(option, "id", "pick_up"),
        json_text(option, "input", "interact"), params);
    free(params);
    if (!json_bool(session_heard("reply"), "ok", false)) return;
    session_wait(PAUSE_MS);
    say("\"type\": \"choose\", \"choice\": \"%s\"", first_heard("dialogue", "choices"));
    say("\"type\": \"close\"");
    say("\"type\": \"release\"");
}

static void press_each(const cJSON *object, const cJSON *options) {
    int tried = 0;
    JSON_EACH(option, options)
        if (tried++ < TRIED_MAX) press(object, option);
}

static void try_object(const cJSON *pack, const cJSON *object) {
    struct vec3 pos = {0};
    json_vec3(object, "pos", &pos);
    say("\"type\": \"move\", \"pos\": [%f, %f, %f]", pos.x, pos.y, pos.z - 1);
    const char *interactable = json_text(object, "interactable", "pickup");
    const cJSON *options =
        json_get(pack_find(pack, COLLECTION_INTERACTABLES, interactable), "options");
    say("\"type\": \"menu\", \"object\": \"%s\"", id_of(object));
    if (!options) press(object, NULL);
    press_each(object, options);
}

static void try_item(const cJSON *item) {
    say("\"type\": \"act\", \"actions\": [{\"type\": \"give\", \"item\": \"%s\"}]", id_of(item));
    say("\"type\": \"act\", \"actions\": [{\"type\": \"give\", \"item\": \"%s\", "
        "\"to\": {\"type\": \"item\", \"item\": \"%s\"}}]",
        id_of(item), id_of(item));
    const char *instance = first_heard("inventory", "instances");
    say("\"type\": \"select\", \"slot\": 0");
    say("\"type\": \"use_item\", \"instance\": \"%s\"", instance);
    say("\"type\": \"drop\", \"instance\": \"%s\"", instance);
}

static void join(const cJSON *layout) {
    say("\"type\": \"join\", \"room\": \"%s\", \"layout\": \"%s\"", id_of(layout), id_of(layout));
}

static void try_layout(const cJSON *pack, const cJSON *layout) {
    int objects = 0, items = 0;
    join(layout);
    JSON_EACH(object, json_get(layout, "objects"))
        if (objects++ < TRIED_MAX) try_object(pack, object);
    JSON_EACH(item, json_get(pack, "items"))
        if (items++ < TRIED_MAX) try_item(item);
    say("\"type\": \"menu\"");
    press_each(NULL, json_get(json_get(pack, "rules"), "options"));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    cJSON *pack = json_parse((const char *)bytes, size, NULL);
    if (pack && session_begin(pack)) {
        const cJSON *layouts = json_get(pack, "layouts");
        JSON_EACH(layout, layouts) try_layout(pack, layout);
        session_restart();
        join(json_first(layouts));
        say("\"type\": \"leave\"");
        session_wait(PAUSE_MS);
        session_end();
    }
    cJSON_Delete(pack);
    return 0;
}
