/* Moves a whole game between a data folder and PostgreSQL, while no server runs on either. */
#pragma once

#include "store/store.h"

/* Another thread may read it during the copy. */
struct copy_progress {
    _Atomic(const char *) doing; /* Like "Copying ledger". */
    _Atomic int64_t rows;        /* Of all tables so far. */
};

struct copy_result {
    struct answer audit; /* Of the copy. Any differences are the source's too. For answer_free(). */
    char error[512];
};

/* The target must have no game. It has the whole of this one if that is true, and else nothing. A
 * data folder of an older format is migrated first. */
bool store_copy(const struct store_options *from, const struct store_options *to,
                struct copy_progress *progress, struct copy_result *result);
