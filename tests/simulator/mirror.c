#include "simulator/mirror.h"

#include "base/hash.h"
#include "simulator/census.h"
#include "simulator/claims.h"
#include "simulator/coverage.h"
#include "simulator/model/model.h"
#include "simulator/model/sights.h"
#include "simulator/run.h"

/* Variables and appearances are checked as they are told. What was not told stays wrong for a
 * while, so it is enough to look for that at one check in so many. */
enum { THOROUGH_EVERY = 5 };

uint64_t numbers_digest(number_list numbers) {
    uint64_t sum = 0;
    EACH(const struct named_number, it, numbers)
        sum += hash_number(hash_text(0, it->name), it->value);
    return sum;
}

uint64_t character_digest(const struct character_info *character) {
    uint64_t sum = 0;
    EACH(const char *const, tag, character->tags) sum += hash_text(0, *tag);
    sum = hash_integer(sum, numbers_digest(character->attributes));
    return hash_integer(sum + numbers_digest(character->max), numbers_digest(character->effects));
}

static bool is_plain(const struct object_info *object) {
    static const char *const lively[] = {"stove", "keypad", "vendor", "rig", "helmet", "rifle",
                                         "pass",  "berry",  "mush",   "hut", "kiosk"};
    const char *kind = object->instance ? object->instance->record.item : object->interactable;
    return text_index(lively, COUNT_OF(lively), kind) < 0;
}

struct seen_object see_object(const struct object_info *object) {
    const struct frame *frame = &object->body.frame;
    uint64_t saved = object_digest(object->id, object->state, frame->pos, frame->yaw_deg);
    if (object->instance) saved += outward_digest(&object->instance->record);
    /* A player's object is never saved, and nobody is told that it has moved. */
    if (object->player) saved = 0;
    uint64_t whole =
        hash_text(hash_text(saved + object->enabled, object->interactable), object->name);
    EACH(const char *const, user, object->users) whole += hash_text(0, *user);
    return (struct seen_object){name_of(object->id),
                                name_of(object->interactable),
                                hash_text(0, object->id),
                                frame->pos,
                                saved,
                                whole,
                                .bearer = object->player ? 1u << player_index(object->player) : 0,
                                .is_item = object->instance != NULL,
                                is_plain(object)};
}

static struct seen_room *find_room(const struct mirror *mirror, const char *id) {
    EACH(struct seen_room, room, mirror->rooms)
        if (text_equal(room->id.text, id)) return room;
    return NULL;
}

const struct seen_room *mirror_room(const struct mirror *mirror, const char *id) {
    bool hearing = text_equal(mirror->watched, id);
    for (int i = 0; i < PLAYER_COUNT; i++) hearing |= text_equal(mirror->players[i].room, id);
    return hearing ? find_room(mirror, id) : NULL;
}

const struct seen_object *mirror_body(const struct seen_room *room, int index) {
    EACH(const struct seen_object, object, room->objects)
        if (object->bearer >> index & 1) return object;
    return NULL;
}

static void begin_room(struct mirror *mirror, const char *id) {
    struct seen_room *room = find_room(mirror, id);
    if (room)
        *room = (struct seen_room){room->id, {room->objects.at, 0, room->objects.capacity}};
    else
        VEC_PUSH(mirror->rooms, (struct seen_room){name_of(id)});
}

static bool forget_object(struct seen_room *room, const char *id) {
    uint64_t hash = hash_text(0, id);
    for (size_t i = 0; i < room->objects.count; i++) {
        if (room->objects.at[i].id_hash != hash) continue;
        VEC_SWAP_REMOVE(room->objects, i);
        return true;
    }
    return false;
}

static void check_state(const struct seen_room *room, const struct seen_object *object,
                        bool secrets) {
    REQUIRE(object->state_digest == due_object_state(room->id.text, object->id.text,
                                                     object->interactable.text, secrets, false),
            TRUE_MIRROR, "A client has the wrong variables or contents for %s in %s.",
            object->id.text, room->id.text);
}

