/* Numbers as spreadsheets write them: 1234.5, 1.234,5, 1 234,5, 1'234.5, 1.2E+03. */
#pragma once

#include <stdbool.h>

/* What one text means with each decimal mark: NAN where it is no number. */
struct numeral {
    double with_point, with_comma;
};

/* What a sheet's numbers show of its decimal mark. Starts zeroed. */
struct numeral_style {
    bool point, comma; /* Each is set by a number that can be read only that way. */
    bool stated;       /* The user named the mark, so the other one is wrong. */
    bool point_usual;  /* Without evidence 1.234 is a fraction, as it is between commas. */
};

enum numeral_reading { NUMERAL_NONE, NUMERAL_CLEAR, NUMERAL_INFERRED, NUMERAL_AMBIGUOUS };

struct numeral numeral_parse(const char *text);
void numeral_observe(struct numeral_style *style, struct numeral numeral);
/* NUMERAL_INFERRED is a number that only the style settled. */
enum numeral_reading numeral_read(struct numeral_style style, struct numeral numeral,
                                  double *value);
