/* Reads a Tiled map, in its JSON format, into a level. */
#include "import/map/tiled/tiled.h"

#define COLLIDING_PROPERTIES "collides collide collision collidable solid"

struct tileset {
    uint32_t first_gid;
    const cJSON *json;
};

/* A tile of which its tileset says something. */
struct described_tile {
    uint32_t gid;
    const cJSON *json;
    size_t inherited_bytes; /* What each object of it gets a copy of. */
    bool collides;
};

struct tiled {
    struct levels *levels;
    struct import_job *job;
    struct level *level;
    struct pixel tile_size;
    VEC(struct tileset) tilesets;
    VEC(struct described_tile) tiles; /* By gid. */
    size_t inherited_bytes;
    bool some_tile_collides, warned_of_tileset, warned_of_template;
};

/* What a layer has from the groups round it, and then for itself. */
struct layer {
    const cJSON *json;
    const char *name, *path;
    struct pixel offset;
    bool walls;
};

bool tiled_recognise(const cJSON *json) {
    if (!json_get(json, "tilewidth")) return false;
    return json_get(json, "layers") || json_get(json, "tiledversion");
}

/* NULL when missing or empty. */
static const char *text_in(const cJSON *json, const char *key) {
    const char *text = json_text(json, key, "");
    return *text ? text : NULL;
}

/* Tiled 1.9 alone calls it `class`. */
static const char *class_of(const cJSON *json) {
    return text_in(json, "type") ? text_in(json, "type") : text_in(json, "class");
}

static const char *entity_id(struct tiled *tiled, int64_t id) {
    return arena_format(tiled->job->arena, MAP_ID_PREFIX "%lld", (long long)id);
}

/* Before Tiled 1.2, properties were an object from name to value. */
static void read_properties(struct tiled *tiled, const cJSON *owner, cJSON *fields,
                            cJSON *references) {
    JSON_EACH(property, levels_field_list(tiled->levels, json_get(owner, "properties"))) {
        const char *name = property->string ? property->string : json_text(property, "name", "");
        if (references && !property->string &&
            text_equal(json_text(property, "type", NULL), "object")) {
            int64_t id = json_integer(property, "value", 0);
            tree_set(fields, name, id ? cJSON_CreateString(entity_id(tiled, id)) : NULL);
            tree_set(references, name, cJSON_CreateTrue());
        } else {
            tree_set(fields, name,
                     tree_copy(property->string ? property : json_get(property, "value")));
        }
    }
}

static bool collides(struct tiled *tiled, const cJSON *owner) {
    cJSON *fields = cJSON_CreateObject();
    read_properties(tiled, owner, fields, NULL);
    bool marked = false;
    JSON_EACH(field, fields)
        marked |= cJSON_IsTrue(field) && spelling_among(field->string, COLLIDING_PROPERTIES);
    cJSON_Delete(fields);
    return marked;
}

static int compare_gids(const void *left, const void *right) {
    const struct described_tile *a = left, *b = right;
    return (a->gid > b->gid) - (a->gid < b->gid);
}

static void read_tilesets(struct tiled *tiled, const cJSON *map) {
    JSON_EACH(json, json_get(map, "tilesets")) {
        uint32_t first_gid = tiled_plain_gid(json_integer(json, "firstgid", 1));
        bool shaped = false;
        VEC_PUSH(tiled->tilesets, (struct tileset){first_gid, json});
        JSON_EACH(tile, json_get(json, "tiles")) {
            uint32_t gid = tiled_plain_gid(first_gid + json_integer(tile, "id", 0));
            bool solid = collides(tiled, tile);
            char *properties = json_print(json_get(tile, "properties"));
            VEC_PUSH(tiled->tiles, (struct described_tile){
                                       gid, tile, properties ? strlen(properties) : 0, solid});
            free(properties);
            tiled->some_tile_collides |= solid;
            shaped |= !solid && json_get(tile, "objectgroup");
        }
        if (shaped)
            job_warn(tiled->job,
                     AT(.path = arena_format(tiled->job->arena, "tileset %s",
                                             job_quote(tiled->job, json_text(json, "name", "")))),
                     "Tiles' collision shapes are not read. To make a whole tile a wall, give it "
                     "the property \"collides\".");
    }
    LIST_SORT(tiled->tiles, compare_gids);
}

