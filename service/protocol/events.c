/* Each event as a message. */
#include "protocol/encode.h"
#include "protocol/info.h"

/* Every writer here is one of these. */
struct event_writer {
    struct writer writer;
    struct json_cache *json_cache; /* Or NULL. */
    bool for_host;
    bool compact; /* It adds handles, and leaves out what the hearer has. */
};

static bool tells_secrets(struct writer *writer) {
    return CONTAINER_OF(writer, struct event_writer, writer)->for_host;
}

static bool is_compact(struct writer *writer) {
    return CONTAINER_OF(writer, struct event_writer, writer)->compact;
}

static void write_var_member(struct writer *writer, const void *element) {
    const struct var *var = element;
    write_scalar(writer, var->name, var->value);
}

static void write_removed_element(struct writer *writer, const void *element) {
    write_text(writer, NULL, ((const struct removal *)element)->object);
}

static void write_cause_member(struct writer *writer, const void *element) {
    const struct removal *removal = element;
    write_text(writer, removal->object, removal->cause);
}

static void write_text_element(struct writer *writer, const void *element) {
    write_text(writer, NULL, *(const char *const *)element);
}

static void write_number_member(struct writer *writer, const void *element) {
    const struct named_number *number = element;
    write_rounded(writer, number->name, number->value);
}

static void write_solid_element(struct writer *writer, const void *element) {
    const struct solid *solid = element;
    write_object(writer, NULL);
    write_body_fields(writer, &solid->body);
    if (solid->blocks_movement != solid->blocks_sight)
        write_raw(writer, "blocks", solid->blocks_movement ? "[\"movement\"]" : "[\"sight\"]");
    write_object_end(writer);
}

static void write_object_element(struct writer *writer, const void *element) {
    const struct object_info *object = element;
    bool secrets = tells_secrets(writer);
    unsigned parts = object->changed.shown | (secrets ? object->changed.secret : 0);
    write_object_parts(writer, object, parts && is_compact(writer) ? parts : PART_ALL, secrets);
}

static void write_pose_element(struct writer *writer, const void *element) {
    const struct pose_info *pose = element;
    write_object(writer, NULL);
    write_text(writer, "player", pose->player);
    write_vec3(writer, "pos", pose->pos);
    write_vec3(writer, "look", pose->look);
    write_object_end(writer);
}

static void write_joined_element(struct writer *writer, const void *element) {
    const struct pose_info *pose = element;
    write_object(writer, NULL);
    write_text(writer, "player", pose->player);
    write_text(writer, "name", pose->name ? pose->name : pose->player);
    write_vec3(writer, "pos", pose->pos);
    write_vec3(writer, "look", pose->look);
    if (is_compact(writer)) write_integer(writer, "handle", pose->number);
    write_object_end(writer);
}

static void write_instance_element(struct writer *writer, const void *element) {
    write_instance(writer, NULL, element, tells_secrets(writer));
}

static void write_near_element(struct writer *writer, const void *element) {
    const struct near_object *near = element;
    struct json_cache *json_cache = CONTAINER_OF(writer, struct event_writer, writer)->json_cache;
    if (!json_cache) {
        write_near_object(writer, near);
    } else if (!near->is_player) {
        json_cache_write(json_cache, writer, near->hash, write_near_object, near);
    } else {
        write_object(writer, NULL);
        json_cache_write(json_cache, writer, near->hash, write_near_object_fields, near);
        write_vec3(writer, "anchor", near->anchor);
        write_object_end(writer);
    }
}

static void write_choice_element(struct writer *writer, const void *element) {
    const struct choice_info *choice = element;
    write_object(writer, NULL);
    write_text(writer, "id", choice->id);
    write_text(writer, "text", choice->text);
    write_raw(writer, "ask", choice->ask);
    write_object_end(writer);
}

static void write_portions(struct writer *writer, const char *key, portion_list portions) {
    write_array(writer, key);
    EACH(const struct portion, portion, portions) {
        write_object(writer, NULL);
        write_text(writer, portion->kind, portion->name);
        write_rounded(writer, "count", portion->count);
        write_object_end(writer);
    }
    write_array_end(writer);
}

static void write_menu_row_element(struct writer *writer, const void *element) {
    const struct menu_row *row = element;
    write_object(writer, NULL);
    write_row_fields(writer, &row->row);
    if (row->refusal) {
        write_text(writer, "message", row->refusal->message);
        write_refusal_detail(writer, row->refusal);
    }
    write_portions(writer, "takes", row->takes);
    write_portions(writer, "gives", row->gives);
    write_object_end(writer);
}

static void open_trade_side(struct writer *writer, const char *key,
                            const struct trade_side_info *side) {
    write_object(writer, key);
    write_numbers(writer, "amounts", side->amounts);
    write_bool(writer, "accepted", side->accepted);
}

static void open_mine(struct writer *writer, const void *side) {
    open_trade_side(writer, "mine", side);
}

static void open_theirs(struct writer *writer, const void *side) {
    open_trade_side(writer, "theirs", side);
}

