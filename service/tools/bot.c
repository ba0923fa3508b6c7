#include "tools/bot.h"

#include "base/hash.h"
#include "base/text.h"
#include "protocol/encode.h"

enum { STEPS_PER_GOAL_MAX = 100, BROWSING_STEPS = 20, DIRECTIONS_TRIED = 8 };

static const double walk_m_per_s = 3, clearance_m = 0.25, waist_m = 0.8;

static int pick(struct bot *bot, int count) {
    bot->random = hash_integer(bot->random, 1);
    return (int)(bot->random % (uint64_t)count);
}

/* NULL if the array is empty. */
static const cJSON *pick_element(struct bot *bot, const cJSON *array) {
    int count = cJSON_GetArraySize(array);
    return count ? cJSON_GetArrayItem(array, pick(bot, count)) : NULL;
}

/* The message's id is its type, which is all that a bot needs to know of a reply. */
static struct writer begin(struct bot *bot, const char *type) {
    struct writer writer = {.out = &bot->out, .needs_comma = bot->out.size > 0};
    write_object(&writer, NULL);
    write_text(&writer, "type", type);
    if (!text_equal(type, "move")) write_text(&writer, "id", type);
    return writer;
}

static void send_message(struct bot *bot, const char *type, const char *key, const char *text) {
    struct writer writer = begin(bot, type);
    write_optional_text(&writer, key, text);
    write_object_end(&writer);
}

void bot_begin(struct bot *bot, const char *name, const char *token) {
    struct writer writer = begin(bot, "hello");
    write_integer(&writer, "protocol", PROTOCOL_VERSION);
    write_text(&writer, token ? "token" : "guest", token ? token : name);
    write_object_end(&writer);
    writer = begin(bot, "join");
    write_text(&writer, "room", bot->group->room);
    write_optional_text(&writer, "layout", bot->group->layout);
    write_object_end(&writer);
    bot->look = (struct vec3){0, 0, 1};
}

void bot_fail(struct bot *bot, const char *why) {
    struct bot_group *group = bot->group;
    if (!*group->failure) text_copy(group->failure, sizeof group->failure, why);
    bot->failed = true;
}

static void wander(struct bot *bot) {
    bot->activity = BOT_WANDERING;
    bot->steps_left = 0;
}

static void on_position(struct bot *bot, const cJSON *message) {
    json_vec3(message, "pos", &bot->pos);
    bot->epoch = json_integer(message, "epoch", 0);
    wander(bot);
}

static void on_correction(struct bot *bot, const cJSON *message) {
    bot->group->corrections++;
    on_position(bot, message);
}

static void on_reply(struct bot *bot, const cJSON *reply) {
    const char *request = json_text(reply, "id", NULL);
    bool hello = text_equal(request, "hello"), join = text_equal(request, "join");
    if (!json_bool(reply, "ok", false)) {
        bot->group->refusals++;
        if (hello || join) bot_fail(bot, json_text(reply, "message", ""));
        if (text_equal(request, "interact")) wander(bot);
    } else if (hello) {
        text_copy(bot->player, sizeof bot->player, json_text(reply, "player", ""));
    } else if (join) {
        bot->joined = true;
        on_position(bot, reply);
    }
}

static void on_content(struct bot *bot, const cJSON *message) {
    struct map *known = &bot->group->interactables;
    JSON_EACH(definition, json_get(message, "interactables")) {
        cJSON *copy = cJSON_Duplicate(definition, true);
        cJSON_Delete(map_remove(known, json_text(copy, "id", "")));
        map_put(known, json_text(copy, "id", ""), copy);
    }
}

static void add_obstacle(struct bot *bot, const cJSON *thing) {
    struct obstacle obstacle = {.body.shape.kind = SHAPE_BOX};
    struct vec3 pos = {0};
    json_vec3(thing, "pos", &pos);
    obstacle.body.frame = frame_at(pos, json_number(thing, "yaw_deg", 0));
    if (!json_vec3(json_get(thing, "shape"), "box", &obstacle.body.shape.size)) {
        double diameter = 2 * json_number(json_get(thing, "shape"), "sphere", 0);
        obstacle.body.shape = (struct shape){SHAPE_SPHERE, {diameter, diameter, diameter}};
    }
    text_copy(obstacle.id, sizeof obstacle.id, json_text(thing, "id", ""));
    VEC_PUSH(bot->obstacles, obstacle);
}

