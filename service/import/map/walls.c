/* Which layers of a map are walls, and their tiles merged into few boxes. */
#include "import/map/level.h"

bool walls_named(const char *name) {
    /* "Wall tops" and "Wall decor" are art, so these words count only alone. */
    if (spelling_among(name, "wall walls obstacle obstacles blocked blocking blocker blockers"))
        return true;
    return spelling_has_word(
               name, "collision collisions collider colliders collides solid solids impassable") &&
           !spelling_has_word(name, "no non not");
}

static const char *next_listed(struct arena *arena, const char **list) {
    if (!*list || !**list) return NULL;
    size_t size = strcspn(*list, ",");
    const char *name = spelling_trim(arena, *list, size);
    *list += size + ((*list)[size] == ',');
    return name;
}

bool walls_chosen(const struct levels *levels, const char *name, bool guess) {
    const char *list = json_text(levels->options, "walls", NULL), *listed;
    if (!list) return guess;
    struct arena scratch = {0};
    while ((listed = next_listed(&scratch, &list)) && !spelling_same(listed, name)) continue;
    arena_free(&scratch);
    return listed != NULL;
}

void walls_report_layer(struct levels *levels, const char *name, bool walls) {
    const char *key = spelling_fold(levels->job->arena, name);
    cJSON *entry = map_get(&levels->layers, key);
    if (!entry) {
        entry = tree_append(tree_array(levels->job->report, "layers"));
        cJSON_AddStringToObject(entry, "name", name);
        map_put(&levels->layers, key, entry);
    }
    tree_set(entry, "walls", cJSON_CreateBool(walls || json_bool(entry, "walls", false)));
}

void walls_check_option(struct levels *levels) {
    struct import_job *job = levels->job;
    const char *list = json_text(levels->options, "walls", NULL), *name;
    while ((name = next_listed(job->arena, &list)))
        if (!text_equal(name, "none") && !map_get(&levels->layers, spelling_fold(job->arena, name)))
            job_error(job, AT(.option = "walls"), "The map has no layer %s.", job_quote(job, name));
}

void walls_add(struct import_job *job, wall_tiles *tiles, int64_t x, int64_t y) {
    struct wall_block *last = tiles->count ? &tiles->at[tiles->count - 1] : NULL;
    if (last && last->top == y && last->right == x)
        last->right++;
    else if (job_count(job, (struct tree_size){.values = 1}))
        VEC_PUSH(*tiles, (struct wall_block){x, x + 1, y, y + 1});
}

static int compare_in_rows(const void *left, const void *right) {
    const struct wall_block *a = left, *b = right;
    return a->top != b->top ? (a->top > b->top) - (a->top < b->top)
                            : (a->left > b->left) - (a->left < b->left);
}

static int compare_blocks(const void *left, const void *right) {
    const struct wall_block *a = left, *b = right;
    if (a->left != b->left) return a->left < b->left ? -1 : 1;
    if (a->right != b->right) return a->right < b->right ? -1 : 1;
    return (a->top > b->top) - (a->top < b->top);
}

/* Tiles join into runs along each row, and then equal runs into blocks down the rows. */
void walls_merge(struct level *level, wall_tiles *tiles, struct pixel origin,
                 struct pixel tile_size) {
    wall_tiles runs = {0};
    LIST_SORT(*tiles, compare_in_rows);
    EACH(const struct wall_block, run, *tiles) {
        struct wall_block *last = runs.count ? &runs.at[runs.count - 1] : NULL;
        if (last && last->top == run->top && last->right >= run->left)
            last->right = MAX(last->right, run->right);
        else
            VEC_PUSH(runs, *run);
    }
    VEC_FREE(*tiles);

    LIST_SORT(runs, compare_blocks);
    for (size_t i = 0; i < runs.count;) {
        struct wall_block block = runs.at[i++];
        while (i < runs.count && runs.at[i].left == block.left && runs.at[i].right == block.right &&
               runs.at[i].top == block.bottom)
            block.bottom = runs.at[i++].bottom;
        struct pixel centre = {origin.x + (double)(block.left + block.right) / 2 * tile_size.x,
                               origin.y + (double)(block.top + block.bottom) / 2 * tile_size.y};
        VEC_PUSH(level->walls,
                 (struct pixel_box){centre, (double)(block.right - block.left) * tile_size.x,
                                    (double)(block.bottom - block.top) * tile_size.y, 0});
    }
    VEC_FREE(runs);
}