static struct paged_list trade_items(const struct trade_side_info *side,
                                     void (*open)(struct writer *writer, const void *side)) {
    struct paged_list list = PAGED("items", side->items, write_instance_element);
    list.open_parent = open;
    list.parent = side;
    return list;
}

/* Each of these writes an event's plain fields, and returns its lists. */

#define LISTS(...) ((struct paged_lists){{__VA_ARGS__}})
#define NO_LISTS ((struct paged_lists){0})

static struct paged_lists write_setting_event(struct writer *writer, const struct event *event) {
    if (event->type == EVENT_ROOM && is_compact(writer))
        write_integer(writer, "handle", tells_secrets(writer) ? event->room_number : 0);
    write_text(writer, "layout", event->setting.layout);
    write_raw(writer, "rules", event->setting.rules);
    return NO_LISTS;
}

static struct paged_lists write_solids_event(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("solids", event->solids, write_solid_element));
}

static struct paged_lists write_objects_event(struct writer *writer, const struct event *event) {
    if (event->by_range) write_bool(writer, "by_range", true);
    return LISTS(PAGED("set", event->objects.set, write_object_element),
                 PAGED("removed", event->objects.removed, write_removed_element),
                 PAGED_MAP(event->objects.removed.count ? "causes" : NULL, event->objects.removed,
                           write_cause_member));
}

static struct paged_lists write_players_event(struct writer *writer, const struct event *event) {
    if (event->by_range) write_bool(writer, "by_range", true);
    return LISTS(PAGED("joined", event->players.joined, write_joined_element),
                 PAGED("left", event->players.left, write_text_element));
}

static struct paged_lists write_poses_event(struct writer *writer, const struct event *event) {
    (void)writer;
    return LISTS(PAGED("poses", event->poses, write_pose_element));
}

static struct paged_lists write_left_event(struct writer *writer, const struct event *event) {
    write_text(writer, "cause", leave_cause_names[event->left.cause]);
    return NO_LISTS;
}

static struct paged_lists write_inventory_event(struct writer *writer, const struct event *event) {
    write_slot(writer, "selected", event->inventory.selected);
    write_rounded(writer, "weight_kg", event->inventory.weight_kg);
    return LISTS(PAGED("instances", event->inventory.instances, write_instance_element));
}

static struct paged_lists write_container_event(struct writer *writer, const struct event *event) {
    const struct container_info *info = &event->container.info;
    section_list sections = {info->sections, info->section_count};
    write_optional_text(writer, "object", event->container.object);
    write_text(writer, "place", place_type_names[info->type]);
    write_optional_text(writer, "player", info->player);
    write_integer(writer, "slots", sections_slot_count(sections));
    struct paged_lists lists = LISTS(PAGED("instances", info->instances, write_instance_element));
    struct paged_list *next = &lists.at[1];
    if (sections_are_named(sections))
        *next++ = (struct paged_list)PAGED("sections", sections, write_section);
    if (info->type == PLACE_MAIL)
        *next = (struct paged_list)PAGED_MAP("senders", info->senders, write_var_member);
    if (info->type != PLACE_STORE) return lists;

    struct store_name name = store_name_of(info->address);
    write_text(writer, "store", name.kind);
    write_text(writer, "key", name.key);
    var_list vars = vars_told(info->vars, tells_secrets(writer));
    *next = (struct paged_list)PAGED_MAP("vars", vars, write_var_member);
    return lists;
}

static struct paged_lists write_character_event(struct writer *writer, const struct event *event) {
    write_numbers(writer, "attributes", event->character.attributes);
    if (event->character.max.count) write_numbers(writer, "max", event->character.max);
    var_list vars = vars_told(event->character.vars, tells_secrets(writer));
    return LISTS(PAGED("tags", event->character.tags, write_text_element),
                 PAGED_MAP("effects", event->character.effects, write_number_member),
                 PAGED_MAP(vars.count ? "vars" : NULL, vars, write_var_member));
}

static struct paged_lists write_appearance_event(struct writer *writer, const struct event *event) {
    write_text(writer, "player", event->appearance.player);
    write_slot(writer, "selected", event->appearance.selected);
    return LISTS(PAGED("instances", event->appearance.instances, write_instance_element),
                 PAGED_MAP("effects", event->appearance.effects, write_number_member));
}

static struct paged_lists write_vars_event(struct writer *writer, const struct event *event) {
    var_list vars = vars_told(event->vars, tells_secrets(writer));
    return LISTS(PAGED_MAP("vars", vars, write_var_member));
}

static struct paged_lists write_view_event(struct writer *writer, const struct event *event) {
    write_text(writer, "focus", event->view.focus);
    return LISTS(PAGED("near", event->view.near, write_near_element));
}

static struct paged_lists write_use_event(struct writer *writer, const struct event *event) {
    write_use_fields(writer, &event->use);
    return NO_LISTS;
}

static struct paged_lists write_dialogue_event(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "object", event->dialogue.object);
    write_text(writer, "node", event->dialogue.node);
    write_text(writer, "text", event->dialogue.text);
    return LISTS(PAGED("choices", event->dialogue.choices, write_choice_element));
}

