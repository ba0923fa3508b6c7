/* Which node has what. Only PostgreSQL has leases. */
#include "base/text.h"
#include "store/cursor.h"
#include "store/sql/queries.h"

/* A row's key is the digit of its kind, and then its id. */
void leases_answer(struct query_run *run) {
    const struct query *query = run->query;
    struct answer *answer = run->answer;
    const char *after = cursor_page_start(query, answer);
    if (!after) return;
    int after_kind = *after ? *after++ - '0' : 0;
    if (after_kind < 0 || after_kind >= LEASE_KIND_COUNT) {
        cursor_refuse(answer);
        return;
    }
    struct statement *row =
        SQL(run->database,
            "SELECT kind, id, node FROM live_leases WHERE (kind, id) > (?1::lease_kind, ?2)"
            " AND (?3 IS NULL OR kind = ?3::lease_kind) AND (?4 IS NULL OR id = ?4)"
            " AND (?5 = 0 OR node = ?5) ORDER BY kind, id LIMIT ?6",
            as_text(lease_kind_names[after_kind]), as_text(after), as_text(query->lease_kind),
            as_text(query->id), as_integer(query->node), as_integer(cursor_page_size(query) + 1));
    while (database_row(run->database, row)) {
        int kind = text_index(lease_kind_names, LEASE_KIND_COUNT, column_text(row, 0));
        if (kind < 0) continue; /* A later release's. */
        const char *key = arena_format(&answer->arena, "%d%s", kind, column_text(row, 1));
        struct lease_record lease = {(enum lease_kind)kind, key + 1, column_integer(row, 2)};
        VEC_PUSH(answer->rows,
                 (struct answer_row){.record = {RECORD_LEASE, .lease = lease}, .key = key});
    }
    cursor_page_end(query, answer);
}
