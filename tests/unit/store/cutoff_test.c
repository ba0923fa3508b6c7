/* Queries that are cut short. */
#include "base/text.h"
#include "unit/store/fixture.h"

#include <glob.h>

static void add_stacks(struct fixture *fixture) {
    for (int i = 0; i < 500; i++) {
        char id[16];
        text_format(id, sizeof id, "s%d", i);
        stack_create(fixture, id, "coin", 1, stashed("ada", i));
    }
    fixture_commit(fixture);
}

FIXTURE_TEST(a_query_that_runs_out_of_steps_gives_no_part_of_its_answer) {
    SQLITE_ONLY(); /* PostgreSQL counts no steps: see postgres/reading_test.c. */
    add_stacks(fixture);
    assert_null(ASK(fixture, INSTANCES, .limit = 500, .steps_max = 2000));
    assert_int_equal(fixture->refusal.reason, REASON_OVERLOADED);
    const cJSON *page = ASK(fixture, INSTANCES, .limit = 500, .steps_max = 100000);
    assert_int_equal(cJSON_GetArraySize(json_get(page, "data")), 500);
}

FIXTURE_TEST(an_abandoned_backup_leaves_no_file) {
    SQLITE_ONLY();
    add_stacks(fixture);
    atomic_bool abandoned = true;
    assert_null(ASK(fixture, BACKUP, .now_ms = 1000, .abandoned = &abandoned));
    assert_int_equal(fixture->refusal.reason, REASON_OVERLOADED);
    glob_t files;
    assert_int_equal(glob(fixture_path(fixture, "backups/latch-*"), 0, NULL, &files), GLOB_NOMATCH);
    globfree(&files);

    abandoned = false;
    assert_non_null(ASK(fixture, BACKUP, .now_ms = 1000, .abandoned = &abandoned));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(a_query_that_runs_out_of_steps_gives_no_part_of_its_answer),
        fixture_test(an_abandoned_backup_leaves_no_file),
    };
    return cmocka_run_group_tests_name("cutoff", tests, NULL, NULL);
}
