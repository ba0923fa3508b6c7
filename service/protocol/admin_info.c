/* The part of info.h that is for admins. */
#include "protocol/info.h"

#include "content/vocabulary.h"

static void write_timers(struct writer *writer, timer_list timers) {
    write_array(writer, "timers");
    EACH(const struct timer_info, timer, timers) {
        write_object(writer, NULL);
        write_text(writer, "name", timer->name);
        write_integer(writer, "due_ms", timer->due_ms);
        write_optional_text(writer, "object", timer->object);
        if (timer->repeat_ms) write_integer(writer, "repeat_ms", timer->repeat_ms);
        write_object_end(writer);
    }
    write_array_end(writer);
}

void write_player_info(struct writer *writer, const char *key, const struct player_info *player) {
    write_object(writer, key);
    write_text(writer, "id", player->pose.player);
    write_text(writer, "name", player->pose.name ? player->pose.name : player->pose.player);
    write_bool(writer, "online", player->online);
    write_bool(writer, "guest", player->guest);
    write_optional_text(writer, "login", player->login);
    if (player->ban.reason) {
        write_object(writer, "ban");
        write_text(writer, "reason", player->ban.reason);
        if (player->ban.until_ms) write_integer(writer, "until_ms", player->ban.until_ms);
        write_object_end(writer);
    }
    write_text(writer, "room", player->room);
    write_vec3(writer, "pos", player->pose.pos);
    write_vec3(writer, "look", player->pose.look);
    write_rounded(writer, "reach_m", player->reach_m);
    write_rounded(writer, "facing_deg", player->facing_deg);
    write_array(writer, "instances");
    write_instances(writer, player->inventory.instances, true);
    write_instances(writer, player->stash, true);
    write_array_end(writer);
    write_slot(writer, "selected", player->inventory.selected);
    write_rounded(writer, "weight_kg", player->inventory.weight_kg);
    write_texts(writer, "tags", player->character.tags);
    write_numbers(writer, "attributes", player->character.attributes);
    if (player->character.max.count) write_numbers(writer, "max", player->character.max);
    write_numbers(writer, "effects", player->character.effects);
    write_vars(writer, "vars", player->character.vars.all);
    write_timers(writer, player->timers);
    if (player->use) {
        write_object(writer, "use");
        write_use_fields(writer, player->use);
        write_object_end(writer);
    } else {
        write_raw(writer, "use", "null");
    }
    write_object_end(writer);
}

static void write_object_info(struct writer *writer, const struct object_info *object) {
    write_object(writer, NULL);
    write_object_fields(writer, object, true);
    write_array(writer, "contents");
    write_instances(writer, object->contents, true);
    write_array_end(writer);
    write_vars(writer, "vars", object->vars.all);
    write_object_end(writer);
}

void write_room_info(struct writer *writer, const char *key, const struct room_info *room) {
    write_object(writer, key);
    write_text(writer, "id", room->id);
    write_text(writer, "layout", room->layout);
    write_text(writer, "group", room->group);
    write_vars(writer, "vars", room->vars.all);
    write_array(writer, "objects");
    EACH(const struct object_info, object, room->objects) write_object_info(writer, object);
    write_array_end(writer);
    write_array(writer, "players");
    EACH(const struct player_info, player, room->players) write_player_info(writer, NULL, player);
    write_array_end(writer);
    write_timers(writer, room->timers);
    write_object_end(writer);
}

void write_store_info(struct writer *writer, const char *key, const struct container_info *store) {
    struct store_name name = store_name_of(store->address);
    section_list sections = {store->sections, store->section_count};
    write_object(writer, key);
    write_text(writer, "store", name.kind);
    write_text(writer, "key", name.key);
    write_integer(writer, "slots", sections_slot_count(sections));
    write_sections(writer, sections);
    write_array(writer, "instances");
    write_instances(writer, store->instances, true);
    write_array_end(writer);
    write_vars(writer, "vars", store->vars.all);
    if (store->senders.count) write_vars(writer, "senders", store->senders);
    write_object_end(writer);
}

void write_explanations(struct writer *writer, const char *key, explanation_list explanations) {
    write_array(writer, key);
    EACH(const struct explanation, explanation, explanations) {
        write_object(writer, NULL);
        write_text(writer, "object", explanation->object);
        write_text(writer, "option", explanation->option);
        if (explanation->refusal.reason == REASON_NONE)
            write_raw(writer, "reason", "null");
        else
            write_refusal_fields(writer, &explanation->refusal);
        if (explanation->refusal.reason == REASON_NONE || !explanation->refusal.detail_count)
            write_raw(writer, "detail", "{}");
        write_object_end(writer);
    }
    write_array_end(writer);
}
