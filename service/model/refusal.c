#include "model/refusal.h"

#include "base/text.h"

#include <assert.h>

const char *const reason_names[REASON_COUNT] = {
    [REASON_NO_OBJECT] = "no_object",
    [REASON_BUSY] = "busy",
    [REASON_DISABLED] = "disabled",
    [REASON_OCCUPIED] = "occupied",
    [REASON_NO_OPTION] = "no_option",
    [REASON_WRONG_SIDE] = "wrong_side",
    [REASON_OUT_OF_REACH] = "out_of_reach",
    [REASON_NOT_FACING] = "not_facing",
    [REASON_MISSING_TAG] = "missing_tag",
    [REASON_BLOCKED_TAG] = "blocked_tag",
    [REASON_NO_SIGHT] = "no_sight",
    [REASON_CONDITION_FAILED] = "condition_failed",
    [REASON_WRONG_INPUT] = "wrong_input",
    [REASON_COOLDOWN] = "cooldown",
    [REASON_NO_ROOM] = "no_room",
    [REASON_NOT_ENOUGH] = "not_enough",
    [REASON_BAD_REQUEST] = "bad_request",
    [REASON_UNAUTHORIZED] = "unauthorized",
    [REASON_FORBIDDEN] = "forbidden",
    [REASON_RATE_LIMITED] = "rate_limited",
    [REASON_OVERLOADED] = "overloaded",
    [REASON_KEY_REUSED] = "key_reused",
    [REASON_UNKNOWN_ROOM] = "unknown_room",
    [REASON_UNKNOWN_PLAYER] = "unknown_player",
    [REASON_ROOM_FULL] = "room_full",
    [REASON_ROOM_EXISTS] = "room_exists",
    [REASON_NOT_JOINED] = "not_joined",
    [REASON_NO_INSTANCE] = "no_instance",
    [REASON_WRONG_SECTION] = "wrong_section",
    [REASON_DEPLETED] = "depleted",
    [REASON_TOO_FAST] = "too_fast",
    [REASON_BLOCKED] = "blocked",
    [REASON_LIMIT_REACHED] = "limit_reached",
    [REASON_CONTENT_ERROR] = "content_error",
    [REASON_NOT_FOUND] = "not_found",
    [REASON_METHOD_NOT_ALLOWED] = "method_not_allowed",
    [REASON_TOO_LARGE] = "too_large",
    [REASON_INVALID_CONTENT] = "invalid_content",
    [REASON_STALE] = "stale",
    [REASON_IN_USE] = "in_use",
    [REASON_CURSOR_EXPIRED] = "cursor_expired",
    [REASON_INTERNAL] = "internal",
};

bool refuse(struct refusal *refusal, enum reason reason, const char *format, ...) {
    refusal->reason = reason;
    refusal->reason_tag[0] = '\0';
    refusal->detail_count = 0;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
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
