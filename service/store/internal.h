/* What the files of an open store share. */
#pragma once

#include "store/ledger.h"
#include "store/receipts.h"
#include "store/store.h"
#include "store/tables.h"

struct store {
    struct database database;
    int lock;
    int log_pages; /* In the write-ahead log after the last commit. */
    struct table_statements statements;
    struct ledger ledger;
    struct receipts receipts;
};
