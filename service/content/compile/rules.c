#include "base/suggestion.h"
#include "base/text.h"
#include "content/compile/compiler.h"
#include "json/writer.h"

/* One setting: its name in JSON, and its place in a struct. Its default is in the schema. */
struct field {
    const char *name;
    size_t offset, size;
    enum { FIELD_NUMBER, FIELD_MILLISECONDS, FIELD_TAGS, FIELD_WORD } kind;
    text_list words;
};
typedef LIST(const struct field) field_list;

#define AT(type, member) #member, offsetof(struct type, member), sizeof((struct type){0}.member)
#define WORDS(names) .kind = FIELD_WORD, .words = {names, COUNT_OF(names)}

static const char *const movement_names[] = {"checked", "trusted", "host"};
static const char *const reach_metric_names[] = {"shape", "flat"};
static const char *const sight_names[] = {"none", "eye", "view"};

static const struct field rule_rows[] = {
    {AT(rules, validation), WORDS(validation_names)},
    {AT(rules, movement), WORDS(movement_names)},
    {AT(rules, move_burst_ms), .kind = FIELD_MILLISECONDS},
    {AT(rules, hold_drift_m), .kind = FIELD_NUMBER},
    {AT(rules, drop_flight_ms), .kind = FIELD_MILLISECONDS},
    {AT(rules, open_idle_ms), .kind = FIELD_MILLISECONDS},
    {AT(rules, rejoin_ms), .kind = FIELD_MILLISECONDS},
    {AT(rules, pose_range_m), .kind = FIELD_NUMBER},
    {AT(rules, ground_expire_ms), .kind = FIELD_MILLISECONDS},
};

static const struct field interactor_rows[] = {
    {AT(interactor, detection), WORDS(detection_names)},
    {AT(interactor, tracking), WORDS(tracking_names)},
    {AT(interactor, near_m), .kind = FIELD_NUMBER},
    {AT(interactor, eye_height_m), .kind = FIELD_NUMBER},
    {AT(interactor, reach_m), .kind = FIELD_NUMBER},
    {AT(interactor, reach_tolerance_m), .kind = FIELD_NUMBER},
    {AT(interactor, reach_metric), WORDS(reach_metric_names)},
    {AT(interactor, facing_deg), .kind = FIELD_NUMBER},
    {AT(interactor, sight), WORDS(sight_names)},
    {AT(interactor, focus_half_angle_deg), .kind = FIELD_NUMBER},
    {AT(interactor, aim_radius_m), .kind = FIELD_NUMBER},
    {AT(interactor, required_tags), .kind = FIELD_TAGS},
    {AT(interactor, blocked_tags), .kind = FIELD_TAGS},
    {AT(interactor, approach_radius_m), .kind = FIELD_NUMBER},
    {AT(interactor, approach_angle_deg), .kind = FIELD_NUMBER},
    {AT(interactor, approach_stall_ms), .kind = FIELD_MILLISECONDS},
    {AT(interactor, approach_timeout_ms), .kind = FIELD_MILLISECONDS},
};

static const field_list rule_fields = {rule_rows, COUNT_OF(rule_rows)};
static const field_list interactor_fields = {interactor_rows, COUNT_OF(interactor_rows)};

struct interactor_overrides {
    struct interactor values;
    uint32_t given; /* A bit for each of interactor_rows. */
};

static void read_field(struct compiler *compiler, const struct field *field, const cJSON *value,
                       void *settings) {
    void *at = (char *)settings + field->offset;
    switch (field->kind) {
    case FIELD_NUMBER: *(double *)at = value->valuedouble; break;
    case FIELD_MILLISECONDS: *(int64_t *)at = (int64_t)value->valuedouble; break;
    case FIELD_TAGS: *(text_list *)at = compile_texts(compiler, value); break;
    case FIELD_WORD:
        *(int *)at = text_index(field->words.at, field->words.count, value->valuestring);
        break;
    }
}

/* Returns a bit for each field that `json` gives. */
static uint32_t read_fields(struct compiler *compiler, field_list fields, const cJSON *json,
                            void *settings) {
    uint32_t given = 0;
    for (size_t i = 0; i < fields.count; i++) {
        const cJSON *value = json_get(json, fields.at[i].name);
        if (!value) continue;
        read_field(compiler, &fields.at[i], value, settings);
        given |= 1u << i;
    }
    return given;
}

