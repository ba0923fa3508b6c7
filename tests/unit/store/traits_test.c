/* Holds the migrations and the protocol's schema to the list of traits in model/traits.h. */
#include "protocol/info.h"
#include "unit/store/fixture.h"
#include "json/schema.h"

/* 1 is a value of every type, and is not what a forgotten field would hold. */
#define SET_TO_ONE(type, name) .name = 1,
static const struct traits all_set = {TRAITS(SET_TO_ONE)};

static struct traits saved_traits(struct fixture *fixture) {
    struct records loaded = {0};
    fixture_open(fixture);
    if (!store_load_player(fixture->store, "ada", &loaded))
        fail_msg("%s", store_error(fixture->store));
    struct traits traits = {0};
    EACH(const struct record, record, loaded.list)
        if (record->kind == RECORD_INSTANCE) traits = record->instance.traits;
    records_free(&loaded);
    return traits;
}

FIXTURE_TEST(every_trait_is_inserted_updated_and_loaded) {
    ADD(fixture, INSTANCE, instance, "a", "lamp", 1, all_set, stashed("ada", 0));
    fixture_commit(fixture);
    assert_true(traits_equal(saved_traits(fixture), all_set));

#define CLEAR_ONE(type, name)                                                                      \
    changed = all_set;                                                                             \
    changed.name = 0;                                                                              \
    assert_false(traits_equal(changed, all_set));                                                  \
    assert_true(traits_hash(0, changed) != traits_hash(0, all_set));                               \
    ADD(fixture, INSTANCE, instance, "a", "lamp", 1, changed, stashed("ada", 0));                  \
    fixture_commit(fixture);                                                                       \
    assert_true(traits_equal(saved_traits(fixture), changed));
    struct traits changed;
    TRAITS(CLEAR_ONE)
}

static void the_schema_names_exactly_what_an_instance_is_sent_with(void **state) {
    (void)state;
    struct buffer text = {0};
    struct instance_info instance = {{"a", "lamp", 1, all_set, stashed("ada", 0), .spoils_ms = 1}};
    instance.record.traits.vars = (var_list){&(struct var){"wear", {1}}, 1};
    write_instance(&(struct writer){.out = &text}, NULL, &instance, true);
    cJSON *sent = json_parse(text.bytes, text.size, NULL);
    const struct schema *schema = schema_find("protocol.schema.json#/$defs/instance");
    const cJSON *properties = json_get(schema_source(schema), "properties");
    JSON_EACH(member, sent) {
        if (!json_get(properties, member->string))
            fail_msg("Add %s to `instance` in schema/protocol.schema.json.", member->string);
    }
    assert_int_equal(cJSON_GetArraySize(sent), cJSON_GetArraySize(properties));
    struct problems problems = {0};
    assert_true(schema_check(schema, sent, "", &problems));
    cJSON_Delete(sent);
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(every_trait_is_inserted_updated_and_loaded),
        cmocka_unit_test(the_schema_names_exactly_what_an_instance_is_sent_with),
    };
    return cmocka_run_group_tests_name("store/traits", tests, NULL, NULL);
}
