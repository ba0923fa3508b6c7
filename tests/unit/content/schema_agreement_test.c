/* Holds the compiler's tables and defaults against schema/content.schema.json. */
#include "base/text.h"
#include "content/compile/fields.h"
#include "content/snippet.h"
#include "unit/content/packs.h"
#include "json/schema.h"

static const cJSON *definition_named(const char *name) {
    const cJSON *found =
        json_get(json_get(schema_source(schema_find("content.schema.json")), "$defs"), name);
    assert_non_null(found);
    return found;
}

static const cJSON *property_of(const char *definition, const char *name) {
    return json_get(json_get(definition_named(definition), "properties"), name);
}

/* The `type` of a union's branch, or NULL past the last. */
static const char *branch_type(const char *definition, int index) {
    const cJSON *branch =
        cJSON_GetArrayItem(json_get(definition_named(definition), "oneOf"), index);
    if (!branch) return NULL;
    return json_text(property_of(strrchr(json_text(branch, "$ref", ""), '/') + 1, "type"), "const",
                     "");
}

TEST(the_tables_have_the_schema_s_rows) {
    for (int type = 0; type < CONDITION_TYPE_COUNT; type++)
        assert_string_equal(condition_type_name(type), branch_type("condition", type));
    assert_null(branch_type("condition", CONDITION_TYPE_COUNT));
    for (int type = 0; type < ACTION_TYPE_COUNT; type++)
        assert_string_equal(action_type_name(type), branch_type("action", type));
    assert_null(branch_type("action", ACTION_TYPE_COUNT));
    for (int type = 0; type < PLACE_TYPE_COUNT; type++)
        assert_true(text_index(place_type_names, PLACE_TYPE_COUNT, branch_type("place", type)) >=
                    0);
    assert_null(branch_type("place", PLACE_TYPE_COUNT));
}

static bool has_word(const char *words, const char *word) {
    char padded[256], wanted[80];
    text_format(padded, sizeof padded, " %s ", words);
    text_format(wanted, sizeof wanted, " %s ", word);
    return strstr(padded, wanted);
}

/* A keyword of a property, or of what it refers to, or of its alternative that is not a param. */
static const cJSON *keyword_of(const cJSON *property, const char *keyword) {
    if (!property || json_get(property, keyword)) return json_get(property, keyword);
    const char *reference = json_text(property, "$ref", NULL);
    if (!reference) return keyword_of(json_first(json_get(property, "anyOf")), keyword);
    char whole[160];
    text_format(whole, sizeof whole, "content.schema.json%s", reference);
    return keyword_of(schema_source(schema_find(whole)), keyword);
}

static bool reads_rightly(const struct field *field, const cJSON *property) {
    static const char *const json_types[] = {
        [PARSE_FLAG] = "boolean",     [PARSE_INT] = "integer",  [PARSE_INT64] = "integer",
        [PARSE_NUMBER] = "number",    [PARSE_VECTOR] = "array", [PARSE_TEXT] = "string",
        [PARSE_TEXTS] = "array",      [PARSE_WORD] = "string",  [PARSE_OBJECT] = "string",
        [PARSE_DEFINITION] = "string"};
    const cJSON *last = cJSON_GetArrayItem(keyword_of(property, "anyOf"),
                                           cJSON_GetArraySize(keyword_of(property, "anyOf")) - 1);
    bool takes_value = text_equal(json_text(last, "$ref", NULL), "#/$defs/value");
    if (takes_value || field->kind == PARSE_VALUE) return takes_value && field->kind == PARSE_VALUE;
    const char *names = cJSON_GetStringValue(keyword_of(property, "x-ref"));
    if (field->kind == PARSE_DEFINITION && !text_equal(names, collection_names[field->collection]))
        return false;
    if (field->kind == PARSE_INT &&
        !(cJSON_GetNumberValue(keyword_of(property, "maximum")) <= INT32_MAX))
        return false;
    JSON_EACH(word, field->kind == PARSE_WORD ? keyword_of(property, "enum") : NULL)
        if (!text_listed(field->words, word->valuestring)) return false;
    /* The compiler looks for a default only on the property itself. */
    return (field->kind == PARSE_OBJECT) == text_equal(names, "object") &&
           keyword_of(property, "default") == json_get(property, "default") &&
           text_equal(cJSON_GetStringValue(keyword_of(property, "type")), json_types[field->kind]);
}

