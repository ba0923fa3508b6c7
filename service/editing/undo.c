/* Taking back one save. Each value is seen three times: `before` the save, `after` it, and `now`.
 * What only the save changed goes back, and what only later saves changed stays. NULL is absent. */
#include "base/text.h"
#include "content/pack.h"
#include "editing/edit.h"
#include "json/tree.h"

enum { CONFLICTS_LISTED_MAX = 200 };

struct versions {
    const cJSON *before, *after, *now;
};

struct undoing {
    struct content_undo *undo;
    const char *collection, *id;
    struct buffer path; /* From the definition's root. */
    struct arena arena;
};

static cJSON *undo_value(struct undoing *undoing, struct versions value, const char *name);

static cJSON *conflict(struct undoing *undoing, struct versions value) {
    struct content_undo *undo = undoing->undo;
    if (undo->conflict_count++ < CONFLICTS_LISTED_MAX) {
        cJSON *entry = tree_append(undo->conflicts);
        cJSON_AddStringToObject(entry, "collection", undoing->collection);
        if (undoing->id) cJSON_AddStringToObject(entry, "id", undoing->id);
        cJSON_AddStringToObject(entry, "path", buffer_text(&undoing->path));
        tree_set(entry, "before", tree_copy(value.before));
        tree_set(entry, "after", tree_copy(value.after));
        tree_set(entry, "current", value.now ? tree_copy(value.now) : cJSON_CreateNull());
    }
    return tree_copy(undo->overwrites ? value.before : value.now);
}

/* Into the member `key` or, if that is NULL, element `index`. */
static cJSON *undo_within(struct undoing *undoing, struct versions value, const char *key,
                          size_t index) {
    size_t length = undoing->path.size;
    path_add_step(&undoing->path, key, index);
    cJSON *undone = undo_value(undoing, value, key);
    undoing->path.size = length;
    return undone;
}

/* ---- Lists and objects, as entries that have keys ---- */

struct entry {
    const char *key;
    const cJSON *value;
};

struct keyed {
    VEC(struct entry) entries;
    struct map by_key;
};

enum keying { BY_NAME, BY_ID, BY_WORD, BY_CONTENT };

static const char *key_of(struct undoing *undoing, const cJSON *entry, enum keying keying) {
    if (keying == BY_NAME) return entry->string;
    if (keying == BY_ID) return json_text(entry, "id", NULL);
    if (keying == BY_CONTENT)
        return cJSON_IsObject(entry)
                   ? arena_format(&undoing->arena, "%llx", (unsigned long long)json_hash(entry))
                   : NULL;
    /* A vector of params is no list of words. */
    return cJSON_IsString(entry) && *entry->valuestring != '$' ? entry->valuestring : NULL;
}

/* False unless each entry has a key of its own. Those of equal content are numbered. */
static bool add_keys(struct undoing *undoing, struct keyed *keyed, const cJSON *container,
                     enum keying keying) {
    struct map counts = {0};
    bool fits = true;
    JSON_EACH(value, container) {
        const char *key = key_of(undoing, value, keying);
        size_t *count = key ? map_get(&counts, key) : NULL;
        fits = key && (!count || keying == BY_CONTENT);
        if (!fits) break;
        if (count)
            key = arena_format(&undoing->arena, "%s %zu", key, ++*count);
        else
            map_put(&counts, key, ARENA_NEW(&undoing->arena, size_t, 1));
        VEC_PUSH(keyed->entries, (struct entry){key, value});
    }
    map_free(&counts);
    EACH(struct entry, entry, keyed->entries) map_put(&keyed->by_key, entry->key, entry);
    return fits;
}

struct keyed_versions {
    struct keyed before, after, now;
};

static void keyed_free(struct keyed_versions *all) {
    struct keyed *each[] = {&all->before, &all->after, &all->now};
    for (size_t i = 0; i < COUNT_OF(each); i++) {
        VEC_FREE(each[i]->entries);
        map_free(&each[i]->by_key);
    }
    *all = (struct keyed_versions){0};
}

/* Frees what `all` held. */
static bool key_versions(struct undoing *undoing, struct keyed_versions *all, struct versions value,
                         enum keying keying) {
    keyed_free(all);
    return add_keys(undoing, &all->before, value.before, keying) &&
           add_keys(undoing, &all->after, value.after, keying) &&
           add_keys(undoing, &all->now, value.now, keying);
}

