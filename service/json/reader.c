#include "json/reader.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/text.h"

#include <ctype.h>
#include <pthread.h>

enum {
    NUMBER_BYTES_MAX = 63, /* cJSON reads no further. */
    PIECE_BYTES = 64 * 1024,
    KEYS_COMPARED_IN_PAIRS = 16,
    UNBUILT_ELEMENT_VALUES_MAX = 256,
};

struct scanner {
    const char *at, *end;
    const char *fault;
    size_t values, values_max;
};

static bool fail(struct scanner *scanner, const char *fault) {
    scanner->fault = scanner->at < scanner->end ? fault : "The text ends too soon";
    return false;
}

static int peek(const struct scanner *scanner) {
    return scanner->at < scanner->end ? (unsigned char)*scanner->at : -1;
}

static bool take(struct scanner *scanner, int byte) {
    if (peek(scanner) != byte) return false;
    scanner->at++;
    return true;
}

static void skip_space(struct scanner *scanner) {
    for (int c; (c = peek(scanner)) == ' ' || c == '\n' || c == '\r' || c == '\t';) scanner->at++;
}

static bool take_mark(struct scanner *scanner, int mark) {
    skip_space(scanner);
    return take(scanner, mark);
}

static bool take_word(struct scanner *scanner, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(scanner->end - scanner->at) < size || memcmp(scanner->at, word, size) != 0)
        return false;
    scanner->at += size;
    return true;
}

static bool take_digits(struct scanner *scanner) {
    const char *start = scanner->at;
    while (peek(scanner) >= '0' && peek(scanner) <= '9') scanner->at++;
    return scanner->at > start;
}

static bool scan_number(struct scanner *scanner) {
    const char *start = scanner->at;
    take(scanner, '-');
    if (!take(scanner, '0') && !take_digits(scanner)) return fail(scanner, "Expected a value");
    if (take(scanner, '.') && !take_digits(scanner)) return fail(scanner, "Expected a digit");
    if (take(scanner, 'e') || take(scanner, 'E')) {
        if (!take(scanner, '+')) take(scanner, '-');
        if (!take_digits(scanner)) return fail(scanner, "Expected a digit");
    }
    return scanner->at - start <= NUMBER_BYTES_MAX || fail(scanner, "A number is too long");
}

/* Four hex digits, or -1. */
static long take_code_unit(struct scanner *scanner) {
    char digits[5] = {0};
    for (int i = 0; i < 4; i++) {
        if (!isxdigit(peek(scanner))) return -1;
        digits[i] = *scanner->at++;
    }
    return strtol(digits, NULL, 16);
}

static bool scan_escape(struct scanner *scanner) {
    if (!take(scanner, 'u')) {
        if (peek(scanner) <= 0 || !strchr("\"\\/bfnrt", peek(scanner)))
            return fail(scanner, "Unknown escape");
        scanner->at++;
        return true;
    }
    long unit = take_code_unit(scanner);
    if (unit < 0) return fail(scanner, "Expected four hex digits");
    if (unit == 0) return fail(scanner, "A string may not hold \\u0000");
    if (unit < 0xD800 || unit > 0xDFFF) return true;
    long second = unit < 0xDC00 && take_word(scanner, "\\u") ? take_code_unit(scanner) : -1;
    return (second >= 0xDC00 && second <= 0xDFFF) || fail(scanner, "Half of a surrogate pair");
}

static bool scan_string(struct scanner *scanner) {
    if (!take_mark(scanner, '"')) return fail(scanner, "Expected a key in double quotes");
    while (!take(scanner, '"')) {
        if (peek(scanner) < ' ') return fail(scanner, "A control character must be escaped");
        if (take(scanner, '\\')) {
            if (!scan_escape(scanner)) return false;
            continue;
        }
        size_t available = (size_t)(scanner->end - scanner->at);
        size_t size = peek(scanner) < 0x80 ? 1 : utf8_character_size(scanner->at, available);
        if (!size) return fail(scanner, "The text is not UTF-8");
        scanner->at += size;
    }
    return true;
}

static bool scan_value(struct scanner *scanner, int depth);

static bool scan_members(struct scanner *scanner, int depth) {
    if (depth >= JSON_DEPTH_MAX) return fail(scanner, "Values are nested too deeply");
    bool keyed = *scanner->at++ == '{';
    int closer = keyed ? '}' : ']';
    if (take_mark(scanner, closer)) return true;
    do {
        if (keyed && !scan_string(scanner)) return false;
        if (keyed && !take_mark(scanner, ':')) return fail(scanner, "Expected ':'");
        if (!scan_value(scanner, depth + 1)) return false;
    } while (take_mark(scanner, ','));
    return take(scanner, closer) ||
           fail(scanner, keyed ? "Expected ',' or '}'" : "Expected ',' or ']'");
}

