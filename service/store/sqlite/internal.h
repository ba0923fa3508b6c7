/* An open store, and what the files that implement store/store.h on SQLite share. */
#pragma once

#include "base/assets.h"
#include "base/map.h"
#include "store/backend.h"
#include "store/sql/revisions.h"
#include "store/sql/tables.h"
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

/* Of the newest event ever saved, whether or not it has been pruned. */
int64_t ledger_last_seq(struct database *database);
/* Events up to this seq have been pruned. */
int64_t ledger_pruned_through(struct database *database);

// clang-format off
/* These columns of every event in the feed. */
#define EVENTS_SQL(columns) \
    "SELECT " columns " FROM ledger UNION ALL SELECT " columns " FROM uses" \
    " UNION ALL SELECT " columns " FROM money UNION ALL SELECT " columns " FROM emits" \
    " UNION ALL SELECT " columns " FROM joins_and_leaves"

/* The seq of the newest event ever saved of a type in FEED_USUAL, among those that `where` passes.
 * It reads a column of `bookkeeping`. */
#define LAST_USUAL_SEQ(where) \
    "max(usual_pruned_through," \
    " coalesce((SELECT max(seq) FROM ledger " where "), 0)," \
    " coalesce((SELECT max(seq) FROM uses " where "), 0)," \
    " coalesce((SELECT max(seq) FROM money " where "), 0)," \
    " coalesce((SELECT max(seq) FROM emits " where "), 0))"

/* The location in the columns that have this prefix, like "carried ada/quick/2" or "item in room
 * hall/BAG/0". No name holds a '/' but a store's address, which has exactly one. Opening balances
 * are saved with it, so it must not change. */
#define LOCATION_TEXT(at) \
    at "place || CASE WHEN " at "inside ISNULL THEN ' '" \
    " WHEN " at "store NOTNULL THEN ' in store '" \
    " WHEN " at "room ISNULL THEN ' with player ' ELSE ' in room ' END" \
    " || coalesce(" at "player, " at "room, " at "store)" \
    " || coalesce('/' || coalesce(" at "object, " at "inside), '')" \
    " || coalesce('/' || " at "section, '') || coalesce('/' || " at "slot, '')"

/* The address of the player's mailbox. */
#define MAILBOX_OF(player) "'" MAIL_KIND "/' || " player

/* Of a line of the admin's log: whether its path begins so, and whether it is for admins alone. */
#define UNDER(path) "instr(action, ' " path "') = instr(action, ' ')"
#define ABOUT_ACCESS \
    "(" UNDER("/accounts") " OR " UNDER("/keys") " OR " UNDER("/backups") \
    " OR " UNDER("/session") " OR " UNDER("/setup") ")"

/* An admin may have a player's name, and content may give any cause, so it takes both to tell. */
#define ACTOR_IS_NO_ADMIN \
    "(cause NOT IN ('admin', 'reset_room', 'delete_room', 'return', 'erase') OR actor NOT IN" \
    " (SELECT name FROM accounts UNION ALL SELECT name || ' (key)' FROM credentials" \
    " UNION ALL SELECT 'admin key'))"

/* The instance that a ledger entry names besides its own, if any. */
#define SECOND_INSTANCE "coalesce(other, remakes)"

/* Whether the address has that kind and that key, either of which may be NULL for any. */
#define ADDRESS_MATCHES(address, kind, key) \
    "((" kind " IS NULL OR substr(" address ", 1, instr(" address ", '/') - 1) = " kind ")" \
    " AND (" key " IS NULL OR substr(" address ", instr(" address ", '/') + 1) = " key "))"

/* The ledger as double-entry books: a posting is what one entry does to one instance.
 * Pruning and the audit both add these up, and so cannot disagree about what an entry means.
 *
 * `change` is the units gained. `begins` marks the instance's first posting; any other finds it at
 * `was`, and with `before_charges` and `before_vars` unless the charges are NULL. It is then at
 * `now`, and likewise has `charges` and `vars`. */
#define POSTINGS_SQL \
    "SELECT instance, seq, kind, item, count," \
    "  CASE kind WHEN 'move' THEN 0 WHEN 'change' THEN 0 WHEN 'create' THEN count" \
    "    WHEN 'split' THEN count ELSE -count END AS change," \
    "  kind IN ('create', 'split') AS begins, " LOCATION_TEXT("from_") " AS was," \
    "  iif(kind IN ('merge', 'destroy'), " LOCATION_TEXT("from_") ", " LOCATION_TEXT("to_") ") AS now," \
    "  before_charges, before_vars, charges, vars FROM ledger" \
    " UNION ALL SELECT other, seq, kind, item, count, -count, 0," \
    "  " LOCATION_TEXT("from_") ", " LOCATION_TEXT("from_") ", before_charges, before_vars, NULL, NULL" \
    "  FROM ledger WHERE kind = 'split'" \
    " UNION ALL SELECT other, seq, kind, item, count, count, 0," \
    "  " LOCATION_TEXT("to_") ", " LOCATION_TEXT("to_") ", NULL, NULL, NULL, NULL" \
    "  FROM ledger WHERE kind = 'merge'"
