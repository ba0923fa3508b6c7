/* Numbers as spreadsheets write them: 1234.5, 1.234,5, 1 234,5, 1'234.5, 1.2E+03. */
#include "import/sheet/sheet.h"

enum { NUMERAL_BYTES_MAX = 64 };

/* Text being rewritten for strtod(). It never grows. */
struct rewriter {
    const char *from;
    char *to;
};

static bool skip(struct rewriter *text, const char *start) {
    if (!text_starts_with(text->from, start)) return false;
    text->from += strlen(start);
    return true;
}

static size_t copy_digits(struct rewriter *text) {
    size_t count = strspn(text->from, "0123456789");
    text->to = mempcpy(text->to, text->from, count);
    text->from += count;
    return count;
}

static void copy_sign(struct rewriter *text) {
    if (skip(text, "-") || skip(text, "\u2212"))
        *text->to++ = '-';
    else
        skip(text, "+");
}

static bool skip_group_mark(struct rewriter *text, const char *other_mark) {
    static const char *const marks[] = {" ", "'", "\u00A0", "\u2009", "\u202F", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (skip(text, marks[i])) return true;
    return skip(text, other_mark);
}

static double read_with(const char *numeral, const char *mark, const char *other_mark) {
    char plain[NUMERAL_BYTES_MAX + 1] = {0};
    struct rewriter text = {numeral, plain};
    copy_sign(&text);

    bool leading_zero = *text.from == '0';
    size_t digits = copy_digits(&text), group = 3;
    while (skip_group_mark(&text, other_mark)) {
        group = copy_digits(&text);
        /* In India, all but the last group have two digits. */
        if (leading_zero || digits < 1 || digits > 3 || group < 2 || group > 3) return NAN;
    }
    if (group != 3) return NAN;
    if (skip(&text, mark)) {
        *text.to++ = '.';
        digits += copy_digits(&text);
    }
    if (skip(&text, "e") || skip(&text, "E")) {
        *text.to++ = 'e';
        copy_sign(&text);
        if (!copy_digits(&text)) return NAN;
    }
    double value = digits && !*text.from ? strtod(plain, NULL) : NAN;
    return isfinite(value) ? value + 0.0 : NAN;
}

struct numeral numeral_parse(const char *text) {
    if (strlen(text) > NUMERAL_BYTES_MAX || !strpbrk(text, "0123456789"))
        return (struct numeral){NAN, NAN};
    return (struct numeral){read_with(text, ".", ","), read_with(text, ",", ".")};
}

void numeral_observe(struct numeral_style *style, struct numeral numeral) {
    if (style->stated) return;
    style->point |= !isnan(numeral.with_point) && isnan(numeral.with_comma);
    style->comma |= !isnan(numeral.with_comma) && isnan(numeral.with_point);
}

enum numeral_reading numeral_read(struct numeral_style style, struct numeral numeral,
                                  double *value) {
    double point = numeral.with_point, comma = numeral.with_comma;
    if (style.stated || isnan(point) || isnan(comma) || point == comma) {
        *value = (style.stated ? style.comma : isnan(point)) ? comma : point;
        return isnan(*value) ? NUMERAL_NONE : NUMERAL_CLEAR;
    }
    *value = style.comma ? comma : point;
    bool fraction = fabs(*value) == fmin(fabs(point), fabs(comma));
    if (style.point != style.comma) return fraction ? NUMERAL_CLEAR : NUMERAL_INFERRED;
    return style.point_usual && !style.comma && fraction ? NUMERAL_CLEAR : NUMERAL_AMBIGUOUS;
}