static bool scan_value(struct scanner *scanner, int depth) {
    if (++scanner->values > scanner->values_max) return fail(scanner, "There are too many values");
    skip_space(scanner);
    switch (peek(scanner)) {
    case '{':
    case '[': return scan_members(scanner, depth);
    case '"': return scan_string(scanner);
    case 't':
    case 'f':
    case 'n':
        return take_word(scanner, "true") || take_word(scanner, "false") ||
               take_word(scanner, "null") || fail(scanner, "Expected a value");
    default: return scan_number(scanner);
    }
}

void json_add(cJSON *container, const char *key, cJSON *value) {
    if (cJSON_IsObject(container))
        cJSON_AddItemToObject(container, key, value);
    else
        cJSON_AddItemToArray(container, value);
}

static cJSON *build(const char *start, const char *end);

static cJSON *build_next(struct scanner *scanner) {
    skip_space(scanner);
    const char *start = scanner->at;
    scan_value(scanner, 0);
    return build(start, scanner->at);
}

/* Every cJSON parse writes one global, so parses take turns. A large value is built in pieces, so
 * that a content pack on a worker never keeps the game's loop waiting. */
static cJSON *build(const char *start, const char *end) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    bool keyed = *start == '{';
    if (end - start <= PIECE_BYTES || (!keyed && *start != '[')) {
        pthread_mutex_lock(&lock);
        cJSON *value = cJSON_ParseWithLength(start, (size_t)(end - start));
        pthread_mutex_unlock(&lock);
        if (!value) mem_exhausted(); /* The text was scanned, so only memory can have run out. */
        return value;
    }

    cJSON *container = keyed ? cJSON_CreateObject() : cJSON_CreateArray();
    struct scanner scanner = {start + 1, end, .values_max = SIZE_MAX};
    if (take_mark(&scanner, keyed ? '}' : ']')) return container;
    do {
        cJSON *key = keyed ? build_next(&scanner) : NULL;
        take_mark(&scanner, ':');
        json_add(container, cJSON_GetStringValue(key), build_next(&scanner));
        cJSON_Delete(key);
    } while (take_mark(&scanner, ','));
    return container;
}

static cJSON *keep_as_text(const char *start, const char *end) {
    struct buffer text = {0};
    buffer_add(&text, start, (size_t)(end - start));
    /* cJSON_CreateRaw() would make a second copy, of what may be nearly the whole file. */
    cJSON *raw = cJSON_CreateNull();
    raw->type = cJSON_Raw;
    raw->valuestring = buffer_text(&text);
    return raw;
}

/* Counts in `whole` what it builds, and stops short once that is too much. */
static cJSON *build_outline(const char *start, struct scanner *whole,
                            const struct json_outline *outline) {
    bool keyed = *start == '{';
    cJSON *container = keyed ? cJSON_CreateObject() : cJSON_CreateArray();
    struct scanner scanner = {start + 1, whole->end, .values_max = SIZE_MAX};
    whole->values++;
    if (take_mark(&scanner, keyed ? '}' : ']')) return container;
    do {
        cJSON *key = keyed ? build_next(&scanner) : NULL, *member = NULL;
        const char *name = cJSON_GetStringValue(key);
        take_mark(&scanner, ':');
        skip_space(&scanner);
        const char *from = scanner.at;
        scanner.values = 0;
        scan_value(&scanner, 0);
        if (keyed ? *from == '[' && text_listed(outline->through, name) : *from == '{') {
            member = build_outline(from, whole, outline);
        } else if (*from == '[' && scanner.values > 1 && text_listed(outline->unbuilt, name)) {
            whole->values++;
            member = keep_as_text(from, scanner.at);
        } else if ((whole->values += scanner.values) <= whole->values_max) {
            member = build(from, scanner.at);
        }
        json_add(container, name, member);
        cJSON_Delete(key);
    } while (whole->values <= whole->values_max && take_mark(&scanner, ','));
    return container;
}

/* By sorting, since a sender could choose keys that all collide in a hash map. */
static const char *repeated_key(const cJSON *object) {
    if (cJSON_GetArraySize(object) <= KEYS_COMPARED_IN_PAIRS) {
        JSON_EACH(member, object)
            if (json_get(object, member->string) != member) return member->string;
        return NULL;
    }
    VEC(const char *) keys = {0};
    JSON_EACH(member, object) VEC_PUSH(keys, member->string);
    LIST_SORT(keys, text_compare_pointed);
    const char *repeated = NULL;
    for (size_t i = 1; i < keys.count && !repeated; i++)
        if (text_equal(keys.at[i - 1], keys.at[i])) repeated = keys.at[i];
    VEC_FREE(keys);
    return repeated;
}

static bool check_tree(const cJSON *value, struct json_error *error) {
    if (cJSON_IsNumber(value) && !isfinite(value->valuedouble)) {
        text_copy(error->message, sizeof error->message, "A number is too large.");
        return false;
    }
    const char *repeated = cJSON_IsObject(value) ? repeated_key(value) : NULL;
    if (repeated) {
        text_format(error->message, sizeof error->message, "The key \"%s\" is repeated.", repeated);
        return false;
    }
    for (const cJSON *member = value->child; member; member = member->next)
        if (!check_tree(member, error)) return false;
    return true;
}

