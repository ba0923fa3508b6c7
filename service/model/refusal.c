#include "model/refusal.h"

#include "base/text.h"

#include <assert.h>

#define REASON_NAME(constant, name) [constant] = (name),
const char *const reason_names[REASON_COUNT] = {GAME_REASONS(REASON_NAME)
                                                    HTTP_REASONS(REASON_NAME)};

bool refuse(struct refusal *refusal, enum reason reason, const char *format, ...) {
    refusal->reason = reason;
    refusal->reason_tag[0] = '\0';
    refusal->detail_count = 0;
    TEXT_FORMAT_ARGUMENTS(refusal->message, format);
    return false;
}

static struct detail *add_detail(struct refusal *refusal, const char *key, bool is_text) {
    assert(refusal->detail_count < REFUSAL_DETAILS_MAX);
    struct detail *detail = &refusal->details[refusal->detail_count++];
    detail->key = key;
    detail->is_text = is_text;
    return detail;
}

void refusal_add_number(struct refusal *refusal, const char *key, double number) {
    add_detail(refusal, key, false)->number = number;
}

void refusal_add_text(struct refusal *refusal, const char *key, const char *text) {
    struct detail *detail = add_detail(refusal, key, true);
    text_copy(detail->text, sizeof detail->text, text);
}
