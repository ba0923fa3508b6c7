/* Compiles the game's settings: the rules and a layout's changes to them, attributes, sections and
 * encumbrance. */
#include "content/compile/fields.h"

#include <assert.h>

static const char *const movement_names[] = {
    [MOVEMENT_CHECKED] = "checked", [MOVEMENT_TRUSTED] = "trusted", [MOVEMENT_HOST] = "host"};
static const char *const reach_metric_names[] = {[REACH_SHAPE] = "shape", [REACH_FLAT] = "flat"};
static const char *const sight_names[] = {
    [SIGHT_NONE] = "none", [SIGHT_EYE] = "eye", [SIGHT_VIEW] = "view"};

#define FIELDS_OF struct rules
static const field_list rule_fields = FIELD_LIST(
    WORD(validation, validation_names), WORD(movement, movement_names), PLAIN(move_burst_ms),
    PLAIN(hold_drift_m), PLAIN(drop_flight_ms), PLAIN(open_idle_ms), PLAIN(rejoin_ms),
    PLAIN(pose_range_m), PLAIN(object_range_m), PLAIN(ground_expire_ms), PLAIN(builds_per_player));

#undef FIELDS_OF
#define FIELDS_OF struct interactor
static const struct field interactor_rows[] = {
    WORD(detection, detection_names),
    WORD(tracking, tracking_names),
    PLAIN(near_m),
    PLAIN(eye_height_m),
    PLAIN(reach_m),
    PLAIN(reach_tolerance_m),
    WORD(reach_metric, reach_metric_names),
    PLAIN(facing_deg),
    WORD(sight, sight_names),
    PLAIN(focus_half_angle_deg),
    PLAIN(aim_radius_m),
    PLAIN(required_tags),
    PLAIN(blocked_tags),
    PLAIN(approach_radius_m),
    PLAIN(approach_angle_deg),
    PLAIN(approach_stall_ms),
    PLAIN(approach_timeout_ms),
};
static const field_list interactor_fields = {interactor_rows, COUNT_OF(interactor_rows)};

struct interactor_overrides {
    struct interactor values;
    bool given[COUNT_OF(interactor_rows)];
};

static void write_fields(struct writer *writer, field_list fields, const void *settings) {
    EACH(const struct field, field, fields) {
        const void *at = (const char *)settings + field->offset;
        switch (field->kind) {
        case PARSE_NUMBER: write_number(writer, field->key, *(const double *)at); break;
        case PARSE_INT64: write_integer(writer, field->key, *(const int64_t *)at); break;
        case PARSE_TEXTS: write_texts(writer, field->key, *(const text_list *)at); break;
        case PARSE_WORD: write_text(writer, field->key, field->words.at[*(const int *)at]); break;
        default: assert(!"Players cannot be sent a rule of this kind yet.");
        }
    }
}

const struct interactor_overrides *compile_overrides(struct compiler *compiler, const cJSON *json) {
    if (!json) return NULL;
    struct interactor_overrides *overrides =
        ARENA_NEW(compiler->arena, struct interactor_overrides, 1);
    fields_read(compiler, interactor_fields, NULL, json, &overrides->values);
    for (size_t i = 0; i < interactor_fields.count; i++)
        overrides->given[i] = json_get(json, interactor_rows[i].key);
    return overrides;
}

void interactor_override(struct interactor *interactor,
                         const struct interactor_overrides *overrides) {
    for (size_t i = 0; overrides && i < interactor_fields.count; i++) {
        const struct field *field = &interactor_rows[i];
        if (overrides->given[i])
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
        if (attribute->ledger) write_bool(writer, "ledger", true);
        if (attribute->ledger && !attribute->tradable) write_bool(writer, "tradable", false);
        write_object_end(writer);
    }
    write_object_end(writer);
    write_sections(writer, catalogue->sections);
    write_integer(writer, "stash_slots", catalogue->stash.slots);
    write_integer(writer, "mail_slots", catalogue->mail.sections.at->slots);
    if (json_first(json_get(json_get(catalogue->pack, "rules"), "options")))
        write_bool(writer, "has_options", true);
}

static struct rules overlay(struct compiler *compiler, struct rules rules, const cJSON *json) {
    fields_read(compiler, rule_fields, NULL, json, &rules);
    fields_read(compiler, interactor_fields, NULL, json_get(json, "interactor"), &rules.interactor);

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
    return json_get(rules, key) ? json_get(rules, key)
                                : compile_default(CONTENT_SCHEMA("rules"), key);
}

static const char *const essential[] = {"speed", "max_carry_kg"};