static void describe_fault(const struct scanner *scanner, const char *text,
                           struct json_error *error) {
    size_t line = 1, column = 1;
    for (const char *at = text; at < scanner->at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    text_format(error->message, sizeof error->message, "%s at line %zu, column %zu.",
                scanner->fault, line, column);
}

static void *allocate(size_t size) {
    return mem_resize(NULL, size);
}

void json_configure_library(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

/* Where the value starts, or NULL. */
static const char *scan_document(struct scanner *scanner, struct json_error *error) {
    const char *text = scanner->at;
    skip_space(scanner);
    const char *start = scanner->at;
    if (scan_value(scanner, 0)) {
        skip_space(scanner);
        if (scanner->at < scanner->end) fail(scanner, "There is more after the value");
    }
    if (!scanner->fault) return start;
    describe_fault(scanner, text, error);
    return NULL;
}

/* Takes `value`, which may be NULL. */
static cJSON *checked(cJSON *value, const struct scanner *scanner, struct json_error *error) {
    error->too_many_values = scanner->values > scanner->values_max;
    if (error->too_many_values)
        text_format(error->message, sizeof error->message, "There are more than %zu JSON values.",
                    scanner->values_max);
    else if (value && check_tree(value, error))
        return value;
    cJSON_Delete(value);
    return NULL;
}

cJSON *json_parse(const char *text, size_t size, struct json_error *error) {
    return json_parse_at_most(text, size, SIZE_MAX, error);
}

cJSON *json_parse_at_most(const char *text, size_t size, size_t values_max,
                          struct json_error *error) {
    struct json_error unwanted;
    if (!error) error = &unwanted;
    if (!size) text = "";
    struct scanner scanner = {text, text + size, .values_max = values_max};
    const char *start = scan_document(&scanner, error);
    return checked(start ? build(start, scanner.end) : NULL, &scanner, error);
}

cJSON *json_parse_outline(const char *text, size_t size, size_t values_max,
                          const struct json_outline *outline, struct json_error *error) {
    struct scanner scanner = {text, text + size, .values_max = SIZE_MAX};
    const char *start = scan_document(&scanner, error);
    if (start && *start != '{') return json_parse_at_most(text, size, values_max, error);
    scanner.values = 0;
    scanner.values_max = values_max;
    return checked(start ? build_outline(start, &scanner, outline) : NULL, &scanner, error);
}

void json_visit(const cJSON *array, void (*visit)(const cJSON *element, void *context),
                void *context) {
    if (cJSON_IsArray(array))
        JSON_EACH(element, array) visit(element, context);
    if (!cJSON_IsRaw(array)) return;
    const char *text = array->valuestring;
    struct scanner scanner = {text + 1, text + strlen(text), .values_max = SIZE_MAX};
    do {
        const char *start = scanner.at;
        scan_value(&scanner, 0);
        cJSON *element = json_parse_at_most(start, (size_t)(scanner.at - start),
                                            UNBUILT_ELEMENT_VALUES_MAX, NULL);
        visit(element, context);
        cJSON_Delete(element);
    } while (take_mark(&scanner, ','));
}

cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key, const char *otherwise) {
    const cJSON *member = json_get(object, key);
    return cJSON_IsString(member) ? member->valuestring : otherwise;
}

double json_number(const cJSON *object, const char *key, double otherwise) {
    const cJSON *member = json_get(object, key);
    return cJSON_IsNumber(member) ? member->valuedouble : otherwise;
}

bool json_is_integer(const cJSON *value) {
    return cJSON_IsNumber(value) && fabs(value->valuedouble) < 0x1p53 &&
           value->valuedouble == floor(value->valuedouble);
}

int64_t json_integer(const cJSON *object, const char *key, int64_t otherwise) {
    const cJSON *member = json_get(object, key);
    return json_is_integer(member) ? (int64_t)member->valuedouble : otherwise;
}

bool json_bool(const cJSON *object, const char *key, bool otherwise) {
    const cJSON *member = json_get(object, key);
    return cJSON_IsBool(member) ? cJSON_IsTrue(member) : otherwise;
}

bool json_as_vec3(const cJSON *value, struct vec3 *vector) {
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 3) return false;
    const cJSON *x = value->child, *y = x->next, *z = y->next;
    if (!cJSON_IsNumber(x) || !cJSON_IsNumber(y) || !cJSON_IsNumber(z)) return false;
    *vector = (struct vec3){x->valuedouble, y->valuedouble, z->valuedouble};
    return true;
}

uint64_t json_hash(const cJSON *value) {
    if (!value) return 0;
    uint64_t hash = hash_integer(0, (uint64_t)value->type & 0xFF);
    if (cJSON_IsNumber(value)) return hash_number(hash, value->valuedouble + 0.0);
    if (cJSON_IsString(value)) return hash_text(hash, value->valuestring);
    for (const cJSON *member = value->child; member; member = member->next)
        hash = cJSON_IsObject(value) ? hash + hash_text(json_hash(member), member->string)
                                     : hash_integer(hash, json_hash(member));
    return hash;
}
