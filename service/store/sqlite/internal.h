/* An open store, and what the files that implement store/store.h on SQLite share. */
#pragma once

#include "base/assets.h"
#include "base/map.h"
#include "store/backend.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"
#include "store/sql/revisions.h"
#include "store/sql/tables.h"
#include "store/sql/upkeep.h"
#include "store/sqlite/database.h"

struct sqlite_store;

/* ---- economy.c ---- */
/* Adds their entries to the totals, in the transaction that saves them. */
void economy_save(struct database *database, const struct records *records);

/* ---- save.c ---- */
/* Inserts, updates or deletes the record's row. */
void table_save(struct sqlite_store *store, const struct record *record);
/* Adds an event or a receipt with that `seq`, or a revision with that `pack_root`. */
void table_append(struct sqlite_store *store, const struct record *record, int64_t number);

/* ---- batched_index.c ---- */
enum { EVENTS_PER_INDEXING = 16384 };

/* The events of one batch that have one key. */
struct index_row {
    seq_vec seqs;
    int64_t last_seq, first_ms, last_ms;
    char key[];
};

struct index_kind {
    int64_t offset; /* Batches end so many events before each multiple of EVENTS_PER_INDEXING. */
    const char *through_sql, *set_through_sql;
    /* Notes the events after `after_seq` and up to `end_seq`. */
    void (*gather)(struct database *database, int64_t after_seq, int64_t end_seq, struct map *rows);
    void (*save)(struct database *database, const struct index_row *row, const char *seqs_json);
};

/* It starts as `{kind}`. */
struct batched_index {
    const struct index_kind *kind;
    int64_t end_seq; /* Of the next batch, or 0 if that has yet to be worked out. */
    bool writing;
    VEC(struct index_row *) rows; /* What is left of that batch, with the next at the end. */
};

/* Does nothing for a NULL key. */
void index_row_note(struct map *rows, const char *key, int64_t seq, int64_t at_ms);
/* Call it in a transaction that has added these events. */
void batched_index_update(struct batched_index *index, struct database *database, int64_t first_seq,
                          int64_t last_seq);
/* Finishes any batch that has events up to `seq`. Call it before deleting those. */
void batched_index_settle(struct batched_index *index, struct database *database, int64_t seq);
/* Leaves none unindexed. */
void batched_index_all(struct batched_index *index, struct database *database, int64_t last_seq);
void batched_index_free(struct batched_index *index);

/* ---- ledger_index.c ---- */
extern const struct index_kind index_by_instance;

/* Of the pairs of an id and a seq that the statement selects, in any order. */
uint64_t index_checksum(struct database *database, const char *sql);
/* Whether it lists exactly the entries that it should. It reads them all. */
bool ledger_index_is_whole(struct database *database);

/* These two are for struct ledger_indexes. */
void ledger_index_list(struct ledger_index *index, struct instance_entries *entries);
struct statement *ledger_index_last_entry(struct ledger_index *index, const char *id,
                                          bool with_traits);
/* The events up to `seq` are about to be pruned. */
void ledger_index_prune(struct database *database, int64_t seq);

/* ---- player_index.c ---- */
extern const struct index_kind index_by_player;

/* Indexes all that is left, and gives what the player has in it to the alias. */
void player_index_rename(struct store *store, const char *player, const char *alias,
                         int64_t last_seq);
/* The events after `from_seq` and up to `seq` are about to be pruned. */
void player_index_prune(struct database *database, int64_t from_seq, int64_t seq);
bool player_index_is_whole(struct database *database);

/* For struct ledger_indexes. */
void player_index_search(struct database *database, const struct player_search *search,
                         seq_vec *into);

/* ---- query.c ---- */
extern const struct ledger_indexes sqlite_indexes;

/* ---- upkeep.c ---- */
/* Belongs in the transaction that deletes the player, after its events. */
void erase_save(struct store *store, const struct record *record);

/* ---- wal_buffer.c ---- */
/* It must stay put while registered. */
struct wal_buffer_vfs {
    sqlite3_vfs vfs;
    sqlite3_vfs *beneath;
    char name[32];
};

/* Returns the name to open databases with. `beneath` is NULL for the system's VFS; one that does
 * not exist is handed back, for opening to fail on. */
