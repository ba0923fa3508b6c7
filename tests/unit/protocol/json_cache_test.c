#include "protocol/encode.h"

#include "base/hash.h"
#include "unit/check.h"

static int written;

static void write_counted(struct writer *writer, const void *text) {
    written++;
    write_text(writer, NULL, text);
}

TEST(an_entry_is_written_once_and_repeated_with_its_commas) {
    struct json_cache cache = {0};
    struct buffer out = {0};
    struct writer writer = {.out = &out};
    written = 0;
    json_cache_write(&cache, &writer, 0, write_counted, "a");
    json_cache_write(&cache, &writer, (uint64_t)1 << 40, write_counted, "b");
    json_cache_write(&cache, &writer, 0, write_counted, "a");
    assert_string_equal(buffer_text(&out), "\"a\",\"b\",\"a\"");
    assert_int_equal(written, 2);
    buffer_free(&out);
    json_cache_free(&cache);
}

TEST(it_stays_small_and_true_through_endless_entries_short_or_long) {
    struct json_cache cache = {0};
    struct buffer out = {0}, text = {0};
    for (int i = 0; i < 4 * JSON_CACHE_ENTRIES_MAX; i++) {
        int number = i - i % 3, width = number > 3 * JSON_CACHE_ENTRIES_MAX + 2000 ? 4000 : 1;
        out.size = text.size = 0;
        buffer_format(&text, "%*d", width, number);
        json_cache_write(&cache, &(struct writer){.out = &out}, hash_integer(0, (uint64_t)number),
                         write_counted, buffer_text(&text));
        assert_int_equal(out.size, text.size + 2);
        assert_memory_equal(out.bytes + 1, text.bytes, text.size);
        assert_true(cache.count <= JSON_CACHE_ENTRIES_MAX);
        assert_true(cache.text.size <= JSON_CACHE_BYTES_MAX + out.size);
    }
    buffer_free(&out);
    buffer_free(&text);
    json_cache_free(&cache);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_is_written_once_and_repeated_with_its_commas),
        cmocka_unit_test(it_stays_small_and_true_through_endless_entries_short_or_long),
    };
    return cmocka_run_group_tests_name("json_cache", tests, NULL, NULL);
}
