/* A sheet's item types, matched to those that the inventory's sections accept. */
#include "import/sheet/sheet.h"
#include "json/schema.h"

struct item_type {
    const char *written, *id;
    bool stated;
    size_t count;
    struct import_note first;
};

static const cJSON *sections_of(const cJSON *pack) {
    const cJSON *sections = json_get(json_get(pack, "rules"), "sections");
    if (sections) return sections;
    const struct schema *schema =
        schema_find("content.schema.json#/$defs/rules/properties/sections");
    return json_get(schema_source(schema), "default");
}

/* The spelling in which a section names `type`, or NULL. */
static const char *accepted_spelling(const cJSON *sections, const char *type) {
    const char *similar = NULL;
    JSON_EACH(section, sections) {
        JSON_EACH(accepted, json_get(section, "accepts")) {
            const char *name = cJSON_GetStringValue(accepted);
            if (text_equal(name, type)) return name;
            if (!similar && spelling_same(name, type)) similar = name;
        }
    }
    return similar;
}

static bool is_accepted(const cJSON *sections, const char *type) {
    JSON_EACH(section, sections)
        if (!cJSON_GetArraySize(json_get(section, "accepts"))) return true;
    return text_equal(accepted_spelling(sections, type), type);
}

static struct item_type *add_type(struct item_types *types, const char *written,
                                  struct import_note at) {
    struct import_job *job = types->job;
    const char *scope = strstr(written, "::"); /* Unreal's EItemType::Weapon. */
    const char *name = scope ? scope + 2 : written;
    const char *stated = import_option_for(job->options, "types", written);
    if (!stated) stated = import_option_for(job->options, "types", name);
    const char *id = stated ? stated : accepted_spelling(sections_of(job->present), name);

    struct item_type *type = ARENA_NEW(job->arena, struct item_type, 1);
    *type = (struct item_type){arena_text(job->arena, written),
                               id ? id : spelling_id(job->arena, name), stated != NULL, 0, at};
    type->first.option = arena_format(job->arena, "types[%s]", written);
    if (!*type->id)
        job_error(job, type->first,
                  "A type needs Latin letters or digits. Map %s to one that has them.",
                  job_quote(job, written));
    map_put(&types->by_written, type->written, type);
    VEC_PUSH(types->in_order, type);
    return type;
}

const char *item_types_resolve(struct item_types *types, const char *written, const char *present,
                               struct import_note at) {
    struct item_type *type = map_get(&types->by_written, written);
    if (!type) type = add_type(types, written, at);
    type->count++;
    return !type->stated && text_equal(written, present) ? present : type->id;
}

static void report_accepted(struct import_job *job, const cJSON *sections) {
    cJSON *names = tree_array(job->report, "accepted_types");
    JSON_EACH(section, sections) {
        JSON_EACH(accepted, json_get(section, "accepts")) {
            const char *name = cJSON_GetStringValue(accepted);
            bool first = name && accepted_spelling(sections, name) == name;
            if (first) cJSON_AddItemToArray(names, cJSON_CreateString(name));
        }
    }
}

void item_types_finish(struct item_types *types) {
    struct import_job *job = types->job;
    const cJSON *sections = sections_of(job->present);
    cJSON *report = tree_array(job->report, "types");
    for (size_t i = 0; i < types->in_order.count; i++) {
        const struct item_type *type = types->in_order.at[i];
        bool accepted = is_accepted(sections, type->id);
        if (!accepted && *type->id)
            job_warn(job, type->first,
                     "No section accepts the type %s (%zu item%s), so players cannot carry it. Map "
                     "it to another type, or add it to a section's \"accepts\".",
                     job_quote(job, type->id), type->count, type->count == 1 ? "" : "s");
        if (i >= IMPORT_NOTES_KEPT_MAX) continue;
        cJSON *entry = tree_append(report);
        cJSON_AddStringToObject(entry, "type", type->written);
        cJSON_AddStringToObject(entry, "as", type->id);
        cJSON_AddNumberToObject(entry, "count", (double)type->count);
        cJSON_AddBoolToObject(entry, "accepted", accepted);
    }
    report_accepted(job, sections);
    map_free(&types->by_written);
    VEC_FREE(types->in_order);
}
