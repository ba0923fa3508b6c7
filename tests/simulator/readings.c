#include "simulator/readings.h"

#include "simulator/claims.h"
#include "simulator/connection.h"
#include "simulator/model.h"
#include "simulator/run.h"

#define REQUIRE_SAVED(holds, what, whose)                                                          \
    REQUIRE(holds, SAID_IS_SAVED, "In memory, %s of %s differ from those saved.", what, whose)

/* A player's variables have no starting values, so each must have been saved. */
static void check_vars(struct vars_info vars, const char *player, const char *room,
                       const char *object) {
    EACH(const struct var, var, vars.all) {
        double saved = player ? NAN : var->value.number;
        model_var(player, room, object, var->name, &saved);
        REQUIRE_SAVED(fabs(saved - var->value.number) < 1e-5, "the variables",
                      player ? player : room);
    }
}

static void check_carrier(const struct player_info *player) {
    const char *id = player->pose.player;
    int index = player_index(id);
    const struct claim *claim = claim_of(index);
    REQUIRE_SAVED(instances_digest(player->inventory.instances) ==
                      model_holdings(PLACE_CARRIED, id, NULL),
                  "the items", id);
    REQUIRE_SAVED(model_members(player->room) >> index & 1, "the whereabouts", id);
    check_vars(player->character.vars, id, NULL, NULL);
    REQUIRE(text_equal(player->use ? player->use->id : NULL, claim ? claim->use : NULL),
            LIVE_HOLDER, "%s has a use that nobody was told of, or the reverse.", id);
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        const struct seen_player *seen = &connection_at(i)->mirror.players[index];
        if (!connection_at(i)->open || !seen->room[0]) continue;
        REQUIRE(seen->character_digest == character_digest(&player->character), TRUE_MIRROR,
                "A client has the wrong character for %s.", id);
    }
}

void readings_check_player(const struct player_info *player) {
    const char *id = player->pose.player;
    check_carrier(player);
    REQUIRE_SAVED(instances_digest(player->stash) == model_holdings(PLACE_STASH, id, NULL),
                  "the stashed items", id);
}

static void check_object(const char *room, const struct object_info *object) {
    uint64_t users = 0;
    EACH(const char *const, user, object->users) users |= 1u << player_index(*user);
    REQUIRE(users == claims_on(room, object->id), LIVE_HOLDER, "%s has the wrong users.",
            object->id);
    REQUIRE_SAVED(instances_digest(object->contents) ==
                      model_holdings(PLACE_CONTAINER, room, object->id),
                  "the contents", object->id);
    check_vars(object->vars, NULL, room, object->id);
}

void readings_check_room(const struct room_info *room) {
    uint64_t saved = 0, whole = 0;
    EACH(const struct object_info, object, room->objects) {
        struct seen_object seen = see_object(object);
        saved += seen.saved_digest;
        whole += seen.whole_digest;
        check_object(room->id, object);
    }
    REQUIRE_SAVED(saved == model_scenery(room->id), "the objects", room->id);
    check_vars(room->vars, NULL, room->id, NULL);
    EACH(const struct player_info, player, room->players) check_carrier(player);
    for (size_t i = 0; i < CONNECTION_COUNT; i++) {
        const struct connection *connection = connection_at(i);
        const struct seen_room *seen =
            connection->open ? mirror_room(&connection->mirror, room->id) : NULL;
        if (!seen) continue;
        uint64_t told = 0;
        EACH(const struct seen_object, object, seen->objects) told += object->whole_digest;
        REQUIRE(told == whole, TRUE_MIRROR, "A client has missed a change to an object in %s.",
                room->id);
    }
}
