/* The input is a file to import, perhaps after a line of options: ?NAME=VALUE&NAME=VALUE.
 * What is imported is merged in, exported as a sheet, and then imported over itself. */
#include "content/pack.h"
#include "fuzz/fuzz.h"
#include "import/export/export.h"

static const char present_text[] =
    "{\"format\": 1, \"items\": [{\"id\": \"wire\", \"stack\": 10}, {\"id\": \"vault_key\"}],"
    " \"interactables\": [{\"id\": \"crate\", \"slots\": 4}, {\"id\": \"locked_door\","
    " \"states\": [\"closed\", \"open\"], \"blocks\": [\"closed\"]}]}";

/* Returns how many bytes the options took. */
static size_t read_options(cJSON *options, const uint8_t *bytes, size_t size) {
    const uint8_t *end = size && *bytes == '?' ? memchr(bytes, '\n', size) : NULL;
    if (!end) return 0;
    char *line = strndup((const char *)bytes + 1, (size_t)(end - bytes) - 1), *rest = line;
    for (char *value; (value = strsep(&rest, "&"));) {
        const char *name = strsep(&value, "=");
        import_set_option(options, name, value ? value : "");
    }
    free(line);
    return (size_t)(end - bytes) + 1;
}

static bool merge(cJSON *present, const uint8_t *bytes, size_t size, const cJSON *options) {
    struct import *import = import_read(bytes, size, options, present);
    bool sound = import_check(import, present);
    assert(sound == (import->errors.total == 0));
    if (sound) pack_merge_taking(present, cJSON_Duplicate(import->pack, true));

    struct buffer answer = {0};
    struct writer writer = {.out = &answer};
    write_object(&writer, NULL);
    import_write(&writer, import);
    write_object_end(&writer);
    assert_is_json(answer.bytes, answer.size);
    buffer_free(&answer);
    import_free(import);
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    cJSON *options = cJSON_CreateObject(), *present = cJSON_Parse(present_text);
    size_t skipped = read_options(options, bytes, size);
    if (merge(present, bytes + skipped, size - skipped, options)) {
        struct buffer saved = {0};
        export_pack(&saved, present, NULL, 0);
        assert_is_json(saved.bytes, saved.size);
        export_items_csv(&saved, present, ',');
        buffer_free(&saved);
        merge(present, bytes + skipped, size - skipped, options);
    }
    cJSON_Delete(present);
    cJSON_Delete(options);
    return 0;
}
