/* What a map's entities are in terms of content. What content lacks gets a placeholder. */
#pragma once

#include "import/map/level.h"

/* An interactable or an item that a map places. */
struct map_definition {
    enum collection collection;
    const char *id;
    const cJSON *json;
    cJSON *added; /* The same as `json`, once it is in the result. */
    bool placeholder;
};

/* Starts with classes_start(). */
struct classes {
    struct levels *levels;
    struct import_job *job;
    struct map similar[COLLECTION_COUNT]; /* Present definitions by folded id. */
    struct map used[COLLECTION_COUNT];    /* Of struct map_definition, by id. */
    struct map reported;                  /* Entries of the report. */
};

struct classes classes_start(struct levels *levels);
void classes_free(struct classes *classes);

/* Sets the entity's role and definition. It takes away a field that only named the item. */
void classes_assign(struct classes *classes, struct entity *entity);
/* The item that a map calls `name`, which must hold `count` in a stack; NULL after an error. */
struct map_definition *classes_item(struct classes *classes, const char *name, double count,
                                    const struct entity *entity);
/* A placeholder, to change. */
cJSON *classes_edit(struct classes *classes, struct map_definition *placeholder);