static const struct described_tile *find_tile(const struct tiled *tiled, uint32_t gid) {
    if (!gid || !tiled->tiles.count) return NULL;
    struct described_tile key = {.gid = gid};
    return bsearch(&key, tiled->tiles.at, tiled->tiles.count, sizeof key, compare_gids);
}

/* Tiled lists tilesets by their first gid. */
static const cJSON *find_tileset(const struct tiled *tiled, uint32_t gid) {
    size_t low = 0, high = tiled->tilesets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tiled->tilesets.at[middle].first_gid <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? tiled->tilesets.at[low - 1].json : NULL;
}

/* `part` is a finite map's layer or an infinite map's chunk. */
static void collect_walls(struct tiled *tiled, const struct layer *layer, const cJSON *part,
                          wall_tiles *walls) {
    levels_check_numbers(tiled->levels, part, "x y", layer->path);
    int64_t width = MAX(0, json_integer(part, "width", 0)),
            height = MAX(0, json_integer(part, "height", 0));
    int64_t left = json_integer(part, "x", 0), top = json_integer(part, "y", 0);
    if (!levels_count_tiles(tiled->levels, (double)width * (double)height)) return;
    uint32_t *gids = tiled_decode(tiled->job, layer->json, json_get(part, "data"),
                                  (size_t)(width * height), layer->path);
    for (int64_t i = 0; gids && i < width * height; i++) {
        const struct described_tile *tile = find_tile(tiled, gids[i]);
        if (layer->walls ? gids[i] != 0 : tile && tile->collides)
            walls_add(tiled->job, walls, left + i % width, top + i / width);
    }
    free(gids);
}

static void read_tile_layer(struct tiled *tiled, const struct layer *layer) {
    if (!layer->walls && !walls_chosen(tiled->levels, "", tiled->some_tile_collides)) return;
    wall_tiles walls = {0};
    const cJSON *chunks = json_get(layer->json, "chunks");
    if (!chunks) collect_walls(tiled, layer, layer->json, &walls);
    JSON_EACH(chunk, chunks) collect_walls(tiled, layer, chunk, &walls);
    walls_merge(tiled->level, &walls, layer->offset, tiled->tile_size);
}

static struct pixel turned(struct pixel anchor, struct pixel local, double clockwise_deg) {
    double angle = clockwise_deg * M_PI / 180;
    return (struct pixel){anchor.x + local.x * cos(angle) - local.y * sin(angle),
                          anchor.y + local.x * sin(angle) + local.y * cos(angle)};
}

/* Where a tile object's anchor is, as a fraction of its size from the top left. */
static struct pixel tile_anchor(const cJSON *tileset) {
    const char *alignment = json_text(tileset, "objectalignment", "unspecified");
    if (text_equal(alignment, "unspecified")) alignment = "bottomleft";
    double across = strstr(alignment, "left") ? 0 : strstr(alignment, "right") ? 1 : 0.5;
    double down = strstr(alignment, "top") ? 0 : strstr(alignment, "bottom") ? 1 : 0.5;
    return (struct pixel){across, down};
}

/* Also sizes the entity's box, and returns its centre relative to `anchor`. */
static struct pixel read_outline(struct tiled *tiled, struct map_entity *entity,
                                 const cJSON *points, bool closed, struct pixel anchor) {
    struct pixel low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    entity->outline.at =
        ARENA_NEW(tiled->job->arena, struct pixel, (size_t)cJSON_GetArraySize(points) + 1);
    JSON_EACH(json, points) {
        levels_check_numbers(tiled->levels, json, "x y", entity->path);
        struct pixel point = {json_number(json, "x", 0), json_number(json, "y", 0)};
        low = (struct pixel){fmin(low.x, point.x), fmin(low.y, point.y)};
        high = (struct pixel){fmax(high.x, point.x), fmax(high.y, point.y)};
        entity->outline.at[entity->outline.count++] =
            turned(anchor, point, entity->box.clockwise_deg);
    }
    if (closed) entity->outline.at[entity->outline.count++] = entity->outline.at[0];
    entity->box.width = high.x - low.x;
    entity->box.height = high.y - low.y;
    return (struct pixel){(low.x + high.x) / 2, (low.y + high.y) / 2};
}

