#include "script/sandbox.h"

#include "base/text.h"

#include <time.h>

#define CHUNK_NAME "script"

enum {
    CALL_INSTRUCTIONS_MAX = 100000,
    CALL_BYTES_MAX = 2 << 20,
    /* Past the cap, a script is stopped at its next instruction, which tells us the line. One
     * instruction may still ask for any amount, and past this it is refused on the spot. */
    CALL_BYTES_REFUSED = 4 * CALL_BYTES_MAX,
    /* A backstop for instructions that are slow without allocating, like comparing long strings. */
    CALL_CPU_NS_MAX = 25000000,
    INSTRUCTIONS_PER_CHECK = 100,
    STRING_HEADER_BYTES = 32,
};

static const char too_many_instructions[] = "The script ran for more than 100,000 instructions.";
static const char too_much_memory[] = "The script used more than 2 MiB of memory.";
static const char too_long_a_string[] = "The script made a string of more than 64 KiB.";
static const char too_much_time[] = "The script ran for more than 25 ms.";

struct sandbox *sandbox_of(lua_State *lua) {
    void *sandbox;
    lua_getallocf(lua, &sandbox);
    return sandbox;
}

void sandbox_charge(lua_State *lua, double instructions) {
    struct call_state *call = &sandbox_of(lua)->call;
    /* A script can make the amount NaN, which fmax() passes over. */
    call->instructions += (int64_t)fmin(fmax(instructions, 0), CALL_INSTRUCTIONS_MAX + 1);
    if (call->instructions > CALL_INSTRUCTIONS_MAX && !call->overrun)
        call->overrun = too_many_instructions;
    if (!call->overrun) return;
    lua_pushnil(lua);
    lua_error(lua);
}

/* This thread's own time, which a busy machine does not add to. */
static int64_t cpu_time_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void check_caps(lua_State *lua, __attribute__((unused)) lua_Debug *event) {
    struct call_state *call = &sandbox_of(lua)->call;
    int64_t now_ns = cpu_time_ns();
    if (!call->cpu_deadline_ns) call->cpu_deadline_ns = now_ns + CALL_CPU_NS_MAX;
    if (now_ns > call->cpu_deadline_ns && !call->overrun) {
        call->overrun = too_much_time;
        call->out_of_time = true;
    }
    sandbox_charge(lua, INSTRUCTIONS_PER_CHECK);
}

static void stop_soon(struct sandbox *sandbox, const char *why) {
    if (!sandbox->call.overrun) sandbox->call.overrun = why;
    lua_sethook(sandbox->lua, check_caps, LUA_MASKCOUNT, 1);
}

/* For a new block, `old_size` is the type of what it will hold. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    struct sandbox *sandbox = context;
    if (!size) {
        free(block);
        return NULL;
    }
    size_t held = block ? old_size : 0;
    if (sandbox->metered && size > held) {
        sandbox->call.bytes += (int64_t)MIN(size - held, CALL_BYTES_REFUSED + 1);
        if (!block && old_size == LUA_TSTRING && size > STRING_BYTES_MAX + STRING_HEADER_BYTES)
            stop_soon(sandbox, too_long_a_string);
        if (sandbox->call.bytes > CALL_BYTES_MAX) stop_soon(sandbox, too_much_memory);
        if (sandbox->call.bytes > CALL_BYTES_REFUSED) return NULL;
    }
    return mem_resize(block, size);
}

void sandbox_open(struct sandbox *sandbox) {
    /* Unmetered allocation cannot fail, so neither can this. */
    sandbox->lua = lua_newstate(allocate, sandbox);
}

void sandbox_close(struct sandbox *sandbox) {
    if (sandbox->lua) lua_close(sandbox->lua);
    *sandbox = (struct sandbox){0};
}

void sandbox_start_meter(lua_State *lua) {
    sandbox_of(lua)->metered = true;
    lua_sethook(lua, check_caps, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
}

void sandbox_load(lua_State *lua, const char *text) {
    if (luaL_loadbufferx(lua, text, strlen(text), "=" CHUNK_NAME, "t") != LUA_OK) lua_error(lua);
}

/* Runs while the failing frames are still on the stack. */
static int note_error_line(lua_State *lua) {
    struct call_state *call = &sandbox_of(lua)->call;
    lua_Debug frame;
    for (int level = 0; !call->error_line && lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame)) call->error_line = MAX(frame.currentline, 0);
    return 1;
}

static void describe_error(const struct sandbox *sandbox, struct script_outcome *outcome) {
    lua_State *lua = sandbox->lua;
    outcome->status = SCRIPT_FAILED;
    outcome->line = sandbox->call.error_line;
    const char *message = sandbox->call.overrun;
    if (!message && lua_isstring(lua, -1)) message = lua_tostring(lua, -1);
    if (!message) {
        text_format(outcome->error, sizeof outcome->error, "The script raised a %s as an error.",
                    luaL_typename(lua, -1));
        return;
    }
    if (text_starts_with(message, CHUNK_NAME ":")) {
        char *end;
        long line = strtol(message + sizeof CHUNK_NAME, &end, 10);
        if (line > 0 && line <= INT32_MAX && text_starts_with(end, ": ")) {
            outcome->line = (int)line;
            message = end + 2;
        }
    }
    text_copy(outcome->error, sizeof outcome->error, message);
    utf8_repair(outcome->error);
}

bool sandbox_protect(struct sandbox *sandbox, lua_CFunction body, void *argument,
                     struct script_outcome *outcome) {
    lua_State *lua = sandbox->lua;
    sandbox->call = (struct call_state){0};

    lua_settop(lua, 0);
    lua_pushcfunction(lua, note_error_line);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, argument);
    bool succeeded = lua_pcall(lua, 1, LUA_MULTRET, 1) == LUA_OK && !sandbox->call.overrun;
    sandbox->metered = false;
    lua_sethook(lua, NULL, 0, 0);
    lua_remove(lua, 1);
    if (!succeeded) describe_error(sandbox, outcome);
    return succeeded;
}
