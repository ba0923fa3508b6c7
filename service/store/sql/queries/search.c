/* Finishes the search of a list, whatever the case and accents. */
#include "store/cursor.h"
#include "store/sql/queries.h"

static bool is_found(struct row_filter *filter, struct statement *row) {
    const struct search *search = CONTAINER_OF(filter, struct search, filter);
    for (int column = 0; column < column_count(row); column++)
        if (text_listed(search->columns, column_name(row, column)) &&
            text_contains_folded(column_text(row, column), search->folded))
            return true;
    return false;
}

struct statement *query_search(struct query_run *run, struct statement *rows, text_list columns) {
    if (!run->search.folded) return rows;
    run->search.filter = (struct row_filter){is_found, cursor_page_size(run->query) + 1};
    run->search.columns = columns;
    return database_filter(rows, &run->search.filter);
}
