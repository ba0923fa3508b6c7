/* A treap in the order of a Z-curve, so that what is near in the tree is near in space. */
#include "base/bvh.h"

#include "base/hash.h"
#include "base/prefetch.h"

#include <assert.h>

/* A box, grown on all sides by a radius. For a sphere or an unturned box it is exact, which is what
 * lets a search pass over thousands that tie. */
struct volume {
    struct vec3 low, high;
    double radius_m;
    const char *least_id;
};

struct key {
    uint64_t curve;
    struct volume volume;
};

struct bvh_node {
    struct bvh_node *child[2];
    struct volume whole; /* Of it and all below it. */
    struct key key;
    uint64_t priority; /* No lower than its children's. */
    void *item;
};

/* Half-millimetres from the world's edge, with a zero after each bit. */
static uint64_t spread_bits(double metres) {
    uint64_t bits = (uint32_t)clamp((metres + 0x1p20) * 0x1p11, 0, UINT32_MAX);
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

static struct key key_of(const struct body *body, const char *id) {
    struct vec3 centre = body_centre(body), pos = body->frame.pos;
    struct volume volume = {centre, centre, body->shape.size.x / 2, id};
    if (body->shape.kind == SHAPE_BOX) {
        struct rect rect = body_bounds(body);
        volume = (struct volume){{rect.min_x, pos.y, rect.min_z},
                                 {rect.max_x, pos.y + body->shape.size.y, rect.max_z},
                                 0,
                                 id};
    }
    return (struct key){spread_bits(pos.x) << 1 | spread_bits(pos.z), volume};
}

static int compare(const struct key *a, const struct key *b) {
    if (a->curve != b->curve) return a->curve < b->curve ? -1 : 1;
    const struct volume *p = &a->volume, *q = &b->volume;
    double differences[] = {p->radius_m - q->radius_m, p->low.y - q->low.y, p->low.x - q->low.x,
                            p->low.z - q->low.z};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i] != 0) return differences[i] < 0 ? -1 : 1;
    return strcmp(p->least_id, q->least_id);
}

static void take_in(struct volume *whole, const struct volume *part) {
    whole->low = (struct vec3){MIN(whole->low.x, part->low.x), MIN(whole->low.y, part->low.y),
                               MIN(whole->low.z, part->low.z)};
    whole->high = (struct vec3){MAX(whole->high.x, part->high.x), MAX(whole->high.y, part->high.y),
                                MAX(whole->high.z, part->high.z)};
    whole->radius_m = MAX(whole->radius_m, part->radius_m);
    if (strcmp(part->least_id, whole->least_id) < 0) whole->least_id = part->least_id;
}

static struct bvh_node *refit(struct bvh_node *node) {
    node->whole = node->key.volume;
    for (int side = 0; side < 2; side++)
        if (node->child[side]) take_in(&node->whole, &node->child[side]->whole);
    return node;
}

/* Each of these returns the new top of the subtree. */

static struct bvh_node *with(struct bvh_node *top, struct bvh_node *node) {
    if (!top) return refit(node);
    int side = compare(&node->key, &top->key) > 0;
    struct bvh_node *child = top->child[side] = with(top->child[side], node);
    if (child->priority <= top->priority) return refit(top);
    top->child[side] = child->child[!side];
    child->child[!side] = refit(top);
    return refit(child);
}

static struct bvh_node *joined(struct bvh_node *left, struct bvh_node *right) {
    if (!left || !right) return left ? left : right;
    if (left->priority > right->priority) {
        left->child[1] = joined(left->child[1], right);
        return refit(left);
    }
    right->child[0] = joined(left, right->child[0]);
    return refit(right);
}

static struct bvh_node *without(struct bvh_node *top, const struct key *key) {
    assert(top);
    int order = compare(key, &top->key);
    if (order) {
        top->child[order > 0] = without(top->child[order > 0], key);
        return refit(top);
    }
    struct bvh_node *rest = joined(top->child[0], top->child[1]);
    free(top);
    return rest;
}

