/* What one player gained and lost, newest first, and where each stack is now. */
#include "store/cursor.h"
#include "store/sqlite/internal.h"

struct history_page {
    struct player_walk walk;
    struct query_run *run;
};

#define ENTRY_IN(table) "SELECT * FROM " table " WHERE seq = ?1 AND at_ms >= ?2 AND at_ms < ?3"

static bool take_entry(struct player_walk *walk, int64_t seq) {
    struct query_run *run = CONTAINER_OF(walk, struct history_page, walk)->run;
    struct database *database = run->database;
    struct sql_value at = as_integer(seq), since = as_integer(walk->since_ms),
                     until = as_integer(walk->until_ms), item = as_text(run->query->item);
    size_t before = run->answer->rows.count;
    table_answer(
        database, TABLE_LEDGER,
        SQL(database, ENTRY_IN("ledger") " AND (?4 IS NULL OR item = ?4)", at, since, until, item),
        run->answer);
    if (run->answer->rows.count == before && !run->query->item)
        table_answer(database, TABLE_MONEY, SQL(database, ENTRY_IN("money"), at, since, until),
                     run->answer);
    return run->answer->rows.count <= (size_t)cursor_page_size(run->query);
}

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
    struct ledger_index index = {run->database};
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
    if (player_index_has(run->database, run->query->id)) return run->query->id;
    refuse(&run->answer->refusal, REASON_UNKNOWN_PLAYER, "There is no player '%s'.",
           run->query->id);
    return NULL;
}

void player_history_answer(struct query_run *run) {
    const struct query *query = run->query;
    const char *player = player_find(run);
    const char *after = player ? cursor_page_start(query, run->answer) : NULL;
    if (!after) return;
    struct history_page page = {{player, *after ? strtoll(after, NULL, 10) : INT64_MAX,
                                 query->since_ms, query->until_ms ? query->until_ms : INT64_MAX,
                                 take_entry},
                                run};
    player_index_walk(run->database, &page.walk);
    cursor_page_end(query, run->answer);
    describe_rows(run, player);
    run->answer->history.complete = !ledger_pruned_through(run->database);
}
