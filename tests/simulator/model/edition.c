#include "simulator/model/edition.h"

#include "base/map.h"
#include "base/text.h"
#include "simulator/machine.h"

static struct map items;
static int64_t items_revision;

static const struct catalogue *in_force(void) {
    return app_catalogue(machine_app());
}

const cJSON *edition_rules(void) {
    return json_get(in_force()->pack, "rules");
}

const cJSON *edition_item(const char *id) {
    if (items_revision != in_force()->revision) {
        edition_forget();
        items_revision = in_force()->revision;
        JSON_EACH(item, json_get(in_force()->pack, "items"))
            map_put(&items, json_text(item, "id", ""), (void *)item);
    }
    return map_get(&items, id);
}

const cJSON *edition_find(const cJSON *parent, const char *list, const char *id) {
    JSON_EACH(child, json_get(parent ? parent : in_force()->pack, list))
        if (text_equal(json_text(child, "id", ""), id)) return child;
    return NULL;
}

void edition_forget(void) {
    map_free(&items);
    items_revision = 0;
}