static void remove_obstacles(struct bot *bot, const char *id) {
    for (size_t i = bot->obstacles.count; i-- > 0;)
        if (text_equal(bot->obstacles.at[i].id, id)) VEC_SWAP_REMOVE(bot->obstacles, i);
}

static void on_room(struct bot *bot, const cJSON *message) {
    (void)message;
    bot->obstacles.count = 0;
}

static void on_solids(struct bot *bot, const cJSON *message) {
    if (!bot->more_solids) remove_obstacles(bot, "");
    bot->more_solids = json_bool(message, "more", false);
    JSON_EACH(solid, json_get(message, "solids"))
        if (!text_equal(cJSON_GetStringValue(json_first(json_get(solid, "blocks"))), "sight"))
            add_obstacle(bot, solid);
}

static bool blocks(const struct bot *bot, const cJSON *object) {
    const cJSON *definition =
        map_get(&bot->group->interactables, json_text(object, "interactable", NULL));
    JSON_EACH(state, json_get(definition, "blocks"))
        if (text_equal(state->valuestring, json_text(object, "state", "default"))) return true;
    return false;
}

static void on_objects(struct bot *bot, const cJSON *message) {
    JSON_EACH(object, json_get(message, "removed")) remove_obstacles(bot, object->valuestring);
    JSON_EACH(object, json_get(message, "set")) {
        remove_obstacles(bot, json_text(object, "id", NULL));
        if (blocks(bot, object)) add_obstacle(bot, object);
    }
}

static void on_character(struct bot *bot, const cJSON *message) {
    bot->speed = json_number(json_get(message, "attributes"), "speed", walk_m_per_s);
}

static void on_view(struct bot *bot, const cJSON *message) {
    cJSON_Delete(bot->view);
    bot->view = cJSON_Duplicate(json_get(message, "near"), true);
}

static void on_inventory(struct bot *bot, const cJSON *message) {
    cJSON_Delete(bot->inventory);
    bot->inventory = cJSON_Duplicate(json_get(message, "instances"), true);
}

static void on_use(struct bot *bot, const cJSON *use) {
    if (!text_equal(json_text(use, "player", NULL), bot->player)) return;
    const char *phase = json_text(use, "phase", NULL);
    if (text_equal(phase, "finished")) {
        bot->group->completed += text_equal(json_text(use, "outcome", NULL), "completed");
        wander(bot);
    } else if (text_equal(phase, "moving") && json_vec3(use, "spot", &bot->goal)) {
        json_vec3(use, "spot_look", &bot->goal_look);
        bot->activity = BOT_APPROACHING;
    } else if (text_equal(phase, "open")) {
        bot->activity = BOT_BROWSING;
        bot->steps_left = BROWSING_STEPS;
    }
}

static void on_container(struct bot *bot, const cJSON *message) {
    const cJSON *instance = pick_element(bot, json_get(message, "instances"));
    if (!instance || pick(bot, 3) == 0) return;
    struct writer writer = begin(bot, "transfer");
    write_text(&writer, "instance", json_text(instance, "id", ""));
    write_raw(&writer, "to", "{\"type\":\"carried\"}");
    write_object_end(&writer);
}

static void on_dialogue(struct bot *bot, const cJSON *message) {
    const cJSON *choice = pick_element(bot, json_get(message, "choices"));
    if (choice && pick(bot, 4)) send_message(bot, "choose", "choice", json_text(choice, "id", ""));
}

static void on_closing(struct bot *bot, const cJSON *message) {
    bot_fail(bot, json_text(message, "message", "The server closed the connection."));
}

void bot_receive(struct bot *bot, const cJSON *message) {
    static const struct {
        const char *type;
        void (*handle)(struct bot *bot, const cJSON *message);
    } handlers[] = {
        {"reply", on_reply},         {"content", on_content},     {"room", on_room},
        {"solids", on_solids},       {"objects", on_objects},     {"character", on_character},
        {"view", on_view},           {"inventory", on_inventory}, {"use", on_use},
        {"container", on_container}, {"dialogue", on_dialogue},   {"correction", on_correction},
        {"closing", on_closing},
    };
    const char *type = json_text(message, "type", NULL);
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (text_equal(type, handlers[i].type)) handlers[i].handle(bot, message);
}

