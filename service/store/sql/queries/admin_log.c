/* Pages of the admin's log, each line with what else the database knows of those that it names. */
#include "store/cursor.h"
#include "store/sql/fragments.h"
#include "store/sql/queries.h"

// clang-format off
/* The part of the action's path that follows `start`. */
#define REST_AFTER(start) "substr(action, instr(action, ' ') + length(' " start "')) || '/'"
#define PART_AFTER(start) "substr(" REST_AFTER(start) ", 1, instr(" REST_AFTER(start) ", '/') - 1)"

#define DETAIL AS_JSON("detail")
#define CHANGES AS_JSON("changes")
#define COUNT_OF_CHANGES(kind) "CAST(" CHANGES " ->> '" kind "' AS bigint)"
#define ENTRY(index) CHANGES " -> 'entries' -> " index

static const char page_sql[] =
    "WITH page AS MATERIALIZED (SELECT *,"
    "  CASE WHEN " UNDER("/players/") " THEN " PART_AFTER("/players/")
    "   WHEN " UNDER("/stores/" MAIL_KIND "/") " THEN " PART_AFTER("/stores/" MAIL_KIND "/")
    "   ELSE " DETAIL " ->> 'player' END AS player,"
    "  iif(" UNDER("/instances/") ", " PART_AFTER("/instances/") ", "
        DETAIL " -> 'actions' -> 0 ->> 'instance') AS instance, "
       DIALECT("detail ->> 'revision'", "substring(" DETAIL " ->> 'revision', '^[0-9]{1,18}$')::bigint") " AS revision"
    "  FROM admin_log WHERE seq < ?1 AND (?3 = 1 OR NOT " ABOUT_ACCESS ") ORDER BY seq DESC LIMIT ?2)"
    " SELECT seq, page.at_ms, actor, action, detail, player,"
    "  (SELECT coalesce(name, '') FROM players WHERE id = page.player),"
    "  coalesce(" DETAIL " ->> 'item', (SELECT item FROM instances WHERE id = page.instance)), "
       DIALECT("(SELECT json_group_array(json(value)) FROM json_each(changes, '$.entries') WHERE key < 3)",
               "'[' || concat_ws(',', " ENTRY("0") ", " ENTRY("1") ", " ENTRY("2") ") || ']'") ", "
       COUNT_OF_CHANGES("added") " + " COUNT_OF_CHANGES("changed") " + " COUNT_OF_CHANGES("archived")
    " FROM page LEFT JOIN revisions ON number = revision ORDER BY seq DESC";
// clang-format on

void admin_log_answer(struct query_run *run) {
    const struct query *query = run->query;
    struct answer *answer = run->answer;
    const char *after = cursor_page_start(query, answer);
    if (!after) return;
    struct statement *row =
        SQL(run->database, page_sql, as_integer(cursor_number(after, INT64_MAX)),
            as_integer(cursor_page_size(query) + 1), as_integer(query->with_access));
    struct arena *arena = &answer->arena;
    while (database_row(run->database, row)) {
        struct admin_log_row line = {
            .saved = {.at_ms = column_integer(row, 1),
                      .actor = arena_text(arena, column_text(row, 2)),
                      .action = arena_text(arena, column_text(row, 3)),
                      .detail = arena_text(arena, column_text(row, 4))},
            .player = arena_text(arena, column_text(row, 5)),
            .player_name = arena_text(arena, column_text(row, 6)),
            .item = arena_text(arena, column_text(row, 7)),
            .changes = arena_text(arena, column_text(row, 8)),
            .change_count = column_integer(row, 9),
        };
        const char *key = arena_text(arena, column_text(row, 0));
        VEC_PUSH(answer->rows, (struct answer_row){.log_line = line,
                                                   .key = key,
                                                   .cursor = cursor_after(query, answer, key)});
    }
    cursor_page_end(query, answer);
}