static void read_defaults(struct compiler *compiler, field_list fields, const char *definition,
                          void *settings) {
    EACH(const struct field, field, fields)
        read_field(compiler, field, content_default(definition, field->name), settings);
}

static void write_fields(struct writer *writer, field_list fields, const void *settings) {
    EACH(const struct field, field, fields) {
        const void *at = (const char *)settings + field->offset;
        switch (field->kind) {
        case FIELD_NUMBER: write_number(writer, field->name, *(const double *)at); break;
        case FIELD_MILLISECONDS: write_integer(writer, field->name, *(const int64_t *)at); break;
        case FIELD_TAGS: write_texts(writer, field->name, *(const text_list *)at); break;
        case FIELD_WORD: write_text(writer, field->name, field->words.at[*(const int *)at]); break;
        }
    }
}

const struct interactor_overrides *compile_overrides(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    struct interactor_overrides *overrides =
        ARENA_NEW(compiler->arena, struct interactor_overrides, 1);
    overrides->given = read_fields(compiler, interactor_fields, json, &overrides->values);
    return overrides;
}

void interactor_override(struct interactor *interactor,
                         const struct interactor_overrides *overrides) {
    for (size_t i = 0; overrides && i < interactor_fields.count; i++) {
        const struct field *field = &interactor_rows[i];
        if (overrides->given & 1u << i)
            memcpy((char *)interactor + field->offset,
                   (const char *)&overrides->values + field->offset, field->size);
    }
}

/* Players are sent this, so attributes go without their wiring. */
static void write_inventory_rules(struct writer *writer, const struct catalogue *catalogue) {
    write_object(writer, "attributes");
    EACH(const struct attribute, attribute, catalogue->attributes) {
        write_object(writer, attribute->id);
        write_number(writer, "start", attribute->start);
        if (isfinite(attribute->min)) write_number(writer, "min", attribute->min);
        if (isfinite(attribute->max)) write_number(writer, "max", attribute->max);
        if (attribute->damage) write_bool(writer, "damage", true);
        write_object_end(writer);
    }
    write_object_end(writer);
    write_array(writer, "sections");
    EACH(const struct section, section, catalogue->sections) {
        write_object(writer, NULL);
        write_text(writer, "id", section->id);
        write_integer(writer, "slots", section->slots);
        if (section->accepts.count) write_texts(writer, "accepts", section->accepts);
        write_object_end(writer);
    }
    write_array_end(writer);
    write_integer(writer, "stash_slots", catalogue->stash_slots);
}

static struct rules overlay(struct compiler *compiler, struct rules rules, const cJSON *json) {
    read_fields(compiler, rule_fields, json, &rules);
    read_fields(compiler, interactor_fields, json_get(json, "interactor"), &rules.interactor);

    struct buffer text = {0};
    struct writer writer = {.out = &text};
    write_object(&writer, NULL);
    write_fields(&writer, rule_fields, &rules);
    write_object(&writer, "interactor");
    write_fields(&writer, interactor_fields, &rules.interactor);
    write_object_end(&writer);
    write_inventory_rules(&writer, compiler->catalogue);
    write_object_end(&writer);
    rules.json = arena_text(compiler->arena, buffer_text(&text));
    if (text.size > MESSAGE_BYTES_MAX)
        compiler_fault(compiler, json, "The rules take %zu bytes as JSON; players can be sent %d.",
                       text.size, MESSAGE_BYTES_MAX);
    buffer_free(&text);
    return rules;
}

struct rules compile_layout_rules(struct compiler *compiler, const cJSON *json) {
    return json ? overlay(compiler, compiler->catalogue->rules, json) : compiler->catalogue->rules;
}

static const cJSON *given_or_default(const cJSON *rules, const char *key) {
    return json_get(rules, key) ? json_get(rules, key) : content_default("rules", key);
}

static struct attribute compile_attribute(struct compiler *compiler, const cJSON *json) {
    struct attribute attribute = {.id = json->string,
                                  .min = json_number(json, "min", -INFINITY),
                                  .max = json_number(json, "max", INFINITY),
                                  .damage = json_bool(json, "damage", false)};
    const cJSON *usual = json_get(content_default("rules", "attributes"), attribute.id);
    attribute.start = json_number(
        json, "start", clamp(json_number(usual, "start", 0), attribute.min, attribute.max));
    if (attribute.min > attribute.max)
        compiler_fault(compiler, json_get(json, "min"), "The minimum is above the maximum.");
    else if (attribute.start < attribute.min || attribute.start > attribute.max)
        compiler_fault(compiler, json_get(json, "start"), "The start is outside the limits.");
    return attribute;
}

