/* Reads an LDtk project, or one of its levels, into levels. */
#include "import/map/level.h"

#define OPEN_GROUND "floor floors ladder ladders path grass road walkable empty door doors"

enum { GRID_VALUES_MAX = 1024, LEVEL_VALUES = 10 /* About those of an empty layout. */ };

struct ldtk {
    struct levels *levels;
    struct import_job *job;
    const cJSON *project;
    struct map grids; /* Of struct grid_layer, by the layer's name. */
    bool joined;
    struct level *level;
    struct pixel origin; /* Of the LDtk level being read, in `level`. */
    const char *path;
};

/* Which values of an IntGrid layer are walls. */
struct grid_layer {
    bool all, some;
    bool listed[GRID_VALUES_MAX], open[GRID_VALUES_MAX];
};

bool ldtk_recognise(const cJSON *json) {
    const char *app = json_text(json_get(json, "__header__"), "app", NULL);
    if (text_equal(app, "LDtk") || json_get(json, "layerInstances")) return true;
    return json_get(json_first(json_get(json, "levels")), "layerInstances") != NULL ||
           json_get(json, "jsonVersion");
}

static const char *entity_id(struct ldtk *ldtk, const char *iid) {
    return arena_format(ldtk->job->arena, MAP_ID_PREFIX "%s", iid);
}

static cJSON *read_reference(struct ldtk *ldtk, const cJSON *value) {
    const char *iid = json_text(value, "entityIid", NULL);
    if (!cJSON_IsArray(value)) return iid ? cJSON_CreateString(entity_id(ldtk, iid)) : NULL;
    cJSON *ids = cJSON_CreateArray();
    JSON_EACH(element, value) cJSON_AddItemToArray(ids, read_reference(ldtk, element));
    return ids;
}

static void read_fields(struct ldtk *ldtk, const cJSON *owner, cJSON *fields, cJSON *references) {
    JSON_EACH(field, levels_field_list(ldtk->levels, json_get(owner, "fieldInstances"))) {
        const char *name = json_text(field, "__identifier", "");
        const cJSON *value = json_get(field, "__value");
        if (cJSON_IsNull(value)) continue;
        bool refers = strstr(json_text(field, "__type", ""), "EntityRef") != NULL;
        tree_set(fields, name, refers ? read_reference(ldtk, value) : tree_copy(value));
        if (refers && references) tree_set(references, name, cJSON_CreateTrue());
    }
}

static bool read_pair(const cJSON *json, const char *key, struct pixel *pair) {
    const cJSON *x = json_first(json_get(json, key)), *y = x ? x->next : NULL;
    if (!x || !y || !cJSON_IsNumber(x) || !cJSON_IsNumber(y)) return false;
    *pair = (struct pixel){x->valuedouble, y->valuedouble};
    return true;
}

static void read_entity(struct ldtk *ldtk, const cJSON *json, const char *layer,
                        struct pixel offset) {
    const char *iid = json_text(json, "iid", NULL), *class = json_text(json, "__identifier", NULL);
    struct pixel at, pivot = {0, 0};
    if (job_full(ldtk->job)) return;
    read_pair(json, "__pivot", &pivot);
    if (!iid || !class || !read_pair(json, "px", &at)) {
        job_error(ldtk->job, AT(.path = ldtk->path),
                  "An entity lacks its iid, __identifier or px. Save the project with LDtk 1.0 or "
                  "later.");
        return;
    }
    double width = json_number(json, "width", 0), height = json_number(json, "height", 0);
    struct map_entity *entity = level_add_entity(ldtk->level);
    entity->id = entity_id(ldtk, iid);
    entity->path = arena_format(ldtk->job->arena, "%s, %s at %g, %g", ldtk->path,
                                job_quote(ldtk->job, class), at.x, at.y);
    levels_check_numbers(ldtk->levels, json, "pivot width height", entity->path);
    entity->class = class;
    entity->layer = layer;
    entity->box = (struct pixel_box){
        {offset.x + at.x + (0.5 - pivot.x) * width, offset.y + at.y + (0.5 - pivot.y) * height},
        width,
        height,
        0};
    read_fields(ldtk, json, entity->fields, entity->references);
    levels_count_entity(ldtk->levels, entity);
}

