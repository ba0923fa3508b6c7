/* What a script can reach. Left out: all that loads code or touches the machine; pcall, xpcall and
 * coroutines, which catch the error that stops a script; metatables, whose finalizers run unwatched
 * and which could keep state; and patterns, which backtrack inside one call. */
#include "base/hash.h"
#include "base/text.h"
#include "script/sandbox.h"

#include <lualib.h>

static const char globals_metatable[] = "latch.globals";

/* Argument `index` as a number of steps, whatever it is: the function itself will check it. */
static double number_at(lua_State *lua, int index, double otherwise) {
    return lua_isnoneornil(lua, index) ? otherwise : lua_tonumber(lua, index);
}

static double length_of_first(lua_State *lua) {
    return (double)lua_rawlen(lua, 1);
}

/* Doubles cannot tell neighbours apart this far out, so such a range is simply too costly. */
static double span(double first, double last) {
    return fabs(first) > 0x1p52 || fabs(last) > 0x1p52 ? INFINITY : last - first + 1;
}

static double cost_of_rep(lua_State *lua) {
    return number_at(lua, 2, 0);
}

static double cost_of_insert(lua_State *lua) {
    return lua_gettop(lua) > 2 ? span(number_at(lua, 2, 0), length_of_first(lua)) : 0;
}

static double cost_of_remove(lua_State *lua) {
    return lua_isnoneornil(lua, 2) ? 0 : span(number_at(lua, 2, 0), length_of_first(lua));
}

static double cost_of_concat(lua_State *lua) {
    return span(number_at(lua, 3, 1), number_at(lua, 4, length_of_first(lua)));
}

static double cost_of_range(lua_State *lua) {
    return span(number_at(lua, 2, 1), number_at(lua, 3, length_of_first(lua)));
}

/* Comparing two strings may read all of both. */
static double cost_of_sort(lua_State *lua) {
    double count = length_of_first(lua), weight = count;
    for (lua_Integer i = 1; lua_istable(lua, 1) && i <= MIN(count, STRING_BYTES_MAX); i++) {
        if (lua_rawgeti(lua, 1, i) == LUA_TSTRING) weight += (double)lua_rawlen(lua, -1) / 64;
        lua_pop(lua, 1);
    }
    return weight * log2(count + 1);
}

static int plain_find(lua_State *lua) {
    size_t size, sought_size;
    const char *text = luaL_checklstring(lua, 1, &size);
    const char *sought = luaL_checklstring(lua, 2, &sought_size);
    lua_Integer from = luaL_optinteger(lua, 3, 1), length = (lua_Integer)size;
    lua_Integer skipped = from > 0 ? from - 1 : from < 0 ? MAX(length + from, 0) : 0;
    const char *found =
        skipped > length ? NULL : memmem(text + skipped, size - skipped, sought, sought_size);
    if (!found) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, found - text + 1);
    lua_pushinteger(lua, found - text + (lua_Integer)sought_size);
    return 2;
}

static int seeded_random(lua_State *lua) {
    struct sandbox *sandbox = sandbox_of(lua);
    uint64_t bits = hash_integer(hash_integer(0, sandbox->seed), ++sandbox->call.draws);
    if (lua_gettop(lua) == 0) {
        lua_pushnumber(lua, (double)(bits >> 11) * 0x1p-53);
        return 1;
    }
    int last = MIN(lua_gettop(lua), 2);
    lua_Integer low = last == 2 ? luaL_checkinteger(lua, 1) : 1,
                high = luaL_checkinteger(lua, last);
    luaL_argcheck(lua, low <= high, last, "interval is empty");
    uint64_t width = (uint64_t)high - (uint64_t)low + 1;
    uint64_t picked = (uint64_t)low + (width ? bits % width : bits);
    lua_pushinteger(lua, (lua_Integer)picked);
    return 1;
}

