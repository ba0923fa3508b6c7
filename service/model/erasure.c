#include "model/erasure.h"

#include "base/text.h"
#include "model/id.h"
#include "model/vars.h"
#include "json/reader.h"

#include <unictype.h>
#include <unistr.h>

/* Anything shorter turns up in others' text by chance. */
enum { WORD_CHARACTERS_MIN = 3, WORD_DIGITS_MIN = 6 };

static struct erased_term term_of(const char *text) {
    if (!text || !*text) return (struct erased_term){0};
    bool is_number = !text[strspn(text, "0123456789")];
    bool is_distinctive =
        utf8_length(text) >= (is_number ? WORD_DIGITS_MIN : WORD_CHARACTERS_MIN) &&
        !text_equal(text, ALIAS_PREFIX);
    return (struct erased_term){text, is_distinctive ? MATCH_WORD : MATCH_WHOLE};
}

struct erasure erasure_begin(const char *alias, const char *id, const char *login,
                             const char *name) {
    return (struct erasure){
        alias, {term_of(id), term_of(login), term_of(text_equal(name, id) ? NULL : name)}};
}

/* Whether the `size` bytes at `at` have no letter or digit on either side. */
static bool stands_alone(const char *text, const char *at, size_t size) {
    ucs4_t before = ' ', after = ' ';
    u8_prev(&before, (const uint8_t *)at, (const uint8_t *)text);
    u8_next(&after, (const uint8_t *)at + size);
    return !uc_is_alnum(before) && !uc_is_alnum(after);
}

static const char *find_word(const char *text, const char *from, const char *word) {
    for (const char *at = from; (at = strstr(at, word)); at++)
        if (stands_alone(text, at, strlen(word))) return at;
    return NULL;
}

void erasure_spare(struct erased_term *term, const char *text) {
    if (!text || !term->match) return;
    if (text_equal(text, term->text))
        term->match = MATCH_NEVER;
    else if (find_word(text, text, term->text))
        term->match = MATCH_WHOLE;
}

/* A term in quotes is a value of the game's own, in the pack or in one of its scripts. */
void erasure_spare_content(struct erasure *erasure, const char *pack_json) {
    for (struct erased_term *term = erasure->terms; term < erasure->terms + TERM_COUNT; term++) {
        for (const char *at = pack_json; term->match && (at = find_word(pack_json, at, term->text));
             at++) {
            const char *end = at + strlen(term->text);
            end += *end == '\\';
            bool quoted = at > pack_json && at[-1] == *end && (*end == '"' || *end == '\'');
            term->match = quoted ? MATCH_NEVER : MATCH_WHOLE;
        }
    }
}

struct rewriter {
    const struct erasure *erasure;
    struct arena *arena;
};

static const char *in_player(struct rewriter with, const char *text) {
    const struct erased_term *terms = with.erasure->terms;
    bool named = text_equal(text, terms[TERM_ID].text) || text_equal(text, terms[TERM_LOGIN].text);
    return named ? with.erasure->alias : text;
}

/* The longest of the first `term_count` terms that is a word at `at`; 0 if none is. */
static size_t word_size_at(struct rewriter with, size_t term_count, const char *text,
                           const char *at) {
    size_t longest = 0;
    for (const struct erased_term *term = with.erasure->terms; term_count--; term++)
        if (term->match == MATCH_WORD && *at == *term->text && text_starts_with(at, term->text) &&
            stands_alone(text, at, strlen(term->text)))
            longest = MAX(longest, strlen(term->text));
    return longest;
}

/* With `keeps_size`, only as much of the alias's end stands in as the word was long. */
static const char *replace_words(struct rewriter with, size_t term_count, const char *text,
                                 bool keeps_size) {
    struct buffer out = {0};
    const char *alias = with.erasure->alias, *copied = text;
    for (const char *at = text; *at;) {
        size_t size = word_size_at(with, term_count, text, at);
        at += MAX(size, 1);
        if (!size) continue;
        buffer_add(&out, copied, (size_t)(at - copied) - size);
        buffer_add_text(&out,
                        keeps_size ? alias + strlen(alias) - MIN(size, strlen(alias)) : alias);
        copied = at;
    }
    if (copied != text) text = arena_format(with.arena, "%s%s", buffer_text(&out), copied);
    buffer_free(&out);
    return text;
}

/* What fitted in an id, a key or a variable must still fit. */
static const char *in_words(struct rewriter with, size_t term_count, const char *text) {
    static const size_t limits[] = {ID_BYTES_MAX, PLAYER_ID_BYTES_MAX, VAR_TEXT_BYTES_MAX};
    const char *result = replace_words(with, term_count, text, false);
    for (size_t i = 0; result != text && i < COUNT_OF(limits); i++)
        if (strlen(text) <= limits[i] && strlen(result) > limits[i])
            return replace_words(with, term_count, text, true);
    return result;
}