static void check_vars(const struct seen_room *room, bool secrets) {
    REQUIRE(room->vars_digest == due_room_vars(room->id.text, secrets), TRUE_MIRROR,
            "A client has the wrong variables for %s.", room->id.text);
}

static void check_appearance(const struct seen_room *room, int index, bool secrets) {
    REQUIRE(room->appearances[index].digest == due_appearance(player_name(index), secrets),
            TRUE_MIRROR, "A client has the wrong appearance for %s.", player_name(index));
}

static void see_objects(struct seen_room *room, const struct event *event, bool secrets) {
    EACH(const struct object_info, object, event->objects.set) {
        struct seen_object seen = see_object(object);
        seen.state_digest = told_object_state(object, secrets);
        if (!seen.is_plain || object->contents.count) check_state(room, &seen, secrets);
        if (object->contents.count) coverage_count(CASE_CONTENTS_SEEN);
        forget_object(room, object->id);
        VEC_PUSH(room->objects, seen);
    }
    EACH(const struct removal, removal, event->objects.removed) {
        REQUIRE(forget_object(room, removal->object) && removal->cause, TRUE_MIRROR,
                "%s was removed for no cause, or was never there.", removal->object);
        census_add("Told of removal by", removal->cause);
    }
}

static void see_players(struct seen_room *room, const struct event *event) {
    EACH(const struct pose_info, pose, event->players.joined)
        room->members |= 1u << player_index(pose->player);
    EACH(const char *const, id, event->players.left) {
        room->members &= ~(1u << player_index(*id));
        room->appearances[player_index(*id)] = (struct seen_appearance){0};
    }
}

static void see_appearance(struct seen_room *room, const struct appearance_info *it, bool secrets) {
    int index = player_index(it->player);
    REQUIRE(room->members >> index & 1 && it->selected == model_selected(it->player), TRUE_MIRROR,
            "An appearance of %s came with the wrong slot, or with them not there.", it->player);
    room->appearances[index] = (struct seen_appearance){told_instances(it->instances, secrets),
                                                        numbers_digest(it->effects)};
    check_appearance(room, index, secrets);
    EACH(const struct instance_info, instance, it->instances)
        if (instance->record.location.type == PLACE_ITEM) coverage_count(CASE_APPEARANCE_SEEN);
}

static void hear_of_room(struct mirror *mirror, const struct event *event) {
    struct seen_room *room = find_room(mirror, event->room);
    REQUIRE(room, TRUE_MIRROR, "News of %s came before its snapshot.", event->room);
    if (event->type == EVENT_OBJECTS) see_objects(room, event, mirror->secrets);
    if (event->type == EVENT_PLAYERS) see_players(room, event);
    if (event->type == EVENT_APPEARANCE) see_appearance(room, &event->appearance, mirror->secrets);
    if (event->type != EVENT_VARS) return;
    room->vars_digest = told_vars(event->vars, mirror->secrets);
    check_vars(room, mirror->secrets);
}

static void see_shelf(struct seen_shelf *shelf, instance_list instances, const stack_list *saved,
                      bool secrets) {
    static const char *const usable[] = {"bar",  "lamp",  "flare", "patch",
                                         "dart", "rifle", "pass",  "splint"};
    shelf->digest = told_instances(instances, secrets);
    REQUIRE(shelf->digest == due_instances(saved, secrets), SAID_IS_SAVED,
            "Instances were told of, and are not those saved.");
    shelf->instances.count = 0;
    EACH(const struct instance_info, instance, instances) {
        const struct instance_record *it = &instance->record;
        VEC_PUSH(
            shelf->instances,
            (struct seen_instance){name_of(it->id), name_of(it->item), it->count,
                                   text_index(usable, COUNT_OF(usable), it->item) >= 0,
                                   text_equal(it->item, "pouch") || text_equal(it->item, "rig")});
    }
}

