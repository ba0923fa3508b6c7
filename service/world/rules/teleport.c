/* Teleports, within a room and to other rooms.
 *
 * A fresh copy or a named room is in another group, so the group cannot say where its players go
 * back to. Each therefore keeps a FACT_CAME_FROM, named for the layout that they left, whose text
 * is the room. */
#include "world/rules/rules.h"

/* Another of those facts: the group that the player joined, and that a teleport took them out of.
 */
static const char FIRST_GROUP[] = "/group";

/* A room outlasts its players by minutes, so a player's teleports may make only so many. */
enum { ROOM_COST_MS = 10000, ROOMS_AT_ONCE = 30 };

/* Where a teleport leads. */
struct goal {
    const struct layout *layout;
    const char *id;          /* NULL where the group decides. */
    const struct room *room; /* That of the id, or NULL if it is yet to be made. */
};

static bool is_forecast(const struct context *context) {
    return context->reason_only || context->for_row;
}

/* Layouts whose `join` wiring teleports to one another would pass a player round for ever. A prompt
 * or a recheck does not ask, or it would flicker. */
static bool may_travel(const struct context *context) {
    const struct player *player = context->player;
    return is_forecast(context) || player->travel_count < TRAVELS_PER_SECOND_MAX ||
           context->world->now_ms - player->travels_since_ms >= 1000 ||
           context_fault(
               context,
               "A player was teleported to other levels %d times in a second. Is there a loop?",
               TRAVELS_PER_SECOND_MAX);
}

static bool has_vacancy(const struct context *context, const struct goal *goal) {
    const struct layout *layout = goal->layout;
    size_t headcount = goal->id ? read_room_headcount(context, goal->room, goal->id)
                                : read_destination_headcount(context, layout);
    if (headcount < (size_t)layout->max_players) return true;
    context_refuse(context, REASON_ROOM_FULL, "The level '%s' is full.", layout->definition.id);
    refusal_add_number(context->refusal, "max_players", layout->max_players);
    return false;
}

static bool may_make_room(const struct context *context) {
    if (is_forecast(context) || debt_allows(context->world, context->player->rooms_paid_ms,
                                            ROOM_COST_MS, ROOMS_AT_ONCE * ROOM_COST_MS))
        return true;
    context_refuse(context, REASON_LIMIT_REACHED,
                   "You have had too many new rooms made. Wait a few seconds.");
    context->refusal->is_exact = true;
    return false;
}

void teleport_put(struct world *world, struct player *player, struct vec3 pos, struct vec3 look) {
    EDIT(world, player, next) {
        next->pos = pos;
        next->look = vec3_unit(look, next->look);
        next->epoch++;
    }
}

void teleport_within_room(const struct context *context, struct vec3 pos, struct vec3 look) {
    teleport_put(context->world, context->player, pos, look);
    emit_on_commit_to_player(context->world, context->player, describe_correction(context->player));
    zones_update(context, NULL);
}

void teleport_count(struct world *world, struct player *player) {
    if (world->now_ms - player->travels_since_ms >= 1000) {
        player->travel_count = 0;
        player->travels_since_ms = world->now_ms;
    }
    player->travel_count++;
    if (player->now.travel_makes_room) debt_add(world, &player->rooms_paid_ms, ROOM_COST_MS);
}

static const char *came_from(const struct player *player, const char *name) {
    const struct fact *fact = fact_find(player->facts, FACT_CAME_FROM, name);
    return fact ? fact->now.text : NULL;
}

bool teleport_came_from(const struct player *player, const struct room *room) {
    const char *group = came_from(player, FIRST_GROUP);
    if (!group) return false;
    /* A group is named for its first room, which may have expired since. */
    size_t size = strcspn(group, "/");
    return (strlen(room->id) == size && !strncmp(group, room->id, size)) ||
           text_equal(room_group_id(room), group);
}

void teleport_forget_origins(struct world *world, struct player *player, bool teleported) {
    const char *layout = player->now.room->layout->definition.id;
    for (struct fact *fact = player->facts, *next; fact; fact = next) {
        next = fact->next;
        if (fact->kind == FACT_CAME_FROM && (!teleported || text_equal(fact->name, layout)))
            journal_set_exists(world, &fact->entity, false);
    }
}

static void note_origin(const struct context *context, const char *name, const char *text) {
    fact_set_scalar(context->world, &context->player->entity, FACT_CAME_FROM, name,
                    (struct scalar){.text = text});
}

/* Those whom one change sends to a layout share one copy of it. */
static const char *fresh_id(struct world *world, const struct layout *layout) {
    EACH(struct player *, traveller, world->travellers) {
        const struct player_state *now = &(*traveller)->now;
        if (now->fresh_change == world->journal.number + 1 &&
            text_equal(now->travel.layout, layout->definition.id))
            return now->travel.room;
    }
    char *id = SCRATCH(world, char, GENERATED_ID_SIZE);
    id_generate(world->ids, id);
    return id;
}