static void check_currency(struct compiler *compiler, const cJSON *json) {
    if (text_index(essential, COUNT_OF(essential), json->string) >= 0)
        compiler_fault(compiler, json_get(json, "ledger"), "\"%s\" cannot be a currency.",
                       json->string);
    JSON_EACH(member, json)
        if (cJSON_IsNumber(member) && member->valuedouble != floor(member->valuedouble))
            compiler_fault(compiler, member, "A currency is a whole number.");
}

static struct attribute compile_attribute(struct compiler *compiler, const cJSON *json) {
    bool ledger = json_bool(json, "ledger", false);
    if (ledger) check_currency(compiler, json);
    struct attribute attribute = {.id = json->string,
                                  .ledger = ledger,
                                  .tradable = ledger && json_bool(json, "tradable", true),
                                  .min = json_number(json, "min", ledger ? 0 : -INFINITY),
                                  .max = json_number(json, "max", INFINITY),
                                  .damage = json_bool(json, "damage", false)};
    const cJSON *usual =
        json_get(compile_default(CONTENT_SCHEMA("rules"), "attributes"), attribute.id);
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
    size_t count = 0, most = (size_t)cJSON_GetArraySize(json) + COUNT_OF(essential);
    struct attribute *attributes = ARENA_NEW(compiler->arena, struct attribute, most);
    JSON_EACH(member, json) attributes[count++] = compile_attribute(compiler, member);
    for (size_t i = 0; i < COUNT_OF(essential); i++)
        if (!json_get(json, essential[i]))
            attributes[count++] = compile_attribute(
                compiler,
                json_get(compile_default(CONTENT_SCHEMA("rules"), "attributes"), essential[i]));
    catalogue->attributes.at = attributes;
    catalogue->attributes.count = count;
    catalogue->speed = catalogue_attribute(catalogue, "speed");
    catalogue->max_carry_kg = catalogue_attribute(catalogue, "max_carry_kg");
}

static struct encumbrance_tier compile_tier(struct compiler *compiler, const cJSON *json) {
    return (struct encumbrance_tier){
        json_number(json, "above_pct", 0), json_number(json, "every_pct", 0),
        compiler_find(compiler, COLLECTION_EFFECTS, json_get(json, "effect"), ARCHIVED_REFUSED)};
}

static section_list default_sections(struct compiler *compiler) {
    cJSON *rules = compiler_own(compiler, cJSON_CreateObject());
    cJSON_AddItemReferenceToObject(rules, "sections",
                                   (cJSON *)compile_default(CONTENT_SCHEMA("rules"), "sections"));
    return compile_sections(compiler, rules);
}

void compile_game_rules(struct compiler *compiler, struct catalogue *catalogue) {
    const cJSON *json = json_get(catalogue->pack, "rules");
    compiler_enter(compiler, (struct json_origin){json, "rules", -1}, false);
    compile_attributes(compiler, catalogue, given_or_default(json, "attributes"));
    catalogue->sections = compile_sections(compiler, json);
    if (!catalogue->sections.count) catalogue->sections = default_sections(compiler);
    catalogue->stash =
        (struct section){.slots = given_or_default(json, "stash_slots")->valueint, .fill = true};
    catalogue->vars = compile_vars(compiler, (var_list){0}, json_get(json, "vars"));
    catalogue->show = compile_texts(compiler, json_get(json, "show"));
    compile_stores(compiler, catalogue, json);

    struct rules defaults = {0};
    fields_read(compiler, rule_fields, CONTENT_SCHEMA("rules"), NULL, &defaults);
    fields_read(compiler, interactor_fields, CONTENT_SCHEMA("interactor"), NULL,
                &defaults.interactor);
    catalogue->rules = overlay(compiler, defaults, json);

    const cJSON *tiers = json_get(catalogue->pack, "encumbrance");
    compiler_enter(compiler, (struct json_origin){tiers, "encumbrance", -1}, false);
    COMPILE_ALL(compiler, catalogue->encumbrance, tiers, compile_tier);
}

void compile_rules_wiring(struct compiler *compiler, struct catalogue *catalogue) {
    const cJSON *rules = json_get(catalogue->pack, "rules");
    compiler_enter(compiler, (struct json_origin){rules, "rules", -1}, false);
    compile_section_behaviour(compiler, catalogue->sections, rules);
    JSON_EACH(json, json_get(rules, "attributes")) {
        struct attribute *attribute = (void *)catalogue_attribute(catalogue, json->string);
        attribute->on = compile_wiring(compiler, json_get(json, "on"));
        if (attribute->on.count && !isfinite(attribute->min))
            compiler_fault(compiler, json_get(json, "on"), "With no \"min\", this never fires.");
    }
    compile_store_behaviour(compiler, catalogue, rules);
    catalogue->player_object =
        compile_player_object(compiler, json_get(rules, "player_interactable"));
    compiler->scope.no_self = true;
    catalogue->own_options.options = compile_options(compiler, json_get(rules, "options"));
}
