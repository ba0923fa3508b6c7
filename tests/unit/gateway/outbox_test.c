#include "gateway/output/outbox.h"

#include "base/hash.h"
#include "protocol/encode.h"
#include "unit/check.h"
#include "json/reader.h"

static struct message_pool pool;

static void add_lines(struct outbox *outbox, const struct buffer *lines, uint64_t round,
                      uint64_t saved) {
    message_vec messages = {0};
    messages_write(&messages, &pool, lines);
    outbox_add(outbox, messages, round, saved);
    messages_free(&messages);
}

static void add(struct outbox *outbox, const char *line, uint64_t round, uint64_t saved) {
    struct buffer lines = {0};
    buffer_format(&lines, "%s\n", line);
    add_lines(outbox, &lines, round, saved);
    buffer_free(&lines);
}

static void assert_next_frame(struct outbox *outbox, uint64_t saved, const char *expected) {
    struct buffer frame = {0};
    if (outbox_has_released(outbox, saved)) outbox_take_frame(outbox, saved, &frame);
    assert_string_equal(buffer_text(&frame), expected);
    buffer_free(&frame);
}

TEST(nothing_goes_before_its_round_is_saved) {
    struct outbox outbox = {0};
    add(&outbox, "1", 5, 4);
    add(&outbox, "2", 6, 4);
    add(&outbox, "3", 6, 4);
    assert_next_frame(&outbox, 4, "");
    assert_next_frame(&outbox, 5, "{\"messages\":[1]}");
    assert_next_frame(&outbox, 5, "");
    assert_next_frame(&outbox, 6, "{\"messages\":[2,3]}");
    assert_int_equal(outbox.size, 0);
    outbox_free(&outbox);
}

TEST(a_line_passes_only_what_waits_for_a_later_round) {
    struct outbox outbox = {0};
    add(&outbox, "\"joined\"", 5, 4);
    add(&outbox, "\"picked\"", 6, 4);
    add(&outbox, "\"pose\"", 5, 4);
    add(&outbox, "\"ping\"", 0, 4);
    assert_next_frame(&outbox, 4, "{\"messages\":[\"ping\"]}");
    assert_next_frame(&outbox, 6, "{\"messages\":[\"joined\",\"pose\",\"picked\"]}");
    outbox_free(&outbox);
}

TEST(pages_stay_together_and_outlive_the_first_to_send_them) {
    struct outbox quick = {0}, slow = {0};
    struct buffer lines = {0};
    message_vec pages = {0};
    buffer_add_text(&lines, "1\n2\n");
    messages_write(&pages, &pool, &lines);
    add(&slow, "3", 6, 4);
    outbox_add(&quick, pages, 5, 4);
    outbox_add(&slow, pages, 5, 4);
    messages_free(&pages);
    buffer_free(&lines);

    assert_next_frame(&quick, 5, "{\"messages\":[1,2]}");
    outbox_free(&quick);
    assert_next_frame(&slow, 6, "{\"messages\":[1,2,3]}");
    outbox_free(&slow);
}

enum { STEPS = 4000 };

/* Lines are [round, number, padding]. Returns how many there were. */
static int check_frame(struct outbox *outbox, uint64_t saved, int *last_number) {
    struct buffer frame = {0};
    outbox_take_frame(outbox, saved, &frame);
    assert_true(frame.size <= FRAME_BYTES_MAX);
    cJSON *parsed = json_parse(frame.bytes, frame.size, NULL);
    assert_non_null(parsed);
    int count = 0;
    JSON_EACH(line, json_get(parsed, "messages")) {
        int round = line->child->valueint, number = line->child->next->valueint;
        assert_true((uint64_t)round <= saved);
        assert_true(number > last_number[round > 0]);
        last_number[round > 0] = number;
        count++;
    }
    cJSON_Delete(parsed);
    buffer_free(&frame);
    return count;
}

TEST(random_traffic_comes_out_whole_in_order_and_never_early) {
    struct outbox outbox = {0};
    struct buffer line = {0};
    uint64_t random = 1, saved = 1, pending = 1;
    int last_number[2] = {0}, taken = 0;
    for (int number = 1; number <= STEPS; number++) {
        random = hash_integer(random, 0);
        pending += random % 7 == 0;
        saved += saved < pending && random % 5 == 0;
        uint64_t round = random % 3 ? pending : 0;
        int padding = (int)(random >> 32) % (random % 11 ? 100 : 20000);
        line.size = 0;
        buffer_format(&line, "[%d,%d,\"%*s\"]\n", (int)round, number, abs(padding), "");
        add_lines(&outbox, &line, round, saved);
        if (random % 13 == 0 && outbox_has_released(&outbox, saved))
            taken += check_frame(&outbox, saved, last_number);
    }
    while (outbox_has_released(&outbox, pending))
        taken += check_frame(&outbox, pending, last_number);
    assert_int_equal(taken, STEPS);
    buffer_free(&line);
    outbox_free(&outbox);
}

TEST(the_pool_reuses_spent_messages_and_keeps_a_bounded_number) {
    struct buffer lines = {0};
    message_vec messages = {0};
    buffer_add_text(&lines, "1\n");
    messages_write(&messages, &pool, &lines);
    const struct message *first = messages.at[0];
    messages_write(&messages, &pool, &lines);
    assert_ptr_equal(messages.at[0], first);

    for (int size = 1; size < 5000; size++) buffer_format(&lines, "%*s\n", size, "");
    messages_write(&messages, &pool, &lines);
    messages_free(&messages);
    assert_in_range(pool.spare_bytes, 1, SPARE_BYTES_MAX + SIZE_CLASSES * SIZE_CLASS_BYTES);
    message_pool_free(&pool);
    buffer_free(&lines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_goes_before_its_round_is_saved),
        cmocka_unit_test(a_line_passes_only_what_waits_for_a_later_round),
        cmocka_unit_test(pages_stay_together_and_outlive_the_first_to_send_them),
        cmocka_unit_test(random_traffic_comes_out_whole_in_order_and_never_early),
        cmocka_unit_test(the_pool_reuses_spent_messages_and_keeps_a_bounded_number),
    };
    return cmocka_run_group_tests_name("outbox", tests, NULL, NULL);
}