static struct paged_lists write_menu_event(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "object", event->menu.object);
    return LISTS(PAGED("rows", event->menu.rows, write_menu_row_element));
}

static struct paged_lists write_menu_closed_event(struct writer *writer,
                                                  const struct event *event) {
    write_optional_text(writer, "object", event->menu.object);
    write_text(writer, "cause", event->menu.cause);
    return NO_LISTS;
}

static struct paged_lists write_trade_event(struct writer *writer, const struct event *event) {
    const struct trade_info *trade = event->trade;
    write_text(writer, "with", trade->with);
    write_integer(writer, "version", trade->version);
    if (trade->finished)
        write_text(writer, "outcome", trade->completed ? "completed" : "cancelled");
    write_optional_text(writer, "cause", trade->cause);
    return LISTS(trade_items(&trade->mine, open_mine), trade_items(&trade->theirs, open_theirs));
}

static struct paged_lists write_cue_event(struct writer *writer, const struct event *event) {
    write_text(writer, "name", event->cue.name);
    write_optional_text(writer, "object", event->cue.object);
    write_raw(writer, "data", event->cue.data);
    return NO_LISTS;
}

static struct paged_lists write_correction_event(struct writer *writer, const struct event *event) {
    write_vec3(writer, "pos", event->correction.pos);
    write_integer(writer, "epoch", event->correction.epoch);
    return NO_LISTS;
}

static struct paged_lists write_refusal_event(struct writer *writer, const struct event *event) {
    write_optional_text(writer, "player", event->player);
    write_text(writer, "request", event->refused.request);
    write_optional_text(writer, "object", event->refused.object);
    write_optional_text(writer, "option", event->refused.option);
    write_refusal_fields(writer, event->refused.refusal);
    return NO_LISTS;
}

static struct paged_lists write_fault_event(struct writer *writer, const struct event *event) {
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
    struct paged_lists (*write_head)(struct writer *writer, const struct event *event);
} kinds[EVENT_TYPE_COUNT] = {
    [EVENT_ROOM] = {"room", write_setting_event},
    [EVENT_RULES] = {"rules", write_setting_event},
    [EVENT_SOLIDS] = {"solids", write_solids_event},
    [EVENT_OBJECTS] = {"objects", write_objects_event},
    [EVENT_PLAYERS] = {"players", write_players_event},
    [EVENT_POSES] = {"poses", write_poses_event},
    [EVENT_LEFT] = {"left", write_left_event},
    [EVENT_INVENTORY] = {"inventory", write_inventory_event},
    [EVENT_CONTAINER] = {"container", write_container_event},
    [EVENT_CHARACTER] = {"character", write_character_event},
    [EVENT_APPEARANCE] = {"appearance", write_appearance_event},
    [EVENT_VARS] = {"vars", write_vars_event},
    [EVENT_VIEW] = {"view", write_view_event},
    [EVENT_USE] = {"use", write_use_event},
    [EVENT_DIALOGUE] = {"dialogue", write_dialogue_event},
    [EVENT_MENU] = {"menu", write_menu_event},
    [EVENT_MENU_CLOSED] = {"menu_closed", write_menu_closed_event},
    [EVENT_TRADE] = {"trade", write_trade_event},
    [EVENT_CUE] = {"cue", write_cue_event},
    [EVENT_CORRECTION] = {"correction", write_correction_event},
    [EVENT_REFUSAL] = {"refusal", write_refusal_event},
    [EVENT_FAULT] = {"fault", write_fault_event},
};

const char *event_name(enum event_type type) {
    return kinds[type].name;
}

static struct paged_lists write_head(struct writer *writer, const struct event *event) {
    write_text(writer, "type", kinds[event->type].name);
    write_optional_text(writer, "room", event->room);
    if (CONTAINER_OF(writer, struct event_writer, writer)->for_host)
        write_optional_text(writer, "for_player", event->player);
    return kinds[event->type].write_head(writer, event);
}

void write_event_fields(struct writer *writer, const struct event *event) {
    struct event_writer outer = {*writer};
    write_lists(&outer.writer, write_head(&outer.writer, event));
    *writer = outer.writer;
}

static void encode(struct event_writer outer, const struct event *event) {
    size_t start = outer.writer.out->size;
    write_object(&outer.writer, NULL);
    struct paged_lists lists = write_head(&outer.writer, event);
    lists.more = event->more;
    lists.at->secrets = outer.for_host;
    if (outer.compact && event->type != EVENT_VIEW) lists.at->repeats = event->repeats;
    write_pages(&outer.writer, start, lists);
}

void encode_event(struct buffer *out, const struct event *event, bool for_host,
                  struct json_cache *json_cache) {
    encode((struct event_writer){{.out = out}, json_cache, for_host}, event);
}

void encode_event_changes(struct buffer *out, const struct event *event, bool for_host) {
    encode((struct event_writer){{.out = out}, .for_host = for_host, .compact = true}, event);
}
