/* Why something was not done: a code for programs, a sentence for people, and the numbers. */
#pragma once

#include "base/memory.h"
#include "model/id.h"

/* Each reason that a game can be given, and its name on the wire. */
#define GAME_REASONS(ROW)                                                                          \
    /* The checks on a press, in order. */                                                         \
    ROW(REASON_NO_OBJECT, "no_object")                                                             \
    ROW(REASON_BUSY, "busy")                                                                       \
    ROW(REASON_DISABLED, "disabled")                                                               \
    ROW(REASON_OCCUPIED, "occupied")                                                               \
    ROW(REASON_NO_OPTION, "no_option")                                                             \
    ROW(REASON_WRONG_SIDE, "wrong_side")                                                           \
    ROW(REASON_OUT_OF_REACH, "out_of_reach")                                                       \
    ROW(REASON_NOT_FACING, "not_facing")                                                           \
    ROW(REASON_MISSING_TAG, "missing_tag")                                                         \
    ROW(REASON_BLOCKED_TAG, "blocked_tag")                                                         \
    ROW(REASON_NO_SIGHT, "no_sight")                                                               \
    ROW(REASON_CONDITION_FAILED, "condition_failed")                                               \
    ROW(REASON_WRONG_INPUT, "wrong_input")                                                         \
    ROW(REASON_COOLDOWN, "cooldown")                                                               \
    ROW(REASON_NO_ROOM, "no_room")                                                                 \
    ROW(REASON_NOT_ENOUGH, "not_enough")                                                           \
    /* The rest. */                                                                                \
    ROW(REASON_BAD_REQUEST, "bad_request")                                                         \
    ROW(REASON_UNAUTHORIZED, "unauthorized")                                                       \
    ROW(REASON_FORBIDDEN, "forbidden")                                                             \
    ROW(REASON_RATE_LIMITED, "rate_limited")                                                       \
    ROW(REASON_OVERLOADED, "overloaded")                                                           \
    ROW(REASON_KEY_REUSED, "key_reused")                                                           \
    ROW(REASON_UNKNOWN_ROOM, "unknown_room")                                                       \
    ROW(REASON_UNKNOWN_PLAYER, "unknown_player")                                                   \
    ROW(REASON_ROOM_FULL, "room_full")                                                             \
    ROW(REASON_ROOM_EXISTS, "room_exists")                                                         \
    ROW(REASON_NOT_JOINED, "not_joined")                                                           \
    ROW(REASON_NO_INSTANCE, "no_instance")                                                         \
    ROW(REASON_WRONG_SECTION, "wrong_section")                                                     \
    ROW(REASON_DEPLETED, "depleted")                                                               \
    ROW(REASON_TOO_FAST, "too_fast")                                                               \
    ROW(REASON_BLOCKED, "blocked")                                                                 \
    ROW(REASON_LIMIT_REACHED, "limit_reached")                                                     \
    ROW(REASON_TOO_DEEP, "too_deep")                                                               \
    ROW(REASON_BAD_VALUE, "bad_value")                                                             \
    ROW(REASON_NO_STORE, "no_store")                                                               \
    ROW(REASON_STALE, "stale")                                                                     \
    ROW(REASON_LOGIN_IN_USE, "login_in_use")                                                       \
    ROW(REASON_BANNED, "banned")                                                                   \
    /* The content is at fault: a loop, a script error, a missing name. */                         \
    ROW(REASON_CONTENT_ERROR, "content_error")                                                     \
    ROW(REASON_INTERNAL, "internal")

#define HTTP_REASONS(ROW)                                                                          \
    ROW(REASON_NOT_FOUND, "not_found")                                                             \
    ROW(REASON_METHOD_NOT_ALLOWED, "method_not_allowed")                                           \
    ROW(REASON_TOO_LARGE, "too_large")                                                             \
    ROW(REASON_INVALID_CONTENT, "invalid_content")                                                 \
    ROW(REASON_IN_USE, "in_use")                                                                   \
    ROW(REASON_MERGED, "merged")                                                                   \
    ROW(REASON_ALREADY_RETURNED, "already_returned")                                               \
    ROW(REASON_CURSOR_EXPIRED, "cursor_expired")                                                   \
    ROW(REASON_OUTCOME_UNKNOWN, "outcome_unknown")

#define REASON_CONSTANT(constant, name) constant,
enum reason {
    REASON_NONE,
    GAME_REASONS(REASON_CONSTANT) HTTP_REASONS(REASON_CONSTANT)
    /* Nobody is told this. It met a store or a room that is not in memory, and is to be tried
       again. */
    REASON_LOADING,
    REASON_COUNT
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
    bool
        is_exact; /* Its reason is told as it is, where one of its kind would be told as no_room. */
};

/* Starts the refusal afresh. Returns false, for `return refuse(...)`. */
PRINTF_LIKE(3) bool refuse(struct refusal *refusal, enum reason reason, const char *format, ...);
void refusal_add_number(struct refusal *refusal, const char *key, double number);
void refusal_add_text(struct refusal *refusal, const char *key, const char *text);
