#include "base/assets.h"
#include "unit/content/packs.h"
#include "json/schema.h"

#include <string.h>

#define QUOTE(...) #__VA_ARGS__

// clang-format off
/* These stand in for the files that are built into the program. */
static const char other[] = QUOTE({"$defs": {"a/b": {"type": "boolean"}}});
static const char test[] = QUOTE({"$defs": {
    "thing": {"type": "object", "required": ["id"], "additionalProperties": false, "properties": {
        "id": {"type": "string", "minLength": 1, "maxLength": 3, "pattern": "^[^ ]+$"},
        "count": {"type": "integer", "minimum": 1, "maximum": 9},
        "weight_kg": {"type": ["number", "null"], "exclusiveMinimum": 0},
        "mode": {"enum": ["eye", "view"]},
        "flag": {"$ref": "other.json#/$defs/a~1b"},
        "list": {"type": "array", "maxItems": 2, "uniqueItems": true},
        "map": {"propertyNames": {"maxLength": 1}, "additionalProperties": {"const": 1},
                "minProperties": 1},
        "parts": {"items": {"$ref": "#/$defs/thing"}},
        "both": {"allOf": [{"minimum": 1}, {"maximum": 2}]},
        "shape": {"oneOf": [{"$ref": "#/$defs/ball"},
                            {"properties": {"kind": {"const": "cube"}}, "required": ["side"]}]},
        "size": {"$ref": "#/$defs/size"},
        "template": {"x-params": true, "items": {"$ref": "#/$defs/size"}}}},
    "ball": {"properties": {"kind": {"const": "ball"}, "radius": {"type": "number"}}},
    "size": {"x-unit": "m", "anyOf": [{"type": "number", "minimum": 0}, {"type": "boolean"},
                                      {"x-param": true, "type": "string"}]}
}});
// clang-format on

const struct asset assets[] = {{"schema/other.json", other, sizeof other - 1},
                               {"schema/test.json", test, sizeof test - 1}};
const size_t asset_count = COUNT_OF(assets);

static bool check_thing(const char *fields, struct problems *problems) {
    cJSON *value = quoted_json("{%s}", fields);
    bool fits = schema_check(schema_find("test.json#/$defs/thing"), value, "", problems);
    cJSON_Delete(value);
    return fits;
}

TEST(accepts_what_fits) {
    struct problems problems = {0};
    assert_true(check_thing("'id':'ééé','count':3.0,'weight_kg':null,'mode':'eye','flag':true,"
                            "'list':[[1],[2]],'map':{'a':1},'parts':[{'id':'b'}],'both':2,"
                            "'shape':{'kind':'cube','side':1},'size':false,'template':['$a',1]",
                            &problems));
    assert_int_equal(problems.total, 0);
}

