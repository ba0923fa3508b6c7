/* Pages of what is held in memory, in order of name. A cursor is the last name of a page. */
#include "admin/http/server.h"

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct listed *)a)->name, ((const struct listed *)b)->name);
}

static void sort(listing *entries) {
    size_t ordered = 1;
    while (ordered < entries->count &&
           by_name(&entries->at[ordered - 1], &entries->at[ordered]) < 0)
        ordered++;
    if (ordered < entries->count) qsort(entries->at, entries->count, sizeof *entries->at, by_name);
}

void reply_listing(struct request *request, listing *entries,
                   void (*write_entry)(struct writer *writer, const void *value)) {
    int64_t limit = QUERY_LIMIT_DEFAULT;
    if (parameter_integer(request, "limit", 1, QUERY_LIMIT_MAX, &limit)) {
        const char *after = request_parameter(request, "after");
        sort(entries);
        size_t next = 0;
        while (after && next < entries->count && strcmp(entries->at[next].name, after) <= 0) next++;
        reply_page_begin(request);
        for (; limit > 0 && next < entries->count; limit--)
            write_entry(&request->writer, entries->at[next++].value);
        reply_page_end(request, next < entries->count ? entries->at[next - 1].name : NULL);
    }
    VEC_FREE(*entries);
}
