/* What a menu's rows were worked out from, so that nothing else makes them be worked out again.
 * Names are kept as bits of their hashes, so a set may have one that was never added. */
#include "base/hash.h"
#include "world/state/state.h"

static uint64_t bit_of(const char *name) {
    return name ? (uint64_t)1 << hash_text(0, name) % 64 : 0;
}

static struct entity_read *find(const struct read_set *set, const struct entity *entity) {
    EACH(struct entity_read, read, set->entities)
        if (read->entity == entity) return read;
    return NULL;
}

static void add_names(struct read_set *set, const struct entity *entity, uint64_t names) {
    struct entity_read *read = find(set, entity);
    if (read)
        read->names |= names;
    else if (entity)
        VEC_PUSH(set->entities, (struct entity_read){entity, names});
}

void read_set_add(struct read_set *set, const struct entity *entity, const char *name) {
    add_names(set, entity, bit_of(name));
}

void read_set_add_all_names(struct read_set *set, const struct entity *entity) {
    add_names(set, entity, UINT64_MAX);
}

bool read_set_has(const struct read_set *set, const struct entity *entity, const char *name) {
    const struct entity_read *read = find(set, entity);
    return read && (!name || read->names & bit_of(name));
}
