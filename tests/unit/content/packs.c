#include "unit/content/packs.h"

#include "script/script.h"
#include "json/writer.h"

static cJSON *parse_or_fail(const char *text) {
    struct json_error error;
    cJSON *json = json_parse(text, strlen(text), &error);
    if (json) return json;
    fail_msg("%s In: %s", error.message, text);
    abort();
}

cJSON *quoted_json(const char *format, ...) {
    struct arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    cJSON *json = parse_or_fail(text);
    arena_free(&arena);
    return json;
}

cJSON *json_file(const char *path) {
    struct buffer text = {0};
    assert_true(buffer_add_file(&text, path));
    cJSON *json = parse_or_fail(buffer_text(&text));
    buffer_free(&text);
    return json;
}

void assert_json_equal(cJSON *actual, const char *expected) {
    cJSON *wanted = quoted_json("%s", expected);
    char *printed = json_print(actual);
    if (!cJSON_Compare(actual, wanted, true)) fail_msg("%s is not %s", printed, expected);
    free(printed);
    cJSON_Delete(wanted);
    cJSON_Delete(actual);
}

static void print_problems(const struct problems *problems) {
    EACH(const struct problem, problem, problems->kept)
        print_error("%s: %s\n", problem->path, problem->message);
}

struct catalogue *compile_sound_pack(cJSON *pack) {
    struct problems problems = {0};
    struct catalogue *catalogue =
        catalogue_compile(pack, 1, &(struct compiler_config){script_check}, &problems);
    if (catalogue) return catalogue;
    print_problems(&problems);
    fail_msg("The pack has faults");
    abort();
}

void assert_one_problem(struct problems *problems, const char *path, const char *words) {
    if (problems->total != 1 || strcmp(problems->kept.at[0].path, path) != 0 ||
        !strstr(problems->kept.at[0].message, words)) {
        print_problems(problems);
        fail_msg("Expected only %s: %s", path, words);
    }
    problems_free(problems);
}
