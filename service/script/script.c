/* A script is compiled once, and run from its first line, with new globals, for every call. That is
 * what keeps it from remembering anything. */
#include "script/script.h"

#include "base/text.h"
#include "script/sandbox.h"

/* What memory, the making of `ctx` and a call that ran out of time cost, in steps. */
enum { BYTES_PER_STEP = 16, STEPS_PER_CALL = 1000, STEPS_OUT_OF_TIME = 1000000 };

static const char *const hook_names[HOOK_COUNT] = {"check", "run",  "options",
                                                   "start", "tick", "finish"};

struct compiled_script {
    uint64_t fingerprint;
    int chunk;      /* Its place in Lua's registry, or LUA_NOREF if it does not load. */
    unsigned hooks; /* A bit for each that it defines. */
    struct script_outcome failure; /* If it does not load. */
    char id[];
};

struct lua_engine {
    struct script_engine interface;
    struct sandbox sandbox;
    struct map compiled; /* By id. */
};

/* Runs the chunk on top of the stack, and puts its table of functions there instead. */
static void run_chunk(lua_State *lua) {
    script_push_globals(lua);
    lua_setupvalue(lua, -2, 1);
    sandbox_start_meter(lua);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1)) luaL_error(lua, "The script must return a table of functions.");
}

struct load_arguments {
    const char *text;
    struct compiled_script *compiled;
};

static int load_protected(lua_State *lua) {
    const struct load_arguments *arguments = lua_touserdata(lua, 1);
    sandbox_load(lua, arguments->text);
    lua_pushvalue(lua, -1);
    run_chunk(lua);
    for (int hook = 0; hook < HOOK_COUNT; hook++) {
        int type = lua_getfield(lua, -1, hook_names[hook]);
        if (type != LUA_TNIL && type != LUA_TFUNCTION)
            luaL_error(lua, "The script's \"%s\" must be a function.", hook_names[hook]);
        if (type == LUA_TFUNCTION) arguments->compiled->hooks |= 1u << hook;
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return 1;
}

static bool load(struct sandbox *sandbox, const char *text, struct compiled_script *compiled) {
    if (!sandbox->lua) {
        sandbox_open(sandbox);
        script_install_library(sandbox->lua);
    }
    compiled->hooks = 0;
    compiled->chunk = LUA_NOREF;
    sandbox->seed = 0;
    sandbox->script_id = NULL;
    if (!sandbox_protect(sandbox, load_protected, &(struct load_arguments){text, compiled},
                         &compiled->failure))
        return false;
    compiled->chunk = luaL_ref(sandbox->lua, LUA_REGISTRYINDEX);
    return true;
}

bool script_check(const char *text, char *error, size_t error_size) {
    struct sandbox sandbox = {0};
    struct compiled_script compiled = {0};
    bool loads = load(&sandbox, text, &compiled);
    sandbox_close(&sandbox);
    if (compiled.failure.line)
        text_format(error, error_size, "line %d: %s", compiled.failure.line,
                    compiled.failure.error);
    else
        text_copy(error, error_size, compiled.failure.error);
    return loads;
}

static struct compiled_script *find_or_compile(struct lua_engine *engine,
                                               const struct script *script) {
    struct compiled_script *compiled = map_get(&engine->compiled, script->definition.id);
    if (compiled && compiled->fingerprint == script->definition.fingerprint) return compiled;
    if (compiled) {
        luaL_unref(engine->sandbox.lua, LUA_REGISTRYINDEX, compiled->chunk);
    } else {
        compiled = MEM_WITH_TEXT(struct compiled_script, id, script->definition.id);
        map_put(&engine->compiled, compiled->id, compiled);
    }
    compiled->fingerprint = script->definition.fingerprint;
    load(&engine->sandbox, script->text, compiled);
    return compiled;
}

struct call_arguments {
    const struct script_call *call;
    const cJSON *props;
    int chunk;
    int line; /* Where the function begins, for a fault in what it returns. */
};

static int call_protected(lua_State *lua) {
    struct call_arguments *arguments = lua_touserdata(lua, 1);
    const struct script_call *call = arguments->call;
    script_push_context(lua, call, arguments->props);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, arguments->chunk);
    run_chunk(lua);
    if (lua_getfield(lua, -1, hook_names[call->hook]) == LUA_TFUNCTION) {
        lua_Debug function;
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &function);
        arguments->line = MAX(function.linedefined, 0);
    }
    lua_pushvalue(lua, 2);
    if (call->hook == HOOK_TICK)
        lua_pushinteger(lua, call->elapsed_ms);
    else
        lua_getfield(lua, 2, "options");
    lua_call(lua, 2, SCRIPT_VALUES_MAX);
    return SCRIPT_VALUES_MAX;
}

