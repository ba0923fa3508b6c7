/* An open store, as the files that implement store/store.h on SQLite share it. */
#pragma once

#include "store/sqlite/ledger.h"
#include "store/sqlite/receipts.h"
#include "store/sqlite/runs.h"
#include "store/sqlite/tables.h"
#include "store/sqlite/wal_buffer.h"
#include "store/store.h"

struct store {
    struct database database;
    struct gathering_vfs vfs;
    int lock;
    int commits_since_checkpoint;
    int wal_pages;  /* In the write-ahead log after the last commit. */
    bool wal_grown; /* By a step, since the last checkpoint. */
    struct ledger ledger;
    struct receipts receipts;
    struct runs runs;
};
