/* What the files of an open store share. */
#pragma once

#include "store/gather.h"
#include "store/ledger.h"
#include "store/receipts.h"
#include "store/runs.h"
#include "store/store.h"
#include "store/tables.h"

struct store {
    struct database database;
    struct gathering_vfs vfs;
    int lock;
    int commits_since_checkpoint;
    int log_pages;  /* In the write-ahead log after the last commit. */
    bool log_grown; /* By a step, since the last checkpoint. */
    struct table_statements statements;
    struct ledger ledger;
    struct receipts receipts;
    struct runs runs;
};
