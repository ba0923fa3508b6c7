/* cmocka, with the headers that it needs before it and a comparison for doubles. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

/* cmocka's failures do not return, but its header does not say so. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#endif

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_near(actual, expected)                                                              \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) < 1e-4)) fail_msg("%g is not %g", actual_, expected_);     \
    } while (0)
