#include "cli/help.h"
#include "cli/parse.h"
#include "common/console.h"

#include <stdlib.h>
#include <string.h>

static int run(sr_invocation *invocation)
{
    sr_options *options = &invocation->options;
    if (options->help) {
        sr_print_help(invocation->command, !invocation->named);
    } else if (options->version) {
        printf("superres %s\n", superres_version());
    } else if (options->generate && strcmp(options->generate, "man") == 0) {
        sr_print_manual();
    } else if (options->generate) {
        sr_print_completions(options->generate);
    } else {
        sr_console_open(options->quiet, options->verbose);
        options->context.listener = sr_console_listener;
        return invocation->command->run(options);
    }
    return SR_EXIT_DONE;
}

static int parse_and_run(int count, const char *const *words, const char **paths)
{
    sr_invocation invocation;
    superres_error error;
    if (sr_parse_arguments(count, words, paths, &invocation, &error) != SUPERRES_OK) {
        sr_report_failure(&error);
        sr_say(SR_NOTE, "Try 'superres %s%s--help'.",
               invocation.named ? invocation.command->name : "", invocation.named ? " " : "");
        return SR_EXIT_USAGE;
    }
    return run(&invocation);
}

int main(int argc, char **argv)
{
    sr_process_prepare(&argc, &argv);
    const char **paths = calloc((size_t)argc + 1, sizeof *paths);
    if (!paths) {
        sr_say(SR_ERROR, "out of memory");
        return SR_EXIT_MACHINE;
    }
    const int status = parse_and_run(argc - 1, (const char *const *)argv + 1, paths);
    free((void *)paths);
    return sr_console_close(status);
}
