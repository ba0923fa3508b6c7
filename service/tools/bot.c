#include "tools/bot.h"

#include "base/text.h"
#include "protocol/encode.h"
#include "tools/deals.h"
#include "tools/requests.h"

enum { BROWSING_STEPS = 20, VISITING_STEPS = 100, DIRECTIONS_TRIED = 8 };

static const double walk_m_per_s = 3, clearance_m = 0.25, waist_m = 0.8;

static void join(struct bot *bot) {
    struct writer writer = bot_request(bot, "join");
    write_text(&writer, "room", bot->group->room);
    write_optional_text(&writer, "layout", bot->group->layout);
    write_object_end(&writer);
}

void bot_begin(struct bot *bot, const char *name, const char *token) {
    struct writer writer = bot_request(bot, "hello");
    write_integer(&writer, "protocol", PROTOCOL_VERSION);
    write_text(&writer, token ? "token" : "guest", token ? token : name);
    write_object_end(&writer);
    join(bot);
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
    bot->buying = false;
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
    bool hello = text_equal(request, "hello"), joining = text_equal(request, "join");
    if (!json_bool(reply, "ok", false)) {
        bot->group->refusals++;
        if (hello || joining) bot_fail(bot, json_text(reply, "message", ""));
        if (text_equal(request, "interact")) wander(bot);
    } else if (hello) {
        text_copy(bot->player, sizeof bot->player, json_text(reply, "player", ""));
        map_put(&bot->group->players, bot->player, bot);
    } else if (joining) {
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
    bot->obstacles.count = 0;
    bot_forget_deals(bot);
    bool at_home = text_equal(json_text(message, "room", NULL), bot->group->room);
    bot->steps_visiting = at_home ? 0 : VISITING_STEPS;

    const cJSON *rules = json_get(message, "rules");
    bot->has_options = json_bool(rules, "has_options", false);
    bot->reach_m = json_number(json_get(rules, "interactor"), "reach_m", 0);
    *bot->currency = '\0';
    JSON_EACH(attribute, json_get(rules, "attributes"))
        if (!*bot->currency && json_bool(attribute, "ledger", false) &&
            json_bool(attribute, "tradable", true))
            text_copy(bot->currency, sizeof bot->currency, attribute->string);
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

/* Keeps an even sample, however many there are. */
static void note_landmark(struct bot *bot, const cJSON *object) {
    if (json_get(object, "instance") || json_get(object, "player")) return;
    int seen = ++bot->landmarks_seen;
    int place = seen <= BOT_LANDMARKS_MAX ? seen - 1 : bot_pick(bot, seen);
    if (place < BOT_LANDMARKS_MAX) json_vec3(object, "pos", &bot->landmarks[place]);
}

static void on_objects(struct bot *bot, const cJSON *message) {
    JSON_EACH(object, json_get(message, "removed")) remove_obstacles(bot, object->valuestring);
    JSON_EACH(object, json_get(message, "set")) {
        remove_obstacles(bot, json_text(object, "id", NULL));
        if (blocks(bot, object)) add_obstacle(bot, object);
        if (!bot->joined) note_landmark(bot, object);
    }
}

static void on_character(struct bot *bot, const cJSON *message) {
    bot->speed = json_number(json_get(message, "attributes"), "speed", walk_m_per_s);
    bot->balance = json_number(json_get(message, "attributes"), bot->currency, 0);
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
        bool completed = text_equal(json_text(use, "outcome", NULL), "completed");
        bot->group->completed += completed;
        bot->group->purchases += completed && bot->buying;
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
    const cJSON *instance = bot_pick_element(bot, json_get(message, "instances"));
    if (!instance || bot_pick(bot, 3) == 0) return;
    struct writer writer = bot_request(bot, "transfer");
    write_text(&writer, "instance", json_text(instance, "id", ""));
    write_raw(&writer, "to", "{\"type\":\"carried\"}");
    write_object_end(&writer);
}

static void on_dialogue(struct bot *bot, const cJSON *message) {
    const cJSON *choice = bot_pick_element(bot, json_get(message, "choices"));
    if (!choice || !bot_can_answer(bot, choice) || bot_pick(bot, 4) == 0) return;
    struct writer writer = bot_request(bot, "choose");
    write_text(&writer, "choice", json_text(choice, "id", ""));
    bot_answer(bot, &writer, choice);
    write_object_end(&writer);
}

static void on_closing(struct bot *bot, const cJSON *message) {
    bot_fail(bot, json_text(message, "message", "The server closed the connection."));
}

void bot_receive(struct bot *bot, const cJSON *message) {
    static const struct {
        const char *type;
        void (*handle)(struct bot *bot, const cJSON *message);
    } handlers[] = {
        {"reply", on_reply},
        {"content", on_content},
        {"room", on_room},
        {"solids", on_solids},
        {"objects", on_objects},
        {"character", on_character},
        {"view", on_view},
        {"inventory", on_inventory},
        {"use", on_use},
        {"container", on_container},
        {"dialogue", on_dialogue},
        {"correction", on_correction},
        {"closing", on_closing},
        {"menu", bot_on_menu},
        {"menu_closed", bot_on_menu_closed},
        {"trade", bot_on_trade},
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

/* Mostly what has a menu, which would otherwise be lost among the crowd and the scenery. */
static const cJSON *pick_near(struct bot *bot) {
    JSON_EACH(near, bot->view)
        if (json_bool(near, "menu", false) && bot_pick(bot, 4)) return near;
    return bot_pick_element(bot, bot->view);
}

/* Toward something in view, or a fixture however far, or else anywhere that there is room. */
static void choose_goal(struct bot *bot) {
    bot->steps_left = BOT_PATIENCE_STEPS;
    if (bot_pick(bot, 2) && json_vec3(pick_near(bot), "anchor", &bot->goal)) {
        bot->goal.y = bot->pos.y;
        return;
    }
    if (bot->landmarks_seen && !bot->steps_visiting && bot_pick(bot, 2)) {
        bot->goal = bot->landmarks[bot_pick(bot, MIN(bot->landmarks_seen, BOT_LANDMARKS_MAX))];
        bot->goal.y = bot->pos.y;
        return;
    }
    for (int i = 0; i < DIRECTIONS_TRIED; i++) {
        struct frame heading = frame_at(bot->pos, bot_pick(bot, 360));
        bot->goal = frame_to_world(&heading, (struct vec3){0, 0, 1 + bot_pick(bot, 6)});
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

    struct writer writer = bot_request(bot, "move");
    write_vec3(&writer, "pos", bot->pos);
    write_vec3(&writer, "look", bot->look);
    write_integer(&writer, "epoch", bot->epoch);
    write_object_end(&writer);
    bot->group->moves++;
    return !arriving;
}

static bool within_reach(const struct bot *bot, const cJSON *near) {
    struct vec3 anchor;
    return json_vec3(near, "anchor", &anchor) &&
           vec3_length(vec3_flat(vec3_sub(anchor, bot->pos))) <= bot->reach_m;
}

static bool press_something(struct bot *bot) {
    const cJSON *near = pick_near(bot);
    const cJSON *row = bot_pick_element(bot, json_get(near, "rows"));
    const char *object = json_text(near, "object", "");
    if (json_bool(near, "usable", false) && json_bool(row, "usable", false) &&
        bot_can_answer(bot, row))
        bot_press(bot, object, row);
    else if (json_bool(near, "menu", false) && within_reach(bot, near))
        bot_send(bot, "menu", "object", object);
    else
        return false;
    bot->steps_resting = 10 + bot_pick(bot, 30);
    return true;
}

/* Takes things in hand, and drops some, so that there is always something to find. */
static void select_or_drop(struct bot *bot) {
    const cJSON *instance = bot_pick_element(bot, bot->inventory);
    if (!instance) return;
    if (bot_pick(bot, 2)) {
        bot_send(bot, "drop", "instance", json_text(instance, "id", ""));
        return;
    }
    struct writer writer = bot_request(bot, "select");
    write_integer(&writer, "slot", json_integer(json_get(instance, "place"), "slot", 0));
    write_object_end(&writer);
}

void bot_step(struct bot *bot) {
    if (!bot->joined) return;
    /* It is there to fill one room, so it comes back from wherever the game sends it. */
    if (bot->steps_visiting && --bot->steps_visiting == 0) join(bot);
    if (bot_deal(bot)) return;
    if (bot->activity == BOT_WANDERING) {
        if (bot->steps_resting > 0)
            bot->steps_resting--;
        else if (press_something(bot))
            return;
        if (bot_pick(bot, 50) == 0) select_or_drop(bot);
        if (bot->has_options && bot_pick(bot, 200) == 0) bot_send(bot, "menu", NULL, NULL);
        if (bot->steps_left-- <= 0) choose_goal(bot);
        if (!walk(bot)) bot->steps_left = 0;
    } else if (bot->steps_left-- <= 0) {
        bot_send(bot, bot->activity == BOT_BROWSING ? "close" : "release", NULL, NULL);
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
    bot_forget_deals(bot);
}

void bot_group_free(struct bot_group *group) {
    MAP_EACH(cJSON, definition, &group->interactables) cJSON_Delete(definition);
    map_free(&group->interactables);
    map_free(&group->players);
}