static void compile_attributes(struct compiler *compiler, struct catalogue *catalogue,
                               const cJSON *json) {
    static const char *const essential[] = {"speed", "max_carry_kg"};
    size_t count = 0, most = (size_t)cJSON_GetArraySize(json) + COUNT_OF(essential);
    struct attribute *attributes = ARENA_NEW(compiler->arena, struct attribute, most);
    JSON_EACH(member, json) attributes[count++] = compile_attribute(compiler, member);
    for (size_t i = 0; i < COUNT_OF(essential); i++)
        if (!json_get(json, essential[i]))
            attributes[count++] = compile_attribute(
                compiler, json_get(content_default("rules", "attributes"), essential[i]));
    catalogue->attributes.at = attributes;
    catalogue->attributes.count = count;
    catalogue->speed = catalogue_attribute(catalogue, "speed");
    catalogue->max_carry_kg = catalogue_attribute(catalogue, "max_carry_kg");
}

static struct section compile_section(struct compiler *compiler, const cJSON *json) {
    return (struct section){json_text(json, "id", NULL), (int)json_integer(json, "slots", 0),
                            compile_texts(compiler, json_get(json, "accepts"))};
}

static struct encumbrance_tier compile_tier(struct compiler *compiler, const cJSON *json) {
    return (struct encumbrance_tier){
        json_number(json, "above_pct", 0), json_number(json, "every_pct", 0),
        compiler_find(compiler, COLLECTION_EFFECTS, json_get(json, "effect"), ARCHIVED_REFUSED)};
}

void compile_game_rules(struct compiler *compiler, struct catalogue *catalogue) {
    const cJSON *json = json_get(catalogue->pack, "rules");
    compiler_enter(compiler, (struct origin){json, "rules", -1}, false);
    compile_attributes(compiler, catalogue, given_or_default(json, "attributes"));
    compiler_check_unique(compiler, json_get(json, "sections"));
    COMPILE_ALL(compiler, catalogue->sections, given_or_default(json, "sections"), compile_section);
    catalogue->stash_slots = given_or_default(json, "stash_slots")->valueint;

    struct rules defaults = {0};
    read_defaults(compiler, rule_fields, "rules", &defaults);
    read_defaults(compiler, interactor_fields, "interactor", &defaults.interactor);
    catalogue->rules = overlay(compiler, defaults, json);

    const cJSON *tiers = json_get(catalogue->pack, "encumbrance");
    compiler_enter(compiler, (struct origin){tiers, "encumbrance", -1}, false);
    COMPILE_ALL(compiler, catalogue->encumbrance, tiers, compile_tier);
}

void compile_attribute_wiring(struct compiler *compiler, struct catalogue *catalogue) {
    const cJSON *rules = json_get(catalogue->pack, "rules");
    compiler_enter(compiler, (struct origin){rules, "rules", -1}, false);
    JSON_EACH(json, json_get(rules, "attributes")) {
        struct attribute *attribute = (void *)catalogue_attribute(catalogue, json->string);
        attribute->on = compile_wiring(compiler, json_get(json, "on"));
        if (attribute->on.count && !isfinite(attribute->min))
            compiler_fault(compiler, json_get(json, "on"), "With no \"min\", this never fires.");
    }
}

const struct attribute *catalogue_attribute(const struct catalogue *catalogue, const char *id) {
    EACH(const struct attribute, attribute, catalogue->attributes)
        if (text_equal(attribute->id, id)) return attribute;
    return NULL;
}

const struct attribute *compiler_find_attribute(struct compiler *compiler, const char *id,
                                                const cJSON *at) {
    const struct attribute *found = catalogue_attribute(compiler->catalogue, id);
    if (found) return found;
    struct suggestion suggestion = {.written = id};
    EACH(const struct attribute, attribute, compiler->catalogue->attributes)
        suggestion_offer(&suggestion, attribute->id);
    compiler_fault(compiler, at, "There is no attribute \"%s\".%s", id,
                   suggestion_sentence(&suggestion));
    return NULL;
}
