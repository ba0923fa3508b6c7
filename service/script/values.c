/* Copies values between JSON and Lua. */
#include "base/text.h"
#include "script/sandbox.h"

enum { DEPTH_MAX = 32, VALUES_MAX = 10000, TEXT_BYTES_MAX = 256 * 1024 };

/* An empty table goes back as a list, unless it has this to show that it came as an object. */
static const char empty_object[] = "latch.object";

void script_push_json(lua_State *lua, const cJSON *json) {
    luaL_checkstack(lua, 3, NULL);
    if (cJSON_IsObject(json)) {
        lua_createtable(lua, 0, cJSON_GetArraySize(json));
        JSON_EACH(member, json) {
            if (cJSON_IsNull(member)) continue;
            script_push_json(lua, member);
            lua_setfield(lua, -2, member->string);
        }
        luaL_newmetatable(lua, empty_object);
        lua_setmetatable(lua, -2);
    } else if (cJSON_IsArray(json)) {
        lua_createtable(lua, cJSON_GetArraySize(json), 0);
        lua_Integer count = 0;
        JSON_EACH(element, json) {
            script_push_json(lua, element);
            lua_rawseti(lua, -2, ++count);
        }
    } else if (json_is_integer(json)) {
        lua_pushinteger(lua, (lua_Integer)json->valuedouble);
    } else if (cJSON_IsNumber(json)) {
        lua_pushnumber(lua, json->valuedouble);
    } else if (cJSON_IsString(json)) {
        lua_pushstring(lua, json->valuestring);
    } else if (cJSON_IsBool(json)) {
        lua_pushboolean(lua, cJSON_IsTrue(json));
    } else {
        lua_pushlightuserdata(lua, NULL); /* nil would leave a hole in its list. */
    }
}

/* One table may appear many times over, so what is copied out needs caps of its own. */
struct copier {
    lua_State *lua;
    size_t values, text_bytes;
    bool rows;
    const char *why, *why_row;
};

static cJSON *copy_top(struct copier *copier, int depth);

static void *fail(struct copier *copier, const char *why) {
    copier->why = why;
    return NULL;
}

static const char *text_at(struct copier *copier, int index) {
    size_t size;
    const char *text = lua_tolstring(copier->lua, index, &size);
    copier->text_bytes += size;
    if (copier->text_bytes > TEXT_BYTES_MAX) return fail(copier, "more than 256 KiB of text");
    if (strlen(text) != size || !utf8_valid(text, size))
        return fail(copier, "a string that is not UTF-8 text");
    return text;
}

static cJSON *copy_list(struct copier *copier, size_t count, int depth) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 1; i <= count && !copier->why; i++) {
        lua_rawgeti(copier->lua, -1, (lua_Integer)i);
        cJSON *element = copy_top(copier, depth + 1);
        lua_pop(copier->lua, 1);
        bool within_caps = copier->values <= VALUES_MAX && copier->text_bytes <= TEXT_BYTES_MAX;
        if (copier->why && copier->rows && !depth && within_caps) {
            copier->why_row = copier->why;
            copier->why = NULL;
            cJSON_Delete(element);
        } else {
            cJSON_AddItemToArray(array, element);
        }
    }
    return array;
}

struct field {
    const char *key;
    cJSON *value;
};

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const struct field *)a)->key, ((const struct field *)b)->key);
}

/* By key, because Lua's own order differs from one process to the next, and this JSON is saved. */
static cJSON *copy_fields(struct copier *copier, int depth) {
    VEC(struct field) fields = {0};
    for (lua_pushnil(copier->lua); lua_next(copier->lua, -2); lua_pop(copier->lua, 1)) {
        const char *key = copier->why ? NULL : text_at(copier, -2);
        if (key) VEC_PUSH(fields, (struct field){key, copy_top(copier, depth + 1)});
    }
    LIST_SORT(fields, compare_keys);
    cJSON *object = cJSON_CreateObject();
    EACH(struct field, field, fields) cJSON_AddItemToObject(object, field->key, field->value);
    VEC_FREE(fields);
    return object;
}

static cJSON *copy_table(struct copier *copier, int depth) {
    lua_State *lua = copier->lua;
    if (depth >= DEPTH_MAX || !lua_checkstack(lua, 4))
        return fail(copier, "a table that is nested too deeply, or holds itself");
    size_t count = 0, named = 0, numbered = 0, length = lua_rawlen(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1), count++) {
        named += lua_type(lua, -2) == LUA_TSTRING;
        numbered += lua_isinteger(lua, -2) && (size_t)lua_tointeger(lua, -2) - 1 < length;
    }
    if (!count && lua_getmetatable(lua, -1)) {
        lua_pop(lua, 1);
        return cJSON_CreateObject();
    }
    if (numbered == count && length == count) return copy_list(copier, count, depth);
    if (named == count) return copy_fields(copier, depth);
    return fail(copier, "a table that is neither a list without gaps nor a set of named fields");
}

static cJSON *copy_top(struct copier *copier, int depth) {
    lua_State *lua = copier->lua;
    if (++copier->values > VALUES_MAX) return fail(copier, "more than 10,000 values");
    switch (lua_type(lua, -1)) {
    case LUA_TLIGHTUSERDATA: return cJSON_CreateNull();
    case LUA_TBOOLEAN: return cJSON_CreateBool(lua_toboolean(lua, -1));
    case LUA_TTABLE: return copy_table(copier, depth);
    case LUA_TSTRING: return text_at(copier, -1) ? cJSON_CreateString(lua_tostring(lua, -1)) : NULL;
    case LUA_TNUMBER:
        if (!isfinite(lua_tonumber(lua, -1))) return fail(copier, "a number that is not finite");
        return cJSON_CreateNumber(lua_tonumber(lua, -1));
    default: return fail(copier, "a function or a library");
    }
}

cJSON *script_to_json(lua_State *lua, int index, bool rows, const char **why) {
    struct copier copier = {.lua = lua, .rows = rows};
    lua_pushvalue(lua, index);
    cJSON *json = copy_top(&copier, 0);
    lua_pop(lua, 1);
    if (copier.why_row) *why = copier.why_row;
    if (!copier.why) return json;
    *why = copier.why;
    cJSON_Delete(json);
    return NULL;
}