// clang-format on

/* ---- batched_index.c ---- */
enum { EVENTS_PER_INDEXING = 16384 };

typedef VEC(int64_t) seq_vec;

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

int seq_compare(const void *a, const void *b);

struct instance_entries {
    const char *id;
    seq_vec seqs; /* Of those that have not been pruned, oldest first. */
    bool whole;   /* Until it is, `seqs` has only the unindexed ones. */
    size_t taken; /* For the caller. It starts at 0. */
};

/* For reading one snapshot. It starts as `{database}`. */
struct ledger_index {
    struct database *database;
    struct map by_id;
    struct arena arena;
    bool has_unindexed; /* They have been read into `by_id`. */
};

/* The same for each call with one id, until the index is closed. Never NULL. */
struct instance_entries *ledger_index_find(struct ledger_index *index, const char *id);
void ledger_index_close(struct ledger_index *index);

/* ---- players/player_index.c ---- */
extern const struct index_kind index_by_player;

/* Indexes all that is left, and gives what the player has in it to the alias. */
void player_index_rename(struct store *store, const char *player, const char *alias,
                         int64_t last_seq);
/* The events after `from_seq` and up to `seq` are about to be pruned. */
void player_index_prune(struct database *database, int64_t from_seq, int64_t seq);
bool player_index_is_whole(struct database *database);

/* Goes back through the entries by which a player gained or lost something. */
struct player_walk {
    const char *player;
    int64_t before_seq;
    int64_t since_ms, until_ms; /* Only a hint: some entries outside them are visited too. */
    bool (*visit)(struct player_walk *walk, int64_t seq); /* False ends the walk. */
};
void player_index_walk(struct database *database, struct player_walk *walk);
bool player_index_has(struct database *database, const char *player);

/* ---- players/fate.c ---- */
struct stack_fate fate_find(struct ledger_index *index, const char *instance, struct arena *arena);

/* ---- players/mentions.c ---- */
/* A table that may name a player, and the columns that may. */
struct naming_table {
    const char *name;
    enum table_id id; /* TABLE_COUNT if its rows are not records. */
    enum naming_part { PART_WORLD, PART_FEED, PART_OTHER_HISTORY } part;
    const char *key; /* The first column of its key, for those that are history. */
    struct naming_column {
        const char *name; /* NULL ends the list. */
        enum text_form form;
        const char *only_if; /* SQL, or NULL. */
    } columns[14];
};
typedef LIST(const struct naming_table) naming_table_list;
extern const naming_table_list naming_tables;

/* Gives the connection's SQL erased(form, text), which is NULL unless erasure_apply() changes the
 * text. `erasure` is borrowed, and may change between statements. */
void mentions_define_sql_function(struct database *database, const struct erasure *erasure);
/* These append SQL: a column's erased(), and the condition that any of a row's is not NULL. */
void mentions_add_erased(struct buffer *sql, const struct naming_column *column);
void mentions_add_condition(struct buffer *sql, const struct naming_table *table);

/* ---- players/erase.c ---- */
/* How far the rewriting of history has got. None of it is saved: doing a part twice is harmless. */
struct erasing {
    struct erasure erasure; /* What erased() applies. */
    struct records loaded;  /* Owns its strings. Empty between two erasures. */
    size_t table;           /* Among naming_tables. */
    char *after, *through;  /* The keys that remain in it. NULL until it has been begun. */
};

/* Belongs in the transaction that deletes the player, after its events. */
void erase_save(struct store *store, const struct record *record);
bool erase_is_unfinished(struct database *database);
void erase_free(struct erasing *erasing);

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

/* ---- audit.c, history.c, feed.c, economy_query.c and players/ ---- */
/* One query being answered, from one snapshot. */
struct query_run {
    struct database *database;
    const struct query *query;
    struct answer *answer;
};

void admin_log_answer(struct query_run *run);
void audit_answer(struct query_run *run);
void history_answer(struct query_run *run);
/* The id of the player whose id or login is the query's `id`. NULL, having refused, if nothing is
 * known of one. */
const char *player_find(struct query_run *run);
void player_history_answer(struct query_run *run);
void mentions_answer(struct query_run *run);
void player_export_answer(struct query_run *run);
void feed_answer(struct query_run *run);
void feed_count_answer(struct query_run *run);
void economy_answer(struct query_run *run);
void economy_days_answer(struct query_run *run);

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
