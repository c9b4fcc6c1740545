/* The parts of `superres doctor`. */
#ifndef SR_CLI_DOCTOR_H
#define SR_CLI_DOCTOR_H

#include <jansson.h>

/* Prints the findings, which are what --json gives, for people. */
void sr_print_findings(const json_t *findings);

#endif
