#include "protocol/info.h"

#include "base/text.h"

void write_refusal_fields(struct writer *writer, const struct refusal *refusal) {
    write_text(writer, "reason", reason_names[refusal->reason]);
    write_text(writer, "message", refusal->message);
    if (*refusal->reason_tag) write_text(writer, "reason_tag", refusal->reason_tag);
    write_refusal_detail(writer, refusal);
}

void write_refusal_detail(struct writer *writer, const struct refusal *refusal) {
    if (!refusal->detail_count) return;
    write_object(writer, "detail");
    for (size_t i = 0; i < refusal->detail_count; i++) {
        const struct detail *detail = &refusal->details[i];
        if (detail->is_text)
            write_text(writer, detail->key, detail->text);
        else
            write_rounded(writer, detail->key, detail->number);
    }
    write_object_end(writer);
}

void write_problems(struct writer *writer, const char *key, const struct problems *problems) {
    write_array(writer, key);
    EACH(const struct problem, problem, problems->kept) {
        write_object(writer, NULL);
        write_text(writer, "path", problem->path);
        write_text(writer, "message", problem->message);
        write_object_end(writer);
    }
    write_array_end(writer);
}

void write_numbers(struct writer *writer, const char *key, number_list numbers) {
    write_object(writer, key);
    EACH(const struct named_number, number, numbers)
        write_rounded(writer, number->name, number->value);
    write_object_end(writer);
}

void write_slot(struct writer *writer, const char *key, int slot) {
    if (slot == NO_SLOT)
        write_raw(writer, key, "null");
    else
        write_integer(writer, key, slot);
}

void write_location_fields(struct writer *writer, const struct location *location) {
    write_object(writer, "place");
    write_text(writer, "type", place_type_names[location->type]);
    write_optional_text(writer, "section", location->section);
    write_optional_text(writer, "object", location->object);
    write_optional_text(writer, "instance", location->instance);
    if (location->slot != NO_SLOT) write_integer(writer, "slot", location->slot);
    write_object_end(writer);
}

