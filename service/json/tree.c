#include "json/tree.h"

#include <string.h>

void tree_set(cJSON *object, const char *key, cJSON *value) {
    if (!value)
        cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    else if (json_get(object, key))
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, value);
    else
        cJSON_AddItemToObject(object, key, value);
}

cJSON *tree_object(cJSON *object, const char *key) {
    if (!cJSON_IsObject(json_get(object, key))) tree_set(object, key, cJSON_CreateObject());
    return json_get(object, key);
}

cJSON *tree_array(cJSON *object, const char *key) {
    if (!cJSON_IsArray(json_get(object, key))) tree_set(object, key, cJSON_CreateArray());
    return json_get(object, key);
}

cJSON *tree_append(cJSON *array) {
    cJSON *element = cJSON_CreateObject();
    cJSON_AddItemToArray(array, element);
    return element;
}

void tree_prune(cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    if (tree_is_container(member) && !member->child) tree_set(object, key, NULL);
}

cJSON *tree_vec3(struct vec3 vector) {
    double axes[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < COUNT_OF(axes); i++) axes[i] = round(axes[i] * 1000) / 1000 + 0.0;
    return cJSON_CreateDoubleArray(axes, COUNT_OF(axes));
}

const cJSON *tree_find_unreadable(const cJSON *value, int levels) {
    if (cJSON_IsNumber(value)) return isfinite(value->valuedouble) ? NULL : value;
    if (tree_is_container(value) && levels == 0) return value;
    JSON_EACH(member, value) {
        const cJSON *found = tree_find_unreadable(member, levels - 1);
        if (found) return found;
    }
    return NULL;
}

struct tree_size tree_measure(const cJSON *value) {
    if (!value) return (struct tree_size){0};
    struct tree_size size = {1, cJSON_IsString(value) ? strlen(value->valuestring) : 0};
    JSON_EACH(member, value) {
        struct tree_size inner = tree_measure(member);
        size.values += inner.values;
        size.bytes += inner.bytes + (member->string ? strlen(member->string) : 0);
    }
    return size;
}