/* A value can be chosen alone, as "Terrain:2" or "Terrain:rock". */
static struct grid_layer *describe_grid(struct ldtk *ldtk, const char *name,
                                        const cJSON *definition, bool only_grid) {
    struct import_job *job = ldtk->job;
    struct grid_layer *grid = ARENA_NEW(job->arena, struct grid_layer, 1);
    const cJSON *values = json_get(definition, "intGridValues");
    bool names_walls = false;
    JSON_EACH(value, values) names_walls |= walls_named(json_text(value, "identifier", NULL));
    grid->all = walls_chosen(ldtk->levels, name, walls_named(name) || (only_grid && !names_walls));
    walls_report_layer(ldtk->levels, name, grid->all);

    JSON_EACH(value, levels_field_list(ldtk->levels, values)) {
        int64_t number = json_integer(value, "value", 0);
        if (number < 1 || number >= GRID_VALUES_MAX) continue;
        const char *label =
            json_text(value, "identifier", arena_format(job->arena, "%d", (int)number));
        const char *choice = arena_format(job->arena, "%s:%s", name, label);
        grid->listed[number] = walls_chosen(ldtk->levels, choice, walls_named(label));
        grid->open[number] = spelling_has_word(label, OPEN_GROUND);
        grid->some |= grid->listed[number];
        walls_report_layer(ldtk->levels, choice,
                           grid->listed[number] || (grid->all && !grid->open[number]));
    }
    map_put(&ldtk->grids, name, grid);
    return grid;
}

static void describe_grids(struct ldtk *ldtk) {
    const cJSON *layers = json_get(json_get(ldtk->project, "defs"), "layers");
    size_t count = 0;
    layers = levels_field_list(ldtk->levels, layers);
    JSON_EACH(layer, layers)
        count += text_equal(json_text(layer, "__type", json_text(layer, "type", "")), "IntGrid");
    JSON_EACH(layer, layers)
        if (text_equal(json_text(layer, "__type", json_text(layer, "type", "")), "IntGrid"))
            describe_grid(ldtk, json_text(layer, "identifier", ""), layer, count == 1);
}

static bool is_wall(const struct grid_layer *grid, double value) {
    if (value < 1) return false;
    if (value >= GRID_VALUES_MAX) return grid->all;
    return grid->listed[(int)value] || (grid->all && !grid->open[(int)value]);
}

/* One layer's walls, as its tiles are visited. */
struct tile_reader {
    struct import_job *job;
    const struct grid_layer *grid;
    double tile_px;
    int64_t width, count;
    bool broken;
    wall_tiles walls;
};

static void add_grid_value(const cJSON *value, void *context) {
    struct tile_reader *tiles = context;
    int64_t i = tiles->count++;
    if (!cJSON_IsNumber(value))
        tiles->broken = true;
    else if (is_wall(tiles->grid, value->valuedouble))
        walls_add(tiles->job, &tiles->walls, i % tiles->width, i / tiles->width);
}

static bool has_grid(const cJSON *layer) {
    const cJSON *values = json_get(layer, "intGridCsv");
    return cJSON_IsRaw(values) || json_first(values);
}

static void read_grid(struct ldtk *ldtk, const cJSON *layer, const char *name,
                      struct pixel offset) {
    const struct grid_layer *grid = map_get(&ldtk->grids, name);
    if (!grid && !job_count(ldtk->job, (struct tree_size){.bytes = sizeof *grid})) return;
    if (!grid) grid = describe_grid(ldtk, name, NULL, false);
    if (!grid->all && !grid->some) return;

    double size = json_number(layer, "__gridSize", 0);
    struct tile_reader tiles = {ldtk->job, grid, .width = json_integer(layer, "__cWid", 0)};
    if (tiles.width > 0 && size > 0)
        json_visit(json_get(layer, "intGridCsv"), add_grid_value, &tiles);
    if (tiles.count && !tiles.broken &&
        (double)tiles.count == (double)tiles.width * json_number(layer, "__cHei", 0)) {
        walls_merge(ldtk->level, &tiles.walls, offset, (struct pixel){size, size});
        return;
    }
    VEC_FREE(tiles.walls);
    job_error(ldtk->job, AT(.path = ldtk->path),
              "The intGridCsv of layer %s is not __cWid by __cHei numbers.",
              job_quote(ldtk->job, name));
}

static void add_tile(const cJSON *tile, void *context) {
    struct tile_reader *tiles = context;
    struct pixel at;
    if (read_pair(tile, "px", &at) && fabs(at.x) + fabs(at.y) < INT32_MAX)
        walls_add(tiles->job, &tiles->walls, (int64_t)(at.x / tiles->tile_px),
                  (int64_t)(at.y / tiles->tile_px));
}