static void collect_values(lua_State *lua, const struct call_arguments *arguments,
                           struct script_outcome *outcome) {
    const char *why = NULL;
    bool rows = arguments->call->hook == HOOK_OPTIONS, failed = false;
    outcome->line = arguments->line;
    for (int i = 0; i < SCRIPT_VALUES_MAX && !failed; i++) {
        if (lua_isnil(lua, i + 1)) continue;
        outcome->values[i] = script_to_json(lua, i + 1, rows, &why);
        failed = !outcome->values[i];
    }
    if (!why) return;
    if (failed) {
        for (int i = 0; i < SCRIPT_VALUES_MAX; i++) cJSON_Delete(outcome->values[i]);
        *outcome = (struct script_outcome){.status = SCRIPT_FAILED, .line = arguments->line};
    }
    text_format(outcome->error, sizeof outcome->error, "\"%s\" returned %s.",
                hook_names[arguments->call->hook], why);
}

static void run(struct lua_engine *engine, struct compiled_script *compiled,
                const struct script_call *call, struct script_outcome *outcome) {
    struct sandbox *sandbox = &engine->sandbox;
    sandbox->seed = call->seed;
    sandbox->script_id = compiled->id;
    sandbox->now_ms = call->now_ms;
    sandbox->asked = call->asked;
    sandbox->items = call->items;
    const char *props_text = call->object ? call->object->props : NULL;
    cJSON *props = props_text ? json_parse(props_text, strlen(props_text), NULL) : NULL;
    struct call_arguments arguments = {call, props, compiled->chunk, 0};
    if (sandbox_protect(sandbox, call_protected, &arguments, outcome))
        collect_values(sandbox->lua, &arguments, outcome);
    cJSON_Delete(props);
    outcome->drew = sandbox->call.draws > 0;
    outcome->read_clock = sandbox->call.read_clock;
    outcome->read_asked = sandbox->call.read_asked;
    outcome->steps = sandbox->call.out_of_time ? STEPS_OUT_OF_TIME
                                               : STEPS_PER_CALL + sandbox->call.instructions +
                                                     sandbox->call.bytes / BYTES_PER_STEP;
}

static void engine_call(struct script_engine *interface, const struct script_call *call,
                        struct script_outcome *outcome) {
    struct lua_engine *engine = CONTAINER_OF(interface, struct lua_engine, interface);
    struct compiled_script *compiled = find_or_compile(engine, call->script);
    *outcome = (struct script_outcome){.status = SCRIPT_RETURNED};
    if (compiled->chunk == LUA_NOREF)
        *outcome = compiled->failure;
    else if (!(compiled->hooks & 1u << call->hook))
        outcome->status = SCRIPT_UNDEFINED;
    else
        run(engine, compiled, call, outcome);
}

/* A script that does not load claims every hook, so that a call fails and is not skipped. */
static bool engine_defines(struct script_engine *interface, const struct script *script,
                           enum script_hook hook) {
    const struct compiled_script *compiled =
        find_or_compile(CONTAINER_OF(interface, struct lua_engine, interface), script);
    return compiled->chunk == LUA_NOREF || compiled->hooks & 1u << hook;
}

static void engine_forget(struct script_engine *interface) {
    struct lua_engine *engine = CONTAINER_OF(interface, struct lua_engine, interface);
    MAP_EACH(struct compiled_script, compiled, &engine->compiled) free(compiled);
    map_free(&engine->compiled);
    sandbox_close(&engine->sandbox);
}

struct script_engine *script_engine_create(void) {
    struct lua_engine *engine = mem_alloc(sizeof *engine);
    engine->interface = (struct script_engine){engine_call, engine_defines, engine_forget};
    return &engine->interface;
}

void script_engine_destroy(struct script_engine *engine) {
    if (!engine) return;
    engine_forget(engine);
    free(CONTAINER_OF(engine, struct lua_engine, interface));
}
