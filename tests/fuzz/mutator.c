/* Nearly every change to the bytes of JSON makes it malformed, and so tests only the parser.
 * This mostly changes values instead. */
#include "fuzz/fuzz.h"

#include "base/hash.h"
#include "base/text.h"
#include "base/vec.h"
#include "json/writer.h"

struct node {
    cJSON *parent, *value;
};
typedef VEC(struct node) node_vec;

static size_t roll(uint64_t *state, size_t sides) {
    *state = hash_integer(*state, 1);
    return (size_t)(*state >> 16) % sides;
}

static void collect(node_vec *nodes, cJSON *parent) {
    for (cJSON *value = parent->child; value; value = value->next) {
        VEC_PUSH(*nodes, (struct node){parent, value});
        collect(nodes, value);
    }
}

static cJSON *edge_value(const cJSON *old, uint64_t *state) {
    static const double numbers[] = {0,   1,   -1,  2,    9,          0.5,        1e-9,   1e-320,
                                     360, 1e3, 1e6, -1e6, 2147483647, 4294967296, 0x1p53, 1e308};
    static const char *const others[] = {"null", "true", "false", "\"\"", "[]", "{}", "0"};
    if (cJSON_IsNumber(old)) return cJSON_CreateNumber(numbers[roll(state, COUNT_OF(numbers))]);
    if (!cJSON_IsString(old)) return cJSON_Parse(others[roll(state, COUNT_OF(others))]);
    char text[2048];
    text_copy(text, sizeof text, old->valuestring);
    text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = '\0';
    return cJSON_CreateString(text);
}

/* A value from elsewhere in the document, if possible one that has the same key. */
static const cJSON *kindred_value(const node_vec *nodes, const cJSON *to, uint64_t *state) {
    size_t first = roll(state, nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        const cJSON *other = nodes->at[(first + i) % nodes->count].value;
        if (other != to && other->type == to->type &&
            (to->string ? text_equal(other->string, to->string) : !other->string))
            return other;
    }
    return nodes->at[first].value;
}

static void replace(struct node node, cJSON *value) {
    if (cJSON_IsObject(node.parent))
        cJSON_ReplaceItemInObjectCaseSensitive(node.parent, node.value->string, value);
    else
        cJSON_ReplaceItemViaPointer(node.parent, node.value, value);
}

/* Gives a list one more element, or an object a member that its like has. */
static void extend(const node_vec *nodes, cJSON *container, uint64_t *state) {
    const cJSON *like = kindred_value(nodes, container, state);
    if (like->type != container->type || !like->child) return;
    const cJSON *part = cJSON_GetArrayItem(like, (int)roll(state, cJSON_GetArraySize(like)));
    if (cJSON_IsArray(container))
        cJSON_AddItemToArray(container, cJSON_Duplicate(part, true));
    else if (!json_get(container, part->string))
        cJSON_AddItemToObject(container, part->string, cJSON_Duplicate(part, true));
}

static void change_a_value(cJSON *document, uint64_t *state) {
    node_vec nodes = {0};
    collect(&nodes, document);
    if (!nodes.count) return;
    struct node node = nodes.at[roll(state, nodes.count)];
    switch (roll(state, 4)) {
    case 0: replace(node, edge_value(node.value, state)); break;
    case 1: replace(node, cJSON_Duplicate(kindred_value(&nodes, node.value, state), true)); break;
    case 2: extend(&nodes, node.parent, state); break;
    default: cJSON_Delete(cJSON_DetachItemViaPointer(node.parent, node.value));
    }
    VEC_FREE(nodes);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t size_max, unsigned seed) {
    uint64_t state = seed;
    cJSON *document = roll(&state, 5) ? json_parse((char *)bytes, size, NULL) : NULL;
    if (!document) return LLVMFuzzerMutate(bytes, size, size_max);
    change_a_value(document, &state);
    char *text = json_print(document);
    size = MIN(strlen(text), size_max);
    memcpy(bytes, text, size); // NOLINT(bugprone-not-null-terminated-result)
    free(text);
    cJSON_Delete(document);
    return size;
}
