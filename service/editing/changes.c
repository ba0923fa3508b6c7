/* What an edit does, told from pack_diff()'s answer. Safe on any thread. */
#include "editing/edit.h"
#include "json/writer.h"

enum { ENTRIES_MAX = 1000 };

enum change { CHANGE_ADDED, CHANGE_CHANGED, CHANGE_ARCHIVED, CHANGE_COUNT };
static const char *const change_names[CHANGE_COUNT] = {"added", "changed", "archived"};

static void write_entry(struct writer *writer, int64_t counts[CHANGE_COUNT], const char *collection,
                        const char *id, enum change change) {
    counts[change]++;
    if (counts[CHANGE_ADDED] + counts[CHANGE_CHANGED] + counts[CHANGE_ARCHIVED] > ENTRIES_MAX)
        return;
    write_object(writer, NULL);
    write_text(writer, "collection", collection);
    write_optional_text(writer, "id", id);
    write_text(writer, "change", change_names[change]);
    write_object_end(writer);
}

void content_changes_write(struct buffer *out, const cJSON *diff) {
    struct writer writer = {.out = out};
    int64_t counts[CHANGE_COUNT] = {0};
    write_object(&writer, NULL);
    write_array(&writer, "entries");
    JSON_EACH(part, diff) {
        if (cJSON_IsTrue(part)) write_entry(&writer, counts, part->string, NULL, CHANGE_CHANGED);
        for (enum change change = 0; change < CHANGE_COUNT; change++) {
            const cJSON *ids = json_get(part, change_names[change]);
            JSON_EACH(id, ids) write_entry(&writer, counts, part->string, id->valuestring, change);
        }
    }
    write_array_end(&writer);
    for (enum change change = 0; change < CHANGE_COUNT; change++)
        write_integer(&writer, change_names[change], counts[change]);
    write_object_end(&writer);
}

/* Any string that equals an id counts as naming it, so this errs on the side of too much. */
static bool mentions(const cJSON *value, const struct map *ids) {
    if (cJSON_IsString(value)) return map_get(ids, value->valuestring);
    for (const cJSON *member = value->child; member; member = member->next)
        if (mentions(member, ids)) return true;
    return false;
}

/* Lists the collection's definitions that were edited or that name one of `affected`, and then
 * adds them to it. */
static text_list add_affected(const cJSON *diff, const struct catalogue *after,
                              enum collection collection, bool all, struct map *affected,
                              struct arena *arena) {
    struct map edited = {0};
    for (enum change change = CHANGE_CHANGED; change < CHANGE_COUNT; change++) {
        cJSON *ids = json_get(json_get(diff, collection_names[collection]), change_names[change]);
        JSON_EACH(id, ids) map_put(&edited, id->valuestring, id->valuestring);
    }

    definition_list definitions = after->definitions[collection];
    const char **found = ARENA_NEW(arena, const char *, definitions.count);
    size_t count = 0;
    EACH(const struct definition *const, it, definitions)
        if (all || map_get(&edited, (*it)->id) || mentions((*it)->source, affected))
            found[count++] = arena_text(arena, (*it)->id);
    for (size_t i = 0; i < count; i++) map_put(affected, found[i], &found[i]);
    map_free(&edited);
    return (text_list){found, count};
}

struct query content_changes_impact(const cJSON *diff, const struct catalogue *after,
                                    struct arena *arena) {
    struct query query = {.kind = QUERY_IMPACT};
    bool everywhere = json_get(diff, "rules") || json_get(diff, "encumbrance");
    struct map affected = {0};
    for (enum compile_stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (enum collection each = 0; each < COLLECTION_COUNT; each++) {
            if (collection_stages[each] != stage || each == COLLECTION_ITEMS) continue;
            bool all = everywhere && each == COLLECTION_LAYOUTS;
            text_list ids = add_affected(diff, after, each, all, &affected, arena);
            if (each == COLLECTION_INTERACTABLES) query.interactables = ids;
            if (each == COLLECTION_LAYOUTS) query.layouts = ids;
        }
    }
    /* Items come last: the rooms that they touch are those that hold one, which the store knows. */
    EACH(const char *const, layout, query.layouts) map_remove(&affected, *layout);
    query.items = add_affected(diff, after, COLLECTION_ITEMS, false, &affected, arena);
    map_free(&affected);
    return query;
}
