/* A Lua interpreter that cannot run long, grow large or reach outside. Only script/ includes this.
 * Lua's errors jump over C frames, so code that Lua calls holds no lock and no heap memory. */
#pragma once

#include "base/log.h"
#include "world/script_engine.h"

#include <lauxlib.h>
#include <lua.h>

enum { STRING_BYTES_MAX = 64 * 1024 };

/* Starts from zero for each call. */
struct call_state {
    int64_t instructions;
    int64_t bytes;           /* All that it ever allocated, so that copying is paid for too. */
    int64_t cpu_deadline_ns; /* 0 until it has run long enough to be worth timing. */
    const char *overrun;     /* Which cap it has passed, or NULL. */
    bool out_of_time;
    int error_line;
    uint64_t draws;
    bool read_clock, read_asked;
};

struct sandbox {
    lua_State *lua;
    bool metered;
    struct call_state call;
    uint64_t seed;
    const char *script_id;
    int64_t now_ms;
    const cJSON *asked;
    const struct map *items; /* As in struct script_call. */
    struct log_limit prints;
};

/* sandbox.c */
/* The sandbox must be zeroed, and must not move while it is open. */
void sandbox_open(struct sandbox *sandbox);
void sandbox_close(struct sandbox *sandbox);
struct sandbox *sandbox_of(lua_State *lua);
/* Calls `body` with `argument` as its one light userdata, and leaves what it returns on the stack.
 * On an error it fills in `outcome` and returns false. */
bool sandbox_protect(struct sandbox *sandbox, lua_CFunction body, void *argument,
                     struct script_outcome *outcome);
/* From here to the end of `body`, work counts against the caps. */
void sandbox_start_meter(lua_State *lua);
/* For work done in C. It raises an error if that passes the cap. */
void sandbox_charge(lua_State *lua, double instructions);
/* Pushes the compiled text, or raises its syntax error. */
void sandbox_load(lua_State *lua, const char *text);

/* library.c */
void script_install_library(lua_State *lua);
/* Pushes a new table of globals, through which the allowed library shows. */
void script_push_globals(lua_State *lua);

/* values.c */
void script_push_json(lua_State *lua, const cJSON *json);
/* NULL, with a reason in *why, for what JSON cannot hold. It raises no error. A list of `rows`
 * loses only the elements that are at fault, and *why is set all the same. */
cJSON *script_to_json(lua_State *lua, int index, bool rows, const char **why);

/* context.c */
/* `props` are the object's, parsed. */
void script_push_context(lua_State *lua, const struct script_call *call, const cJSON *props);
