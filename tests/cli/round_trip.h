#ifndef TESTS_CLI_ROUND_TRIP_H
#define TESTS_CLI_ROUND_TRIP_H

#include "cli/parse.h"

/* Whether every option's value, once written, reads back and is then written the same. */
bool values_round_trip(const sr_options *options);

#endif
