/* The options of an import: an object of strings, and of objects of strings for `name[key]`. */
#include "import/job.h"

enum { KEYS_MAX = 1000 };

static bool is_metres_from(const char *value, double least) {
    char *end;
    double metres = strtod(value, &end);
    return !*end && metres >= least && metres <= 1000;
}

static bool is_length(const char *value) {
    return is_metres_from(value, 0.01);
}

static bool is_unit(const char *value) {
    return is_metres_from(value, 0.001);
}

static bool is_row(const char *value) {
    char *end;
    long row = strtol(value, &end, 10);
    return !*end && row >= 1 && row <= IMPORT_ROWS_MAX;
}

static bool is_class_target(const char *value) {
    static const char *const kinds[] = {"item", "zone", "spawn", "solid", "ignore"};
    if (text_starts_with(value, "interactable:") || text_starts_with(value, "item:"))
        return spelling_is_id(strchr(value, ':') + 1);
    return text_index(kinds, COUNT_OF(kinds), value) >= 0;
}

static const struct option_rule {
    const char *name;
    const char *expected; /* NULL if the reader that uses it checks the value. */
    const char *choices[5];
    bool (*accepts)(const char *value);
    bool keyed;
} rules[] = {
    {.name = "filename"},
    {.name = "file"},
    {.name = "encoding"},
    {"sheet", "\"items\" or \"tables\"", .choices = {"items", "tables"}},
    {"table", "a table's id", .accepts = spelling_is_id},
    {.name = "worksheet"},
    {"separator", "\",\", \";\", \"|\" or \"tab\"", .choices = {",", ";", "|", "tab", "\t"}},
    {"header_row", "a row number, from 1", .accepts = is_row},
    {"decimal", "\".\" or \",\"", .choices = {".", ","}},
    {.name = "language"},
    {"on_conflict", "\"refuse\", \"merge\", \"keep\" or \"overwrite\"",
     .choices = {"refuse", "merge", "keep", "overwrite"}},
    {"preview_from", "a number, from 1", .accepts = is_row},
    {.name = "columns", .keyed = true},
    {"types", "an item type's id", .accepts = spelling_is_id, .keyed = true},
    {"layout", "an id: letters, digits, \"_\", \"-\" and \".\"", .accepts = spelling_is_id},
    {"tile_m", "a number from 0.01 to 1000", .accepts = is_length},
    {"wall_height_m", "a number from 0.01 to 1000", .accepts = is_length},
    {.name = "walls"},
    {"classes", "interactable:ID, item:ID, item, zone, spawn, solid or ignore",
     .accepts = is_class_target, .keyed = true},
    {"z_axis", "\"up\" or \"down\"", .choices = {"up", "down"}},
    {"on_demand", "\"true\" or \"false\"", .choices = {"true", "false"}},
    {"levels", "\"apart\" or \"joined\"", .choices = {"apart", "joined"}},
    {.name = "scene"},
    {"unit_m", "a number from 0.001 to 1000", .accepts = is_unit},
    {"axes", "\"gltf\", \"unity\" or \"unreal\"", .choices = {"gltf", "unity", "unreal"}},
};

void import_set_option(cJSON *options, const char *name, const char *value) {
    char *family = mem_text(name), *key = strchr(family, '[');
    cJSON *text = cJSON_CreateString(value ? value : "");
    if (key && key[strlen(key) - 1] == ']') {
        key[strlen(key) - 1] = '\0';
        *key++ = '\0';
        tree_set(tree_object(options, family), key, text);
    } else {
        tree_set(options, name, text);
    }
    free(family);
}

static bool is_utf8(const cJSON *option) {
    const char *value = cJSON_IsString(option) ? option->valuestring : "";
    JSON_EACH(member, option)
        if (!is_utf8(member)) return false;
    return utf8_valid(value, strlen(value)) &&
           (!option->string || utf8_valid(option->string, strlen(option->string)));
}

static void check_value(struct import_job *job, const struct option_rule *rule, const char *name,
                        const cJSON *option) {
    const char *value = cJSON_GetStringValue(option);
    if (!value) {
        job_error(job, AT(.option = name), "The option %s takes one value.", name);
        return;
    }
    if (!rule->expected) return;
    if (rule->accepts ? rule->accepts(value)
                      : text_index(rule->choices, COUNT_OF(rule->choices), value) >= 0)
        return;
    job_error(job, AT(.option = name), "The option %s must be %s, not %s.", name, rule->expected,
              job_quote(job, value));
}

static void check_option(struct import_job *job, const cJSON *option) {
    const char *name = option->string;
    const struct option_rule *rule = rules;
    while (rule < rules + COUNT_OF(rules) && !text_equal(rule->name, name)) rule++;

    if (rule == rules + COUNT_OF(rules)) {
        const char *names = rules[0].name;
        for (size_t i = 1; i < COUNT_OF(rules); i++)
            names = arena_format(job->arena, "%s, %s", names, rules[i].name);
        job_error(job, WHOLE_FILE, "There is no option %s. The options are %s.",
                  job_quote(job, name), names);
    } else if (!rule->keyed) {
        check_value(job, rule, name, option);
    } else if (!cJSON_IsObject(option) || cJSON_GetArraySize(option) > KEYS_MAX) {
        job_error(job, AT(.option = name), "Write this option as %s[NAME]=VALUE, at most %d times.",
                  name, KEYS_MAX);
    } else {
        JSON_EACH(member, option)
            check_value(job, rule, arena_format(job->arena, "%s[%s]", name, member->string),
                        member);
    }
}

void import_options_check(struct import_job *job, const cJSON *options) {
    if (options && !is_utf8(options)) {
        job_error(job, WHOLE_FILE, "The options are not UTF-8.");
        return;
    }
    JSON_EACH(option, options) check_option(job, option);
}

double import_option_number(const cJSON *options, const char *name, double otherwise) {
    const char *value = json_text(options, name, NULL);
    return value ? strtod(value, NULL) : otherwise;
}

const char *import_option_for(const cJSON *options, const char *name, const char *key) {
    const cJSON *family = json_get(options, name);
    if (json_get(family, key)) return json_text(family, key, NULL);
    JSON_EACH(member, family)
        if (spelling_same(member->string, key)) return cJSON_GetStringValue(member);
    return NULL;
}
