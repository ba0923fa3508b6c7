/* Why something was not done: a code for programs, a sentence for people, and the numbers. */
#pragma once

#include "base/memory.h"
#include "model/id.h"

enum reason {
    REASON_NONE,
    /* The checks on a press, in order. */
    REASON_NO_OBJECT,
    REASON_BUSY,
    REASON_DISABLED,
    REASON_OCCUPIED,
    REASON_NO_OPTION,
    REASON_WRONG_SIDE,
    REASON_OUT_OF_REACH,
    REASON_NOT_FACING,
    REASON_MISSING_TAG,
    REASON_BLOCKED_TAG,
    REASON_NO_SIGHT,
    REASON_CONDITION_FAILED,
    REASON_WRONG_INPUT,
    REASON_COOLDOWN,
    REASON_NO_ROOM,
    REASON_NOT_ENOUGH,

    REASON_BAD_REQUEST,
    REASON_UNAUTHORIZED,
    REASON_FORBIDDEN,
    REASON_RATE_LIMITED,
    REASON_OVERLOADED,
    REASON_KEY_REUSED,
    REASON_UNKNOWN_ROOM,
    REASON_UNKNOWN_PLAYER,
    REASON_ROOM_FULL,
    REASON_ROOM_EXISTS,
    REASON_NOT_JOINED,
    REASON_NO_INSTANCE,
    REASON_WRONG_SECTION,
    REASON_DEPLETED,
    REASON_TOO_FAST,
    REASON_BLOCKED,
    REASON_LIMIT_REACHED,
    REASON_CONTENT_ERROR, /* The content is at fault: a loop, a script error, a missing name. */

    /* Over HTTP only. */
    REASON_NOT_FOUND,
    REASON_METHOD_NOT_ALLOWED,
    REASON_TOO_LARGE,
    REASON_INVALID_CONTENT,
    REASON_STALE,
    REASON_IN_USE,
    REASON_CURSOR_EXPIRED,
    REASON_INTERNAL,
    REASON_COUNT,
};
extern const char *const reason_names[REASON_COUNT];

enum { REFUSAL_DETAILS_MAX = 3 };

struct detail {
    const char *key; /* A literal. */
    bool is_text;
    double number;
    char text[PLAYER_ID_BYTES_MAX + 1];
};

/* Holds no borrowed pointer, so it may be copied and kept. REASON_NONE means success. */
struct refusal {
    enum reason reason;
    char message[256];
    char reason_tag[ID_SIZE]; /* The authored tag, or "". */
    struct detail details[REFUSAL_DETAILS_MAX];
    size_t detail_count;
};

/* Starts the refusal afresh. Returns false, for `return refuse(...)`. */
PRINTF_LIKE(3) bool refuse(struct refusal *refusal, enum reason reason, const char *format, ...);
void refusal_add_number(struct refusal *refusal, const char *key, double number);
void refusal_add_text(struct refusal *refusal, const char *key, const char *text);
