#include "protocol/compact.h"

#include <assert.h>

enum {
    SHORT_CODES = 31, /* JSON has no byte below 32, and the last of those begins a longer code. */
    HASHED_BYTES = 4, /* No phrase is shorter. */
};

/* Each is what lies between two values in a message. Those of play come first, to take one byte. */
static const char *const common[] = {
    "{\"type\":\"use\",\"room\":\"",
    "\",\"use\":\"",
    "\",\"player\":\"",
    "\",\"object\":\"",
    "\",\"option\":\"",
    "\",\"option\":\"pick_up",
    "\",\"phase\":\"started\"}",
    "\",\"phase\":\"committed\"}",
    "\",\"phase\":\"finished\",\"outcome\":\"completed\"}",
    "{\"type\":\"objects\",\"room\":\"",
    "\",\"set\":[{\"id\":\"",
    "}],\"removed\":[]}",
    "},{\"id\":\"",
    "\",\"interactable\":\"pickup\",\"name\":\"",
    "\",\"name\":\"",
    "\",\"pos\":[",
    "],\"yaw_deg\":",
    ",\"shape\":{\"box\":[",
    ",\"state\":null,\"enabled\":true,\"users\":[],\"props\":{}",
    ",\"instance\":{\"id\":\"",
    "\",\"item\":\"",
    "\",\"count\":",
    ",\"charges\":-1,\"activated\":false",
    ",\"place\":{\"type\":\"ground\",\"object\":\"",
    "{\"object\":\"",
    "\",\"side\":null,\"anchor\":[",
    "],\"rows\":[{\"option\":\"",
    "pick_up\",\"input\":\"interact\",\"verb\":\"Pick up\",\"name\":\"",
    "\",\"input\":\"interact\",\"verb\":\"",
    "\",\"duration_ms\":0,\"hold\":false,\"usable\":true}]}",

    /* Uses. */
    "\",\"phase\":\"",
    "\",\"phase\":\"finished\",\"outcome\":\"cancelled\",\"cause\":\"",
    "\",\"outcome\":\"completed",
    "\",\"side\":\"",
    "\",\"duration_ms\":",
    ",\"commit_ms\":",
    ",\"acting_since_ms\":",
    /* Objects. */
    "\",\"interactable\":\"",
    ",\"shape\":{\"sphere\":",
    ",\"state\":null,\"enabled\":false,\"users\":[],\"props\":{}",
    ",\"state\":null",
    ",\"state\":\"",
    "\",\"enabled\":true,\"users\":[],\"props\":{}",
    "\",\"enabled\":true",
    ",\"enabled\":true",
    ",\"enabled\":false",
    ",\"users\":[",
    "\"user_count\":null,\"id\":\"",
    ",\"props\":{",
    ",\"vars\":{",
    ",\"contents\":null",
    ",\"set\":[",
    "\",\"set\":[],\"removed\":[\"",
    ",\"removed\":[",
    "\"],\"causes\":{\"",
    "\":\"taken\"}}",
    "\":\"out_of_range\",\"",
    "\",\"by_range\":true",
    ",\"more\":true}",
    "},{\"pos\":[",
    /* Instances. */
    "{\"type\":\"inventory\",\"selected\":",
    ",\"weight_kg\":",
    ",\"instances\":[",
    "{\"id\":\"",
    ",\"charges\":",
    ",\"activated\":false",
    ",\"place\":{\"type\":\"",
    ",\"place\":{\"type\":\"carried\",\"section\":\"",
    "\",\"instance\":\"",
    "\",\"slot\":",
    /* Rows. */
    "\",\"anchor\":[",
    "],\"rows\":[]}",
    "},{\"option\":\"",
    "\",\"input\":\"",
    "\",\"verb\":\"",
    "\",\"icon\":\"",
    "\",\"duration_ms\":0,\"hold\":false,\"usable\":",
    ",\"hold\":true,\"usable\":",
    ",\"hold\":false,\"usable\":",
    "false,\"reason\":\"",
    "condition_failed",
    "\",\"reason_tag\":\"",
    "\",\"message\":\"",
    ",\"takes\":[",
    "],\"gives\":[",
    /* Players. */
    "{\"type\":\"players\",\"room\":\"",
    ",\"joined\":[",
    "{\"player\":\"",
    "],\"look\":[",
    "],\"handle\":",
    "],\"left\":[",
    "{\"type\":\"appearance\",\"room\":\"",
    "],\"effects\":{",
    /* Any message. */
    "{\"type\":\"reply\",\"id\":",
    ",\"ok\":true",
    ",\"for_player\":\"",
    "{\"type\":\"",
    "\",\"room\":\"",
    /* Content. */
    "\",\"props\":{},\"type\":\"",
    ",\"value\":",
    ",\"stack\":",
    ",\"tags\":[",
    ",\"description\":\"",
};
_Static_assert(COUNT_OF(common) < PHRASES_MAX, "There must be room for the prefix of ids.");

static size_t bucket_of(const char *text) {
    uint32_t start;
    memcpy(&start, text, HASHED_BYTES);
    return (start * 0x9E3779B1u >> 16) % PHRASE_BUCKETS;
}

static void add(struct phrases *phrases, const char *text) {
    size_t size = strlen(text);
    assert(size >= HASHED_BYTES && size <= UINT8_MAX);
    uint8_t *link = &phrases->longest[bucket_of(text)];
    while (*link && phrases->at[*link - 1].size > size) link = &phrases->at[*link - 1].next;
    phrases->at[phrases->count++] = (struct phrase){text, (uint8_t)size, *link};
    *link = (uint8_t)phrases->count;
}

void phrases_init(struct phrases *phrases, const char *id_prefix) {
    *phrases = (struct phrases){0};
    if (id_prefix) add(phrases, id_prefix);
    for (size_t i = 0; i < COUNT_OF(common); i++) add(phrases, common[i]);
}

/* The longest that the text begins with, or NULL. */
static const struct phrase *match(const struct phrases *phrases, const char *text, size_t size) {
    if (size < HASHED_BYTES) return NULL;
    for (size_t number = phrases->longest[bucket_of(text)]; number;) {
        const struct phrase *phrase = &phrases->at[number - 1];
        if (phrase->size <= size && phrase->text[phrase->size - 1] == text[phrase->size - 1] &&
            memcmp(phrase->text, text, phrase->size) == 0)
            return phrase;
        number = phrase->next;
    }
    return NULL;
}

size_t phrases_shorten(const struct phrases *phrases, const char *json, size_t size, uint8_t *to) {
    uint8_t *at = to;
    for (const char *end = json + size; json < end;) {
        const struct phrase *phrase = match(phrases, json, (size_t)(end - json));
        if (!phrase) {
            assert((uint8_t)*json > SHORT_CODES);
            *at++ = (uint8_t)*json++;
            continue;
        }
        size_t number = (size_t)(phrase - phrases->at);
        if (number >= SHORT_CODES) *at++ = SHORT_CODES;
        *at++ = (uint8_t)(number < SHORT_CODES ? number : number - SHORT_CODES);
        json += phrase->size;
    }
    return (size_t)(at - to);
}
