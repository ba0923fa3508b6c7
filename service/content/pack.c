#include "content/pack.h"

#include "base/text.h"
#include "json/schema.h"
#include "json/tree.h"

/* Below the parser's limit, since a pack also travels in a revision and in a patch's `expect`. */
enum { PACK_DEPTH_MAX = JSON_DEPTH_MAX - 8 };

/* The parts of a pack that are not collections, and so are replaced and compared whole. */
static const char *const settings[] = {"rules", "encumbrance"};

static const char *id_of(const cJSON *definition) {
    return json_text(definition, "id", NULL);
}

static bool is_archived(const cJSON *definition) {
    return json_bool(definition, "archived", false);
}

static cJSON *list_in(const cJSON *pack, enum collection collection) {
    cJSON *list = json_get(pack, collection_names[collection]);
    return cJSON_IsArray(list) ? list : NULL;
}

/* NULL if something else is in its place. */
static cJSON *list_for_adding(cJSON *pack, enum collection collection) {
    if (cJSON_IsObject(pack) && !json_get(pack, collection_names[collection]))
        tree_set(pack, collection_names[collection], cJSON_CreateArray());
    return list_in(pack, collection);
}

static struct map index_by_id(const cJSON *list) {
    struct map by_id = {0};
    JSON_EACH(definition, list)
        if (id_of(definition)) map_put(&by_id, id_of(definition), (void *)definition);
    return by_id;
}

bool pack_check_schema(const cJSON *pack, struct problems *problems) {
    const cJSON *unreadable = tree_find_unreadable(pack, PACK_DEPTH_MAX);
    if (!unreadable) return schema_check(schema_find("content.schema.json"), pack, "", problems);

    struct buffer path = {0};
    path_add_route(&path, pack, unreadable);
    if (cJSON_IsNumber(unreadable))
        problems_add(problems, buffer_text(&path), "This number is too large.");
    else
        problems_add(problems, buffer_text(&path),
                     "This is nested too deeply: a pack may have %d levels.", PACK_DEPTH_MAX);
    buffer_free(&path);
    return false;
}

cJSON *pack_empty(void) {
    cJSON *pack = cJSON_CreateObject();
    cJSON_AddNumberToObject(pack, "format", 1);
    return pack;
}

cJSON *pack_find(const cJSON *pack, enum collection collection, const char *id) {
    JSON_EACH(definition, list_in(pack, collection))
        if (id && text_equal(id_of(definition), id)) return (cJSON *)definition;
    return NULL;
}

static void put_in_list(cJSON *list, cJSON *old, cJSON *definition) {
    if (!list)
        cJSON_Delete(definition);
    else if (old)
        cJSON_ReplaceItemViaPointer(list, old, definition);
    else
        cJSON_AddItemToArray(list, definition);
}

/* An id that `definitions` repeats goes in twice, so that the compiler reports it. */
static void merge_list(cJSON *list, cJSON *definitions) {
    struct map replaceable = index_by_id(list);
    for (cJSON *definition; (definition = cJSON_DetachItemFromArray(definitions, 0));) {
        cJSON *old = id_of(definition) ? map_remove(&replaceable, id_of(definition)) : NULL;
        put_in_list(list, old, definition);
    }
    map_free(&replaceable);
}

void pack_merge_taking(cJSON *pack, cJSON *patch) {
    bool mergeable = cJSON_IsObject(pack) && cJSON_IsObject(patch);
    for (cJSON *member; mergeable && (member = cJSON_DetachItemFromArray(patch, 0));) {
        int collection = text_index(collection_names, COLLECTION_COUNT, member->string);
        if (collection < 0 || !cJSON_IsArray(member)) {
            char *key = mem_text(member->string); /* Setting it frees the member's own. */
            tree_set(pack, key, member);
            free(key);
            continue;
        }
        if (member->child) merge_list(list_for_adding(pack, collection), member);
        cJSON_Delete(member);
    }
    cJSON_Delete(patch);
}

/* Of a definition that one of `replacements` will replace, only the id is copied, to hold its
 * place. */
static cJSON *copy_list_for_merging(const cJSON *list, const cJSON *replacements) {
    struct map replaced = index_by_id(replacements);
    cJSON *copy = cJSON_CreateArray();
    JSON_EACH(definition, list) {
        if (map_get(&replaced, id_of(definition)))
            cJSON_AddStringToObject(tree_append(copy), "id", id_of(definition));
        else
            cJSON_AddItemToArray(copy, tree_copy(definition));
    }
    map_free(&replaced);
    return copy;
}

static cJSON *copy_for_merging(const cJSON *pack, const cJSON *patch) {
    if (!cJSON_IsObject(pack)) return pack ? tree_copy(pack) : pack_empty();
    cJSON *copy = cJSON_CreateObject();
    JSON_EACH(member, pack) {
        int collection = text_index(collection_names, COLLECTION_COUNT, member->string);
        cJSON_AddItemToObject(copy, member->string,
                              collection >= 0 && cJSON_IsArray(member)
                                  ? copy_list_for_merging(member, list_in(patch, collection))
                                  : tree_copy(member));
    }
    return copy;
}

cJSON *pack_merged_taking(const cJSON *present, cJSON *patch) {
    cJSON *pack = copy_for_merging(present, patch);
    pack_merge_taking(pack, patch);
    return pack;
}

void pack_keep_omitted(cJSON *pack, const cJSON *present) {
    for (int collection = 0; collection < COLLECTION_COUNT; collection++) {
        struct map kept = index_by_id(list_in(pack, collection));
        JSON_EACH(definition, list_in(present, collection)) {
            if (map_get(&kept, id_of(definition))) continue;
            cJSON *copy = tree_copy(definition);
            tree_set(copy, "archived", cJSON_CreateTrue());
            put_in_list(list_for_adding(pack, collection), NULL, copy);
        }
        map_free(&kept);
    }
}

bool pack_archive(cJSON *pack, enum collection collection, const char *id) {
    cJSON *definition = pack_find(pack, collection, id);
    if (definition) tree_set(definition, "archived", cJSON_CreateTrue());
    return definition;
}

static void note_change(cJSON *diff, enum collection collection, const char *how, const char *id) {
    cJSON *ids = tree_array(tree_object(diff, collection_names[collection]), how);
    cJSON_AddItemToArray(ids, cJSON_CreateString(id));
}

static void diff_collection(cJSON *diff, enum collection collection, const cJSON *before,
                            const cJSON *after) {
    struct map unmatched = index_by_id(before);
    JSON_EACH(definition, after) {
        const char *id = id_of(definition);
        if (!id) continue;
        const cJSON *old = map_remove(&unmatched, id);
        if (!old)
            note_change(diff, collection, "added", id);
        else if (is_archived(definition) && !is_archived(old))
            note_change(diff, collection, "archived", id);
        else if (!tree_equal(definition, old))
            note_change(diff, collection, "changed", id);
    }
    JSON_EACH(definition, before)
        if (map_get(&unmatched, id_of(definition)))
            note_change(diff, collection, "removed", id_of(definition));
    map_free(&unmatched);
}

cJSON *pack_diff(const cJSON *before, const cJSON *after) {
    cJSON *diff = cJSON_CreateObject();
    for (int collection = 0; collection < COLLECTION_COUNT; collection++)
        diff_collection(diff, collection, list_in(before, collection), list_in(after, collection));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (!tree_equal(json_get(before, settings[i]), json_get(after, settings[i])))
            cJSON_AddTrueToObject(diff, settings[i]);
    return diff;
}