static const stack_list *opened_holdings(const struct seen_player *player, int index) {
    enum place_type type = player->opened_type;
    const char *owner = player->opened_owner.text;
    const struct claim *claim = claim_of(index);
    REQUIRE(claim && claim->phase == PHASE_OPEN, TRUE_MIRROR, "%s was shown into what is not open.",
            player_name(index));
    if (owner[0]) return holdings_in(type == PLACE_CONTAINER ? PLACE_CARRIED : type, owner, NULL);
    return type == PLACE_STASH ? holdings_in(type, player_name(index), NULL)
                               : holdings_in(type, claim->room, claim->object);
}

/* A view is sent when its hashes change, so one that they do not tell from the last would not be.
 */
static void check_view_hash(struct seen_player *player, const struct view *view) {
    uint64_t hash = 0, digest = 0;
    EACH(const struct near_object, near, view->near) {
        hash += hash_text(near->hash, near->object);
        uint64_t rows =
            hash_text(near->reason << 2 | near->visible << 1 | near->usable, near->object);
        EACH(const struct prompt_row, row, near->rows)
            rows = hash_integer(hash_text(hash_text(rows, row->option), row->verb), row->reason);
        digest += rows;
    }
    REQUIRE(hash != player->view_hash || digest == player->view_digest, ONE_EVALUATOR,
            "A view has changed, and its hashes have not.");
    player->view_hash = hash;
    player->view_digest = digest;
}

static void see_view(struct seen_player *player, const struct view *view) {
    check_view_hash(player, view);
    player->views++;
    player->offers.count = 0;
    EACH(const struct near_object, near, view->near) {
        EACH(const struct prompt_row, row, near->rows) {
            if (!near->usable || row->reason) continue;
            if (row->object) coverage_count(CASE_MERGED_ROW);
            VEC_PUSH(player->offers,
                     (struct offer){name_of(row->object ? row->object : near->object),
                                    name_of(row->option), row->input});
        }
    }
}

static void see_container(struct seen_player *player, int index, const struct container_info *info,
                          bool secrets) {
    player->opened_type = info->type;
    player->opened_owner = name_of(info->address ? info->address : info->player);
    player->opened_vars_digest = told_vars(info->vars, secrets);
    see_shelf(&player->opened, info->instances, opened_holdings(player, index), secrets);
}

static void hear_of_player(struct mirror *mirror, const struct event *event) {
    int index = player_index(event->player);
    struct seen_player *player = &mirror->players[index];
    if (event->room) text_copy(player->room, sizeof player->room, event->room);
    switch (event->type) {
    case EVENT_LEFT:
        player->room[0] = '\0';
        player->menu.open = player->trade.open = false;
        player->opened_type = PLACE_VOID;
        break;
    case EVENT_CORRECTION: player->epoch = event->correction.epoch; break;
    case EVENT_CHARACTER:
        player->character_digest = character_digest(&event->character);
        player->vars_digest = told_vars(event->character.vars, mirror->secrets);
        break;
    case EVENT_VIEW: see_view(player, &event->view); break;
    case EVENT_INVENTORY:
        see_shelf(&player->carried, event->inventory.instances,
                  holdings_in(PLACE_CARRIED, event->player, NULL), mirror->secrets);
        break;
    case EVENT_CONTAINER:
        see_container(player, index, &event->container.info, mirror->secrets);
        break;
    case EVENT_MENU:
    case EVENT_MENU_CLOSED: seen_menu_hear(&player->menu, event); break;
    case EVENT_TRADE: seen_trade_hear(&player->trade, event, mirror->secrets); break;
    case EVENT_DIALOGUE:
        player->choices.count = 0;
        EACH(const struct choice_info, choice, event->dialogue.choices)
            VEC_PUSH(player->choices, name_of(choice->id));
        break;
    default: break;
    }
}

void mirror_hear(struct mirror *mirror, const struct event *event) {
    if (event->type == EVENT_ROOM) {
        begin_room(mirror, event->room);
    } else if (event->type == EVENT_OBJECTS || event->type == EVENT_PLAYERS ||
               event->type == EVENT_APPEARANCE || event->type == EVENT_VARS) {
        hear_of_room(mirror, event);
    } else if (event->type == EVENT_USE && event->use.phase == PHASE_FINISHED) {
        struct seen_player *player = &mirror->players[player_index(event->use.player)];
        player->opened_type = PLACE_VOID;
        player->choices.count = 0;
    } else if (event->player) {
        hear_of_player(mirror, event);
    }
}