/* Plain tiles have no values: a layer of them is walls wherever it has one. */
static void read_tiles(struct ldtk *ldtk, const cJSON *layer, const char *name,
                       struct pixel offset) {
    bool chosen = walls_chosen(ldtk->levels, name, walls_named(name));
    double size = json_number(layer, "__gridSize", 0);
    walls_report_layer(ldtk->levels, name, chosen);
    if (!chosen || size < 1) return;
    struct tile_reader tiles = {ldtk->job, .tile_px = size};
    json_visit(json_get(layer, "gridTiles"), add_tile, &tiles);
    walls_merge(ldtk->level, &tiles.walls, offset, (struct pixel){size, size});
}

static void read_layer(struct ldtk *ldtk, const cJSON *layer) {
    const char *name = json_text(layer, "__identifier", ""), *type = json_text(layer, "__type", "");
    struct pixel offset = {ldtk->origin.x + json_number(layer, "__pxTotalOffsetX", 0),
                           ldtk->origin.y + json_number(layer, "__pxTotalOffsetY", 0)};
    levels_check_numbers(ldtk->levels, layer, "pxTotalOffsetX pxTotalOffsetY", ldtk->path);
    if (ldtk->level->tile_px < 1) ldtk->level->tile_px = json_number(layer, "__gridSize", 0);
    if (has_grid(layer)) read_grid(ldtk, layer, name, offset);
    if (text_equal(type, "Tiles")) read_tiles(ldtk, layer, name, offset);
    JSON_EACH(entity, json_get(layer, "entityInstances")) read_entity(ldtk, entity, name, offset);
}

/* A project's default grid is often left at 16 while its layers have their own. */
static double tile_px_of(const struct ldtk *ldtk, const cJSON *level) {
    JSON_EACH(layer, json_get(level, "layerInstances"))
        if (has_grid(layer)) return json_number(layer, "__gridSize", 0);
    return json_number(ldtk->project, "defaultGridSize", 0);
}

static void start_level(struct ldtk *ldtk, const cJSON *json, const cJSON *named) {
    double width = json_number(json, "pxWid", 0), height = json_number(json, "pxHei", 0);
    struct level *level = ldtk->level = levels_add(ldtk->levels);
    level->name = json_text(named, "identifier", NULL);
    level->source = json_text(named, "iid", NULL);
    level->tile_px = tile_px_of(ldtk, json);
    level->area = (struct pixel_box){
        {ldtk->origin.x + width / 2, ldtk->origin.y + height / 2}, width, height, 0};
}

static void read_level(struct ldtk *ldtk, const cJSON *json, const cJSON *world) {
    struct import_job *job = ldtk->job;
    const char *name = json_text(json, "identifier", "");
    if (!job_count(job, (struct tree_size){LEVEL_VALUES})) return;
    ldtk->path = arena_format(job->arena, "level %s", job_quote(job, name));
    if (!cJSON_IsArray(json_get(json, "layerInstances"))) {
        job_error(job, AT(.path = ldtk->path),
                  "The level is saved in a file of its own. Import that .ldtkl file, or turn off "
                  "\"Save levels to separate files\" in the project's settings and save again.");
        return;
    }
    if (ldtk->joined)
        ldtk->origin =
            (struct pixel){json_number(json, "worldX", 0), json_number(json, "worldY", 0)};
    if (!ldtk->joined || !ldtk->level) start_level(ldtk, json, ldtk->joined ? world : json);

    cJSON *fields = ldtk->joined ? tree_object(ldtk->level->fields, name) : ldtk->level->fields;
    read_fields(ldtk, json, fields, NULL);
    if (ldtk->joined) tree_prune(ldtk->level->fields, name);
    JSON_EACH(layer, json_get(json, "layerInstances")) read_layer(ldtk, layer);
    if (ldtk->level->tile_px < 1)
        job_error(job, AT(.path = ldtk->path), "The level has no grid size.");
}

static void read_world(struct ldtk *ldtk, const cJSON *world) {
    if (ldtk->joined && text_starts_with(json_text(world, "worldLayout", ""), "Linear")) {
        job_error(ldtk->job, AT(.option = "levels"),
                  "Levels can be joined only in a Free or GridVania world.");
        return;
    }
    ldtk->level = NULL;
    JSON_EACH(level, json_get(world, "levels")) read_level(ldtk, level, world);
}

void ldtk_read(struct levels *levels, const cJSON *json) {
    struct ldtk ldtk = {levels, levels->job, json,
                        .joined = text_equal(json_text(levels->options, "levels", NULL), "joined")};
    describe_grids(&ldtk);
    if (json_get(json, "layerInstances")) read_level(&ldtk, json, json);
    read_world(&ldtk, json);
    JSON_EACH(world, json_get(json, "worlds")) read_world(&ldtk, world);
    if (!levels->all.count && !job_failed(levels->job))
        job_error(levels->job, WHOLE_FILE, "The project has no levels.");
    map_free(&ldtk.grids);
}
