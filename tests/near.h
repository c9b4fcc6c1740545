/* cmocka, and a comparison of doubles that NaN cannot pass. */
#ifndef TESTS_NEAR_H
#define TESTS_NEAR_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(value, expected, tolerance)                                                    \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

static inline void check_near(double value, double expected, double tolerance, const char *name,
                              const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %.3g\n", name, value, expected, tolerance);
    _fail(file, line);
}

#endif
