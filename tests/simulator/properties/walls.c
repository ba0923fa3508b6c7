/* No player, dropped item or line of sight gets into the sealed cell. */
#include "simulator/cast.h"
#include "simulator/model/model.h"
#include "simulator/probes/cell.h"
#include "simulator/properties.h"
#include "simulator/run.h"

static void check_player(const struct player_info *player) {
    struct vec3 waist = vec3_raised(player->pose.pos, WAIST_M);
    REQUIRE(!cell_holds(waist) || !model_is_of_layout(player->room, "yard"), UNBROKEN_WALL,
            "%s is in the sealed cell of %s.", player->pose.player, player->room);
}

static void check_drop(const struct record *record) {
    const struct object_record *object = &record->object;
    if (record->kind != RECORD_OBJECT || object->origin != ORIGIN_DROPPED) return;
    REQUIRE(!cell_holds(object->pos) || !model_is_of_layout(object->room, "yard"), UNBROKEN_WALL,
            "%s fell into the sealed cell of %s.", object->id, object->room);
}

/* A host may ask for a press without the checks of geometry. */
static void check_press(enum client_kind hearer, const struct command *command,
                        const struct result *result) {
    (void)hearer;
    if (command->type != COMMAND_INTERACT || command->has_validation) return;
    REQUIRE(result->refusal.reason || !text_equal(command->object, "safe"), UNBROKEN_WALL,
            "%s used the safe in the sealed cell.", command->player);
}

const struct property walls_property = {
    .record = check_drop, .reply = check_press, .player_read = check_player};
