#include "base/suggestion.h"

#include "base/text.h"

#include <ctype.h>

enum { NAME_BYTES_MAX = 64 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the case. */
static size_t edits_between(const char *a, size_t a_size, const char *b, size_t b_size) {
    uint8_t cost[NAME_BYTES_MAX + 1][NAME_BYTES_MAX + 1];
    for (size_t j = 0; j <= b_size; j++) cost[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a_size; i++) {
        cost[i][0] = (uint8_t)i;
        for (size_t j = 1; j <= b_size; j++) {
            int least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[a_size][b_size];
}

void suggestion_offer(struct suggestion *suggestion, const char *name) {
    size_t written_size = strlen(suggestion->written), size = strlen(name);
    if (written_size > NAME_BYTES_MAX || size > NAME_BYTES_MAX) return;
    size_t distance = edits_between(suggestion->written, written_size, name, size);
    /* A unit left off, as in `weight` for `weight_kg`, is near whatever its length. */
    size_t shorter = MIN(written_size, size);
    bool begins_alike = shorter >= 3 && memcmp(suggestion->written, name, shorter) == 0;
    if (distance > (MAX(written_size, size) + 1) / 3 && !begins_alike) return;
    bool wins_tie =
        suggestion->unordered && suggestion->nearest && strcmp(name, suggestion->nearest) < 0;
    if (suggestion->nearest && distance >= suggestion->distance + wins_tie) return;
    suggestion->nearest = name;
    suggestion->distance = distance;
}

const char *suggestion_sentence(struct suggestion *suggestion) {
    if (!suggestion->nearest) return "";
    text_format(suggestion->sentence, sizeof suggestion->sentence, " Did you mean \"%s\"?",
                suggestion->nearest);
    return suggestion->sentence;
}
