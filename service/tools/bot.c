#include "tools/bot.h"

#include "base/text.h"
#include "tools/deals.h"
#include "tools/requests.h"

enum { BROWSING_STEPS = 20, VISITING_STEPS = 100, DIRECTIONS_TRIED = 8 };

static const double walk_m_per_s = 3, clearance_m = 0.25, waist_m = 0.8;

static void join(struct bot *bot) {
    latch_join(bot->player, &(struct latch_join_request){.room = bot->group->room,
                                                         .layout = bot->group->layout});
}

static struct vec3 position(const struct bot *bot) {
    return vec3_of(bot->player->pos);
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

static void on_status(struct bot *bot, const struct latch_event *event) {
    if (event->error) {
        bot->group->refusals += event->error->reply != NULL;
        bot_fail(bot, event->error->message);
    } else if (event->status == LATCH_ONLINE) {
        text_copy(bot->id, sizeof bot->id, bot->player->id);
        map_put(&bot->group->players, bot->id, bot);
    }
}

static void on_refused(struct bot *bot, const struct latch_error *error) {
    if (!error->reply) return;
    bot->group->refusals++;
    if (text_equal(error->request, "join")) bot_fail(bot, error->message);
    if (text_equal(error->request, "interact")) wander(bot);
}

static void add_obstacle(struct bot *bot, const char *id, struct latch_vec3 pos, double yaw_deg,
                         const struct latch_shape *shape) {
    double diameter = shape ? 2 * shape->sphere : 0;
    struct obstacle obstacle = {
        .body = {frame_at(vec3_of(pos), yaw_deg), {SHAPE_SPHERE, {diameter, diameter, diameter}}}};
    if (shape && shape->box) obstacle.body.shape = (struct shape){SHAPE_BOX, vec3_of(*shape->box)};
    text_copy(obstacle.id, sizeof obstacle.id, id);
    VEC_PUSH(bot->obstacles, obstacle);
}

static void remove_obstacles(struct bot *bot, const char *id) {
    for (size_t i = bot->obstacles.count; i-- > 0;)
        if (text_equal(bot->obstacles.at[i].id, id)) VEC_SWAP_REMOVE(bot->obstacles, i);
}

static void on_room(struct bot *bot, const struct latch_room *room) {
    bot->obstacles.count = 0;
    bot->steps_visiting = text_equal(room->id, bot->group->room) ? 0 : VISITING_STEPS;
}

static void on_solids(struct bot *bot, const struct latch_room *room) {
    remove_obstacles(bot, "");
    for (size_t i = 0; i < room->solids_count; i++) {
        const struct latch_solid *solid = &room->solids[i];
        if (latch_solid_blocks(solid, "movement"))
            add_obstacle(bot, "", solid->pos, solid->yaw_deg, &solid->shape);
    }
}

static bool blocks(const struct bot *bot, const struct latch_object *object) {
    const struct latch_interactable *kind =
        latch_find_interactable(bot->client, object->interactable);
    for (size_t i = 0; kind && i < kind->blocks_count; i++)
        if (text_equal(kind->blocks[i], object->state ? object->state : "default")) return true;
    return false;
}

/* Keeps an even sample, however many there are. */
static void note_landmark(struct bot *bot, const struct latch_object *object) {
    if (object->instance || object->player) return;
    int seen = ++bot->landmarks_seen;
    int place = seen <= BOT_LANDMARKS_MAX ? seen - 1 : bot_pick(bot, seen);
    if (place < BOT_LANDMARKS_MAX) bot->landmarks[place] = vec3_of(object->pos);
}

static void on_object(struct bot *bot, const struct latch_object *object) {
    remove_obstacles(bot, object->id);
    if (blocks(bot, object))
        add_obstacle(bot, object->id, object->pos, object->yaw_deg, object->shape);
    if (!bot->joined) note_landmark(bot, object);
}

static void on_phase(struct bot *bot, const struct latch_use *use) {
    if (text_equal(use->phase, LATCH_PHASE_FINISHED)) {
        bool completed = text_equal(use->outcome, LATCH_OUTCOME_COMPLETED);
        bot->group->completed += completed;
        bot->group->purchases += completed && bot->buying;
        wander(bot);
    } else if (text_equal(use->phase, LATCH_PHASE_MOVING) && use->details && use->details->spot) {
        bot->goal = vec3_of(*use->details->spot);
        if (use->details->spot_look) bot->goal_look = vec3_of(*use->details->spot_look);
        bot->activity = BOT_APPROACHING;
    } else if (text_equal(use->phase, LATCH_PHASE_OPEN)) {
        bot->activity = BOT_BROWSING;
        bot->steps_left = BROWSING_STEPS;
    }
}

static void on_container(struct bot *bot, const struct latch_container_message *container) {
    if (!container || !container->instances_count || bot_pick(bot, 3) == 0) return;
    const struct latch_instance *instance =
        &container->instances[bot_pick(bot, container->instances_count)];
    latch_transfer(bot->player, &(struct latch_transfer_request){.instance = instance->id,
                                                                 .to.type = "carried"});
}

static void on_dialogue(struct bot *bot, const struct latch_dialogue_message *dialogue) {
    if (!dialogue || !dialogue->choices_count || bot_pick(bot, 4) == 0) return;
    bot_choose(bot, &dialogue->choices[bot_pick(bot, dialogue->choices_count)]);
}

static void on_event(void *user, const struct latch_event *event) {
    struct bot *bot = user;
    switch (event->type) {
    case LATCH_EVENT_STATUS: on_status(bot, event); break;
    case LATCH_EVENT_REFUSED: on_refused(bot, event->error); break;
    case LATCH_EVENT_ROOM: on_room(bot, event->room); break;
    case LATCH_EVENT_SOLIDS: on_solids(bot, event->room); break;
    case LATCH_EVENT_OBJECT: on_object(bot, event->object); break;
    case LATCH_EVENT_OBJECT_REMOVED: remove_obstacles(bot, event->object->id); break;
    case LATCH_EVENT_PHASE: on_phase(bot, event->use); break;
    case LATCH_EVENT_CONTAINER: on_container(bot, bot->player->container); break;
    case LATCH_EVENT_DIALOGUE: on_dialogue(bot, bot->player->dialogue); break;
    case LATCH_EVENT_MENU: bot_on_menu(bot); break;
    case LATCH_EVENT_TRADE: bot_on_trade(bot); break;
    case LATCH_EVENT_TRADE_ENDED: bot_on_trade_ended(bot, event->trade); break;
    case LATCH_EVENT_CORRECTION:
        bot->joined = true;
        wander(bot);
        break;
    case LATCH_EVENT_MESSAGE: /* The event above also comes of each join. */
        bot->group->corrections += event->message->type == LATCH_MESSAGE_CORRECTION;
        break;
    default: break;
    }
}

void bot_begin(struct bot *bot, struct latch_options options) {
    options.on_event = on_event;
    options.user = bot;
    /* Bots are there to load a server: they wait for a slow one, and report a lost one. */
    options.request_timeout_ms = options.silence_ms = INT32_MAX;
    options.no_reconnect = true;
    options.move_interval_ms = 1; /* They keep their own pace. */
    const char *problem;
    bot->client = latch_create(&options, &problem);
    if (!bot->client) {
        bot_fail(bot, problem);
        return;
    }
    bot->player = latch_own_player(bot->client);
    bot->look = (struct vec3){0, 0, 1};
    join(bot);
}

static bool way_is_clear(const struct bot *bot, struct vec3 to) {
    EACH(const struct obstacle, obstacle, bot->obstacles) {
        struct vec3 from = vec3_raised(position(bot), waist_m);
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
static const struct latch_handle *pick_near(struct bot *bot) {
    const struct latch_player *player = bot->player;
    for (size_t i = 0; i < player->handles_count; i++)
        if (player->handles[i]->has_menu && bot_pick(bot, 4)) return player->handles[i];
    return player->handles_count ? player->handles[bot_pick(bot, player->handles_count)] : NULL;
}

/* Toward something in view, or a fixture however far, or else anywhere that there is room. */
static void choose_goal(struct bot *bot) {
    bot->steps_left = BOT_PATIENCE_STEPS;
    const struct latch_handle *near = bot_pick(bot, 2) ? pick_near(bot) : NULL;
    if (near) {
        bot->goal = vec3_of(near->anchor);
        bot->goal.y = position(bot).y;
        return;
    }
    if (bot->landmarks_seen && !bot->steps_visiting && bot_pick(bot, 2)) {
        bot->goal = bot->landmarks[bot_pick(bot, MIN(bot->landmarks_seen, BOT_LANDMARKS_MAX))];
        bot->goal.y = position(bot).y;
        return;
    }
    for (int i = 0; i < DIRECTIONS_TRIED; i++) {
        struct frame heading = frame_at(position(bot), bot_pick(bot, 360));
        bot->goal = frame_to_world(&heading, (struct vec3){0, 0, 1 + bot_pick(bot, 6)});
        if (way_is_clear(bot, bot->goal)) return;
    }
}

/* False once it is there, or cannot go on. */
static bool walk(struct bot *bot) {
    const struct latch_character_message *character = bot->player->character;
    const struct latch_value *speed =
        latch_find_value(character->attributes, character->attributes_count, "speed");
    double stride =
        MIN((speed ? speed->number : walk_m_per_s) * 0.8, walk_m_per_s) * BOT_STEP_MS / 1000;
    struct vec3 way = vec3_sub(bot->goal, position(bot));
    bool arriving = vec3_length(way) <= stride;
    bot->look = vec3_unit(vec3_flat(way), bot->look);
    struct vec3 to = arriving ? bot->goal : vec3_add(position(bot), vec3_scale(bot->look, stride));
    if (!way_is_clear(bot, to)) return false;
    if (arriving && bot->activity == BOT_APPROACHING) bot->look = bot->goal_look;
    struct latch_vec3 look = vec3_for_client(bot->look);
    latch_move(bot->player, vec3_for_client(to), &look, NULL);
    bot->group->moves++;
    return !arriving;
}

static bool within_reach(const struct bot *bot, const struct latch_handle *near) {
    return vec3_length(vec3_flat(vec3_sub(vec3_of(near->anchor), position(bot)))) <=
           bot->player->room->rules->interactor.reach_m;
}

static bool press_something(struct bot *bot) {
    const struct latch_handle *near = pick_near(bot);
    if (!near) return false;
    const struct latch_row *row =
        near->rows_count ? &near->rows[bot_pick(bot, near->rows_count)] : NULL;
    if (near->usable && row && row->usable && bot_can_answer(bot, row->ask, row->ask_count))
        bot_press(bot, near, row);
    else if (near->has_menu && within_reach(bot, near))
        latch_open_menu(bot->player, near->id);
    else
        return false;
    bot->steps_resting = 10 + bot_pick(bot, 30);
    return true;
}

/* Takes things in hand, and drops some, so that there is always something to find. */
static void select_or_drop(struct bot *bot) {
    const struct latch_instance *instance = bot_pick_carried(bot);
    if (!instance) return;
    if (bot_pick(bot, 2))
        latch_drop(bot->player, &(struct latch_drop_request){.instance = instance->id});
    else
        latch_select(bot->player, instance->place.slot);
}

static void play(struct bot *bot) {
    /* It is there to fill one room, so it comes back from wherever the game sends it. */
    if (bot->steps_visiting && --bot->steps_visiting == 0) join(bot);
    if (bot_deal(bot)) return;
    if (bot->activity == BOT_WANDERING) {
        if (bot->steps_resting > 0)
            bot->steps_resting--;
        else if (press_something(bot))
            return;
        if (bot_pick(bot, 50) == 0) select_or_drop(bot);
        if (bot->player->room->rules->has_options && bot_pick(bot, 200) == 0)
            latch_open_menu(bot->player, NULL);
        if (bot->steps_left-- <= 0) choose_goal(bot);
        if (!walk(bot)) bot->steps_left = 0;
    } else if (bot->steps_left-- <= 0) {
        if (bot->activity == BOT_BROWSING)
            latch_close(bot->player, NULL);
        else
            latch_release(bot->player);
        wander(bot);
    } else if (bot->activity == BOT_APPROACHING && !walk(bot)) {
        bot->activity = BOT_BUSY;
    }
}

void bot_step(struct bot *bot, int64_t now_ms) {
    if (!bot->client) return;
    if (bot->failed)
        latch_disconnect(bot->client);
    else if (bot->joined && bot->player->room)
        play(bot);
    latch_tick(bot->client, now_ms);
}

void bot_free(struct bot *bot) {
    latch_destroy(bot->client);
    VEC_FREE(bot->obstacles);
}

void bot_group_free(struct bot_group *group) {
    map_free(&group->players);
}
