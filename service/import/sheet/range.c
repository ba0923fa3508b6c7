/* Ranges such as 1-5, and the dates that spreadsheets make of them. */
#include "import/sheet/sheet.h"

#include <ctype.h>

enum { GROUPS_MAX = 3 };

static bool is_numeral(const char *text) {
    struct numeral numeral = numeral_parse(text);
    return !isnan(numeral.with_point) || !isnan(numeral.with_comma);
}

/* Copies what is between `from` and `to` without spaces at its ends. */
static bool take_end(char end[RANGE_BYTES_MAX], const char *from, const char *to) {
    from += strspn(from, " ");
    while (to > from && to[-1] == ' ') to--;
    text_format(end, RANGE_BYTES_MAX, "%.*s", (int)(to - from), from);
    return is_numeral(end);
}

bool range_split(const char *text, struct range *range) {
    static const char *const marks[] = {"to", "...", "..", "…", "-", "–", "—", "−", "‑", "~"};
    size_t size = strlen(text);
    if (!size || size >= RANGE_BYTES_MAX || is_numeral(text)) return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *mark = strcasestr(text + 1, marks[i]);
        if (mark && take_end(range->low, text, mark) &&
            take_end(range->high, mark + strlen(marks[i]), text + size))
            return true;
    }
    return false;
}

/* As spreadsheets write them in English, German, French, Spanish, Italian, Portuguese and Dutch. */
static const char months[] =
    "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july "
    "august september october november december mrz mär mai okt dez janv févr mars avr juin juil "
    "août déc ene abr ago dic gen mag giu lug set ott fev out mrt mei";

/* The first runs of digits in a text, and its words. */
struct date_parts {
    struct digit_group {
        long value;
        size_t digits;
        char next;
    } groups[GROUPS_MAX];
    size_t group_count, months, other_words;
};

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || (byte & 0x80);
}

static struct date_parts date_parts_of(const char *text) {
    struct date_parts parts = {0};
    for (const char *at = text, *end; *at; at = MAX(end, at + 1)) {
        end = at + strspn(at, "0123456789");
        if (end > at) {
            if (parts.group_count < GROUPS_MAX)
                parts.groups[parts.group_count++] =
                    (struct digit_group){strtol(at, NULL, 10), (size_t)(end - at), *end};
            continue;
        }
        while (is_letter(*end)) end++;
        char word[RANGE_BYTES_MAX];
        text_format(word, sizeof word, "%.*s", (int)(end - at), at);
        if (spelling_among(word, months) || spelling_among(word, "月 월"))
            parts.months++;
        else if (*word && !spelling_among(word, "t z am pm 年 日 년 일"))
            parts.other_words++;
    }
    return parts;
}

static bool is_day(struct digit_group group) {
    return group.digits <= 2 && group.value >= 1 && group.value <= 31;
}

static bool is_padded(struct digit_group group) {
    return group.digits == 2 && group.value < 10;
}

bool range_is_date(const char *text) {
    if (strlen(text) >= RANGE_BYTES_MAX || is_numeral(text)) return false;
    struct date_parts parts = date_parts_of(text);
    const struct digit_group *group = parts.groups;
    if (parts.other_words || !parts.group_count) return false;
    if (parts.months) return parts.months == 1;

    char mark = group[0].next;
    if (parts.group_count < 2 || !strchr("/.-", mark) || !is_day(group[1])) return false;
    if (parts.group_count == 2)
        return is_day(group[0]) && (mark == '/' || is_padded(group[0]) || is_padded(group[1]));
    bool year_first = group[0].digits == 4 && is_day(group[2]),
         year_last = is_day(group[0]) && (group[2].digits == 2 || group[2].digits == 4);
    return group[1].next == mark && (year_first || year_last);
}

bool range_is_date_serial(double number) {
    /* 2020 to 2039. A round number is more likely meant. */
    return number >= 43831 && number <= 51135 && number == floor(number) && fmod(number, 100) != 0;
}
