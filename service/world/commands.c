/* What each command does. */
#include "base/text.h"
#include "world/actions.h"
#include "world/change.h"
#include "world/describe.h"
#include "world/dialogue.h"
#include "world/inventory.h"
#include "world/item_use.h"
#include "world/journal.h"
#include "world/membership.h"
#include "world/movement.h"
#include "world/objects.h"
#include "world/rooms.h"
#include "world/shares.h"
#include "world/uses.h"
#include "world/view.h"

struct world_request {
    struct scene scene;
    const struct command *command;
    struct result *result;
    bool from_host;
};

static enum validation validation_of(const struct world_request *request) {
    const struct command *command = request->command;
    return command->has_validation ? command->validation
                                   : room_rules(request->scene.room)->validation;
}

static bool interact(struct world_request *request) {
    const struct command *command = request->command;
    struct press press = press_begin(&request->scene, PURPOSE_PRESS);
    press_set_object(&press, object_find(press.scene.room, command->object));
    press.object_id = command->object;
    press.scene.option = command->option;
    press.input = command->input;
    unsigned checks = checks_for(validation_of(request));
    const struct use *use = press_passes(&press, checks) ? use_start(&press, checks) : NULL;
    if (!use) return false;
    change_commit(press.scene.world);

    struct result *result = request->result;
    text_copy(result->use, sizeof result->use, use->id);
    text_copy(result->cause, sizeof result->cause, use->cause);
    result->phase = use->phase;
    result->committed = use->committed;
    return true;
}

static bool interrupt(struct world_request *request) {
    const struct command *command = request->command;
    struct use *use = request->scene.player->use;
    if (use)
        use_interrupt(request->scene.world, use,
                      command->type == COMMAND_RELEASE ? INTERRUPT_RELEASE : command->cause);
    return true;
}

static bool close_use(struct world_request *request) {
    struct use *use = request->scene.player->use;
    if (use && use->phase == PHASE_OPEN) use_finish(request->scene.world, use, NULL);
    return true;
}

static bool force_release(struct world_request *request) {
    struct use *use = request->scene.player->use;
    if (use) use_finish(request->scene.world, use, "admin");
    return true;
}

static bool leave(struct world_request *request) {
    bool kicked = request->command->type == COMMAND_KICK;
    if (kicked) force_release(request);
    if (request->scene.room)
        member_leave(request->scene.world, request->scene.player,
                     kicked ? LEAVE_KICKED : LEAVE_ASKED);
    return true;
}

static bool choose(struct world_request *request) {
    return dialogue_choose(&request->scene, request->command->choice);
}

static bool select_slot(struct world_request *request) {
    return inventory_select(&request->scene, request->command->slot);
}

static bool use_item(struct world_request *request) {
    return item_use(&request->scene, request->command, validation_of(request));
}

static bool drop(struct world_request *request) {
    if (request->command->has_pos && !request->from_host)
        return deny(&request->scene, REASON_FORBIDDEN, "Only a host says where an item lands.");
    const struct object *object = inventory_drop(&request->scene, request->command);
    if (object) text_copy(request->result->object, sizeof request->result->object, object->id);
    return object != NULL;
}

static bool transfer(struct world_request *request) {
    return inventory_transfer(&request->scene, request->command);
}

static bool configure(struct world_request *request) {
    const struct command *command = request->command;
    struct player *player = request->scene.player;
    if (command->has_detection) player->detection = command->detection;
    if (command->has_tracking) player->tracking = command->tracking;
    player->has_detection |= command->has_detection;
    player->has_tracking |= command->has_tracking;
    stir_player(request->scene.world, player);
    return true;
}

static bool refresh(struct world_request *request) {
    request->result->view = view_refresh(request->scene.world, request->scene.player);
    return true;
}

static bool explain(struct world_request *request) {
    struct scene *scene = &request->scene;
    if (scene->room) request->result->explanations = view_explain(scene->world, scene->player);
    return true;
}

static bool read_player(struct world_request *request) {
    request->result->player = describe_player_fully(request->scene.world, request->scene.player);
    return true;
}

