/* It has what a game needs for drawing, and no conditions or actions. */
#include "protocol/content_message.h"

#include "base/hash.h"
#include "base/text.h"
#include "protocol/info.h"

#include <inttypes.h>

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

static const struct sent_collection {
    enum collection collection;
    const char *key;
    void (*write)(struct writer *writer, const void *element);
} sent[] = {{COLLECTION_ITEMS, "items", write_item},
            {COLLECTION_INTERACTABLES, "interactables", write_interactable}};

struct edit {
    size_t edition;
    char id[ID_SIZE];
};

/* The digest is a sum of these, so an edit need only look at what it changed. Accepts NULL. */
static uint64_t hash_as_sent(const struct sent_collection *kind,
                             const struct definition *definition, struct buffer *text) {
    if (!definition) return 0;
    text->size = 0;
    kind->write(&(struct writer){.out = text}, &definition);
    return hash_bytes(kind->collection, text->bytes, text->size);
}

static void note_edit(struct map *edits, const char *id, size_t edition) {
    struct edit *edit = map_get(edits, id);
    if (!edit) {
        edit = mem_alloc(sizeof *edit);
        text_copy(edit->id, sizeof edit->id, id);
        map_put(edits, edit->id, edit);
    }
    edit->edition = edition;
}

void content_history_add(struct content_history *history, const struct catalogue *catalogue,
                         const struct catalogue *previous) {
    size_t edition = history->digests.count + 1;
    uint64_t digest = previous ? history->digests.at[edition - 2] : 0;
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        EACH(const struct definition *const, now, catalogue->definitions[sent[i].collection]) {
            const struct definition *before =
                previous ? catalogue_find(previous, sent[i].collection, (*now)->id) : NULL;
            if (before && before->fingerprint == (*now)->fingerprint) continue;
            digest += hash_as_sent(&sent[i], *now, &text) - hash_as_sent(&sent[i], before, &text);
            if (previous) note_edit(&history->edits[i], (*now)->id, edition);
        }
    }
    buffer_free(&text);
    VEC_PUSH(history->digests, digest);
}

size_t content_history_find(const struct content_history *history, const char *digest) {
    if (!digest || strlen(digest) != CONTENT_DIGEST_SIZE - 1 ||
        digest[strspn(digest, "0123456789abcdef")])
        return 0;
    uint64_t wanted = strtoull(digest, NULL, 16);
    size_t edition = history->digests.count;
    while (edition && history->digests.at[edition - 1] != wanted) edition--;
    return edition;
}

void content_history_free(struct content_history *history) {
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        MAP_EACH(struct edit, edit, &history->edits[i]) free(edit);
        map_free(&history->edits[i]);
    }
    VEC_FREE(history->digests);
}

static definition_vec changed_since(definition_list all, const struct map *edits, size_t edition) {
    definition_vec changed = {0};
    EACH(const struct definition *const, definition, all) {
        const struct edit *edit = map_get(edits, (*definition)->id);
        if (!edition || (edit && edit->edition > edition)) VEC_PUSH(changed, *definition);
    }
    return changed;
}

void encode_content(struct buffer *out, const struct catalogue *catalogue,
                    const struct content_history *history, size_t edition) {
    char digest[CONTENT_DIGEST_SIZE];
    text_format(digest, sizeof digest, "%016" PRIx64,
                history->digests.at[history->digests.count - 1]);
    struct writer writer = {.out = out};
    size_t start = write_message(&writer, "content");
    write_integer(&writer, "revision", catalogue->revision);
    write_text(&writer, "digest", digest);
    write_bool(&writer, "full", !edition);

    definition_vec changed[COUNT_OF(sent)];
    struct paged_lists lists = {0};
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        changed[i] =
            changed_since(catalogue->definitions[sent[i].collection], &history->edits[i], edition);
        lists.at[i] = (struct paged_list)PAGED(sent[i].key, changed[i], sent[i].write);
    }
    write_pages(&writer, start, lists);
    for (size_t i = 0; i < COUNT_OF(sent); i++) VEC_FREE(changed[i]);
}