TEST(gives_each_fault_a_path_and_a_cause) {
    static const char *const rows[][3] = {
        {"", "id", "The field \"id\" is required."},
        {"'id':1", "id", "Expected text, not 1."},
        {"'id':''", "id", "Expected at least 1 character, not 0."},
        {"'id':'abcd'", "id", "Expected at most 3 characters, not 4."},
        {"'id':'a b'", "id", "\"a b\" does not match ^[^ ]+$."},
        {"'id':'a','count':0.5", "count", "Expected a whole number, not 0.5."},
        {"'id':'a','count':'1'", "count", "Expected a whole number, not text."},
        {"'id':'a','count':9007199254740992", "count", "Expected a whole number"},
        {"'id':'a','count':10", "count", "Expected at most 9, not 10."},
        {"'id':'a','weight_kg':0", "weight_kg", "Expected more than 0, not 0."},
        {"'id':'a','weight_kg':[]", "weight_kg", "Expected null or a number, not a list."},
        {"'id':'a','mode':'veiw'", "mode", "one of \"eye\", \"view\". Did you mean \"view\"?"},
        {"'id':'a','flag':0", "flag", "Expected true or false"},
        {"'id':'a','list':[1,2,3]", "list", "at most 2 elements"},
        {"'id':'a','list':[{'a':1},{'a':1}]", "list[1]", "already in the list"},
        {"'id':'a','map':{}", "map", "at least 1 field"},
        {"'id':'a','map':{'ab':1}", "map.ab", "at most 1 character"},
        {"'id':'a','map':{'a':2}", "map.a", "Expected 1."},
        {"'id':'a','parts':[{'id':'b'},{'id':'c','parts':[{}]}]", "parts[1].parts[0].id",
         "required"},
        {"'id':'a','both':3", "both", "at most 2"},
        {"'id':'a','shape':{}", "shape.kind", "required"},
        {"'id':'a','shape':{'kind':'bal'}", "shape.kind", "Did you mean \"ball\"?"},
        {"'id':'a','shape':{'kind':'cube'}", "shape.side", "required"},
        {"'id':'a','size':-1", "size", "at least 0"},
        {"'id':'a','size':'$a'", "size", "Expected true or false or a number, not text."},
        {"'id':'a','cuont':1", "cuont", "Unknown field \"cuont\". Did you mean \"count\"?"},
        {"'id':'a','Count':1", "Count", "Did you mean \"count\"?"},
        {"'id':'a','weight':1", "weight", "Did you mean \"weight_kg\"?"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct problems problems = {0};
        assert_false(check_thing(rows[i][0], &problems));
        assert_one_problem(&problems, rows[i][1], rows[i][2]);
    }
}

TEST(suggests_nothing_far_fetched_and_reports_every_fault) {
    struct problems problems = {0};
    assert_false(check_thing("'zebra':1,'count':0", &problems));
    assert_int_equal(problems.total, 3);
    assert_non_null(strstr(problems.kept.at[0].message, "\"zebra\". Those here are id, "));
    problems_free(&problems);
}

TEST(names_the_fields_of_an_object_that_was_given_as_something_else) {
    struct problems problems = {0};
    assert_false(check_thing("'id':'a','parts':['b']", &problems));
    assert_one_problem(&problems, "parts[0]", "Expected an object, not text. Its fields are id, ");
}

TEST(counts_the_faults_that_it_does_not_keep) {
    cJSON *thing = quoted_json("{'id':'a','parts':[]}");
    for (int i = 0; i < 500; i++)
        cJSON_AddItemToArray(json_get(thing, "parts"), cJSON_CreateObject());
    struct problems problems = {0};
    assert_false(
        schema_check(schema_find("test.json#/$defs/thing"), thing, "things[2]", &problems));
    assert_int_equal(problems.total, 500);
    assert_int_equal(problems.kept.count, PROBLEMS_KEPT_MAX);
    assert_string_equal(problems.kept.at[7].path, "things[2].parts[7].id");
    problems_free(&problems);
    cJSON_Delete(thing);
}

TEST(finds_only_what_is_there) {
    assert_null(schema_find("none.json"));
    assert_null(schema_find("test.json#/$defs/none"));
    assert_ptr_equal(schema_find("test.json#/$defs/ball"), schema_find("test.json#/$defs/ball"));
}

static void add_metres(void *total, const cJSON *schema, const cJSON *value) {
    if (json_get(schema, "x-unit")) *(double *)total += value->valuedouble;
}

TEST(walks_values_with_their_schemas) {
    cJSON *thing = quoted_json("{'size':1,'count':5,'parts':[{'size':10,'template':[100]}]}");
    double total = 0;
    schema_walk(schema_find("test.json#/$defs/thing"), thing, add_metres, &total);
    assert_near(total, 111);
    cJSON_Delete(thing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accepts_what_fits),
        cmocka_unit_test(gives_each_fault_a_path_and_a_cause),
        cmocka_unit_test(suggests_nothing_far_fetched_and_reports_every_fault),
        cmocka_unit_test(names_the_fields_of_an_object_that_was_given_as_something_else),
        cmocka_unit_test(counts_the_faults_that_it_does_not_keep),
        cmocka_unit_test(finds_only_what_is_there),
        cmocka_unit_test(walks_values_with_their_schemas),
    };
    return cmocka_run_group_tests_name("schema", tests, NULL, NULL);
}