static const char *in_text(struct rewriter with, const char *text) {
    const struct erased_term *terms = with.erasure->terms;
    for (const struct erased_term *term = terms; term < terms + TERM_COUNT; term++)
        if (term->match && text_equal(text, term->text)) return with.erasure->alias;
    return in_words(with, TERM_COUNT, text);
}

static const char *in_label(struct rewriter with, const char *text) {
    return in_words(with, TERM_NAME, text);
}

typedef const char *rewrite(struct rewriter with, const char *text);

/* Rewrites what lies between `start` and the next '/'. */
static const char *in_segment(struct rewriter with, const char *text, const char *start,
                              rewrite *how) {
    int size = (int)strcspn(start, "/");
    const char *segment = arena_format(with.arena, "%.*s", size, start),
               *result = how(with, segment);
    if (result == segment) return text;
    return arena_format(with.arena, "%.*s%s%s", (int)(start - text), text, result, start + size);
}

static const char *in_group(struct rewriter with, const char *text) {
    const char *slash = strchr(text, '/');
    if (slash) text = in_segment(with, text, slash + 1, in_player);
    return in_segment(with, text, text, in_label);
}

/* The address begins at `start`. */
static const char *in_address(struct rewriter with, const char *text, const char *start) {
    const char *slash = strchr(start, '/');
    if (!slash) return text;
    return in_segment(with, text, slash + 1,
                      text_starts_with(start, MAIL_KIND "/") ? in_player : in_text);
}

/* What follows each of these is a player's id, a room's id, or else a store's address. */
static const struct lead {
    const char *text;
    rewrite *how;
} location_leads[] = {{"carried ", in_player},
                      {"stash ", in_player},
                      {"item with player ", in_player},
                      {"container ", in_label},
                      {"ground ", in_label},
                      {"item in room ", in_label},
                      {"store "},
                      {"mail "},
                      {"item in store "},
                      {0}},
  path_leads[] = {{" /players/", in_player}, {" /rooms/", in_label}, {" /stores/"}, {0}};

static const char *after_lead(struct rewriter with, const char *text, const char *start,
                              const struct lead *lead) {
    while (lead->text && !text_starts_with(start, lead->text)) lead++;
    if (!lead->text) return text;
    start += strlen(lead->text);
    return lead->how ? in_segment(with, text, start, lead->how) : in_address(with, text, start);
}

/* `key` is NULL for a key itself. */
static const char *in_json_string(struct rewriter with, enum text_form form, const char *key,
                                  const char *text) {
    if (!key) return form == FORM_DATA ? in_text(with, text) : text;
    if (form != FORM_JSON) return in_text(with, text);
    if (text_equal(key, "type")) return text;
    if (text_equal(key, "player") || text_equal(key, "target")) text = in_player(with, text);
    return in_text(with, text);
}

/* Only the strings that change are written again, since the audit compares variables as text. */
static const char *in_json(struct rewriter with, enum text_form form, const char *json) {
    struct buffer out = {0};
    const char *copied = json, *key = "";
    for (const char *start = json, *end; (start = strchr(start, '"')); start = end) {
        for (end = start + 1; *end && *end != '"';) end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end == '"';
        cJSON *string = json_parse(start, (size_t)(end - start), NULL);
        const char *text = arena_text(with.arena, string ? string->valuestring : "");
        cJSON_Delete(string);
        bool is_key = end[strspn(end, " \t\r\n")] == ':';
        const char *result = in_json_string(with, form, is_key ? NULL : key, text);
        key = is_key ? text : "";
        if (result == text) continue;
        buffer_add(&out, copied, (size_t)(start - copied));
        write_text(&(struct writer){.out = &out}, NULL, result);
        copied = end;
    }
    if (copied != json) json = arena_format(with.arena, "%s%s", buffer_text(&out), copied);
    buffer_free(&out);
    return json;
}

/* Nearly all text fails this, and is then not taken apart. JSON may have a term with escapes. */
static bool may_name(const struct erasure *erasure, const char *text) {
    for (const struct erased_term *term = erasure->terms; term < erasure->terms + TERM_COUNT;
         term++)
        if (term->text && strstr(text, term->text)) return true;
    return strchr(text, '\\');
}

const char *erasure_apply(const struct erasure *erasure, enum text_form form, const char *text,
                          struct arena *arena) {
    struct rewriter with = {erasure, arena};
    if (!text || (form != FORM_PLAYER && !may_name(erasure, text))) return text;
    switch (form) {
    case FORM_PLAYER: return in_player(with, text);
    case FORM_TEXT: return in_text(with, text);
    case FORM_LABEL: return in_label(with, text);
    case FORM_GROUP: return in_group(with, text);
    case FORM_ADDRESS: return in_address(with, text, text);
    case FORM_VARS:
    case FORM_JSON:
    case FORM_DATA: return in_json(with, form, text);
    case FORM_LOCATION: return after_lead(with, text, text, location_leads);
    case FORM_REQUEST: return after_lead(with, text, text + strcspn(text, " "), path_leads);
    }
    abort();
}