const char *wal_buffer_register(struct wal_buffer_vfs *gathering, const char *beneath);
/* Once its databases have closed. Harmless on a zeroed one. */
void wal_buffer_unregister(struct wal_buffer_vfs *gathering);

/* ---- version.c ---- */
enum { DATABASE_APPLICATION_ID = 0x4C746368 /* "Ltch" */ };

bool asset_is_migration(const struct asset *asset);
/* This program's version of the database. */
int migration_count(void);

/* 0 for an empty database. Fails if it is another program's, or newer than `newest`. */
int database_version(struct database *database, int newest);
/* Opens the data folder's database read-only, and returns its version. Fails if there is none. */
int database_open_reader(struct database *database, const struct store_options *options);

/* ---- migrate.c ---- */
/* Applies the scripts that it has not had, all or nothing. One with data is backed up first. */
bool migrate_with(struct database *database, const struct store_options *options,
                  text_list scripts);
/* The same, with the built-in scripts. */
bool migrate_database(struct database *database, const struct store_options *options);

/* ---- backup.c ---- */
/* Copies one consistent snapshot, checks the copy, and only then puts it durably at `path`, in
 * place of anything there. `finish` is SQL to run on the copy first, or NULL. */
bool backup_copy(struct database *database, const char *path, const char *finish);

/* These answer QUERY_BACKUP and QUERY_BACKUPS. */
void backup_make(struct database *database, const struct store_options *options, int64_t now_ms,
                 struct answer *answer);
void backup_list(struct first_error *error, const struct store_options *options,
                 struct answer *answer);

/* ---- chunks.c ---- */
/* Returns the id of the root. Call it within a transaction. */
int64_t sqlite_save_text(struct database *database, const char *text);
/* Gives the connection's SQL save_chunks(text), which returns the id of the root. The migration to
 * format 2 calls it, so it must go on writing that format's table. */
void revisions_define_sql_function(struct database *database);

/* ---- receipts.c ---- */
enum { RECEIPTS_PER_BATCH = 8192, RECEIPTS_INDEXED_PER_ADD = 2 };

struct unindexed_receipt {
    int64_t seq;
    uint64_t scope_hash, key_hash;
};

struct receipt_key {
    const char *scope, *key;
    int64_t seq;
};

/* Ready for receipts_open() when zeroed. */
struct receipts {
    int64_t last_seq;
    VEC(struct unindexed_receipt) unindexed;
    size_t batch_size; /* So many of the first are being indexed. They stay until all are. */
    VEC(struct receipt_key) to_index; /* What is left of the batch, with the next at the end. */
    struct arena arena;               /* For its text. */
};

void receipts_open(struct receipts *receipts, struct database *database);
void receipts_free(struct receipts *receipts);

/* These three belong inside a transaction. */
/* Leaves none unindexed. */
void receipts_index_all(struct receipts *receipts, struct database *database);
void receipts_add(struct sqlite_store *store, const struct record *record);
/* Deletes those up to `seq`. */
void receipts_prune(struct receipts *receipts, struct database *database, int64_t seq);

/* ---- store.c ---- */
struct sqlite_store {
    struct store base;
    struct row row; /* The one that is being saved. */
    struct wal_buffer_vfs vfs;
    int lock;
    int commits_since_checkpoint;
    int wal_pages;  /* In the write-ahead log after the last commit. */
    bool wal_grown; /* By a step, since the last checkpoint. */
    struct receipts receipts;
    struct batched_index by_instance, by_player;
    struct erasing erasing;
};

static inline struct sqlite_store *sqlite_of(struct store *store) {
    return CONTAINER_OF(store, struct sqlite_store, base);
}

/* Those functions of its backend that are in other files. */
bool sqlite_load_receipt(struct store *store, const char *scope, const char *key,
                         struct records *into);
bool sqlite_load_key_hashes(struct store *store, const char *scope, key_hash_vec *into);
bool sqlite_find_fate(struct store *store, const char *instance, struct stack_fate *fate,
                      struct arena *arena);
bool sqlite_prune(struct store *store, const struct retention *retention, int64_t now_ms,
                  bool *more);
bool sqlite_erase_some(struct store *store, enum erase_progress *progress);
void sqlite_query(const struct store_options *options, const struct query *query,
                  struct answer *answer);
