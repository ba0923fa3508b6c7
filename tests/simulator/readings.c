#include "simulator/readings.h"

#include "simulator/claims.h"
#include "simulator/connection.h"
#include "simulator/coverage.h"
#include "simulator/model/edition.h"
#include "simulator/model/model.h"
#include "simulator/model/sights.h"
#include "simulator/run.h"

#define REQUIRE_SAVED(holds, what, whose)                                                          \
    REQUIRE(holds, SAID_IS_SAVED, "In memory, %s of %s differ from those saved.", what, whose)

static bool are_saved(instance_list instances, enum place_type type, const char *player) {
    return told_instances(instances, true) == due_instances(holdings_in(type, player, NULL), true);
}

static void check_shown_effects(const struct player_info *player) {
    uint64_t shown = 0;
    EACH(struct named_number, effect, player->character.effects)
        if (json_bool(edition_find(NULL, "effects", effect->name), "show", false))
            shown += numbers_digest((number_list){effect, 1});
    for (size_t i = 0; player->room && i < CONNECTION_COUNT; i++) {
        const struct connection *connection = connection_at(i);
        const struct seen_room *room =
            connection->open ? mirror_room(&connection->mirror, player->room) : NULL;
        REQUIRE(!room ||
                    room->appearances[player_index(player->pose.player)].effects_digest == shown,
                TRUE_MIRROR, "A client sees the wrong effects on %s.", player->pose.player);
    }
}

static void check_body(const struct player_info *player) {
    const char *id = player->pose.player;
    const char *due =
        model_has_effect(id, "downed")
            ? json_text(edition_find(NULL, "effects", "downed"), "interactable", "person")
            : "person";
    for (size_t i = 0; player->room && i < CONNECTION_COUNT; i++) {
        const struct connection *connection = connection_at(i);
        const struct seen_room *room =
            connection->open ? mirror_room(&connection->mirror, player->room) : NULL;
        const struct seen_object *body = room ? mirror_body(room, player_index(id)) : NULL;
        if (!room) continue;
        REQUIRE(body && text_equal(body->interactable.text, due), ONE_BODY,
                "A client does not see %s as a %s.", id, due);
        if (text_equal(due, "body")) coverage_count(CASE_BODY_CHANGED);
    }
}

static void check_carrier(const struct player_info *player) {
    const char *id = player->pose.player;
    int index = player_index(id);
    const struct claim *claim = claim_of(index);
    REQUIRE_SAVED(are_saved(player->inventory.instances, PLACE_CARRIED, id), "the items", id);
    REQUIRE_SAVED(model_members(player->room) >> index & 1, "the whereabouts", id);
    REQUIRE_SAVED(told_vars(player->character.vars, true) == due_player_vars(id, true),
                  "the variables", id);
    check_shown_effects(player);
    check_body(player);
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
    REQUIRE_SAVED(are_saved(player->stash, PLACE_STASH, id), "the stashed items", id);
}

void readings_check_store(const struct container_info *store) {
    REQUIRE_SAVED(are_saved(store->instances, store->type, store->address), "the items",
                  store->address);
    REQUIRE_SAVED(told_vars(store->vars, true) == due_store_vars(store->address, true),
                  "the variables", store->address);
}

static void check_object(const char *room, const struct object_info *object) {
    uint64_t users = 0;
    EACH(const char *const, user, object->users) users |= 1u << player_index(*user);
    REQUIRE(users == claims_on(room, object->id), LIVE_HOLDER, "%s has the wrong users.",
            object->id);
    REQUIRE_SAVED(told_object_state(object, true) ==
                      due_object_state(room, object->id, object->interactable, true, true),
                  "the contents or variables", object->id);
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
    REQUIRE_SAVED(told_vars(room->vars, true) == due_room_vars(room->id, true), "the variables",
                  room->id);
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