static int print_to_log(lua_State *lua) {
    struct sandbox *sandbox = sandbox_of(lua);
    char line[200] = "";
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        size_t size = strlen(line);
        text_format(line + size, sizeof line - size, " %s", luaL_tolstring(lua, i, NULL));
        lua_pop(lua, 1);
    }
    if (sandbox->script_id && log_allowed(&sandbox->prints, "script_print", sandbox->now_ms))
        log_line(LOG_INFO, "script_print", "%s:%s", sandbox->script_id,
                 utf8_valid(line, strlen(line)) ? line : " (not UTF-8)");
    return 0;
}

struct member {
    const char *name;
    lua_CFunction replacement;
    double (*cost)(lua_State *lua); /* For those that loop in C, where no hook sees them. */
};

/* What scripts get of a standard library. Both lists end with a zero. */
struct library {
    lua_CFunction open;
    const char *const *unchanged;
    const struct member *changed;
};

static const struct library base_library = {
    luaopen_base,
    (const char *const[]){"assert", "error", "ipairs", "next", "pairs", "select", "tonumber",
                          "tostring", "type", NULL},
    (const struct member[]){{"print", print_to_log}, {0}},
};

static const struct library math_library = {
    luaopen_math,
    (const char *const[]){"abs", "acos",       "asin", "atan", "ceil", "cos", "deg",
                          "exp", "floor",      "fmod", "huge", "log",  "max", "maxinteger",
                          "min", "mininteger", "modf", "pi",   "rad",  "sin", "sqrt",
                          "tan", "tointeger",  "type", NULL},
    (const struct member[]){{"random", seeded_random}, {0}},
};

static const struct library string_library = {
    luaopen_string,
    (const char *const[]){"byte", "char", "format", "len", "lower", "reverse", "sub", "upper",
                          NULL},
    (const struct member[]){{"find", plain_find}, {"rep", .cost = cost_of_rep}, {0}},
};

static const struct library table_library = {
    luaopen_table,
    (const char *const[]){"pack", NULL},
    (const struct member[]){{"concat", .cost = cost_of_concat},
                            {"insert", .cost = cost_of_insert},
                            {"move", .cost = cost_of_range},
                            {"remove", .cost = cost_of_remove},
                            {"sort", .cost = cost_of_sort},
                            {"unpack", .cost = cost_of_range},
                            {0}},
};

static int call_at_cost(lua_State *lua) {
    const struct member *member = lua_touserdata(lua, lua_upvalueindex(2));
    sandbox_charge(lua, member->cost(lua));
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

/* Pushes a table of the library's members. */
static void push_library(lua_State *lua, const struct library *library) {
    lua_pushcfunction(lua, library->open);
    lua_call(lua, 0, 1);
    lua_newtable(lua);
    for (const char *const *name = library->unchanged; *name; name++) {
        lua_getfield(lua, -2, *name);
        lua_setfield(lua, -2, *name);
    }
    for (const struct member *member = library->changed; member->name; member++) {
        if (member->replacement) {
            lua_pushcfunction(lua, member->replacement);
        } else {
            lua_getfield(lua, -2, member->name);
            lua_pushlightuserdata(lua, (void *)member);
            lua_pushcclosure(lua, call_at_cost, 2);
        }
        lua_setfield(lua, -2, member->name);
    }
    lua_remove(lua, -2);
}

static int refuse_change(lua_State *lua) {
    return luaL_error(lua, "the standard library cannot be changed");
}

/* Libraries are shared by all calls, so a script that could write to one could keep state there. */
static void set_read_only(lua_State *lua, const char *name) {
    lua_newuserdatauv(lua, 0, 0);
    lua_newtable(lua);
    lua_rotate(lua, -3, -1);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_change);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, name);
}

/* Strings have their own way to the library, as in ("x"):rep(3). */
static void set_string_methods(lua_State *lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
}

void script_install_library(lua_State *lua) {
    luaL_newmetatable(lua, globals_metatable);
    push_library(lua, &base_library);
    push_library(lua, &math_library);
    set_read_only(lua, "math");
    push_library(lua, &table_library);
    set_read_only(lua, "table");
    push_library(lua, &string_library);
    set_string_methods(lua);
    set_read_only(lua, "string");
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

void script_push_globals(lua_State *lua) {
    lua_newtable(lua);
    luaL_setmetatable(lua, globals_metatable);
}
