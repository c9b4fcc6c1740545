/* cmocka, and a comparison of doubles that NaN cannot pass. */
#ifndef TESTS_BENCH_NEAR_H
#define TESTS_BENCH_NEAR_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_near(value, goal, tolerance)                                                        \
    do {                                                                                           \
        const double found_ = (value), wanted_ = (goal);                                           \
        if (!(fabs(found_ - wanted_) <= (tolerance)))                                              \
            fail_msg("%s is %g instead of %g", #value, found_, wanted_);                           \
    } while (0)

#endif