static void assert_fields_agree(const struct typed_fields *type, const char *shared) {
    assert_non_null(schema_find(type->schema));
    const cJSON *properties = json_get(schema_source(schema_find(type->schema)), "properties");
    JSON_EACH(property, properties) {
        bool read = text_equal(property->string, "type") || property_of(shared, property->string);
        EACH(const struct field, field, type->fields)
            read |= has_word(field->key, property->string);
        if (!read) fail_msg("The row of %s does not read %s", type->name, property->string);
    }
    EACH(const struct field, field, type->fields)
        if (field->kind != PARSE_CUSTOM && !reads_rightly(field, json_get(properties, field->key)))
            fail_msg("The row of %s reads %s otherwise than the schema has it", type->name,
                     field->key);
}

TEST(the_rows_read_every_field_of_the_schema) {
    for (int type = 0; type < CONDITION_TYPE_COUNT; type++)
        assert_fields_agree(&condition_fields[type], "condition_fields");
    for (int type = 0; type < ACTION_TYPE_COUNT; type++)
        assert_fields_agree(&action_fields[type], "action_fields");
}

/* The admin and the reference take a list of what can be archived to be a collection. */
TEST(the_collections_are_the_schema_s) {
    int count = 0;
    JSON_EACH(list, json_get(schema_source(schema_find("content.schema.json")), "properties")) {
        const cJSON *definition = json_get(list, "items");
        if (!json_get(keyword_of(definition, "properties"), "archived")) continue;
        int collection = text_index(collection_names, COLLECTION_COUNT, list->string);
        if (collection < 0) fail_msg("COLLECTIONS has no row for %s", list->string);
        assert_string_equal(strrchr(json_text(definition, "$ref", "/"), '/') + 1,
                            collection_nouns[collection]);
        count++;
    }
    assert_int_equal(count, COLLECTION_COUNT);
}

/* Sets one rule, and finds it again in what players are sent. */
static void assert_rule_takes(const char *parent, const char *name, const cJSON *value) {
    cJSON *pack = quoted_json("{'format':1,'rules':{'interactor':{}}}"),
          *rules = json_get(pack, "rules");
    cJSON_AddItemToObject(parent ? json_get(rules, parent) : rules, name,
                          cJSON_Duplicate(value, true));
    struct catalogue *catalogue = compile_sound_pack(pack);
    cJSON *sent = quoted_json("%s", catalogue->rules.json);
    if (!cJSON_Compare(json_get(parent ? json_get(sent, parent) : sent, name), value, true))
        fail_msg("The rule %s is lost", name);
    cJSON_Delete(sent);
    catalogue_free(catalogue);
}

static void assert_rules_take(const char *parent, const char *definition) {
    JSON_EACH(rule, json_get(definition_named(definition), "properties")) {
        if (!json_get(rule, "default")) continue;
        assert_rule_takes(parent, rule->string, json_get(rule, "default"));
        if (json_get(rule, "maximum"))
            assert_rule_takes(parent, rule->string, json_get(rule, "maximum"));
        JSON_EACH(word, json_get(rule, "enum")) assert_rule_takes(parent, rule->string, word);
    }
}

TEST(every_rule_and_each_of_its_words_is_read) {
    assert_rules_take(NULL, "rules");
    assert_rules_take("interactor", "interactor");
}

static void assert_default(const char *definition, const char *name, double actual) {
    const cJSON *stated = json_get(property_of(definition, name), "default");
    assert_non_null(stated);
    if (actual != (cJSON_IsBool(stated) ? cJSON_IsTrue(stated) : stated->valuedouble))
        fail_msg("The default of %s.%s is really %g", definition, name, actual);
}

static const char *default_text(const char *definition, const char *name) {
    return json_text(property_of(definition, name), "default", "");
}

