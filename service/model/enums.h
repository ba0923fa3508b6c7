/* The small closed vocabularies, and their names on the wire, in content and on disk. */
#pragma once

enum input {
    INPUT_INTERACT,
    INPUT_SECONDARY,
    INPUT_TERTIARY,
    INPUT_QUATERNARY,
    INPUT_MENU, /* Those before it are keys, for which options compete. */
    INPUT_COUNT,
};
extern const char *const input_names[INPUT_COUNT];

enum validation { VALIDATION_FULL, VALIDATION_NO_GEOMETRY, VALIDATION_OFF, VALIDATION_COUNT };
extern const char *const validation_names[VALIDATION_COUNT];

enum detection {
    DETECTION_NEAREST,
    DETECTION_FOCUSED,
    DETECTION_AIM,
    DETECTION_OVERLAP,
    DETECTION_COUNT,
};
extern const char *const detection_names[DETECTION_COUNT];

enum tracking { TRACKING_CONTINUOUS, TRACKING_ON_DEMAND, TRACKING_COUNT };
extern const char *const tracking_names[TRACKING_COUNT];

/* What an option's `cancel_on` may list. */
enum interrupt {
    INTERRUPT_MOVE,
    INTERRUPT_DAMAGE,
    INTERRUPT_RELEASE,
    INTERRUPT_ABILITY,
    INTERRUPT_COUNT,
};
extern const char *const interrupt_names[INTERRUPT_COUNT];

enum phase {
    PHASE_STARTED,
    PHASE_MOVING,
    PHASE_ARRIVED,
    PHASE_ACTING,
    PHASE_COMMITTED,
    PHASE_OPEN,
    PHASE_FINISHED,
    PHASE_COUNT,
};
extern const char *const phase_names[PHASE_COUNT];

/* Why a player is no longer in a room, or no longer a host's. */
enum leave_cause {
    LEAVE_ASKED,
    LEAVE_TRAVEL,
    LEAVE_TIMEOUT,
    LEAVE_KICKED,
    LEAVE_ROOM_DELETED,
    LEAVE_HOST_REPLACED,
    LEAVE_CAUSE_COUNT,
};
extern const char *const leave_cause_names[LEAVE_CAUSE_COUNT];

enum place_type {
    PLACE_VOID,
    PLACE_CARRIED,
    PLACE_STASH,
    PLACE_CONTAINER,
    PLACE_GROUND,
    PLACE_ITEM, /* Inside another instance. */
    PLACE_STORE,
    PLACE_MAIL,
    PLACE_TYPE_COUNT,
};
extern const char *const place_type_names[PLACE_TYPE_COUNT];
