/* Attached parts with `merge_rows`, whose rows a view shows as their parent's. */
#include "base/hash.h"
#include "world/publish/publish.h"

/* Where the object's rows go among the candidates: with those of the nearest parent that is not
 * itself a part with `merge_rows`. It is `index` itself if they stay its own. */
static size_t merges_into(const struct candidate *candidates, size_t count, size_t index) {
    size_t at = index;
    for (int depth = 0; depth <= ATTACHMENT_DEPTH_MAX; depth++) {
        const struct placed *placed = candidates[at].object->now.placed;
        size_t parent = placed->merge_rows ? 0 : count;
        while (parent < count && !text_equal(candidates[parent].object->id, placed->attached_to))
            parent++;
        if (parent == count) return at;
        at = parent;
    }
    return index; /* Spawned parts can be attached in a circle. */
}

/* One object's being usable no longer speaks for all its rows, so each is greyed by its own. */
static void add_rows(struct world *world, struct near_object *whole, const struct near_object *part,
                     enum reason reason) {
    size_t count = whole->rows.count;
    struct prompt_row *rows = SCRATCH(world, struct prompt_row, count + part->rows.count);
    if (count) memcpy(rows, whole->rows.at, count * sizeof *rows);
    EACH(const struct prompt_row, row, part->rows) {
        rows[count] = *row;
        rows[count].object = part->object == whole->object ? NULL : part->object;
        if (!row->reason) rows[count].reason = reason;
        count++;
    }
    whole->rows.at = rows;
    whole->rows.count = count;
    whole->visible |= part->visible;
    whole->usable |= part->usable;
    if (whole->usable) whole->reason = REASON_NONE;
    whole->hash = whole->prompt_hash = hash_integer(hash_integer(whole->hash, part->hash), reason);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp((*(const struct near_object *const *)a)->object,
                  (*(const struct near_object *const *)b)->object);
}

/* Parts go by id, so that rows keep their places as the player moves. */
static void gather_rows(struct world *world, struct view *view, size_t index, const size_t *into,
                        const enum reason *reasons) {
    const struct near_object *parts[NEAR_OBJECTS_MAX];
    size_t count = 0;
    for (size_t i = 0; i < view->near.count; i++)
        if (i != index && into[i] == index) parts[count++] = &view->near.at[i];
    if (!count) return;
    qsort(parts, count, sizeof *parts, compare_ids);
    struct near_object *whole = &view->near.at[index], own = *whole;
    whole->hash = whole->rows.count = 0;
    add_rows(world, whole, &own, reasons[index]);
    for (size_t i = 0; i < count; i++)
        add_rows(world, whole, parts[i], reasons[parts[i] - view->near.at]);
}

void view_merge_parts(struct world *world, struct view *view, struct candidate *candidates,
                      const enum reason *reasons) {
    size_t count = view->near.count, into[NEAR_OBJECTS_MAX];
    for (size_t i = 0; i < count; i++) into[i] = merges_into(candidates, count, i);
    for (size_t i = 0; i < count; i++) {
        gather_rows(world, view, i, into, reasons);
        candidates[into[i]].tier = MIN(candidates[into[i]].tier, candidates[i].tier);
    }
    view->near.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (into[i] != i) continue;
        candidates[view->near.count] = candidates[i];
        view->near.at[view->near.count++] = view->near.at[i];
    }
}
