#include "simulator/mirror.h"

#include "base/hash.h"
#include "simulator/claims.h"
#include "simulator/model.h"
#include "simulator/run.h"

struct name name_of(const char *text) {
    struct name name;
    text_copy(name.text, sizeof name.text, text);
    return name;
}

uint64_t instances_digest(instance_list instances) {
    uint64_t sum = 0;
    EACH(const struct instance_info, it, instances) sum += instance_digest(&it->record);
    return sum;
}

uint64_t character_digest(const struct character_info *character) {
    uint64_t sum = 0;
    EACH(const char *const, tag, character->tags) sum += hash_text(0, *tag);
    EACH(const struct named_number, it, character->attributes)
        sum += hash_number(hash_text(1, it->name), it->value);
    EACH(const struct named_number, it, character->effects)
        sum += hash_number(hash_text(2, it->name), it->value);
    return sum;
}

struct seen_object see_object(const struct object_info *object) {
    const struct frame *frame = &object->body.frame;
    uint64_t saved = object_digest(object->id, object->state, frame->pos, frame->yaw_deg);
    if (object->instance) saved += instance_digest(&object->instance->record);
    uint64_t whole =
        hash_text(hash_text(saved + object->enabled, object->interactable), object->name);
    EACH(const char *const, user, object->users) whole += hash_text(0, *user);
    return (struct seen_object){
        name_of(object->id),     hash_text(0, object->id), frame->pos, saved, whole,
        object->instance != NULL};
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

static void begin_room(struct mirror *mirror, const char *id) {
    struct seen_room *room = find_room(mirror, id);
    if (room)
        room->objects.count = room->members = 0;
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

static void hear_of_room(struct mirror *mirror, const struct event *event) {
    struct seen_room *room = find_room(mirror, event->room);
    REQUIRE(room, TRUE_MIRROR, "News of %s came before its snapshot.", event->room);
    if (event->type == EVENT_PLAYERS) {
        EACH(const struct pose_info, pose, event->players.joined)
            room->members |= 1u << player_index(pose->player);
        EACH(const char *const, id, event->players.left)
            room->members &= ~(1u << player_index(*id));
        return;
    }
    EACH(const struct object_info, object, event->objects.set) {
        forget_object(room, object->id);
        VEC_PUSH(room->objects, see_object(object));
    }
    EACH(const struct removal, it, event->objects.removed)
        REQUIRE(forget_object(room, it->object), TRUE_MIRROR, "%s was removed, and never there.",
                it->object);
}

static void see_shelf(struct seen_shelf *shelf, instance_list instances, uint64_t saved) {
    static const char *const usable[] = {"bar", "lamp", "flare", "patch", "dart"};
    shelf->digest = instances_digest(instances);
    REQUIRE(shelf->digest == saved, SAID_IS_SAVED,
            "Instances were told of, and are not those saved.");
    shelf->instances.count = 0;
    EACH(const struct instance_info, instance, instances) {
        const struct instance_record *it = &instance->record;
        VEC_PUSH(shelf->instances,
                 (struct seen_instance){name_of(it->id), name_of(it->item), it->count,
                                        text_index(usable, COUNT_OF(usable), it->item) >= 0});
    }
}

static uint64_t opened_holdings(int index, enum place_type type) {
    const struct claim *claim = claim_of(index);
    REQUIRE(claim && claim->phase == PHASE_OPEN, TRUE_MIRROR, "%s was shown into what is not open.",
            player_name(index));
    return type == PLACE_STASH ? model_holdings(type, player_name(index), NULL)
                               : model_holdings(type, claim->room, claim->object);
}

static void see_view(struct seen_player *player, const struct view *view) {
    player->views++;
    player->offers.count = 0;
    EACH(const struct near_object, near, view->near) {
        EACH(const struct prompt_row, row, near->rows)
            if (near->usable && !row->reason)
                VEC_PUSH(player->offers,
                         (struct offer){name_of(near->object), name_of(row->option), row->input});
    }
}

static void hear_of_player(struct mirror *mirror, const struct event *event) {
    int index = player_index(event->player);
    struct seen_player *player = &mirror->players[index];
    if (event->room) text_copy(player->room, sizeof player->room, event->room);
    switch (event->type) {
    case EVENT_LEFT:
        player->room[0] = '\0';
        player->opened_type = PLACE_VOID;
        break;
    case EVENT_CORRECTION: player->epoch = event->correction.epoch; break;
    case EVENT_CHARACTER: player->character_digest = character_digest(&event->character); break;
    case EVENT_VIEW: see_view(player, &event->view); break;
    case EVENT_INVENTORY:
        see_shelf(&player->carried, event->inventory.instances,
                  model_holdings(PLACE_CARRIED, event->player, NULL));
        break;
    case EVENT_CONTAINER:
        player->opened_type = event->container.type;
        see_shelf(&player->opened, event->container.instances,
                  opened_holdings(index, event->container.type));
        break;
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
    } else if (event->type == EVENT_OBJECTS || event->type == EVENT_PLAYERS) {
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
    if (result->refusal.reason) return;
    if (command->type == COMMAND_WATCH_ROOM)
        text_copy(mirror->watched, sizeof mirror->watched, command->room);
    if (!command->player) return;
    struct seen_player *player = &mirror->players[player_index(command->player)];
    if (command->type == COMMAND_REFRESH) see_view(player, result->view);
    if (command->type != COMMAND_JOIN) return;
    text_copy(player->room, sizeof player->room, result->room_id);
    player->epoch = result->epoch;
}

static void check_room(const struct mirror *mirror, const char *id) {
    const struct seen_room *room = find_room(mirror, id);
    REQUIRE(room, TRUE_MIRROR, "A client is in %s with no snapshot.", id);
    uint64_t scenery = 0;
    EACH(const struct seen_object, object, room->objects) scenery += object->saved_digest;
    REQUIRE(scenery == model_scenery(id), TRUE_MIRROR, "A client has the wrong objects in %s.", id);
    REQUIRE(room->members == model_members(id), TRUE_MIRROR,
            "A client has the wrong players in %s.", id);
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
        REQUIRE(player->carried.digest == model_holdings(PLACE_CARRIED, name, NULL), TRUE_MIRROR,
                "A client has the wrong inventory for %s.", name);
        REQUIRE(player->opened_type == PLACE_VOID ||
                    player->opened.digest == opened_holdings(i, player->opened_type),
                TRUE_MIRROR, "A client has the wrong contents in what %s has open.", name);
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
