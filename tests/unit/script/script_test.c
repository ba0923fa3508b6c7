#include "base/hash.h"
#include "base/text.h"
#include "script/script.h"
#include "unit/content/packs.h"

static struct script_engine *engine;
static int64_t clock_ms;

static int start_engine(__attribute__((unused)) void **state) {
    engine = script_engine_create();
    return 0;
}

static int stop_engine(__attribute__((unused)) void **state) {
    script_engine_destroy(engine);
    return 0;
}

static struct script script_of(const char *id, const char *text) {
    return (struct script){{.id = id, .fingerprint = hash_text(0, text)}, text};
}

/* Runs `body`, which starts on line 2, as `run`, in a tick of its own. */
static struct script_outcome run_with(const char *body, struct script_call call) {
    char text[2048];
    text_format(text, sizeof text, "return {run = function(ctx)\n%s\nend}", body);
    struct script script = script_of("test", text);
    call.script = &script;
    call.hook = HOOK_RUN;
    call.now_ms = clock_ms += 100;
    struct script_outcome outcome;
    engine->call(engine, &call, &outcome);
    return outcome;
}

static cJSON *value_of(const char *body, struct script_call call) {
    struct script_outcome outcome = run_with(body, call);
    if (outcome.status != SCRIPT_RETURNED) fail_msg("%s: %s", body, outcome.error);
    return outcome.values[0];
}

static void assert_returns(const char *body, const char *json) {
    assert_json_equal(value_of(body, (struct script_call){0}), json);
}

/* And that the engine is none the worse for it. */
static void assert_fails(const char *body, int line, const char *words) {
    struct script_outcome outcome = run_with(body, (struct script_call){0});
    if (outcome.status != SCRIPT_FAILED || !strstr(outcome.error, words) || outcome.line != line)
        fail_msg("%s: expected \"%s\" on line %d, not \"%s\" on line %d", body, words, line,
                 outcome.error, outcome.line);
    assert_null(outcome.values[0]);
    assert_true(utf8_valid(outcome.error, strlen(outcome.error)));
    assert_returns("return 1 + 1", "2");
}

TEST(returns_up_to_three_values) {
    struct script_outcome outcome =
        run_with("return false, nil, 'Locked', 4", (struct script_call){0});
    assert_int_equal(outcome.status, SCRIPT_RETURNED);
    assert_json_equal(outcome.values[0], "false");
    assert_null(outcome.values[1]);
    assert_json_equal(outcome.values[2], "'Locked'");
    assert_returns("return {{type = 'give', count = 6 / 2}, {}}", "[{'type':'give','count':3},[]]");
}

TEST(json_comes_back_as_it_went_in) {
    const char *text = "{'none':{},'empty':[],'gaps':[1,null,2.5],'deep':{'a':['é',true]}}";
    cJSON *params = quoted_json("%s", text);
    assert_json_equal(value_of("return ctx.params", (struct script_call){.params = params}), text);
    cJSON_Delete(params);
}

TEST(ctx_pictures_the_player_object_and_room) {
    static const char *const tags[] = {"Tool.Pry.Heavy"};
    struct instance_info carried[] = {
        {{"i1", "wire", 2, {-1}, {PLACE_CARRIED, 0, .section = "backpack"}}},
        {{"i2", "wire", 8, {-1}, {PLACE_CARRIED, 3, .section = "backpack"}}}};
    struct named_number health = {"health", 62.5};
    struct var air = {"air", {500}};
    struct player_info player = {.pose = {"ada", "Ada", {1, 0, 2}, {0, 0, 1}},
                                 .inventory = {{carried, 2}, NO_SLOT, 3},
                                 .character = {{tags, 1}, {&health, 1}, {0}}};
    struct object_info object = {"pad", "keypad", "Keypad", .state = "idle", .props = "{\"a\":1}"};
    struct room_info room = {"r1", "station", .vars.all = {&air, 1}};
    struct use_info use = {.option = "hack", .committed = true};
    struct script_call call = {
        .player = &player, .object = &object, .room = &room, .side = "front", .use = &use};
    assert_json_equal(
        value_of("local p, o = ctx.player, ctx.object\n"
                 "return {p.id, p.pos, p.tags.Tool, p.tags['Tool.Pry'], p.tags.Too == nil,"
                 " p.items.wire, p.items.core, p.instances[2].slot, p.selected == nil,"
                 " p.attributes.health, o.state, o.props.a, o.vars.unset, ctx.side,"
                 " 'air ' .. ctx.room.vars.air, ctx.use.option, ctx.use.committed, ctx.params}",
                 call),
        "['ada',[1,0,2],true,true,true,10,0,3,true,62.5,'idle',1,0,'front','air 500','hack',true,"
        "{}]");
}

