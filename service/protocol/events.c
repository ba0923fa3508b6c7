#include "protocol/encode.h"
#include "protocol/info.h"
#include "protocol/pages.h"

/* An object is never split between pages, and this many of the longest ids fit beside its props. */
enum { USERS_TOLD_MAX = 16 };

/* Every writer here is one of these. */
struct teller {
    struct writer writer;
    struct phrasebook *phrasebook; /* Or NULL. */
};

static void write_text_element(struct writer *writer, const void *element) {
    write_text(writer, NULL, *(const char *const *)element);
}

static void write_number_member(struct writer *writer, const void *element) {
    const struct named_number *number = element;
    write_rounded(writer, number->name, number->value);
}

static void write_solid_element(struct writer *writer, const void *element) {
    write_object(writer, NULL);
    write_body_fields(writer, element);
    write_object_end(writer);
}

static void write_object_element(struct writer *writer, const void *element) {
    struct object_info object = *(const struct object_info *)element;
    write_object(writer, NULL);
    if (object.users.count > USERS_TOLD_MAX) {
        write_integer(writer, "user_count", (int64_t)object.users.count);
        object.users.count = USERS_TOLD_MAX;
    }
    write_object_fields(writer, &object);
    write_object_end(writer);
}

static void write_pose(struct writer *writer, const struct pose_info *pose, const char *name) {
    write_object(writer, NULL);
    write_text(writer, "player", pose->player);
    write_optional_text(writer, "name", name);
    write_vec3(writer, "pos", pose->pos);
    write_vec3(writer, "look", pose->look);
    write_object_end(writer);
}

static void write_pose_element(struct writer *writer, const void *element) {
    write_pose(writer, element, NULL);
}

static void write_joined_element(struct writer *writer, const void *element) {
    const struct pose_info *pose = element;
    write_pose(writer, pose, pose->name ? pose->name : pose->player);
}

static void write_instance_element(struct writer *writer, const void *element) {
    write_instance(writer, NULL, element);
}

static void write_near_afresh(struct writer *writer, const void *element) {
    write_near_object(writer, NULL, element);
}

static void write_near_element(struct writer *writer, const void *element) {
    const struct near_object *near = element;
    struct phrasebook *phrasebook = CONTAINER_OF(writer, struct teller, writer)->phrasebook;
    if (phrasebook)
        phrasebook_write(phrasebook, writer, near->hash, write_near_afresh, near);
    else
        write_near_afresh(writer, near);
}

static void write_choice_element(struct writer *writer, const void *element) {
    const struct choice_info *choice = element;
    write_object(writer, NULL);
    write_text(writer, "id", choice->id);
    write_text(writer, "text", choice->text);
    write_object_end(writer);
}

/* Each of these writes an event's plain fields, and returns its lists. */

#define LISTS(...) ((struct paged_lists){{__VA_ARGS__}})
#define NO_LISTS ((struct paged_lists){0})

static struct paged_lists tell_setting(struct writer *writer, const struct event *event) {
    write_text(writer, "layout", event->setting.layout);
    write_raw(writer, "rules", event->setting.rules);
    return NO_LISTS;
}

static struct paged_lists tell_solids(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("solids", event->solids, write_solid_element));
}

static struct paged_lists tell_objects(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("set", event->objects.set, write_object_element),
                 PAGED("removed", event->objects.removed, write_text_element));
}

static struct paged_lists tell_players(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("joined", event->players.joined, write_joined_element),
                 PAGED("left", event->players.left, write_text_element));
}

static struct paged_lists tell_poses(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("poses", event->poses, write_pose_element));
}

static struct paged_lists tell_left(struct writer *writer, const struct event *event) {
    write_text(writer, "cause", event->left.cause);
    return NO_LISTS;
}

static struct paged_lists tell_inventory(struct writer *writer, const struct event *event) {
    write_slot(writer, "selected", event->inventory.selected);
    write_rounded(writer, "weight_kg", event->inventory.weight_kg);
    return LISTS(PAGED("instances", event->inventory.instances, write_instance_element));
}

static struct paged_lists tell_container(struct writer *writer, const struct event *event) {
    write_text(writer, "object", event->container.object);
    write_text(writer, "place", place_type_names[event->container.type]);
    write_integer(writer, "slots", event->container.slots);
    return LISTS(PAGED("instances", event->container.instances, write_instance_element));
}

