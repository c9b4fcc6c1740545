/* What a command line asks for, and the one table of options. Parsing, --help, the manual page,
 * completions, suggestions and the command that the viewer shows all come from that table.
 */
#ifndef SR_COMMON_OPTIONS_H
#define SR_COMMON_OPTIONS_H

#include <stdio.h>
#include <superres/superres.h>

/* Bits, so that an option can name the commands that take it. */
typedef enum sr_command_id {
    SR_MERGE = 1 << 0,
    SR_VIEW = 1 << 1,
    SR_BATCH = 1 << 2,
    SR_INFO = 1 << 3,
    SR_DOCTOR = 1 << 4,
    SR_SAMPLE = 1 << 5,
    SR_BENCH = 1 << 6,
    SR_EVERY_COMMAND = (1 << 7) - 1
} sr_command_id;

typedef struct sr_shard {
    int32_t number, count; /* 1 <= number <= count */
} sr_shard;

enum { SR_LONGEST_SUFFIX = 64 }; /* bytes */

enum { SR_MOST_LISTED_PATHS = 128 };

/* The values of an option that may be repeated. */
typedef struct sr_path_list {
    const char *paths[SR_MOST_LISTED_PATHS];
    int32_t count;
} sr_path_list;

/* Strings are borrowed from the arguments, and NULL when not given. */
typedef struct sr_options {
    const char *const *paths;
    int32_t path_count;
    const char *output, *reference, *report;
    const char *const
        *left_out; /* FILE#N that a card's job switches off; only the viewer sets them */
    int32_t left_out_count;
    sr_path_list calibration[SUPERRES_BIAS + 1]; /* by superres_calibration */

    superres_settings settings; /* `reference` stays automatic until sr_decode_frames */
    superres_clip_options clip; /* sr_open_frames fills in `whole` and `around` */
    superres_context_options context;
    superres_save_options save;
    bool skip_bad, view;
    bool json, quiet, verbose, help, version;
    const char *generate;

    struct {
        int32_t format; /* index into sr_batch_formats */
        bool dry_run;
        bool lists_clips; /* a card's videos, even without --clip */
        sr_shard shard;
        int32_t min_frames;
        const char *suffix;
    } batch;

    struct {
        const char *dataset, *size, *compare, *save;
        int32_t frames, repeats; /* 0 when not given */
        bool times_only;
    } bench; /* and sample */
} sr_options;

typedef struct sr_option sr_option;

enum { SR_VALUE_SIZE = 1024 };

/* How one kind of value is read and written. `field` is the option's place in sr_options. */
typedef struct sr_value_type {
    bool (*parse)(const sr_option *option, const char *text, void *field);
    /* Gives text that parses to the same bits, in `buffer` or elsewhere; NULL for "not given". */
    const char *(*format)(const sr_option *option, const void *field, char buffer[SR_VALUE_SIZE]);
    const char *expects; /* for messages; the option's range and choices are added */
} sr_value_type;

typedef enum sr_option_group {
    SR_GROUP_COMMAND, /* particular to a command, and listed first */
    SR_GROUP_MERGING,
    SR_GROUP_COLOR,
    SR_GROUP_FILE,
    SR_GROUP_MACHINE,
    SR_GROUP_MESSAGES,
    SR_GROUP_COUNT
} sr_option_group;

struct sr_option {
    const char *name;     /* without dashes; rows that share a name have no command in common */
    const char *argument; /* such as "FILE"; NULL for a flag */
    unsigned commands;    /* of sr_command_id */
    sr_option_group group;
    const sr_value_type *type;
    size_t offset;
    const char *help;
    char letter;
    const char *const *choices; /* words that it takes, up to a NULL */
    double least, most;         /* of a number */
};

/* The field that each type fills is named beside it. */
extern const sr_value_type sr_flag_value;     /* bool */
extern const sr_value_type sr_text_value;     /* const char *; one of `choices`, if there are any */
extern const sr_value_type sr_path_value;     /* const char *; shells complete file names */
extern const sr_value_type sr_paths_value;    /* sr_path_list; formats its first path */
extern const sr_value_type sr_choice_value;   /* an enum or int32_t: index into `choices` */
extern const sr_value_type sr_integer_value;  /* int32_t */
extern const sr_value_type sr_float_value;    /* float; a choice stands for SUPERRES_AUTO */
extern const sr_value_type sr_double_value;   /* double */
extern const sr_value_type sr_bytes_value;    /* uint64_t */
extern const sr_value_type sr_depth_value;    /* int32_t */
extern const sr_value_type sr_rect_value;     /* superres_rect */
extern const sr_value_type sr_shard_value;    /* sr_shard */
extern const sr_value_type sr_device_value;   /* superres_context_options */
extern const sr_value_type sr_moment_value;   /* superres_clip_options */
extern const sr_value_type sr_balance_value;  /* superres_settings */
extern const sr_value_type sr_exposure_value; /* superres_settings */
extern const sr_value_type sr_tone_value;     /* superres_settings */

/* Ends with a row that has no name. */
extern const sr_option sr_option_table[];

extern const char *const sr_backend_names[]; /* by superres_backend */
extern const char *const sr_batch_formats[]; /* file endings */

static inline bool sr_takes_path(const sr_option *option)
{
    return option->type == &sr_path_value || option->type == &sr_paths_value;
}

void sr_options_init(sr_options *options);

/* The shell command that merges `options->paths` with these options, leaving out defaults. The
 * caller frees it; NULL when memory runs out. */
char *sr_command_line(const sr_options *options);

/* Writes, each after a space, the options of `group` that a merge takes and that are not at their
 * defaults. */
void sr_write_options(FILE *stream, const sr_options *options, sr_option_group group);

#endif