void mirror_hear_reply(struct mirror *mirror, const struct command *command,
                       const struct result *result) {
    if (command->player)
        mirror->players[player_index(command->player)].last_answer = result->refusal.reason;
    if (result->refusal.reason) return;
    if (command->type == COMMAND_WATCH_ROOM)
        text_copy(mirror->watched, sizeof mirror->watched, command->room);
    if (!command->player) return;
    struct seen_player *player = &mirror->players[player_index(command->player)];
    if (command->type == COMMAND_REFRESH) see_view(player, result->view);
    if (command->type != COMMAND_JOIN) return;
    text_copy(player->room, sizeof player->room, result->room_id);
    player->epoch = result->epoch;
    player->menu.open = false;
}

static void check_room(const struct mirror *mirror, const char *id) {
    const struct seen_room *room = find_room(mirror, id);
    REQUIRE(room, TRUE_MIRROR, "A client is in %s with no snapshot.", id);
    uint64_t scenery = 0, bearers = 0;
    EACH(const struct seen_object, object, room->objects) {
        scenery += object->saved_digest;
        bearers += object->bearer;
    }
    REQUIRE(bearers == model_members(id), ONE_BODY,
            "A client has the wrong players as objects in %s.", id);
    REQUIRE(scenery == model_scenery(id), TRUE_MIRROR, "A client has the wrong objects in %s.", id);
    REQUIRE(room->members == model_members(id), TRUE_MIRROR,
            "A client has the wrong players in %s.", id);
    if (model_record_count() % THOROUGH_EVERY) return;
    check_vars(room, mirror->secrets);
    EACH(const struct seen_object, object, room->objects)
        if (!object->is_plain) check_state(room, object, mirror->secrets);
    for (int i = 0; i < PLAYER_COUNT; i++)
        if (room->members >> i & 1) check_appearance(room, i, mirror->secrets);
}

void mirror_check(const struct mirror *mirror) {
    if (mirror->watched[0]) check_room(mirror, mirror->watched);
    for (int i = 0; i < PLAYER_COUNT; i++) {
        const struct seen_player *player = &mirror->players[i];
        const char *name = player_name(i);
        if (!player->room[0]) continue;
        REQUIRE(model_members(player->room) >> i & 1, TRUE_MIRROR,
                "%s has left %s, and a client was not told.", name, player->room);
        check_room(mirror, player->room);
        REQUIRE(player->carried.digest ==
                    due_instances(holdings_in(PLACE_CARRIED, name, NULL), mirror->secrets),
                TRUE_MIRROR, "A client has the wrong inventory for %s.", name);
        REQUIRE(player->vars_digest == due_player_vars(name, mirror->secrets), TRUE_MIRROR,
                "A client has the wrong variables for %s.", name);
        REQUIRE(player->opened_type == PLACE_VOID ||
                    player->opened.digest ==
                        due_instances(opened_holdings(player, i), mirror->secrets),
                TRUE_MIRROR, "A client has the wrong contents in what %s has open.", name);
        REQUIRE(player->opened_type != PLACE_STORE ||
                    player->opened_vars_digest ==
                        due_store_vars(player->opened_owner.text, mirror->secrets),
                TRUE_MIRROR, "A client has the wrong variables for the store that %s has open.",
                name);
        seen_trade_check(&player->trade);
    }
}

void mirror_free(struct mirror *mirror) {
    EACH(struct seen_room, room, mirror->rooms) VEC_FREE(room->objects);
    VEC_FREE(mirror->rooms);
    for (struct seen_player *player = mirror->players; player < mirror->players + PLAYER_COUNT;
         player++) {
        VEC_FREE(player->carried.instances);
        VEC_FREE(player->opened.instances);
        VEC_FREE(player->offers);
        VEC_FREE(player->choices);
    }
}