TEST(the_defaults_are_those_stated) {
    struct catalogue *catalogue = compile_sound_pack(quoted_json(
        "{'format':1,'items':[{'id':'i','use':{}}],"
        " 'interactables':[{'id':'x','sides':[{'id':'s'}],'options':[{'id':'o',"
        "   "
        "'usable':[{'type':'has_item','item':'i'}],'actions':[{'type':'give','item':'i'},{'type':'"
        "take','item':'i'}]}]}],"
        " 'layouts':[{'id':'l','objects':[{'id':'x','interactable':'x','pos':[0,0,0]}]}]}"));
    const struct item *item = catalogue_item(catalogue, "i");
    assert_string_equal(item->type, default_text("item", "type"));
    assert_string_equal(item->ground->interactable->id, default_text("ground", "interactable"));
    assert_default("item", "stack", item->stack);
    assert_default("item", "charges", item->charges);
    assert_default("item_use", "consumed", item->use->consumed);

    const struct layout *layout = catalogue_layout(catalogue, "l");
    assert_default("layout", "on_demand", layout->on_demand);
    assert_default("layout", "entry", layout->entry);
    assert_default("layout", "expire_ms", layout->expire_ms);
    assert_default("layout", "max_players", layout->max_players);
    assert_default("placed", "enabled", layout->objects.at[0].enabled);

    const struct interactable *interactable = layout->objects.at[0].interactable;
    assert_default("interactable", "exclusive", interactable->exclusive);
    assert_default("side", "arc_deg", interactable->sides.at[0].arc_deg);

    const struct option *option = &interactable->options.at[0];
    assert_string_equal(input_names[option->input], default_text("option", "input"));
    unsigned stated = 0;
    JSON_EACH(word, json_get(property_of("option", "cancel_on"), "default"))
        for (unsigned bit = 0; bit < INTERRUPT_COUNT; bit++)
            if (text_equal(word->valuestring, interrupt_names[bit])) stated |= 1u << bit;
    assert_int_equal(option->cancel_on, stated);
    assert_default("condition_fields", "validate", option->usable.at[0].validate);
    assert_default("has_item_condition", "count", option->usable.at[0].count.constant.number);
    assert_default("give_action", "count", option->actions.at[0].count.constant.number);
    assert_default("take_action", "count", option->actions.at[1].count.constant.number);
    catalogue_free(catalogue);
}

TEST(every_field_of_an_action_reaches_the_world) {
    struct catalogue *catalogue = compile_sound_pack(json_file("schema/examples/scripted.json"));
    cJSON *json = quoted_json(
        "[{'type':'give','item':'copper','count':2,'charges':3,'who':'room',"
        "  "
        "'to':{'type':'container','object':'c','slot':4},'overflow':{'type':'ground','pos':[1,2,3]}"
        ","
        "  'when':[{'type':'sight','object':'s','to_height_m':2,'not':true,'validate':false},"
        "          {'type':'compare','var':'v','scope':'player','at_least':1,'below':5}]},"
        " {'type':'move_items','from':{'type':'carried','section':'quick'},'to':{'type':'void'},'"
        "instance':'n','tag':'T'},"
        " {'type':'adjust','var':'v','object':'o','to':-4,'strict':true},"
        " {'type':'cue','name':'c','to':'room','data':[1]},"
        " {'type':'teleport','layout':'checkpoint','spawn':'start','yaw_deg':90},"
        " {'type':'script','script':'toll','params':{'a':1}}]");
    struct problems problems = {0};
    struct snippet *snippet = snippet_compile(catalogue, SNIPPET_ACTIONS, json, &problems);
    cJSON_Delete(json);
    assert_non_null(snippet);
    const struct action *give = snippet->actions.at, *move = give + 1, *adjust = give + 2;
    const struct action *cue = give + 3, *teleport = give + 4, *script = give + 5;
    const struct condition *sight = give->when.at, *compare = sight + 1;
    assert_true(give->count.constant.number == 2 && give->traits.charges.constant.number == 3 &&
                give->who == WHO_ROOM);
    assert_true(give->to.slot == 4 && text_equal(give->to.object, "c"));
    assert_true(give->overflow.given && give->overflow.has_pos && give->overflow.pos.z == 3);
    assert_true(sight->negated && !sight->validate && !sight->has_from_height &&
                sight->to_height_m == 2);
    assert_true(compare->quantity.kind == QUANTITY_PLAYER_VAR &&
                compare->below.constant.number == 5 && !compare->has_equals);
    assert_true(!move->has_count && move->from.slot == NO_SLOT && move->to.type == PLACE_VOID);
    assert_true(text_equal(move->from.section, "quick") &&
                text_equal(move->filter.instance->constant.text, "n") &&
                text_equal(move->filter.tag, "T"));
    assert_true(!adjust->relative && adjust->strict && adjust->amount.constant.number == -4 &&
                text_equal(adjust->quantity.object, "o"));
    assert_true(cue->to_room && text_equal(cue->data, "[1]"));
    assert_true(!teleport->has_pos && teleport->yaw_deg == 90 &&
                text_equal(teleport->spawn, "start"));
    assert_int_equal(json_integer(script->script.params, "a", 0), 1);
    snippet_free(snippet);
    catalogue_free(catalogue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_have_the_schema_s_rows),
        cmocka_unit_test(the_rows_read_every_field_of_the_schema),
        cmocka_unit_test(the_collections_are_the_schema_s),
        cmocka_unit_test(every_rule_and_each_of_its_words_is_read),
        cmocka_unit_test(the_defaults_are_those_stated),
        cmocka_unit_test(every_field_of_an_action_reaches_the_world),
    };
    return cmocka_run_group_tests_name("schema_agreement", tests, NULL, NULL);
}
