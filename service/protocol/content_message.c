/* The `content` message. It has what a game needs for drawing, and no conditions or actions. */
#include "protocol/encode.h"
#include "protocol/info.h"

typedef VEC(const struct definition *) definition_vec;

/* As write_json(), with each "$name" among `params` replaced by its value. */
static void write_resolved(struct writer *writer, const char *key, const cJSON *value,
                           const cJSON *params) {
    const char *text = cJSON_GetStringValue(value);
    const cJSON *param = text && *text == '$' ? json_get(params, text + 1) : NULL;
    bool keyed = cJSON_IsObject(value);
    if (!keyed && !cJSON_IsArray(value)) {
        write_json(writer, key, param ? param : value);
        return;
    }
    (keyed ? write_object : write_array)(writer, key);
    JSON_EACH(member, value) write_resolved(writer, keyed ? member->string : NULL, member, params);
    (keyed ? write_object_end : write_array_end)(writer);
}

/* `otherwise` is JSON, or NULL to leave the field out. */
static void copy_field(struct writer *writer, const struct definition *definition, const char *key,
                       const char *otherwise) {
    const cJSON *value = json_get(definition->source, key);
    if (value)
        write_resolved(writer, key, value, json_get(definition->source, "params"));
    else
        write_raw(writer, key, otherwise);
}

static void write_definition_fields(struct writer *writer, const struct definition *definition) {
    write_text(writer, "id", definition->id);
    if (json_get(definition->source, "name"))
        copy_field(writer, definition, "name", NULL);
    else
        write_text(writer, "name", definition->id);
    copy_field(writer, definition, "icon", NULL);
    copy_field(writer, definition, "props", "{}");
    if (definition->archived) write_bool(writer, "archived", true);
}

static void write_item_use(struct writer *writer, const struct item_use *use) {
    static const char *const kinds[] = {
        [TARGET_ANY] = "any", [TARGET_PLAYER] = "player", [TARGET_OBJECT] = "object"};
    write_object(writer, "use");
    write_integer(writer, "cooldown_ms", use->cooldown_ms);
    write_bool(writer, "toggle", use->toggle);
    write_bool(writer, "consumed", use->consumed);
    if (use->option.base.duration_ms)
        write_integer(writer, "duration_ms", use->option.base.duration_ms);
    write_raw(writer, "ask", use->option.ask.json);
    if (use->target.kind != TARGET_ANY || use->target.required || use->target.has_reach) {
        write_object(writer, "target");
        write_text(writer, "kind", kinds[use->target.kind]);
        write_bool(writer, "required", use->target.required);
        if (use->target.has_reach) write_rounded(writer, "reach_m", use->target.reach_m);
        write_object_end(writer);
    }
    write_object_end(writer);
}

static void write_item(struct writer *writer, const void *element) {
    const struct item *item = *(const struct item *const *)element;
    write_object(writer, NULL);
    write_definition_fields(writer, &item->definition);
    write_text(writer, "type", item->type);
    write_rounded(writer, "weight_kg", (double)item->weight_g / 1000);
    copy_field(writer, &item->definition, "value", "0");
    write_integer(writer, "stack", item->stack);
    write_integer(writer, "charges", item->charges);
    write_texts(writer, "tags", item->tags);
    copy_field(writer, &item->definition, "description", NULL);
    if (item->sections.count) write_integer(writer, "slots", sections_slot_count(item->sections));
    write_sections(writer, item->sections);
    if (item->spoil.after_ms) {
        write_object(writer, "spoil");
        write_integer(writer, "after_ms", item->spoil.after_ms);
        if (item->spoil.into) write_text(writer, "into", item->spoil.into->definition.id);
        write_object_end(writer);
    }
    if (item->use) write_item_use(writer, item->use);
    write_object_end(writer);
}

static void write_interactable(struct writer *writer, const void *element) {
    const struct definition *definition = *(const struct definition *const *)element;
    write_object(writer, NULL);
    write_definition_fields(writer, definition);
    copy_field(writer, definition, "shape", NULL);
    copy_field(writer, definition, "states", "[]");
    copy_field(writer, definition, "blocks", "[]");
    write_object_end(writer);
}

static definition_vec changed_in(enum collection collection, const struct catalogue *catalogue,
                                 const struct catalogue *previous) {
    definition_vec changed = {0};
    EACH(const struct definition *const, now, catalogue->definitions[collection]) {
        const struct definition *before =
            previous ? catalogue_find(previous, collection, (*now)->id) : NULL;
        if (!before || before->fingerprint != (*now)->fingerprint) VEC_PUSH(changed, *now);
    }
    return changed;
}

void encode_content(struct buffer *out, const struct catalogue *catalogue,
                    const struct catalogue *previous) {
    definition_vec items = changed_in(COLLECTION_ITEMS, catalogue, previous);
    definition_vec interactables = changed_in(COLLECTION_INTERACTABLES, catalogue, previous);
    struct writer writer = {.out = out};
    size_t start = write_message(&writer, "content");
    write_integer(&writer, "revision", catalogue->revision);
    write_bool(&writer, "full", !previous);
    write_pages(&writer, start,
                (struct paged_lists){{PAGED("items", items, write_item),
                                      PAGED("interactables", interactables, write_interactable)}});
    VEC_FREE(items);
    VEC_FREE(interactables);
}