void write_instance_fields(struct writer *writer, const struct instance_record *instance) {
    write_text(writer, "id", instance->id);
    write_text(writer, "item", instance->item);
    write_integer(writer, "count", instance->count);
#define WRITE_TRAIT(type, name)                                                                    \
    _Generic((type)0, int : write_integer, bool : write_bool)(writer, #name, instance->traits.name);
    TRAITS(WRITE_TRAIT)
    if (instance->traits.vars.count) write_vars(writer, "vars", instance->traits.vars);
    if (instance->spoils_ms) write_integer(writer, "spoils_ms", instance->spoils_ms);
    write_location_fields(writer, &instance->location);
}

void write_instance(struct writer *writer, const char *key, const struct instance_info *instance,
                    bool secrets) {
    struct instance_record told = instance->record;
    if (!secrets) told.traits.vars.count = instance->shown_count;
    write_object(writer, key);
    write_instance_fields(writer, &told);
    write_object_end(writer);
}

void write_instances(struct writer *writer, instance_list instances, bool secrets) {
    EACH(const struct instance_info, instance, instances)
        write_instance(writer, NULL, instance, secrets);
}

void write_body_fields(struct writer *writer, const struct body *body) {
    write_vec3(writer, "pos", body->frame.pos);
    write_rounded(writer, "yaw_deg", body->frame.yaw_deg);
    if (body->shape.kind == SHAPE_NONE) return;
    write_object(writer, "shape");
    if (body->shape.kind == SHAPE_BOX)
        write_vec3(writer, "box", body->shape.size);
    else
        write_rounded(writer, "sphere", body->shape.size.x / 2);
    write_object_end(writer);
}

void write_object_fields(struct writer *writer, const struct object_info *object, bool secrets) {
    write_text(writer, "id", object->id);
    write_text(writer, "interactable", object->interactable);
    write_text(writer, "name", object->name);
    write_optional_text(writer, "player", object->player);
    write_body_fields(writer, &object->body);
    write_text(writer, "state", object->state);
    write_bool(writer, "enabled", object->enabled);
    write_texts(writer, "users", object->users);
    write_raw(writer, "props", object->props ? object->props : "{}");
    if (object->instance) write_instance(writer, "instance", object->instance, secrets);
}

/* An object is never split between pages, and this many of the longest ids fit beside its props. */
enum { USERS_LISTED_MAX = 16 };

/* Among an object's changes, null takes a member away. */
static void write_absent(struct writer *writer, const char *key, unsigned parts) {
    if (parts != PART_ALL) write_raw(writer, key, "null");
}

static void write_changed_fields(struct writer *writer, const struct object_info *object,
                                 unsigned parts, bool secrets) {
    write_text(writer, "id", object->id);
    /* A player's object moves with no event of its own, so any event brings it up to date. */
    if (parts & PART_POSE || object->player) {
        write_vec3(writer, "pos", object->body.frame.pos);
        write_rounded(writer, "yaw_deg", object->body.frame.yaw_deg);
    }
    if (parts & PART_STATE) write_text(writer, "state", object->state);
    if (parts & PART_ENABLED) write_bool(writer, "enabled", object->enabled);
    if (parts & PART_USERS) write_texts(writer, "users", object->users);
    if (parts & PART_ITEMS && object->instance)
        write_instance(writer, "instance", object->instance, secrets);
}

void write_object_parts(struct writer *writer, const struct object_info *object, unsigned parts,
                        bool secrets) {
    struct object_info listed = *object;
    listed.users.count = MIN(object->users.count, USERS_LISTED_MAX);
    write_object(writer, NULL);
    if (parts & PART_USERS && object->users.count > USERS_LISTED_MAX)
        write_integer(writer, "user_count", (int64_t)object->users.count);
    else if (parts & PART_USERS)
        write_absent(writer, "user_count", parts);

    if (parts == PART_ALL)
        write_object_fields(writer, &listed, secrets);
    else
        write_changed_fields(writer, &listed, parts, secrets);

    if (parts & PART_VARS && vars_told(object->vars, secrets).count)
        write_vars(writer, "vars", vars_told(object->vars, secrets));
    else if (parts & PART_VARS)
        write_absent(writer, "vars", parts);

    if (parts & PART_ITEMS && object->contents.count) {
        write_array(writer, "contents");
        write_instances(writer, object->contents, secrets);
        write_array_end(writer);
    } else if (parts & PART_ITEMS) {
        write_absent(writer, "contents", parts);
    }
    write_object_end(writer);
}

/* Those of the row's client conditions that are not also `visible` ones. */
static void write_client_usable(struct writer *writer, const struct prompt_row *row) {
    text_list visible = {.at = row->client.at, .count = row->client_visible};
    size_t written = 0;
    EACH(const char *const, name, row->client) {
        if (text_listed(visible, *name)) continue;
        if (!written++) write_array(writer, "client_usable");
        write_text(writer, NULL, *name);
    }
    if (written) write_array_end(writer);
}

void write_row_fields(struct writer *writer, const struct prompt_row *row) {
    write_text(writer, "option", row->option);
    write_optional_text(writer, "object", row->object);
    write_text(writer, "input", input_names[row->input]);
    write_text(writer, "verb", row->verb);
    write_text(writer, "name", row->name);
    write_optional_text(writer, "icon", row->icon);
    write_integer(writer, "duration_ms", row->duration_ms);
    write_bool(writer, "hold", row->hold);
    write_bool(writer, "usable", row->reason == REASON_NONE);
    write_optional_text(writer, "reason", reason_names[row->reason]);
    write_optional_text(writer, "reason_tag", row->reason_tag);
    if (row->client.count) write_texts(writer, "client", row->client);
    write_client_usable(writer, row);
    write_raw(writer, "ask", row->ask);
}

static void write_prompt_rows(struct writer *writer, const struct near_object *near) {
    write_array(writer, "rows");
    EACH(const struct prompt_row, row, near->rows) {
        write_object(writer, NULL);
        write_row_fields(writer, row);
        write_object_end(writer);
    }
    write_array_end(writer);
    if (near->has_menu) write_bool(writer, "menu", true);
}

void write_near_object_fields(struct writer *writer, const void *element) {
    const struct near_object *near = element;
    write_text(writer, "object", near->object);
    write_text(writer, "side", near->side);
    if (!near->is_player) write_vec3(writer, "anchor", near->anchor);
    write_bool(writer, "visible", near->visible);
    write_bool(writer, "usable", near->usable);
    write_optional_text(writer, "reason", reason_names[near->reason]);
    write_prompt_rows(writer, near);
}

void write_prompt(struct writer *writer, const struct near_object *near) {
    write_object(writer, NULL);
    write_text(writer, "object", near->object);
    write_text(writer, "side", near->side);
    write_vec3(writer, "anchor", near->anchor);
    write_prompt_rows(writer, near);
    write_object_end(writer);
}

void write_near_object(struct writer *writer, const void *element) {
    const struct near_object *near = element;
    write_object(writer, NULL);
    write_near_object_fields(writer, near);
    if (near->is_player) write_vec3(writer, "anchor", near->anchor);
    write_object_end(writer);
}

void write_progress_fields(struct writer *writer, enum phase phase, bool committed,
                           const char *cause) {
    write_text(writer, "phase", phase_names[phase]);
    if (phase != PHASE_FINISHED) return;
    write_text(writer, "outcome", committed ? "completed" : "cancelled");
    if (cause && *cause) write_text(writer, "cause", cause);
}

void write_use_fields(struct writer *writer, const struct use_info *use) {
    write_text(writer, "use", use->id);
    write_text(writer, "player", use->player);
    write_optional_text(writer, "object", use->object);
    write_text(writer, "option", use->option);
    write_optional_text(writer, "item", use->item);
    write_progress_fields(writer, use->phase, use->committed, use->cause);
    write_optional_text(writer, "side", use->side);
    if (use->has_spot) {
        write_vec3(writer, "spot", use->spot);
        write_vec3(writer, "spot_look", use->spot_look);
    }
    if (use->duration_ms) {
        write_integer(writer, "duration_ms", use->duration_ms);
        write_integer(writer, "commit_ms", use->commit_ms);
    }
    if (use->channel) write_bool(writer, "channel", true);
    bool over_at_once = use->committed && !use->duration_ms;
    if (use->acting_since_ms && !over_at_once)
        write_integer(writer, "acting_since_ms", use->acting_since_ms);
    write_raw(writer, "payload", use->payload);
}