static void read_geometry(struct tiled *tiled, const struct layer *layer, const cJSON *json,
                          uint32_t gid, struct map_entity *entity) {
    struct pixel anchor = {layer->offset.x + json_number(json, "x", 0),
                           layer->offset.y + json_number(json, "y", 0)};
    struct pixel_box *box = &entity->box;
    box->width = json_number(json, "width", gid ? tiled->tile_size.x : 0);
    box->height = json_number(json, "height", gid ? tiled->tile_size.y : 0);
    box->clockwise_deg = json_number(json, "rotation", 0);
    entity->round = json_bool(json, "ellipse", false) || json_bool(json, "capsule", false);

    struct pixel share = gid ? tile_anchor(find_tileset(tiled, gid)) : (struct pixel){0, 0};
    struct pixel centre = {(0.5 - share.x) * box->width, (0.5 - share.y) * box->height};
    const cJSON *polygon = json_get(json, "polygon"),
                *points = polygon ? polygon : json_get(json, "polyline");
    if (json_first(points)) centre = read_outline(tiled, entity, points, polygon != NULL, anchor);
    box->centre = turned(anchor, centre, box->clockwise_deg);
}

static void warn_of_external_files(struct tiled *tiled, const cJSON *json, uint32_t gid,
                                   struct map_entity *entity) {
    struct import_job *job = tiled->job;
    const char *template = text_in(json, "template");
    const char *tileset = gid ? text_in(find_tileset(tiled, gid), "source") : NULL;
    if (template && !tiled->warned_of_template)
        job_warn(job, AT(.path = entity->path),
                 "What objects inherit from templates such as %s is not in this file, so their "
                 "class, size and place may be wrong. In Tiled's Preferences, turn on the export "
                 "option \"Detach templates\", and export again.",
                 job_quote(job, template));
    if (tileset && !tiled->warned_of_tileset)
        job_warn(job, AT(.path = entity->path),
                 "What objects inherit from tilesets such as %s is not in this file. In Tiled's "
                 "Preferences, turn on the export options \"Embed tilesets\" and \"Resolve object "
                 "types and properties\", and export again.",
                 job_quote(job, tileset));
    tiled->warned_of_template |= template != NULL;
    tiled->warned_of_tileset |= tileset != NULL;
    if (template && !entity->class) entity->class = spelling_file_stem(job->arena, template);
}