TEST(knows_which_hooks_a_script_has) {
    struct script script = script_of("a", "return {tick = function(ctx, ms) return {ms} end}");
    assert_true(engine->defines(engine, &script, HOOK_TICK));
    assert_false(engine->defines(engine, &script, HOOK_START));
    struct script_outcome outcome;
    engine->call(engine, &(struct script_call){&script, .hook = HOOK_START}, &outcome);
    assert_int_equal(outcome.status, SCRIPT_UNDEFINED);
    engine->call(engine, &(struct script_call){&script, HOOK_TICK, .elapsed_ms = 250}, &outcome);
    assert_json_equal(outcome.values[0], "[250]");

    engine->forget(engine);
    script = script_of("a", "return {");
    assert_true(engine->defines(engine, &script, HOOK_START));
    engine->call(engine, &(struct script_call){&script, .hook = HOOK_START}, &outcome);
    assert_int_equal(outcome.status, SCRIPT_FAILED);
}

TEST(nothing_is_remembered_between_calls) {
    struct script script = script_of(
        "counter", "local n = 0; local t = {}\n"
                   "function t.run(ctx) n = n + 1; g = (g or 0) + 1; t.x = (t.x or 0) + 1\n"
                   "local was = type(pairs); pairs = 5; return {n, g, t.x, was} end\n"
                   "return t");
    for (int i = 0; i < 3; i++) {
        struct script_outcome outcome;
        engine->call(engine, &(struct script_call){&script, .hook = HOOK_RUN}, &outcome);
        assert_json_equal(outcome.values[0], "[1,1,1,'function']");
    }
    assert_fails("math.kept = 1", 2, "cannot be changed");
    assert_fails("string.rep = nil", 2, "cannot be changed");
    assert_fails("table.move({1}, 1, 1, 1, table)", 2, "cannot be changed");
}

TEST(randomness_comes_only_from_the_seed) {
    const char *body = "return {math.random(1000000), math.random(), math.random(-5, -5)}";
    cJSON *first = value_of(body, (struct script_call){.seed = 7});
    cJSON *again = value_of(body, (struct script_call){.seed = 7});
    cJSON *other = value_of(body, (struct script_call){.seed = 8});
    assert_true(cJSON_Compare(first, again, true));
    assert_false(cJSON_Compare(first, other, true));
    cJSON_Delete(first);
    cJSON_Delete(again);
    cJSON_Delete(other);
    assert_returns("local seen = {0, 0, 0}\n"
                   "for _ = 1, 900 do local r = math.random(3); seen[r] = seen[r] + 1 end\n"
                   "return #seen == 3 and math.min(table.unpack(seen)) > 250",
                   "true");
    assert_returns("return math.type(math.random(math.mininteger, math.maxinteger))", "'integer'");
    assert_fails("return math.random(0)", 2, "interval is empty");
}

TEST(the_environment_is_an_allow_list) {
    static const char *const absent[] = {"pcall",           "xpcall",       "coroutine",
                                         "setmetatable",    "getmetatable", "rawset",
                                         "rawget",          "load",         "loadfile",
                                         "dofile",          "require",      "package",
                                         "debug",           "io",           "os",
                                         "collectgarbage",  "_G",           "warn",
                                         "math.randomseed", "string.match", "string.gmatch",
                                         "string.gsub",     "string.dump",  "string.pack",
                                         "('').match",      "('').gmatch",  "('').gsub",
                                         "('').dump",       "('').pack"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        char body[64];
        text_format(body, sizeof body, "return type(%s)", absent[i]);
        assert_returns(body, "'nil'");
    }
}

