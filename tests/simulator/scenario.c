#include "simulator/scenario.h"

#include "base/buffer.h"
#include "base/map.h"
#include "base/text.h"
#include "simulator/run.h"
#include "json/writer.h"

enum { EDIT_CHANCE_PERCENT = 12 };

static cJSON *content, *edits, *actions;
static char *content_text;
static struct map asks, rows; /* By the id of an option, or of an item. */

static cJSON *load(const char *directory, const char *name) {
    struct buffer text = {0};
    struct json_error error = {"It cannot be read."};
    char path[1024];
    text_format(path, sizeof path, "%s/%s", directory, name);
    bool read = buffer_add_file(&text, path);
    cJSON *json = read ? json_parse(text.bytes, text.size, &error) : NULL;
    REQUIRE(json, KEEPS_RUNNING, "%s: %s", path, error.message);
    buffer_free(&text);
    return json;
}

static void note_options(const cJSON *options) {
    JSON_EACH(option, options) {
        const char *id = json_text(option, "id", "");
        if (json_get(option, "ask")) map_put(&asks, id, json_get(option, "ask"));
        if (text_equal(json_text(option, "input", ""), "menu")) map_put(&rows, id, (void *)option);
    }
}

void scenario_load(const char *directory) {
    content = load(directory, "content.json");
    edits = load(directory, "edits.json");
    actions = load(directory, "actions.json");
    content_text = json_print(content);
    note_options(AUTHORED("rules", "options"));
    JSON_EACH(it, AUTHORED("interactables")) note_options(json_get(it, "options"));
    JSON_EACH(item, AUTHORED("items")) {
        cJSON *ask = json_get(json_get(item, "use"), "ask");
        if (ask) map_put(&asks, json_text(item, "id", ""), ask);
    }
}

const cJSON *scenario_ask(const char *id) {
    return map_get(&asks, id);
}

const char *scenario_first_pack(void) {
    return content_text;
}

const cJSON *scenario_actions(const char *target) {
    const cJSON *lists = json_get(actions, target);
    return cJSON_GetArrayItem(lists, (int)roll((size_t)cJSON_GetArraySize(lists)));
}

enum input scenario_input(const char *option) {
    static const char *const secondary[] = {"rummage", "kick",  "blow", "loot",  "bank",
                                            "scrap",   "roll",  "hold", "chalk", "douse",
                                            "raffle",  "frisk", "raid"};
    static const char *const tertiary[] = {"build", "peek", "swipe", "scoop"};
    if (map_get(&rows, option)) return INPUT_MENU;
    return text_index(secondary, COUNT_OF(secondary), option) >= 0 ? INPUT_SECONDARY
           : text_index(tertiary, COUNT_OF(tertiary), option) >= 0 ? INPUT_TERTIARY
                                                                   : INPUT_INTERACT;
}

static cJSON *child_named(const cJSON *parent, const char *name) {
    JSON_EACH(child, parent)
        if (text_equal(cJSON_IsArray(parent) ? json_text(child, "id", NULL) : child->string, name))
            return (cJSON *)child;
    return NULL;
}

const cJSON *scenario_find(const char *const *path, size_t count) {
    const cJSON *found = content;
    for (size_t i = 0; i < count; i++) found = child_named(found, path[i]);
    REQUIRE(found, KEEPS_RUNNING, "content.json has no %s.", path[count - 1]);
    return found;
}

/* Does nothing if another edit has removed the way there. */
static void apply(cJSON *parent, const cJSON *change) {
    char path[128], *rest = path;
    text_copy(path, sizeof path, json_text(change, "at", ""));
    const char *name = strsep(&rest, "/");
    for (; parent && rest; name = strsep(&rest, "/")) parent = child_named(parent, name);
    if (!parent) return;
    cJSON *old = child_named(parent, name), *put = cJSON_Duplicate(json_get(change, "put"), true);
    if (old && put && cJSON_IsArray(parent)) {
        cJSON_ReplaceItemViaPointer(parent, old, put);
        return;
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(parent, old));
    if (put && cJSON_IsArray(parent))
        cJSON_AddItemToArray(parent, put);
    else if (put)
        cJSON_AddItemToObject(parent, name, put);
}

cJSON *scenario_edited_pack(void) {
    cJSON *pack = cJSON_Duplicate(content, true);
    JSON_EACH(edit, edits) {
        if (!chance(EDIT_CHANCE_PERCENT)) continue;
        trace("edit: %s", edit->string);
        JSON_EACH(change, edit) apply(pack, change);
    }
    return pack;
}
