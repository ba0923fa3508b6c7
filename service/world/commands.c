/* What each command does. world.c runs one as a change, and commits it if it succeeds. */
#include "world/commands.h"
#include "world/publish/publish.h"

#include <assert.h>

static enum validation validation_of(const struct world_request *request) {
    const struct command *command = request->command;
    return command->has_validation ? command->validation
                                   : room_rules(request->context.room)->validation;
}

static bool interact(struct world_request *request) {
    const struct command *command = request->command;
    struct press press = press_begin(&request->context, PURPOSE_PRESS);
    press_set_object(&press, room_find_object(press.context.room, command->object));
    press.object_id = command->object;
    press.own = !command->object;
    press.with_geometry = validation_of(request) == VALIDATION_FULL;
    press.context.option = command->option;
    press.input = command->input;
    unsigned checks = press_checks_for(validation_of(request));
    if (press_passes(&press, checks)) request->use = use_start(&press, checks);
    return request->use;
}

static void report_use(struct world_request *request) {
    const struct use *use = request->use;
    struct result *result = request->result;
    if (!use) return;
    text_copy(result->use, sizeof result->use, use->id);
    text_copy(result->cause, sizeof result->cause, use->now.cause);
    result->phase = use->now.phase;
    result->committed = use->now.committed;
}

static bool move(struct world_request *request) {
    return movement_apply(&request->context, request->command, request->from_host);
}

static bool interrupt(struct world_request *request) {
    const struct command *command = request->command;
    struct use *use = request->context.player->use;
    if (use)
        use_interrupt(request->context.world, use,
                      command->type == COMMAND_RELEASE ? INTERRUPT_RELEASE : command->cause);
    return true;
}

static bool closes(const struct command *command, enum command_only what) {
    return !command->has_only || command->only == what;
}

static bool close_all(struct world_request *request) {
    struct world *world = request->context.world;
    struct player *player = request->context.player;
    struct use *trade = trade_of(player), *use = player->use;
    if (trade && closes(request->command, COMMAND_ONLY_TRADE)) use_finish(world, trade, NULL);
    if (use && use->now.exists && use->now.phase == PHASE_OPEN &&
        closes(request->command, COMMAND_ONLY_USE))
        use_finish(world, use, NULL);
    return true;
}

static void close_menu(struct world_request *request) {
    struct context *context = &request->context;
    if (closes(request->command, COMMAND_ONLY_MENU))
        menu_close(context->world, context->player, context->room, "close");
}

static bool menu(struct world_request *request) {
    struct context *context = &request->context;
    struct object *object;
    if (!menu_may_open(context, request->command->object, &object)) return false;
    menu_open(context->world, context->player, object);
    menu_emit(context->world, context->player);
    return true;
}

static bool offer(struct world_request *request) {
    return trade_offer(&request->context, request->command);
}

static bool accept_trade(struct world_request *request) {
    return trade_accept(&request->context, request->command->trade_version);
}

static bool force_release(struct world_request *request) {
    struct use *use = request->context.player->use;
    if (use) use_finish(request->context.world, use, "admin");
    return true;
}

static bool leave(struct world_request *request) {
    bool kicked = request->command->type != COMMAND_LEAVE;
    if (kicked) force_release(request);
    if (request->context.room)
        membership_leave(request->context.world, request->context.player,
                         kicked ? LEAVE_KICKED : LEAVE_ASKED);
    return true;
}

static bool ban(struct world_request *request) {
    struct ban wanted = request->command->ban;
    fact_set_ban(request->context.world, request->context.player, wanted);
    return !wanted.reason || leave(request);
}

static bool choose(struct world_request *request) {
    return dialogue_choose(&request->context, request->command->choice, validation_of(request));
}

static bool select_slot(struct world_request *request) {
    return inventory_select(&request->context, request->command->slot);
}

static bool use_item(struct world_request *request) {
    const struct command *command = request->command;
    struct item_request use = {command->instance, command->target, command->object,
                               validation_of(request)};
    const struct instance *instance = item_use_find(&request->context, use.instance);
    if (!instance || !item_use_is_hold(instance))
        return instance && item_use(&request->context, &use);
    return (request->use = use_start_with_item(&request->context, instance->now.item, &use));
}

static bool drop(struct world_request *request) {
    if (request->command->has_pos && !request->from_host)
        return context_refuse(&request->context, REASON_FORBIDDEN,
                              "Only a host says where an item lands.");
    const struct object *object = inventory_drop(&request->context, request->command);
    if (object) text_copy(request->result->object, sizeof request->result->object, object->id);
    return object != NULL;
}

static bool transfer(struct world_request *request) {
    return inventory_transfer(&request->context, request->command);
}

static bool configure(struct world_request *request) {
    const struct command *command = request->command;
    struct player *player = request->context.player;
    if (command->has_detection) player->detection = command->detection;
    if (command->has_tracking) player->tracking = command->tracking;
    player->has_detection |= command->has_detection;
    player->has_tracking |= command->has_tracking;
    invalidate_view(request->context.world, player);
    return true;
}