TEST(a_loop_is_stopped_on_its_line) {
    assert_fails("\nwhile true do end", 3, "100,000 instructions");
    assert_fails("::again:: goto again", 2, "100,000 instructions");
    assert_fails("local function f() return f() end; return f()", 2, "100,000 instructions");
    assert_fails("local function f() return 1 + f() end; return f()", 2, "The script");
    assert_returns("local n = 0; for i = 1, 20000 do n = n + i end; return n", "200010000");
}

TEST(the_stop_cannot_be_caught_or_dodged) {
    assert_fails("while true do pcall(function() while true do end end) end", 2, "'pcall'");
    assert_fails("xpcall(error, function() while true do end end)", 2, "'xpcall'");
    assert_fails("setmetatable({}, {__gc = function() while true do end end})", 2,
                 "'setmetatable'");
    assert_fails("local x <close> = {}", 2, "non-closable");
    assert_fails("coroutine.wrap(function() while true do end end)()", 2, "'coroutine'");
    assert_fails("table.sort({3, 2, 1}, function() while true do end end)", 2, "instructions");
}

TEST(patterns_are_plain_text) {
    assert_returns("return (('a'):rep(40)):find(('a*'):rep(40) .. 'b') == nil", "true");
    assert_returns("return {string.find('1.5+2', '.5+')}", "[2,4]");
    assert_returns("return {('abab'):find('ab', 2), ('abab'):find('ab', -2)}", "[3,3,4]");
    assert_returns("return {('ab'):find('', 9) == nil, ('ab'):find('a', math.mininteger)}",
                   "[true,1,1]");
}

TEST(loops_inside_the_library_are_paid_for) {
    static const char *const bodies[] = {
        "string.rep('', 1 << 50)",
        "local s = (''):rep('1e15')",
        "table.move({}, 1, 1 << 50, 2)",
        "table.unpack({}, 1, 1 << 40)",
        "table.concat({}, '', 1, 1 << 40)",
        /* With these few keys, the length is 2^40. */
        "local t = {}; for i = 40, 0, -1 do t[1 << i] = 1 end; table.insert(t, 1, 0)",
        "local t = {}; for i = 40, 0, -1 do t[1 << i] = 1 end; table.remove(t, 1)",
        "local t = {}; for i = 1, 3000 do t[i] = -i end; while true do table.sort(t) end",
        "local t, s = {}, ('x'):rep(60000); for i = 1, 2000 do t[i] = s end; table.sort(t)",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) assert_fails(bodies[i], 2, "instructions");
    assert_fails("string.rep('', 0 / 0)", 2, "integer");
    assert_fails("table.unpack({}, 0 / 0)", 2, "integer");
    assert_returns("local t = {3, 1}; table.insert(t, 2); table.insert(t, 1, 9); table.sort(t)\n"
                   "table.remove(t, 1); return table.concat(t, '-')",
                   "'2-3-9'");
}

TEST(slow_instructions_are_stopped_by_time) {
    assert_fails("local s = ('0'):rep(60000); while true do local n = s + s + s + s end", 2,
                 "25 ms");
}

TEST(memory_is_capped) {
    assert_fails("local s = 'x'\nwhile true do s = s .. s end", 3, "64 KiB");
    assert_fails("local t, s = {}, ('x'):rep(60000)\nfor i = 1, 99 do t[i] = s .. i end", 3,
                 "2 MiB");
    assert_fails("local s = ('x'):rep(60000)\nwhile true do local copy = s .. 'y' end", 3, "2 MiB");
    assert_fails("return ('x'):rep(60000):rep(30000)", 0, "2 MiB");
}

