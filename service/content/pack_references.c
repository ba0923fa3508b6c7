/* The schema says which strings name definitions (`x-ref`), so this knows no field by name but
 * those through which params pass. */
#include "content/compile/compiler.h"
#include "content/pack.h"

struct reference_search {
    const cJSON *pack;
    const char *collection, *id; /* What is sought. */
    struct json_origin origin;   /* What is being searched. */
    cJSON *found;
    struct map forwarded; /* "INTERACTABLE$PARAM", for each param that names one of `collection`. */
    struct map items;
    struct arena arena;
};

static void report(struct reference_search *search, const cJSON *value) {
    struct json_origin origin = search->origin;
    cJSON *reference = cJSON_CreateObject();
    cJSON_AddStringToObject(reference, "collection", origin.name);
    if (origin.index >= 0)
        cJSON_AddStringToObject(reference, "id", json_text(origin.root, "id", ""));
    cJSON_AddStringToObject(reference, "path", origin_path(&search->arena, origin, value));
    cJSON_AddItemToArray(search->found, reference);
}

static bool passes(const struct reference_search *search, const char *interactable,
                   const char *param) {
    char key[160];
    text_format(key, sizeof key, "%s$%s", interactable, param);
    return map_get(&search->forwarded, key);
}

static void note_forwarded(struct reference_search *search, const cJSON *mention) {
    char *key = arena_format(&search->arena, "%s%s", json_text(search->origin.root, "id", ""),
                             mention->valuestring);
    map_put(&search->forwarded, key, key);
}

/* The interactable whose params `value` declares or overrides, or NULL. */
static const char *owner_of_params(const struct reference_search *search, const cJSON *schema,
                                   const cJSON *value) {
    if (!json_get(value, "params")) return NULL;
    if (json_get(schema, "x-params")) return json_text(value, "id", NULL);
    if (!json_get(json_get(schema, "properties"), "interactable")) return NULL;
    const cJSON *item = map_get(&search->items, json_text(value, "item", NULL));
    return json_text(item ? json_get(item, "ground") : value, "interactable", PICKUP_ID);
}

static void visit_name(struct reference_search *search, const cJSON *name) {
    if (params_is_mention(name))
        note_forwarded(search, name);
    else if (search->found && text_equal(cJSON_GetStringValue(name), search->id))
        report(search, name);
}

static void visit(void *context, const cJSON *schema, const cJSON *value) {
    struct reference_search *search = context;
    if (text_equal(json_text(schema, "x-ref", NULL), search->collection)) visit_name(search, value);
    const char *owner = owner_of_params(search, schema, value);
    if (!owner) return;
    JSON_EACH(param, json_get(value, "params"))
        if (passes(search, owner, param->string)) visit_name(search, param);
}

static void search_part(struct reference_search *search, struct json_origin origin,
                        const char *schema) {
    search->origin = origin;
    char reference[96];
    text_format(reference, sizeof reference, "content.schema.json#/properties/%s%s", origin.name,
                schema);
    if (origin.root) schema_walk(schema_find(reference), origin.root, visit, search);
}

static void search_collection(struct reference_search *search, enum collection collection) {
    const char *name = collection_names[collection];
    int index = 0;
    JSON_EACH(definition, json_get(search->pack, name)) {
        bool itself =
            name == search->collection && text_equal(json_text(definition, "id", NULL), search->id);
        if (!itself && !json_bool(definition, "archived", false))
            search_part(search, (struct json_origin){definition, name, index}, "/items");
        index++;
    }
}

cJSON *pack_references(const cJSON *pack, enum collection collection, const char *id) {
    struct reference_search search = {
        .pack = pack, .collection = collection_names[collection], .id = id};
    JSON_EACH(item, json_get(pack, "items"))
        if (json_text(item, "id", NULL))
            map_put(&search.items, json_text(item, "id", NULL), (void *)item);

    /* One interactable may pass a param on to another that it spawns. */
    size_t known;
    do {
        known = search.forwarded.count;
        search_collection(&search, COLLECTION_INTERACTABLES);
    } while (search.forwarded.count > known);

    search.found = cJSON_CreateArray();
    search_part(&search, (struct json_origin){json_get(pack, "rules"), "rules", -1}, "");
    search_part(&search, (struct json_origin){json_get(pack, "encumbrance"), "encumbrance", -1},
                "");
    for (int each = 0; each < COLLECTION_COUNT; each++) search_collection(&search, each);

    map_free(&search.forwarded);
    map_free(&search.items);
    arena_free(&search.arena);
    return search.found;
}
