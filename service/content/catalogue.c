#include "content/catalogue.h"

#include "base/text.h"
#include "model/id.h"

#define AS_NAME(constant, name, ...) name,
#define AS_NOUN(constant, name, noun, ...) noun,
#define AS_STAGE(constant, name, noun, type, compile, stage) stage,
const char *const collection_names[] = {COLLECTIONS(AS_NAME)};
const char *const collection_nouns[] = {COLLECTIONS(AS_NOUN)};
const enum compile_stage collection_stages[] = {COLLECTIONS(AS_STAGE)};

const struct definition *catalogue_find(const struct catalogue *catalogue,
                                        enum collection collection, const char *id) {
    return map_get(&catalogue->by_id[collection], id);
}

const struct attribute *catalogue_attribute(const struct catalogue *catalogue, const char *id) {
    EACH(const struct attribute, attribute, catalogue->attributes)
        if (text_equal(attribute->id, id)) return attribute;
    return NULL;
}

const struct store_kind *catalogue_store(const struct catalogue *catalogue, const char *id) {
    EACH(const struct store_kind, kind, catalogue->stores)
        if (text_equal(kind->id, id)) return kind;
    return text_equal(id, MAIL_KIND) ? &catalogue->mail : NULL;
}

const struct question *ask_find(const struct ask *ask, const char *name) {
    EACH(const struct question, question, ask->questions)
        if (text_equal(question->name, name)) return question;
    return NULL;
}
