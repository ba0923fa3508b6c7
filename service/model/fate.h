/* What has become of a stack, as far as the history that is kept can tell. */
#pragma once

#include "model/record.h"

/* The charges in a ledger entry's `traits` or `before` when it has none: its kind does not tell
 * them, or it was saved before the ledger did. */
enum { CHARGES_UNRECORDED = CHARGES_UNLIMITED - 1 };

struct stack_fate {
    enum fate_kind {
        FATE_UNKNOWN,
        FATE_EXISTS,
        FATE_DESTROYED,
        FATE_MERGED, /* Its last units joined `successor`. */
        FATE_REMADE, /* It was destroyed, and `successor` was made in its place. */
    } kind;
    /* As it is, or as it was when its last units were destroyed. Its charges may then be
     * CHARGES_UNRECORDED. For the other kinds it has only its id. */
    struct instance_record stack;
    const char *successor;
    int64_t ended_ms;
};
