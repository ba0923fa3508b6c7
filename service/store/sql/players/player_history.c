/* What one player gained and lost, newest first, and where each stack is now. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

static bool is_with(const struct location *location, const char *player) {
    if (!location->store) return text_equal(location->player, player);
    struct store_name name = store_name_of(location->store);
    return text_equal(name.kind, MAIL_KIND) && text_equal(name.key, player);
}

/* `known` spares the older entries of a page a long chain of merges that a newer one has followed.
 */
static const struct whereabouts *follow(struct ledger_index *index, struct map *known,
                                        const char *instance, struct arena *arena) {
    struct whereabouts *now = ARENA_NEW(arena, struct whereabouts, 1);
    for (const char *id = instance; id; id = now->fate.successor) {
        const struct whereabouts *rest = map_get(known, id);
        now->fate = rest ? rest->fate : fate_find(index, id, arena);
        now->merged |= rest ? rest->merged : now->fate.kind == FATE_MERGED;
        now->remade |= rest ? rest->remade : now->fate.kind == FATE_REMADE;
    }
    map_put(known, instance, now);
    return now;
}

static void describe_rows(struct query_run *run, const char *player) {
    struct ledger_index index = {run->database, run->indexes};
    struct arena *arena = &run->answer->arena;
    struct map known = {0};
    EACH(struct answer_row, row, run->answer->rows) {
        const struct ledger_record *entry = &row->record.ledger;
        if (row->record.kind == RECORD_MONEY) {
            row->gained = row->record.money.amount > 0;
            continue;
        }
        bool merges = entry->kind == LEDGER_MERGE;
        struct whereabouts now =
            *follow(&index, &known, merges ? entry->other : entry->instance, arena);
        now.merged |= merges;
        row->now = arena_copy(arena, &now, sizeof now);
        row->gained = is_with(&entry->to, player);
    }
    map_free(&known);
    ledger_index_close(&index);
}

const char *player_find(struct query_run *run) {
    const char *id = NULL;
    struct statement *row = SQL(run->database, "SELECT id FROM players WHERE id = ?1 OR login = ?1",
                                as_text(run->query->id));
    while (database_row(run->database, row))
        id = arena_text(&run->answer->arena, column_text(row, 0));
    if (id) return id;
    /* A guest's history outlasts them, and mail may wait for one who has yet to come. */
    seq_vec seqs = {0};
    struct player_search any = {run->query->id, .before_seq = INT64_MAX, .until_ms = INT64_MAX,
                                .most = 1};
    run->indexes->search_player(run->database, &any, &seqs);
    bool has_history = seqs.count;
    VEC_FREE(seqs);
    if (has_history) return run->query->id;
    refuse(&run->answer->refusal, REASON_UNKNOWN_PLAYER, "There is no player '%s'.",
           run->query->id);
    return NULL;
}

static int newest_first(const void *a, const void *b) {
    return rows_by_seq(b, a);
}

static void add_entries(struct query_run *run, seq_vec seqs) {
    struct database *database = run->database;
    struct buffer json = {0};
    struct sql_value array = as_seqs(&json, seqs.at, seqs.count);
    table_answer(database, TABLE_LEDGER,
                 SQL(database, "SELECT * FROM " EVENTS_AT("ledger", "?1"), array), run->answer);
    table_answer(database, TABLE_MONEY,
                 SQL(database, "SELECT * FROM " EVENTS_AT("money", "?1"), array), run->answer);
    LIST_SORT(run->answer->rows, newest_first);
    buffer_free(&json);
}

void player_history_answer(struct query_run *run) {
    const struct query *query = run->query;
    const char *player = player_find(run);
    const char *after = player ? cursor_page_start(query, run->answer) : NULL;
    if (!after) return;
    size_t size = (size_t)cursor_page_size(query);
    struct player_search search = {player,
                                   query->item,
                                   cursor_number(after, INT64_MAX),
                                   query->since_ms,
                                   query->until_ms ? query->until_ms : INT64_MAX,
                                   size + 1};
    seq_vec seqs = {0};
    run->indexes->search_player(run->database, &search, &seqs);
    if (seqs.count > size) {
        seqs.count = size;
        run->answer->next = cursor_after_number(query, run->answer, seqs.at[size - 1]);
    }
    add_entries(run, seqs);
    VEC_FREE(seqs);
    describe_rows(run, player);
    run->answer->history.complete = !ledger_pruned_through(run->database);
}