static bool find_named(const struct context *context, const struct action *action,
                       struct goal *goal) {
    if (!value_key(context, &action->room, &goal->id)) return false;
    if (!id_valid(goal->id) || id_reserved(context->world->ids, goal->id))
        return context_refuse(context, REASON_UNKNOWN_ROOM, "No room can have that id.");
    if (is_forecast(context))
        return true; /* It would keep the room loaded for as long as it is seen. */
    if (!read_room(context, goal->id, &goal->room))
        return context_refuse(context, REASON_LOADING, "The room is being loaded.");
    if (!goal->room)
        return action->layout ||
               context_refuse(context, REASON_UNKNOWN_ROOM, "There is no room '%s'.", goal->id);
    const struct layout *layout = room_layout(context->world, goal->room);
    if (action->layout && !text_equal(layout->definition.id, action->layout))
        return context_refuse(context, REASON_UNKNOWN_ROOM,
                              "The room '%s' is not of the layout '%s'.", goal->id, action->layout);
    goal->layout = layout;
    return true;
}

static bool find_way_back(const struct context *context, struct goal *goal) {
    const char *id = came_from(context->player, goal->layout->definition.id);
    const struct room *room = NULL;
    if (id && !is_forecast(context) && !read_room(context, id, &room))
        return context_refuse(context, REASON_LOADING, "The room is being loaded.");
    if (!room ||
        text_equal(room_layout(context->world, room)->definition.id, goal->layout->definition.id))
        *goal = (struct goal){goal->layout, id, room};
    return true;
}

static bool find_goal(const struct context *context, const struct action *action,
                      struct goal *goal) {
    *goal =
        (struct goal){action->layout ? catalogue_layout(context->world->catalogue, action->layout)
                                     : context->room->layout};
    if (action->has_room) return find_named(context, action, goal);
    if (action->fresh) goal->id = fresh_id(context->world, goal->layout);
    return goal->id || goal->layout == context->room->layout || find_way_back(context, goal);
}

static bool begin_travel(const struct context *context, const struct action *action,
                         const struct goal *goal, struct travel travel, struct vec3 look) {
    struct world *world = context->world;
    struct player *player = context->player;
    bool makes_room = goal->id && !goal->room;
    /* A player who travels too often must still be able to die. */
    if (!may_travel(context)) return apply_mode_specs[context->mode].survives_full_room;
    if (!has_vacancy(context, goal) || (makes_room && !may_make_room(context))) return false;
    bool returns = came_from(player, goal->layout->definition.id) && !action->fresh;
    if (goal->id && !returns && goal->layout != context->room->layout)
        note_origin(context, context->room->layout->definition.id, context->room->id);
    if (goal->id && !came_from(player, FIRST_GROUP))
        note_origin(context, FIRST_GROUP, room_group_id(context->room));
    travel.layout = definitions_intern(world, goal->layout->definition.id);
    travel.spawn = definitions_intern(world, action->spawn);
    travel.room = arena_text(&world->scratch, goal->id);
    EDIT(world, player, next) {
        next->travel = travel;
        next->travel_makes_room = makes_room;
        next->fresh_change = action->fresh ? world->journal.number + 1 : 0;
        next->look = vec3_unit(look, next->look);
    }
    return true;
}

bool action_teleport(struct context *context, const struct action *action) {
    struct player *player = context->player;
    struct goal goal;
    if (!find_goal(context, action, &goal)) return false;
    if (action->has_room && is_forecast(context)) return true;
    const struct spawn *spawn = layout_find_spawn(goal.layout, action->spawn);
    if (!spawn)
        return context_refuse_or_fault(context, REASON_BAD_REQUEST,
                                       "That layout has no spawn '%s'.",
                                       action->spawn ? action->spawn : "");

    struct vec3 look = action->has_pos ? player->now.look : spawn->look;
    struct frame frame = frame_at(action->pos, action->has_yaw ? action->yaw_deg : yaw_of(look));
    if (action->pos_param && context->for_row) return true;
    if (action->pos_param && !param_read_frame(context, action->pos_param, &frame)) return false;
    if (action->has_yaw || action->pos_param) look = (struct vec3){frame.sin_yaw, 0, frame.cos_yaw};
    if (goal.id ? goal.room != context->room : goal.layout != context->room->layout)
        return begin_travel(context, action, &goal,
                            (struct travel){.has_pos = action->has_pos, .pos = frame.pos}, look);
    teleport_within_room(context, action->has_pos ? frame.pos : spawn->pos, look);
    return true;
}