static const cJSON *value_at(const struct keyed *keyed, const char *key) {
    const struct entry *entry = map_get(&keyed->by_key, key);
    return entry ? entry->value : NULL;
}

static struct versions versions_at(const struct keyed_versions *all, const char *key) {
    return (struct versions){value_at(&all->before, key), value_at(&all->after, key),
                             value_at(&all->now, key)};
}

/* Of the entries that both have. */
static bool in_same_order(const struct keyed *a, const struct keyed *b) {
    const struct entry *last = NULL;
    EACH(const struct entry, entry, a->entries) {
        const struct entry *other = map_get(&b->by_key, entry->key);
        if (other && last && other < last) return false;
        if (other) last = other;
    }
    return true;
}

static void place(struct undoing *undoing, cJSON *result, const struct keyed_versions *all,
                  const char *key) {
    cJSON *undone = undo_within(undoing, versions_at(all, key), key, 0);
    if (undone) json_add(result, cJSON_IsObject(result) ? key : NULL, undone);
}

/* Places the entries that only `other` has, from its `first` up to the next that both have. */
static void place_run(struct undoing *undoing, cJSON *result, const struct keyed_versions *all,
                      const struct keyed *lead, const struct keyed *other, size_t first) {
    for (size_t i = first; i < other->entries.count; i++) {
        if (map_get(&lead->by_key, other->entries.at[i].key)) return;
        place(undoing, result, all, other->entries.at[i].key);
    }
}

/* In the order of `lead`. An entry that it lacks follows the one that it follows in `other`. */
static cJSON *undo_entries(struct undoing *undoing, cJSON *result, const struct keyed_versions *all,
                           const struct keyed *lead, const struct keyed *other) {
    place_run(undoing, result, all, lead, other, 0);
    EACH(const struct entry, entry, lead->entries) {
        place(undoing, result, all, entry->key);
        const struct entry *same = map_get(&other->by_key, entry->key);
        if (same)
            place_run(undoing, result, all, lead, other, (size_t)(same - other->entries.at) + 1);
    }
    return result;
}

/* ---- Lists ---- */

static cJSON *undo_keyed_list(struct undoing *undoing, struct versions value,
                              const struct keyed_versions *all) {
    if (in_same_order(&all->before, &all->after) || in_same_order(&all->before, &all->now))
        return undo_entries(undoing, cJSON_CreateArray(), all, &all->now, &all->before);
    if (in_same_order(&all->after, &all->now))
        return undo_entries(undoing, cJSON_CreateArray(), all, &all->before, &all->now);
    return conflict(undoing, value);
}

/* Whether the lists are as long, and no entry has moved: those that differ were edited in place. */
static bool edited_in_place(const struct keyed *a, const struct keyed *b) {
    if (a->entries.count != b->entries.count) return false;
    EACH(const struct entry, entry, a->entries) {
        const struct entry *same = map_get(&b->by_key, entry->key);
        size_t index = (size_t)(entry - a->entries.at);
        if (same && !tree_equal(entry->value, b->entries.at[index].value)) return false;
    }
    return true;
}

static cJSON *undo_in_place(struct undoing *undoing, const struct keyed_versions *all) {
    cJSON *result = cJSON_CreateArray();
    for (size_t i = 0; i < all->now.entries.count; i++) {
        struct versions entry = {all->before.entries.at[i].value, all->after.entries.at[i].value,
                                 all->now.entries.at[i].value};
        cJSON_AddItemToArray(result, undo_within(undoing, entry, NULL, i));
    }
    return result;
}

/* Whether all that the save put into the list is still there as it was put. */
static bool additions_remain(const struct keyed_versions *all) {
    EACH(const struct entry, entry, all->after.entries)
        if (!value_at(&all->before, entry->key) && !value_at(&all->now, entry->key)) return false;
    return true;
}

static cJSON *undo_list(struct undoing *undoing, struct versions value) {
    struct keyed_versions all = {0};
    bool named =
        key_versions(undoing, &all, value, BY_ID) || key_versions(undoing, &all, value, BY_WORD);
    bool nameless = !named && key_versions(undoing, &all, value, BY_CONTENT);
    cJSON *result;
    if (nameless && edited_in_place(&all.before, &all.after) &&
        edited_in_place(&all.after, &all.now))
        result = undo_in_place(undoing, &all);
    else if (named || (nameless && additions_remain(&all)))
        result = undo_keyed_list(undoing, value, &all);
    else
        result = conflict(undoing, value);
    keyed_free(&all);
    return result;
}

