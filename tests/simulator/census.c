#include "simulator/census.h"

#include "base/map.h"
#include "base/text.h"
#include "simulator/model/books.h"

#include <stdio.h>

enum { LINE_WIDTH = 100 };

struct count {
    struct key key;
    const char *group;
    long long tries, successes;
};

static struct map counts;

void census_try(const char *group, const char *name, bool succeeded) {
    struct key key = KEY(group, name);
    struct count *count = map_get(&counts, key.text);
    if (!count) {
        count = mem_alloc(sizeof *count);
        *count = (struct count){key, group};
        map_put(&counts, count->key.text, count);
    }
    count->tries++;
    count->successes += succeeded;
}

void census_add(const char *group, const char *name) {
    census_try(group, name, true);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp(((const struct count *)a)->key.text, ((const struct count *)b)->key.text);
}

void census_print(void) {
    VEC(struct count) sorted = {0};
    MAP_EACH(const struct count, count, &counts) VEC_PUSH(sorted, *count);
    if (sorted.count) qsort(sorted.at, sorted.count, sizeof *sorted.at, compare_keys);
    const char *group = NULL;
    int column = 0;
    EACH(const struct count, count, sorted) {
        char entry[LINE_WIDTH], share[16] = "";
        if (count->successes < count->tries)
            text_format(share, sizeof share, " (%lld%% ok)", 100 * count->successes / count->tries);
        text_format(entry, sizeof entry, "%s %lld%s;", count->key.text + strlen(count->group),
                    count->tries, share);
        if (!text_equal(group, count->group)) column = printf("\n%s:", group = count->group);
        if (column + strlen(entry) > LINE_WIDTH) column = printf("\n   ");
        column += printf("%s", entry);
    }
    putchar('\n');
    VEC_FREE(sorted);
}
