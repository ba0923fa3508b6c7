/* Compiles a layout: its spawns, zones, solids and objects, and the grids that index them. */
#include "content/compile/compiler.h"

enum { GRID_ENTRIES_MAX = 2000000 };

static struct spawn compile_spawn(struct compiler *compiler, const cJSON *json) {
    struct spawn spawn = {.id = json_text(json, "id", NULL), .look = {0, 0, 1}};
    json_vec3(json, "pos", &spawn.pos);
    json_vec3(json, "look", &spawn.look);
    if (vec3_length(spawn.look) == 0)
        compiler_fault(compiler, json_get(json, "look"), "This points nowhere.");
    spawn.look = vec3_unit(spawn.look, (struct vec3){0, 0, 1});
    return spawn;
}

static void compile_spawns(struct compiler *compiler, struct layout *layout, const cJSON *array) {
    compiler_check_unique(compiler, array);
    COMPILE_ALL(compiler, layout->spawns, array, compile_spawn);
    if (layout->spawns.count) return;
    struct spawn origin = {"origin", {0, layout->ground_y, 0}, {0, 0, 1}};
    layout->spawns.at = arena_copy(compiler->arena, &origin, sizeof origin);
    layout->spawns.count = 1;
}

static struct body compile_body(UNUSED struct compiler *compiler, const cJSON *json) {
    return (struct body){compile_frame(json), compile_shape(json_get(json, "shape"))};
}

static struct solid compile_solid(struct compiler *compiler, const cJSON *json) {
    text_list blocks = compile_texts(compiler, json_get(json, "blocks"));
    return (struct solid){compile_body(compiler, json),
                          !blocks.count || text_listed(blocks, "movement"),
                          !blocks.count || text_listed(blocks, "sight")};
}

static struct zone compile_zone(struct compiler *compiler, const cJSON *json) {
    return (struct zone){json_text(json, "id", NULL), compile_body(compiler, json),
                         compile_wiring(compiler, json_get(json, "on"))};
}

static void index_body(struct compiler *compiler, struct grid *grid, const struct body *body,
                       const void *item) {
    if (grid->entry_count > GRID_ENTRIES_MAX) return;
    grid_add(grid, body_bounds(body), (void *)item);
    if (grid->entry_count > GRID_ENTRIES_MAX)
        compiler_fault(compiler, NULL, "Its solids or zones cover too much ground to index.");
}

/* An attachment that goes round in a circle is cut, so that it can always be followed. */
static void check_attachments(struct compiler *compiler, struct layout *layout,
                              const cJSON *array) {
    JSON_EACH(json, array) {
        struct placed *placed = map_get(&layout->objects_by_id, json_text(json, "id", NULL));
        const struct placed *parent = placed;
        for (int depth = 0; parent && depth <= ATTACHMENT_DEPTH_MAX; depth++)
            parent = map_get(&layout->objects_by_id, parent->attached_to);
        if (!parent) continue;
        compiler_fault(compiler, json_get(json, "attached_to"),
                       "These attachments go round in a circle, or more than %d deep.",
                       ATTACHMENT_DEPTH_MAX);
        placed->attached_to = NULL;
    }
}

static void compile_objects(struct compiler *compiler, struct layout *layout, const cJSON *array) {
    compiler_check_unique(compiler, array);
    struct placed *objects =
        ARENA_NEW(compiler->arena, struct placed, (size_t)cJSON_GetArraySize(array));
    layout->objects.at = objects;
    JSON_EACH(json, array) {
        struct placed *placed = &objects[layout->objects.count];
        *placed = compile_placed(compiler, json);
        if (!placed->interactable || map_get(&layout->objects_by_id, placed->id)) continue;
        map_put(&layout->objects_by_id, placed->id, placed);
        layout->objects.count++;
    }
    check_attachments(compiler, layout, array);
}

void compile_layout(struct compiler *compiler, struct layout *layout) {
    const cJSON *json = layout->definition.source;
    compiler->scope.no_self = true;
    layout->rules = compile_layout_rules(compiler, json_get(json, "rules"));
    layout->on_demand = json_bool(json, "on_demand", false);
    layout->entry = json_bool(json, "entry", true);
    layout->expire_ms = json_integer(json, "expire_ms", 600000);
    layout->max_players = (int)json_integer(json, "max_players", 64);
    layout->ground_y = json_number(json, "ground_y", 0);
    layout->vars = compile_vars(compiler, (var_list){0}, json_get(json, "vars"));
    layout->show = compile_texts(compiler, json_get(json, "show"));
    layout->on = compile_wiring(compiler, json_get(json, "on"));
    compile_spawns(compiler, layout, json_get(json, "spawns"));

    compiler_check_unique(compiler, json_get(json, "zones"));
    COMPILE_ALL(compiler, layout->zones, json_get(json, "zones"), compile_zone);
    EACH(const struct zone, zone, layout->zones)
        index_body(compiler, &layout->zone_grid, &zone->body, zone);

    COMPILE_ALL(compiler, layout->solids, json_get(json, "solids"), compile_solid);
    EACH(const struct solid, solid, layout->solids)
        index_body(compiler, &layout->solid_grid, &solid->body, solid);
    layout->solids_fingerprint = json_hash(json_get(json, "solids"));

    compile_objects(compiler, layout, json_get(json, "objects"));
}
