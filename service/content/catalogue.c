#include "content/catalogue.h"

#include "base/text.h"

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