static bool act(struct world_request *request) {
    const struct command *command = request->command;
    struct scene *scene = &request->scene;
    struct world *world = scene->world;
    scene->requested = true;
    scene->billed = NULL;
    scene->cause = request->from_host ? "host" : "admin";

    problems_free(&world->problems);
    const struct snippet *snippet =
        world_compile(world, SNIPPET_ACTIONS, command->actions, &world->problems);
    if (!snippet) {
        const struct problem *first = world->problems.kept.at;
        request->result->problems = &world->problems;
        return deny(scene, REASON_INVALID_CONTENT, "%s: %s", first->path, first->message);
    }
    if (command->object && !(scene->object = scene_object(scene, command->object)))
        return no_such_object(scene, command->object);
    if (command->target && !(scene->target = member_find(world, scene->room, command->target)))
        return deny(scene, REASON_UNKNOWN_PLAYER, "There is no player '%s' in this room.",
                    command->target);
    if (scene->player && !scene->player->entity.exists) player_create(world, scene->player, false);
    return actions_apply(scene, snippet->actions);
}

static const struct command_rule {
    bool (*run)(struct world_request *request);
    bool needs_room;
    bool is_play; /* It may set wiring off. Unless refused, it puts off the timeout of what is open.
                   */
} rules[COMMAND_TYPE_COUNT] = {
    [COMMAND_LEAVE] = {leave},
    [COMMAND_INTERACT] = {interact, true, true},
    [COMMAND_RELEASE] = {interrupt},
    [COMMAND_CANCEL] = {interrupt},
    [COMMAND_CLOSE] = {close_use},
    [COMMAND_CHOOSE] = {choose, true, true},
    [COMMAND_SELECT] = {select_slot, true, true},
    [COMMAND_USE_ITEM] = {use_item, true, true},
    [COMMAND_DROP] = {drop, true, true},
    [COMMAND_TRANSFER] = {transfer, true, true},
    [COMMAND_CONFIGURE] = {configure},
    [COMMAND_REFRESH] = {refresh, true},
    [COMMAND_ACT] = {act},
    [COMMAND_READ_PLAYER] = {read_player},
    [COMMAND_EXPLAIN] = {explain},
    [COMMAND_FORCE_RELEASE] = {force_release},
    [COMMAND_KICK] = {leave},
};

static bool run(struct world_request *request) {
    struct scene *scene = &request->scene;
    struct player *player = scene->player;
    enum command_type type = request->command->type;
    const struct command_rule *rule = &rules[type];
    if (!player->entity.exists && type != COMMAND_ACT)
        return deny(scene, REASON_UNKNOWN_PLAYER, "There is no player '%s'.", player->id);
    if (!scene->room && (rule->needs_room || type == COMMAND_MOVE))
        return deny(scene, REASON_NOT_JOINED, "Join a room first.");
    if (type == COMMAND_MOVE) return player_move(scene, request->command, request->from_host);
    if (rule->is_play && !share_allows_request(scene->room, player, scene->refusal)) return false;
    bool succeeded = rule->run(request);
    if (succeeded && rule->is_play && player->use) player->use->request_ms = scene->world->now_ms;
    return change_finish(scene->world, succeeded);
}

void world_run(struct world *world, struct player *player, const struct command *command,
               bool from_host, struct result *result) {
    journal_sweep(world);
    struct world_request request = {
        scene_of_player(world, player, command_specs[command->type].name, &result->refusal),
        command, result, from_host};
    request.scene.trusted = from_host || command->type == COMMAND_ACT;
    if (command->type == COMMAND_ACT && command->actor) request.scene.actor = command->actor;
    if (run(&request)) result->refusal.reason = REASON_NONE;
    /* A move that wants no reply can wait for the tick. */
    if (command->type != COMMAND_MOVE || command->reply_id) view_tell(world, player);
}

void world_run_on_room(struct world *world, struct room *room, const struct command *command,
                       struct result *result) {
    journal_sweep(world);
    struct world_request request = {scene_of_room(world, room, "admin", &result->refusal), command,
                                    result};
    struct scene *scene = &request.scene;
    scene->actor = command->actor;
    scene->trusted = true;
    if (!room->entity.exists) {
        deny(scene, REASON_UNKNOWN_ROOM, "There is no room '%s'.", room->id);
        return;
    }
    if (command->type == COMMAND_DELETE_ROOM) {
        scene->cause = "delete_room";
        room_delete(scene);
        return;
    }
    if (command->type == COMMAND_RESET_ROOM) {
        scene->cause = "reset_room";
        room_reset(scene);
    }
    if (!change_finish(world, command->type != COMMAND_ACT_ON_ROOM || act(&request))) return;
    result->refusal.reason = REASON_NONE;
    if (command->type != COMMAND_ACT_ON_ROOM) result->room = describe_room_fully(world, room);
}
