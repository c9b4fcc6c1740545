/* The commands, one a file. Each gets checked options and gives the exit status. */
#ifndef SR_CLI_COMMANDS_H
#define SR_CLI_COMMANDS_H

#include "common/options.h"

typedef struct sr_command {
    const char *name;
    sr_command_id id;
    int (*run)(const sr_options *options);
    int32_t least_paths, most_paths;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *examples; /* lines: a command, then what it does */
} sr_command;

/* Ends with a row that has no name. The first is taken when no command is named. */
extern const sr_command sr_command_table[];

int sr_merge_command(const sr_options *options);
int sr_view_command(const sr_options *options);
int sr_batch_command(const sr_options *options);
int sr_info_command(const sr_options *options);
int sr_doctor_command(const sr_options *options);
int sr_sample_command(const sr_options *options);
int sr_bench_command(const sr_options *options);

#endif
