/* Queries that are cut short. */
#include "base/text.h"
#include "unit/store/depot.h"

#include <glob.h>

static void add_stacks(struct depot *depot) {
    for (int i = 0; i < 500; i++) {
        char id[16];
        text_format(id, sizeof id, "s%d", i);
        stack_create(depot, id, "coin", 1, stashed("ada", i));
    }
    depot_commit(depot);
}

DEPOT_TEST(a_query_that_runs_out_of_steps_gives_no_part_of_its_answer) {
    add_stacks(depot);
    assert_null(ASK(depot, INSTANCES, .limit = 500, .steps_max = 2000));
    assert_int_equal(depot->refusal.reason, REASON_OVERLOADED);
    const cJSON *page = ASK(depot, INSTANCES, .limit = 500, .steps_max = 100000);
    assert_int_equal(cJSON_GetArraySize(json_get(page, "data")), 500);
}

DEPOT_TEST(an_abandoned_backup_leaves_no_file) {
    add_stacks(depot);
    atomic_bool abandoned = true;
    assert_null(ASK(depot, BACKUP, .now_ms = 1000, .abandoned = &abandoned));
    assert_int_equal(depot->refusal.reason, REASON_OVERLOADED);
    glob_t files;
    assert_int_equal(glob(depot_path(depot, "backups/latch-*"), 0, NULL, &files), GLOB_NOMATCH);
    globfree(&files);

    abandoned = false;
    assert_non_null(ASK(depot, BACKUP, .now_ms = 1000, .abandoned = &abandoned));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        depot_test(a_query_that_runs_out_of_steps_gives_no_part_of_its_answer),
        depot_test(an_abandoned_backup_leaves_no_file),
    };
    return cmocka_run_group_tests_name("cutoff", tests, NULL, NULL);
}