static bool way_is_clear(const struct bot *bot, struct vec3 to) {
    EACH(const struct obstacle, obstacle, bot->obstacles) {
        struct vec3 from = vec3_raised(bot->pos, waist_m);
        double fraction;
        /* One who is already close may still walk away. */
        bool close = body_flat_distance(&obstacle->body, from) < 2 * clearance_m;
        if (body_crossed(&obstacle->body, from, vec3_raised(to, waist_m),
                         close ? 0.01 : clearance_m, &fraction))
            return false;
    }
    return true;
}

/* Half of the time toward something in view, and otherwise anywhere that there is room. */
static void choose_goal(struct bot *bot) {
    bot->steps_left = STEPS_PER_GOAL_MAX;
    if (pick(bot, 2) && json_vec3(pick_element(bot, bot->view), "anchor", &bot->goal)) {
        bot->goal.y = bot->pos.y;
        return;
    }
    for (int i = 0; i < DIRECTIONS_TRIED; i++) {
        struct frame heading = frame_at(bot->pos, pick(bot, 360));
        bot->goal = frame_to_world(&heading, (struct vec3){0, 0, 1 + pick(bot, 6)});
        if (way_is_clear(bot, bot->goal)) return;
    }
}

/* False once it is there, or cannot go on. */
static bool walk(struct bot *bot) {
    double stride = MIN(bot->speed * 0.8, walk_m_per_s) * BOT_STEP_MS / 1000;
    struct vec3 way = vec3_sub(bot->goal, bot->pos);
    bool arriving = vec3_length(way) <= stride;
    bot->look = vec3_unit(vec3_flat(way), bot->look);
    struct vec3 to = arriving ? bot->goal : vec3_add(bot->pos, vec3_scale(bot->look, stride));
    if (!way_is_clear(bot, to)) return false;
    if (arriving && bot->activity == BOT_APPROACHING) bot->look = bot->goal_look;
    bot->pos = to;

    struct writer writer = begin(bot, "move");
    write_vec3(&writer, "pos", bot->pos);
    write_vec3(&writer, "look", bot->look);
    write_integer(&writer, "epoch", bot->epoch);
    write_object_end(&writer);
    bot->group->moves++;
    return !arriving;
}

static bool press_something(struct bot *bot) {
    const cJSON *near = pick_element(bot, bot->view);
    const cJSON *row = pick_element(bot, json_get(near, "rows"));
    if (!json_bool(near, "usable", false) || !json_bool(row, "usable", false)) return false;
    struct writer writer = begin(bot, "interact");
    write_text(&writer, "object", json_text(near, "object", ""));
    write_text(&writer, "option", json_text(row, "option", ""));
    write_text(&writer, "input", json_text(row, "input", ""));
    write_object_end(&writer);
    bot->group->presses++;
    bot->activity = BOT_BUSY;
    bot->steps_left = STEPS_PER_GOAL_MAX;
    bot->steps_resting = 10 + pick(bot, 30);
    return true;
}

/* Takes things in hand, and drops some, so that there is always something to find. */
static void select_or_drop(struct bot *bot) {
    const cJSON *instance = pick_element(bot, bot->inventory);
    if (!instance) return;
    if (pick(bot, 2)) {
        send_message(bot, "drop", "instance", json_text(instance, "id", ""));
        return;
    }
    struct writer writer = begin(bot, "select");
    write_integer(&writer, "slot", json_integer(json_get(instance, "place"), "slot", 0));
    write_object_end(&writer);
}

void bot_step(struct bot *bot) {
    if (!bot->joined) return;
    if (bot->activity == BOT_WANDERING) {
        if (bot->steps_resting > 0)
            bot->steps_resting--;
        else if (press_something(bot))
            return;
        if (pick(bot, 50) == 0) select_or_drop(bot);
        if (bot->steps_left-- <= 0) choose_goal(bot);
        if (!walk(bot)) bot->steps_left = 0;
    } else if (bot->steps_left-- <= 0) {
        send_message(bot, bot->activity == BOT_BROWSING ? "close" : "release", NULL, NULL);
        wander(bot);
    } else if (bot->activity == BOT_APPROACHING && !walk(bot)) {
        bot->activity = BOT_BUSY;
    }
}

void bot_free(struct bot *bot) {
    buffer_free(&bot->out);
    VEC_FREE(bot->obstacles);
    cJSON_Delete(bot->view);
    cJSON_Delete(bot->inventory);
}

void bot_group_free(struct bot_group *group) {
    MAP_EACH(cJSON, definition, &group->interactables) cJSON_Delete(definition);
    map_free(&group->interactables);
}