/* ---- Objects ---- */

static cJSON *undo_members(struct undoing *undoing, struct versions value) {
    struct keyed_versions all = {0};
    key_versions(undoing, &all, value, BY_NAME);
    cJSON *result = undo_entries(undoing, cJSON_CreateObject(), &all, &all.now, &all.before);
    keyed_free(&all);
    return result;
}

/* An object whose members each stand alone, so that to leave it out is to leave it empty. */
static bool is_group(const char *name) {
    static const char *const groups[] = {"props",      "vars",  "params",    "on",
                                         "attributes", "rules", "interactor"};
    return name && text_index(groups, COUNT_OF(groups), name) >= 0;
}

/* The fields of two kinds of action, or of a box and a sphere, do not mix. */
static bool are_alike(const cJSON *a, const cJSON *b) {
    return cJSON_IsObject(a) && cJSON_IsObject(b) &&
           tree_equal(json_get(a, "type"), json_get(b, "type")) &&
           !json_get(a, "box") == !json_get(b, "box");
}

static bool all_are(struct versions value, cJSON_bool (*is)(const cJSON *)) {
    return (!value.before || is(value.before)) && (!value.after || is(value.after)) &&
           (!value.now || is(value.now));
}

/* `name` is the member that it is, if any. */
static cJSON *undo_value(struct undoing *undoing, struct versions value, const char *name) {
    if (tree_equal(value.before, value.after) || tree_equal(value.before, value.now))
        return tree_copy(value.now);
    if (tree_equal(value.after, value.now)) return tree_copy(value.before);

    bool by_member =
        is_group(name) ? all_are(value, cJSON_IsObject)
                       : are_alike(value.before, value.after) && are_alike(value.after, value.now);
    if (!by_member && !all_are(value, cJSON_IsArray)) return conflict(undoing, value);
    cJSON *result = by_member ? undo_members(undoing, value) : undo_list(undoing, value);
    if (!result || result->child || (value.before && value.now)) return result;
    cJSON_Delete(result);
    return NULL;
}

/* ---- Packs ---- */

/* A definition is never removed, so one that the save added is archived. */
static cJSON *undo_addition(struct undoing *undoing, struct versions definition) {
    cJSON *undone = tree_copy(definition.now);
    if (json_bool(undone, "archived", false)) return undone;
    bool edited_since = !tree_equal(definition.after, definition.now);
    if (edited_since) cJSON_Delete(conflict(undoing, definition));
    if (!edited_since || undoing->undo->overwrites)
        tree_set(undone, "archived", cJSON_CreateTrue());
    return undone;
}

static void undo_collection(struct undoing *undoing, cJSON *patch, struct versions list) {
    struct keyed_versions all = {0};
    key_versions(undoing, &all, list, BY_ID);
    EACH(const struct entry, entry, all.after.entries) {
        struct versions definition = versions_at(&all, entry->key);
        if (!definition.now || tree_equal(definition.before, definition.after)) continue;
        undoing->id = entry->key;
        cJSON_AddItemToArray(tree_array(patch, undoing->collection),
                             definition.before ? undo_members(undoing, definition)
                                               : undo_addition(undoing, definition));
    }
    undoing->id = NULL;
    keyed_free(&all);
}

static struct versions part_of(const struct content_undo *undo, const char *name) {
    return (struct versions){json_get(undo->before, name), json_get(undo->after, name),
                             json_get(undo->present, name)};
}

cJSON *content_undo_draft(struct content_undo *undo) {
    struct undoing undoing = {undo};
    undo->conflicts = cJSON_CreateArray();
    cJSON *patch = cJSON_CreateObject();
    for (enum collection collection = 0; collection < COLLECTION_COUNT; collection++) {
        undoing.collection = collection_names[collection];
        undo_collection(&undoing, patch, part_of(undo, undoing.collection));
    }
    cJSON *pack = pack_merged_taking(undo->present, patch);

    static const char *const settings[] = {"rules", "encumbrance"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        undoing.collection = settings[i];
        tree_set(pack, settings[i], undo_value(&undoing, part_of(undo, settings[i]), settings[i]));
    }
    buffer_free(&undoing.path);
    arena_free(&undoing.arena);
    return pack;
}