static bool refresh(struct world_request *request) {
    request->result->view = view_refresh(request->context.world, request->context.player);
    return true;
}

static bool explain(struct world_request *request) {
    struct context *context = &request->context;
    if (context->room)
        request->result->explanations = view_explain(context->world, context->player);
    return true;
}

static bool read_player(struct world_request *request) {
    request->result->player =
        describe_player_fully(request->context.world, request->context.player);
    return true;
}

static bool act(struct world_request *request) {
    const struct command *command = request->command;
    struct context *context = &request->context;
    struct world *world = context->world;
    context->from_request = true;
    context->quota_player = NULL;
    context->ref = command->ref;
    context->cause = request->from_host ? "host" : "admin";

    problems_free(&world->problems);
    const struct snippet *snippet =
        scratch_compile(world, SNIPPET_ACTIONS, command->actions, &world->problems);
    if (!snippet) {
        const struct problem *first = world->problems.kept.at;
        request->result->problems = &world->problems;
        return context_refuse(context, REASON_INVALID_CONTENT, "%s: %s", first->path,
                              first->message);
    }
    if (command->object && !(context->object = read_object(context, command->object)))
        return context_no_object(context, command->object);
    if (command->target &&
        !(context->target = room_find_player(world, context->room, command->target)))
        return context_refuse(context, REASON_UNKNOWN_PLAYER,
                              "There is no player '%s' in this room.", command->target);
    if (context->object && !context->target) context->target = context->object->bearer;
    if (context->player) membership_create_player(world, context->player, false);
    return actions_apply(context, snippet->actions);
}

static bool reset_room(struct world_request *request) {
    request->context.cause = "reset_room";
    room_reset(&request->context);
    if (request->command->to_spawn) room_send_to_spawn(&request->context);
    return true;
}

static void report_room(struct world_request *request) {
    request->result->room = describe_room_fully(request->context.world, request->context.room);
}

static void report_store(struct world_request *request) {
    struct world *world = request->context.world;
    struct holder holder = holder_of_store(request->context.store);
    struct container_info info = describe_container(world, &holder);
    request->result->store = arena_copy(&world->scratch, &info, sizeof info);
}

/* Either function may be NULL. The app answers the commands that have no row. */
static const struct command_handler {
    bool (*run)(struct world_request *request);
    void (*report)(struct world_request *request);
} handlers[COMMAND_TYPE_COUNT] = {
    [COMMAND_LEAVE] = {leave},
    [COMMAND_MOVE] = {move},
    [COMMAND_INTERACT] = {interact, report_use},
    [COMMAND_RELEASE] = {interrupt},
    [COMMAND_CANCEL] = {interrupt},
    [COMMAND_CLOSE] = {close_all, close_menu},
    [COMMAND_CHOOSE] = {choose},
    [COMMAND_SELECT] = {select_slot},
    [COMMAND_USE_ITEM] = {use_item, report_use},
    [COMMAND_DROP] = {drop},
    [COMMAND_TRANSFER] = {transfer},
    [COMMAND_CONFIGURE] = {configure},
    [COMMAND_REFRESH] = {refresh},
    [COMMAND_ACT] = {act},
    [COMMAND_MENU] = {menu},
    [COMMAND_OFFER] = {offer},
    [COMMAND_ACCEPT] = {accept_trade},
    [COMMAND_READ_PLAYER] = {read_player},
    [COMMAND_EXPLAIN] = {explain},
    [COMMAND_FORCE_RELEASE] = {force_release},
    [COMMAND_KICK] = {leave},
    [COMMAND_BAN] = {ban},
    [COMMAND_CREATE_ROOM] = {NULL, report_room},
    [COMMAND_READ_ROOM] = {NULL, report_room},
    [COMMAND_ACT_ON_ROOM] = {act},
    [COMMAND_RESET_ROOM] = {reset_room, report_room},
    [COMMAND_READ_STORE] = {NULL, report_store},
    [COMMAND_ACT_ON_STORE] = {act, report_store},
};

bool commands_run(struct world_request *request) {
    struct context *context = &request->context;
    struct player *player = context->player;
    enum command_type type = request->command->type;
    const struct command_handler *handler = &handlers[type];
    const struct command_spec *spec = &command_specs[type];
    assert(handler->run || handler->report);
    if (!player) return !handler->run || handler->run(request);

    if (!player->now.exists && type != COMMAND_ACT)
        return context_refuse(context, REASON_UNKNOWN_PLAYER, "There is no player '%s'.",
                              player->id);
    if (!context->room && spec->needs_room)
        return context_refuse(context, REASON_NOT_JOINED, "Join a room first.");
    if (spec->is_play && !quota_allows_request(context->room, player, context->refusal))
        return false;
    context->params = request->command->params;
    if (!handler->run(request)) return false;
    /* Play puts off the timeout of what the player has open. */
    if (spec->is_play && player->use) player->use->request_ms = context->world->now_ms;
    return true;
}

void commands_report(struct world_request *request) {
    const struct command_handler *handler = &handlers[request->command->type];
    if (handler->report) handler->report(request);
}