TEST(any_error_value_is_described) {
    assert_fails("\n\nreturn ctx.nothing.here", 4,
                 "attempt to index a nil value (field 'nothing')");
    assert_fails("error('no power')", 2, "no power");
    assert_fails("error('bare', 0)", 2, "bare");
    assert_fails("error({})", 2, "raised a table");
    assert_fails("error()", 2, "raised a nil");
    assert_fails("error('bad \\xff byte')", 2, "bad ? byte");
    assert_fails("error(('é'):rep(500))", 2, "éé");
}

TEST(results_that_json_cannot_hold_fail) {
    assert_fails("local t = {}; t.t = t; return t", 1, "holds itself");
    assert_fails("local t = {}; for _ = 1, 30 do t = {t, t} end; return t", 1, "10,000 values");
    assert_fails("local s = ('x'):rep(60000); return {s, s, s, s, s}", 1, "256 KiB");
    assert_fails("return {1, nil, 3}", 1, "without gaps");
    assert_fails("return {1, a = 2}", 1, "without gaps");
    assert_fails("return {count = 0 / 0}", 1, "not finite");
    assert_fails("return {}, math.huge", 1, "not finite");
    assert_fails("return {f = print}", 1, "a function");
    assert_fails("return 'a\\0b'", 1, "not UTF-8");
    assert_fails("return {['\\xff'] = 1}", 1, "not UTF-8");
}

TEST(a_call_reports_its_cost_and_whether_it_drew) {
    struct script_call call = {0};
    struct script_outcome idle = run_with("", call), looping = run_with("while true do end", call);
    struct script_outcome hungry = run_with(
        "local s = ('x'):rep(1000):rep(50) for i = 1, 20 do local copy = s .. i end", call);
    assert_in_range(idle.steps, 1, 2000);
    assert_in_range(hungry.steps, 50000, 100000);
    assert_true(looping.steps > 100000);
    assert_false(idle.drew);
    assert_true(run_with("math.random()", call).drew);
}

static void assert_refused_at_save(const char *text, const char *start) {
    char error[256];
    assert_false(script_check(text, error, sizeof error));
    if (!text_starts_with(error, start)) fail_msg("%s: %s", text, error);
}

TEST(checking_gives_the_line) {
    char error[256];
    assert_true(script_check("return {check = function() return true end}", error, sizeof error));
    assert_refused_at_save("local a = 1\n\nlocal = 2", "line 3: <name> expected");
    assert_refused_at_save("\nwhile true do end", "line 2: The script ran");
    assert_refused_at_save("local t = {}", "The script must return a table");
    assert_refused_at_save("return {tick = 3}", "The script's \"tick\" must be a function");
    assert_refused_at_save("\x1bLuaT", "attempt to load a binary chunk");

    char deep[1024] = "return ";
    memset(deep + strlen(deep), '{', 1000);
    assert_false(script_check(deep, error, sizeof error));
}

#define WITH_ENGINE(test) cmocka_unit_test_setup_teardown(test, start_engine, stop_engine)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(returns_up_to_three_values),
        WITH_ENGINE(json_comes_back_as_it_went_in),
        WITH_ENGINE(ctx_pictures_the_player_object_and_room),
        WITH_ENGINE(knows_which_hooks_a_script_has),
        WITH_ENGINE(nothing_is_remembered_between_calls),
        WITH_ENGINE(randomness_comes_only_from_the_seed),
        WITH_ENGINE(the_environment_is_an_allow_list),
        WITH_ENGINE(a_loop_is_stopped_on_its_line),
        WITH_ENGINE(the_stop_cannot_be_caught_or_dodged),
        WITH_ENGINE(patterns_are_plain_text),
        WITH_ENGINE(loops_inside_the_library_are_paid_for),
        WITH_ENGINE(slow_instructions_are_stopped_by_time),
        WITH_ENGINE(memory_is_capped),
        WITH_ENGINE(any_error_value_is_described),
        WITH_ENGINE(results_that_json_cannot_hold_fail),
        WITH_ENGINE(a_call_reports_its_cost_and_whether_it_drew),
        WITH_ENGINE(checking_gives_the_line),
    };
    return cmocka_run_group_tests_name("script", tests, NULL, NULL);
}
