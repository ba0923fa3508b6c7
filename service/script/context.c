/* Builds `ctx`. It is a fresh copy for each call, so writing to it changes nothing. Each function
 * here sets fields of the table on top of the stack. */
#include "script/sandbox.h"

#include <string.h>

static void set_text(lua_State *lua, const char *key, const char *text) {
    if (!text) return;
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void set_bool(lua_State *lua, const char *key, bool value) {
    lua_pushboolean(lua, value);
    lua_setfield(lua, -2, key);
}

/* Whole numbers go as integers, so that they read "3" in a string, not "3.0". */
static void push_number(lua_State *lua, double number) {
    script_push_json(lua, &(cJSON){.type = cJSON_Number, .valuedouble = number});
}

static void set_number(lua_State *lua, const char *key, double number) {
    push_number(lua, number);
    lua_setfield(lua, -2, key);
}

static void set_json(lua_State *lua, const char *key, const cJSON *json) {
    script_push_json(lua, json ? json : &(cJSON){.type = cJSON_Object});
    lua_setfield(lua, -2, key);
}

static void set_vec3(lua_State *lua, const char *key, struct vec3 vector) {
    const double parts[] = {vector.x, vector.y, vector.z};
    lua_createtable(lua, 3, 0);
    for (int i = 0; i < 3; i++) {
        push_number(lua, parts[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, key);
}

static int zero_for_a_name(lua_State *lua) {
    if (lua_type(lua, 2) != LUA_TSTRING) return 0;
    lua_pushinteger(lua, 0);
    return 1;
}

/* Has `function` answer for the keys that the table lacks. `name` is its metatable's. */
static void set_fallback(lua_State *lua, const char *name, lua_CFunction function) {
    if (luaL_newmetatable(lua, name)) {
        lua_pushcfunction(lua, function);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
}

/* Pushes a table in which a name that was never set reads as 0. */
static void push_counters(lua_State *lua) {
    lua_newtable(lua);
    set_fallback(lua, "latch.counters", zero_for_a_name);
}

static void set_vars(lua_State *lua, var_list vars) {
    push_counters(lua);
    EACH(const struct var, var, vars) {
        if (var->value.text)
            set_text(lua, var->name, var->value.text);
        else
            set_number(lua, var->name, var->value.number);
    }
    lua_setfield(lua, -2, "vars");
}

static void set_numbers(lua_State *lua, const char *key, number_list numbers) {
    push_counters(lua);
    EACH(const struct named_number, number, numbers) set_number(lua, number->name, number->value);
    lua_setfield(lua, -2, key);
}

/* With their dotted ancestors, so that a look-up answers as `has_tag` would. */
static void set_tags(lua_State *lua, text_list tags) {
    lua_newtable(lua);
    EACH(const char *const, tag, tags) {
        for (size_t size = 1, whole = strlen(*tag); size <= whole; size++) {
            if (size < whole && (*tag)[size] != '.') continue;
            lua_pushlstring(lua, *tag, size);
            lua_pushboolean(lua, true);
            lua_rawset(lua, -3);
        }
    }
    lua_setfield(lua, -2, "tags");
}

static void push_instance(lua_State *lua, const struct instance_info *info) {
    const struct instance_record *instance = &info->record;
    lua_createtable(lua, 0, 8);
    set_text(lua, "id", instance->id);
    set_text(lua, "item", instance->item);
    set_number(lua, "count", instance->count);
#define SET_TRAIT(type, name)                                                                      \
    _Generic((type)0, int : set_number, bool : set_bool)(lua, #name, instance->traits.name);
    TRAITS(SET_TRAIT)
    if (instance->traits.vars.count) set_vars(lua, instance->traits.vars);
    if (instance->spoils_ms) set_number(lua, "spoils_ms", (double)instance->spoils_ms);
    set_text(lua, "inside", instance->location.instance);
    set_text(lua, "section", instance->location.section);
    if (instance->location.slot != NO_SLOT) set_number(lua, "slot", instance->location.slot);
}

static void set_instances(lua_State *lua, instance_list instances) {
    lua_createtable(lua, (int)instances.count, 0);
    for (size_t i = 0; i < instances.count; i++) {
        push_instance(lua, &instances.at[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "instances");

    push_counters(lua);
    EACH(const struct instance_info, info, instances) {
        const struct instance_record *instance = &info->record;
        lua_getfield(lua, -1, instance->item);
        double count = lua_tonumber(lua, -1) + instance->count;
        lua_pop(lua, 1);
        set_number(lua, instance->item, count);
    }
    lua_setfield(lua, -2, "items");
}

static void set_player(lua_State *lua, const char *key, const struct player_info *player) {
    lua_createtable(lua, 0, 12);
    set_text(lua, "id", player->pose.player);
    set_text(lua, "name", player->pose.name);
    set_vec3(lua, "pos", player->pose.pos);
    set_vec3(lua, "look", player->pose.look);
    set_tags(lua, player->character.tags);
    set_numbers(lua, "attributes", player->character.attributes);
    set_numbers(lua, "effects", player->character.effects);
    set_vars(lua, player->character.vars.all);
    set_instances(lua, player->inventory.instances);
    set_number(lua, "weight_kg", player->inventory.weight_kg);
    if (player->inventory.selected != NO_SLOT)
        set_number(lua, "selected", player->inventory.selected);
    lua_setfield(lua, -2, key);
}

static void set_object(lua_State *lua, const struct object_info *object, const cJSON *props) {
    lua_createtable(lua, 0, 13);
    set_text(lua, "id", object->id);
    set_text(lua, "interactable", object->interactable);
    set_text(lua, "name", object->name);
    set_text(lua, "player", object->player);
    set_vec3(lua, "pos", object->body.frame.pos);
    set_number(lua, "yaw_deg", object->body.frame.yaw_deg);
    set_text(lua, "state", object->state);
    set_bool(lua, "enabled", object->enabled);
    set_json(lua, "props", props);
    set_vars(lua, object->vars.all);
    set_instances(lua, object->contents);
    if (object->instance) {
        push_instance(lua, object->instance);
        lua_setfield(lua, -2, "instance");
    }
    lua_setfield(lua, -2, "object");
}

static void set_room(lua_State *lua, const struct room_info *room) {
    lua_createtable(lua, 0, 4);
    set_text(lua, "id", room->id);
    set_text(lua, "layout", room->layout);
    set_text(lua, "group", room->group);
    set_vars(lua, room->vars.all);
    lua_setfield(lua, -2, "room");
}

static void set_use(lua_State *lua, const struct use_info *use) {
    lua_createtable(lua, 0, 5);
    set_text(lua, "id", use->id);
    set_text(lua, "option", use->option);
    set_number(lua, "duration_ms", (double)use->duration_ms);
    set_bool(lua, "committed", use->committed);
    set_text(lua, "cause", use->cause);
    lua_setfield(lua, -2, "use");
}

/* A position is a vector like any other, however it was sent. */
static int push_asked(lua_State *lua, const cJSON *asked) {
    lua_newtable(lua);
    JSON_EACH(param, asked) {
        struct vec3 pos;
        if (!json_as_vec3(param, &pos) && !json_vec3(param, "pos", &pos)) {
            set_json(lua, param->string, param);
            continue;
        }
        lua_createtable(lua, 0, 2);
        set_vec3(lua, "pos", pos);
        set_number(lua, "yaw_deg", json_number(param, "yaw_deg", 0));
        lua_setfield(lua, -2, param->string);
    }
    return 1;
}

static int item_for_an_id(lua_State *lua) {
    const struct map *items = sandbox_of(lua)->items;
    const struct item *item =
        items && lua_type(lua, 2) == LUA_TSTRING ? map_get(items, lua_tostring(lua, 2)) : NULL;
    if (!item) return 0;
    lua_createtable(lua, 0, 10);
    set_text(lua, "id", item->definition.id);
    set_text(lua, "name", item->name);
    set_text(lua, "type", item->type);
    set_number(lua, "weight_kg", (double)item->weight_g / 1000);
    set_number(lua, "value", item->value);
    set_number(lua, "stack", item->stack);
    set_number(lua, "charges", item->charges);
    set_tags(lua, item->tags);
    set_vars(lua, item->vars);
    set_json(lua, "props", json_get(item->definition.source, "props"));
    return 1;
}

/* Definitions are too many to copy, and a prompt must know whether it depends on the time or on
 * params, so these are made only when a script asks. */
static int field_on_demand(lua_State *lua) {
    const char *key = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    if (strcmp(key, "now_ms") == 0) {
        sandbox_of(lua)->call.read_clock = true;
        lua_pushinteger(lua, sandbox_of(lua)->now_ms);
        return 1;
    }
    if (strcmp(key, "asked") == 0 && sandbox_of(lua)->asked) {
        sandbox_of(lua)->call.read_asked = true;
        return push_asked(lua, sandbox_of(lua)->asked);
    }
    if (strcmp(key, "definitions") != 0) return 0;
    lua_createtable(lua, 0, 1);
    lua_newtable(lua);
    set_fallback(lua, "latch.items", item_for_an_id);
    lua_setfield(lua, -2, "items");
    return 1;
}

void script_push_context(lua_State *lua, const struct script_call *call, const cJSON *props) {
    lua_createtable(lua, 0, 8);
    set_json(lua, "params", call->params);
    set_fallback(lua, "latch.context", field_on_demand);
    set_text(lua, "side", call->side);
    if (call->player) set_player(lua, "player", call->player);
    if (call->target) set_player(lua, "target", call->target);
    if (call->instance) {
        push_instance(lua, call->instance);
        lua_setfield(lua, -2, "instance");
    }
    if (call->object) set_object(lua, call->object, props);
    if (call->room) set_room(lua, call->room);
    if (call->options) set_json(lua, "options", call->options);
    if (call->use) set_use(lua, call->use);
    if (call->hook == HOOK_START || call->hook == HOOK_TICK || call->hook == HOOK_FINISH)
        set_number(lua, "elapsed_ms", (double)call->elapsed_ms);
}