static void read_object(struct tiled *tiled, const struct layer *layer, const cJSON *json) {
    struct import_job *job = tiled->job;
    int64_t id = json_integer(json, "id", 0);
    if (job_full(job)) return;
    if (id <= 0 || !cJSON_IsNumber(json_get(json, "x")) || !cJSON_IsNumber(json_get(json, "y"))) {
        job_error(job, AT(.path = layer->path),
                  "An object lacks its id, x or y. Open the map in Tiled and save it again.");
        return;
    }
    uint32_t gid = tiled_plain_gid(json_integer(json, "gid", 0));
    const struct described_tile *tile = find_tile(tiled, gid);
    tiled->inherited_bytes += tile ? tile->inherited_bytes : 0;
    if (tiled->inherited_bytes > IMPORT_BYTES_MAX) {
        if (!job_failed(job))
            job_error(job, AT(.path = layer->path),
                      "The properties that objects inherit from tiles come to more than %d MiB.",
                      IMPORT_BYTES_MAX >> 20);
        return;
    }
    struct map_entity *entity = level_add_entity(tiled->level);
    entity->id = entity_id(tiled, id);
    entity->path = arena_format(job->arena, "%s, object %lld", layer->path, (long long)id);
    entity->class = class_of(json) || !tile ? class_of(json) : class_of(tile->json);
    entity->name = text_in(json, "name");
    entity->layer = text_in(layer->json, "class") ? text_in(layer->json, "class") : layer->name;
    if (tile) read_properties(tiled, tile->json, entity->fields, entity->references);
    read_properties(tiled, json, entity->fields, entity->references);
    levels_check_numbers(tiled->levels, json, "width height rotation gid", entity->path);
    read_geometry(tiled, layer, json, gid, entity);
    warn_of_external_files(tiled, json, gid, entity);

    const cJSON *label = json_get(json, "text");
    if (label) tree_set(entity->fields, "text", tree_copy(json_get(label, "text")));
    levels_count_entity(tiled->levels, entity);
    bool sized = entity->box.width > 0 || entity->box.height > 0;
    if (layer->walls && sized && !label)
        entity->fallback = MAP_ROLE_SOLID;
    else if (!entity->class && sized && !gid && !label)
        entity->fallback = MAP_ROLE_ZONE;
}

static void read_layers(struct tiled *tiled, const struct layer *group) {
    struct import_job *job = tiled->job;
    JSON_EACH(json, json_get(group->json, "layers")) {
        const char *type = json_text(json, "type", ""), *name = json_text(json, "name", "");
        bool guess =
            walls_named(name) || walls_named(text_in(json, "class")) || collides(tiled, json);
        struct layer layer = {
            .json = json,
            .name = name,
            .path = arena_format(job->arena, "layer %s", job_quote(job, name)),
            .offset = {group->offset.x + json_number(json, "offsetx", 0),
                       group->offset.y + json_number(json, "offsety", 0)},
            .walls = group->walls || walls_chosen(tiled->levels, name, guess),
        };
        if (text_equal(type, "imagelayer")) continue;
        levels_check_numbers(tiled->levels, json, "offsetx offsety", layer.path);
        walls_report_layer(tiled->levels, name, layer.walls);
        if (text_equal(type, "group"))
            read_layers(tiled, &layer);
        else if (text_equal(type, "tilelayer"))
            read_tile_layer(tiled, &layer);
        else if (text_equal(type, "objectgroup"))
            JSON_EACH(object, json_get(json, "objects")) read_object(tiled, &layer, object);
        else
            job_warn(job, AT(.path = layer.path), "A layer of type %s is left out.",
                     job_quote(job, type));
    }
}

void tiled_read(struct levels *levels, const cJSON *json) {
    struct import_job *job = levels->job;
    const char *orientation = json_text(json, "orientation", "orthogonal");
    struct pixel tile = {json_number(json, "tilewidth", 0), json_number(json, "tileheight", 0)};
    if (!cJSON_IsArray(json_get(json, "layers")))
        job_error(job, WHOLE_FILE,
                  "This Tiled file has no layers; it may be a tileset. Import the map.");
    else if (!text_equal(orientation, "orthogonal"))
        job_error(job, AT(.path = "orientation"),
                  "Only orthogonal maps can be imported, and this one is %s.",
                  job_quote(job, orientation));
    else if (tile.x < 1 || tile.y < 1)
        job_error(job, AT(.path = "tilewidth"),
                  "A tile's width and height must be numbers of pixels, from 1.");
    if (job_failed(job)) return;

    struct tiled tiled = {levels, job, levels_add(levels), .tile_size = tile};
    double width = json_number(json, "width", 0) * tile.x,
           height = json_number(json, "height", 0) * tile.y;
    tiled.level->tile_px = tile.x;
    tiled.level->area = (struct pixel_box){{width / 2, height / 2}, width, height, 0};
    read_properties(&tiled, json, tiled.level->fields, NULL);
    read_tilesets(&tiled, json);
    read_layers(&tiled, &(struct layer){.json = json});
    VEC_FREE(tiled.tilesets);
    VEC_FREE(tiled.tiles);
}