static struct paged_lists tell_character(struct writer *writer, const struct event *event) {
    write_numbers(writer, "attributes", event->character.attributes);
    return LISTS(PAGED("tags", event->character.tags, write_text_element),
                 PAGED_MAP("effects", event->character.effects, write_number_member));
}

static struct paged_lists tell_view(struct writer *writer, const struct event *event) {
    write_text(writer, "focus", event->view.focus);
    return LISTS(PAGED("near", event->view.near, write_near_element));
}

static struct paged_lists tell_use(struct writer *writer, const struct event *event) {
    write_use_fields(writer, &event->use);
    return NO_LISTS;
}

static struct paged_lists tell_dialogue(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "object", event->dialogue.object);
    write_text(writer, "node", event->dialogue.node);
    write_text(writer, "text", event->dialogue.text);
    return LISTS(PAGED("choices", event->dialogue.choices, write_choice_element));
}

static struct paged_lists tell_cue(struct writer *writer, const struct event *event) {
    write_text(writer, "name", event->cue.name);
    write_optional_text(writer, "object", event->cue.object);
    write_raw(writer, "data", event->cue.data);
    return NO_LISTS;
}

static struct paged_lists tell_correction(struct writer *writer, const struct event *event) {
    write_vec3(writer, "pos", event->correction.pos);
    write_integer(writer, "epoch", event->correction.epoch);
    return NO_LISTS;
}

static struct paged_lists tell_refusal(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "player", event->player);
    write_text(writer, "request", event->refused.request);
    write_optional_text(writer, "object", event->refused.object);
    write_optional_text(writer, "option", event->refused.option);
    write_refusal_fields(writer, event->refused.refusal);
    return NO_LISTS;
}

static struct paged_lists tell_fault(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "player", event->player);
    write_optional_text(writer, "object", event->fault.object);
    write_optional_text(writer, "option", event->fault.option);
    write_optional_text(writer, "script", event->fault.script);
    if (event->fault.line) write_integer(writer, "line", event->fault.line);
    write_text(writer, "message", event->fault.message);
    return NO_LISTS;
}

static const struct {
    const char *name;
    struct paged_lists (*tell)(struct writer *writer, const struct event *event);
} kinds[EVENT_TYPE_COUNT] = {
    [EVENT_ROOM] = {"room", tell_setting},
    [EVENT_RULES] = {"rules", tell_setting},
    [EVENT_SOLIDS] = {"solids", tell_solids},
    [EVENT_OBJECTS] = {"objects", tell_objects},
    [EVENT_PLAYERS] = {"players", tell_players},
    [EVENT_POSES] = {"poses", tell_poses},
    [EVENT_LEFT] = {"left", tell_left},
    [EVENT_INVENTORY] = {"inventory", tell_inventory},
    [EVENT_CONTAINER] = {"container", tell_container},
    [EVENT_CHARACTER] = {"character", tell_character},
    [EVENT_VIEW] = {"view", tell_view},
    [EVENT_USE] = {"use", tell_use},
    [EVENT_DIALOGUE] = {"dialogue", tell_dialogue},
    [EVENT_CUE] = {"cue", tell_cue},
    [EVENT_CORRECTION] = {"correction", tell_correction},
    [EVENT_REFUSAL] = {"refusal", tell_refusal},
    [EVENT_FAULT] = {"fault", tell_fault},
};

const char *event_name(enum event_type type) {
    return kinds[type].name;
}

static struct paged_lists tell(struct writer *writer, const struct event *event, bool name_player) {
    write_text(writer, "type", kinds[event->type].name);
    write_optional_text(writer, "room", event->room);
    if (name_player) write_optional_text(writer, "for_player", event->player);
    return kinds[event->type].tell(writer, event);
}

void write_event_fields(struct writer *writer, const struct event *event, bool name_player) {
    struct teller teller = {*writer};
    write_lists(&teller.writer, tell(&teller.writer, event, name_player));
    *writer = teller.writer;
}

void encode_event(struct buffer *out, const struct event *event, bool name_player,
                  struct phrasebook *phrasebook) {
    struct teller teller = {{.out = out}, phrasebook};
    size_t start = out->size;
    write_object(&teller.writer, NULL);
    write_pages(&teller.writer, start, tell(&teller.writer, event, name_player));
}