void bvh_add(struct bvh *bvh, const struct body *body, const char *id, void *item, uint64_t seed) {
    struct bvh_node *node = mem_resize(NULL, sizeof *node);
    *node =
        (struct bvh_node){.key = key_of(body, id), .priority = hash_text(seed, id), .item = item};
    bvh->root = with(bvh->root, node);
}

void bvh_remove(struct bvh *bvh, const struct body *body, const char *id) {
    struct key key = key_of(body, id);
    bvh->root = without(bvh->root, &key);
}

static void free_nodes(struct bvh_node *node) {
    if (!node) return;
    free_nodes(node->child[0]);
    free_nodes(node->child[1]);
    free(node);
}

void bvh_free(struct bvh *bvh) {
    free_nodes(bvh->root);
    bvh->root = NULL;
}

static bool may_touch(const struct volume *volume, struct rect area) {
    double margin_m = volume->radius_m + 1e-6;
    return volume->low.x - margin_m <= area.max_x && volume->high.x + margin_m >= area.min_x &&
           volume->low.z - margin_m <= area.max_z && volume->high.z + margin_m >= area.min_z;
}

static void search(const struct bvh_node *node, struct rect area, pointer_vec *found) {
    if (!node || !may_touch(&node->whole, area)) return;
    if (may_touch(&node->key.volume, area)) VEC_PUSH(*found, node->item);
    search(node->child[0], area, found);
    search(node->child[1], area, found);
}

void bvh_search(const struct bvh *bvh, struct rect area, pointer_vec *found) {
    search(bvh->root, area, found);
}

static double distance_to(const struct bvh_seeker *seeker, const struct volume *volume) {
    struct vec3 feet = seeker->feet;
    struct vec3 gap = {
        feet.x - clamp(feet.x, volume->low.x, volume->high.x),
        seeker->flat ? 0 : feet.y - clamp(feet.y, volume->low.y - seeker->height_m, volume->high.y),
        feet.z - clamp(feet.z, volume->low.z, volume->high.z),
    };
    return MAX(0, vec3_length(gap) - volume->radius_m);
}

/* NULL unless it may have something in the area. Most nodes have not, and this costs far less than
 * their distance does. */
static const struct bvh_node *if_touching(const struct bvh_node *node, const struct rect *area) {
    return node && may_touch(&node->whole, *area) ? node : NULL;
}

static void seek(const struct bvh_node *node, double distance_m, const struct rect *area,
                 struct bvh_seeker *seeker) {
    if (!seeker->wants(seeker, distance_m, node->whole.least_id)) return;
    const struct bvh_node *child[] = {if_touching(node->child[0], area),
                                      if_touching(node->child[1], area)};
    double distances_m[2];
    for (int side = 0; side < 2; side++)
        distances_m[side] = child[side] ? distance_to(seeker, &child[side]->whole) : INFINITY;
    int near = distances_m[1] < distances_m[0];
    if (child[0] && child[1] && distances_m[0] == distances_m[1])
        near = strcmp(child[1]->whole.least_id, child[0]->whole.least_id) < 0;

    if (child[near]) seek(child[near], distances_m[near], area, seeker);
    if (may_touch(&node->key.volume, *area) &&
        seeker->wants(seeker, distance_to(seeker, &node->key.volume), node->key.volume.least_id))
        seeker->take(seeker, node->item);
    if (child[!near]) seek(child[!near], distances_m[!near], area, seeker);
}

void bvh_seek(const struct bvh *bvh, struct bvh_seeker *seeker) {
    struct rect area = rect_around(seeker->feet, seeker->feet, seeker->range_m);
    if (if_touching(bvh->root, &area))
        seek(bvh->root, distance_to(seeker, &bvh->root->whole), &area, seeker);
}

void bvh_prefetch(const struct bvh *bvh, size_t most) {
    const struct bvh_node *nodes[PREFETCH_GROUP_MAX + 2] = {bvh->root};
    for (size_t next = 0, end = bvh->root != NULL;
         next < end && end < MIN(most, PREFETCH_GROUP_MAX); next++)
        for (int side = 0; side < 2; side++)
            if ((nodes[end] = nodes[next]->child[side])) prefetch(nodes[end++], sizeof *bvh->root);
}
