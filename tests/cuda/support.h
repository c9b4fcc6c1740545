/* For tests that run on the fake driver. */
#ifndef TESTS_CUDA_SUPPORT_H
#define TESTS_CUDA_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <superres/superres.h>

#include "fake/fake.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* One attempt to create a context. */
typedef struct {
    superres_status status;
    superres_context *context;
    superres_context_info info;
    superres_error error;
    char heard[4096]; /* by the listener, a message a line */
} start_attempt;

/* Sets up a fresh machine. `variables` is such as "FAKE_CUDA_GPUS=laptop FAKE_CUDA_VERSION=9000";
 * those of the last call are undone. */
void use_machine(const char *variables);

start_attempt start_with(superres_context_options options);
start_attempt start_cuda(const char *variables);

void assert_mentions(const char *text, const char *part);

/* The cause is on the first line and in the manual, and the remedy is on a later line. */
void assert_diagnosis(const superres_error *error, const char *cause, const char *remedy);

#endif
