/* Reading and writing each kind of option value. */
#include "common/options.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TINT = 150 };

_Static_assert(sizeof(superres_color) == sizeof(int32_t), "choices are stored as int32_t");

/* Each take_ function reads at `*at` and moves it on. */
static bool take(const char **at, char expected)
{
    if (**at != expected)
        return false;
    ++*at;
    return true;
}

static bool take_number(const char **at, double least, double most, double *number)
{
    char *end = NULL;
    *number = strtod(*at, &end);
    const bool found = end != *at && !isspace((unsigned char)**at);
    *at = end;
    return found && *number >= least && *number <= most;
}

static bool take_float(const char **at, double least, double most, float *number)
{
    const char *start = *at;
    double wide = 0;
    if (!take_number(at, least, most, &wide))
        return false;
    *number = strtof(start, NULL); /* rounding `wide` again could miss by one bit */
    return true;
}

static bool take_integer(const char **at, double least, double most, int32_t *number)
{
    double wide = 0;
    if (!take_number(at, least, most, &wide) || wide != floor(wide))
        return false;
    *number = (int32_t)wide;
    return true;
}

/* Appends `prefix` and the fewest decimals that read back as `number`. */
static const char *append_number(char *buffer, const char *prefix, double number, bool is_float)
{
    char digits[32];
    for (int count = FLT_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, number);
        if ((is_float ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == number)
            break;
    }
    const size_t used = strlen(buffer);
    snprintf(buffer + used, SR_VALUE_SIZE - used, "%s%s", prefix, digits);
    return buffer;
}

static const char *write_number(char *buffer, const char *prefix, double number, bool is_float)
{
    buffer[0] = '\0';
    return append_number(buffer, prefix, number, is_float);
}

static int32_t find_choice(const sr_option *option, const char *text)
{
    for (int32_t i = 0; option->choices && option->choices[i]; i++)
        if (strcasecmp(option->choices[i], text) == 0)
            return i;
    return -1;
}

/* Not every type needs the option or the buffer. */
#define MAYBE_UNUSED __attribute__((unused))
#define PARSE(name)                                                                                \
    static bool parse_##name(MAYBE_UNUSED const sr_option *option, MAYBE_UNUSED const char *text,  \
                             void *field)
#define FORMAT(name)                                                                               \
    static const char *format_##name(MAYBE_UNUSED const sr_option *option, const void *field,      \
                                     MAYBE_UNUSED char buffer[SR_VALUE_SIZE])

PARSE(flag)
{
    *(bool *)field = true;
    return true;
}

FORMAT(flag)
{
    return *(const bool *)field ? "" : NULL;
}

PARSE(text)
{
    const int32_t index = find_choice(option, text);
    *(const char **)field = index >= 0 ? option->choices[index] : text;
    return option->choices ? index >= 0 : *text != '\0';
}

FORMAT(text)
{
    return *(const char *const *)field;
}

PARSE(paths)
{
    sr_path_list *list = field;
    if (!*text || list->count == SR_MOST_LISTED_PATHS)
        return false;
    list->paths[list->count++] = text;
    return true;
}

FORMAT(paths)
{
    const sr_path_list *list = field;
    return list->count > 0 ? list->paths[0] : NULL;
}

PARSE(choice)
{
    const int32_t index = find_choice(option, text);
    memcpy(field, &index, sizeof index);
    return index >= 0;
}

FORMAT(choice)
{
    int32_t index = 0;
    memcpy(&index, field, sizeof index);
    return option->choices[index];
}

PARSE(integer)
{
    return take_integer(&text, option->least, option->most, field) && !*text;
}

FORMAT(integer)
{
    snprintf(buffer, SR_VALUE_SIZE, "%" PRId32, *(const int32_t *)field);
    return buffer;
}

PARSE(float)
{
    *(float *)field = SUPERRES_AUTO;
    return find_choice(option, text) >= 0 ||
           (take_float(&text, option->least, option->most, field) && !*text);
}

FORMAT(float)
{
    const float number = *(const float *)field;
    if (option->choices && number == SUPERRES_AUTO)
        return option->choices[0];
    return write_number(buffer, "", number, true);
}

PARSE(double)
{
    return take_number(&text, option->least, option->most, field) && !*text;
}

FORMAT(double)
{
    return write_number(buffer, "", *(const double *)field, false);
}

/* K, M, G and T are powers of 1000, as in our messages; Ki, Mi, Gi and Ti are powers of 1024. */
PARSE(bytes)
{
    static const char units[] = "KMGT";
    const double most = 1e15;
    double bytes = 0;
    if (!take_number(&text, 0, most, &bytes))
        return false;
    take(&text, ' ');
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit) {
        text++;
        bytes *= pow(take(&text, 'i') ? 1024 : 1000, (double)(unit - units + 1));
    }
    if ((*text && strcasecmp(text, "B") != 0) || bytes < 1 || bytes > most)
        return false;
    *(uint64_t *)field = (uint64_t)llround(bytes);
    return true;
}

FORMAT(bytes)
{
    const uint64_t bytes = *(const uint64_t *)field, mega = 1000000;
    const bool whole = bytes % mega == 0;
    snprintf(buffer, SR_VALUE_SIZE, "%" PRIu64 "%s", whole ? bytes / mega : bytes,
             whole ? "M" : "");
    return buffer;
}

PARSE(depth)
{
    static const int32_t bits[] = {8, 16, 32, 32};
    const int32_t index = find_choice(option, text);
    if (index >= 0)
        *(int32_t *)field = bits[index];
    return index >= 0;
}

PARSE(rect)
{
    const double most = INT32_MAX / 2; /* a corner plus a side cannot overflow */
    superres_rect *rect = field;
    return take_integer(&text, 0, most, &rect->x) && take(&text, ',') &&
           take_integer(&text, 0, most, &rect->y) && take(&text, ',') &&
           take_integer(&text, 1, most, &rect->width) && take(&text, ',') &&
           take_integer(&text, 1, most, &rect->height) && !*text;
}

FORMAT(rect)
{
    const superres_rect *rect = field;
    snprintf(buffer, SR_VALUE_SIZE, "%d,%d,%d,%d", rect->x, rect->y, rect->width, rect->height);
    return rect->width ? buffer : NULL;
}

PARSE(shard)
{
    sr_shard *shard = field;
    return take_integer(&text, 1, INT32_MAX, &shard->number) && take(&text, '/') &&
           take_integer(&text, shard->number, INT32_MAX, &shard->count) && !*text;
}

FORMAT(shard)
{
    const sr_shard *shard = field;
    snprintf(buffer, SR_VALUE_SIZE, "%d/%d", shard->number, shard->count);
    return buffer;
}

PARSE(device)
{
    superres_context_options *context = field;
    context->use_device = true;
    return parse_integer(option, text, &context->device);
}

FORMAT(device)
{
    const superres_context_options *context = field;
    return context->use_device ? format_integer(option, &context->device, buffer) : NULL;
}

PARSE(moment)
{
    superres_clip_options *clip = field;
    clip->use_moment = true;
    if (!take_number(&text, option->least, option->most, &clip->moment))
        return false;
    while (take(&text, ':')) {
        double part = 0;
        if (!take_number(&text, 0, 60, &part))
            return false;
        clip->moment = 60 * clip->moment + part;
    }
    return !*text && clip->moment <= option->most;
}

FORMAT(moment)
{
    const superres_clip_options *clip = field;
    return clip->use_moment ? format_double(option, &clip->moment, buffer) : NULL;
}

PARSE(balance)
{
    superres_settings *settings = field;
    const int32_t word = find_choice(option, text);
    settings->balance = word >= 0 ? (superres_balance)word : SUPERRES_BALANCE_KELVIN;
    if (word >= 0)
        return true;
    settings->tint = 0;
    if (!take_float(&text, option->least, option->most, &settings->kelvin))
        return false;
    take(&text, 'K');
    if (take(&text, ',') && !take_float(&text, -MAX_TINT, MAX_TINT, &settings->tint))
        return false;
    return !*text;
}

FORMAT(balance)
{
    const superres_settings *settings = field;
    if (settings->balance != SUPERRES_BALANCE_KELVIN)
        return option->choices[settings->balance];
    write_number(buffer, "", settings->kelvin, true);
    return settings->tint == 0 ? buffer : append_number(buffer, ",", settings->tint, true);
}

PARSE(exposure)
{
    superres_settings *settings = field;
    settings->exposure = 0;
    settings->auto_exposure = strncasecmp(text, "auto", strlen("auto")) == 0;
    if (settings->auto_exposure) {
        text += strlen("auto");
        if (*text != '+' && *text != '-')
            return !*text;
    }
    return take_float(&text, option->least, option->most, &settings->exposure) && !*text;
}

FORMAT(exposure)
{
    const superres_settings *settings = field;
    const float stops = settings->exposure;
    if (stops == 0)
        return settings->auto_exposure ? "auto" : NULL;
    if (!settings->auto_exposure)
        return write_number(buffer, "", stops, true);
    return write_number(buffer, stops > 0 ? "auto+" : "auto", stops, true);
}

PARSE(tone)
{
    superres_settings *settings = field;
    const int32_t word = find_choice(option, text);
    settings->tone = word >= 0 ? (superres_tone)word : SUPERRES_TONE_CURVE;
    if (word >= 0)
        return true;
    for (int32_t i = 0; i < SUPERRES_MAX_CURVE_POINTS; i++) {
        superres_curve_point *point = &settings->curve[i];
        if (!take_float(&text, 0, 1, &point->input) || !take(&text, ':') ||
            !take_float(&text, 0, 1, &point->output) || (i && point->input <= point[-1].input))
            return false;
        settings->curve_points = i + 1;
        if (!take(&text, ','))
            return i > 0 && !*text;
    }
    return false;
}

FORMAT(tone)
{
    const superres_settings *settings = field;
    if (settings->tone != SUPERRES_TONE_CURVE)
        return option->choices[settings->tone];
    buffer[0] = '\0';
    for (int32_t i = 0; i < settings->curve_points; i++) {
        append_number(buffer, i ? "," : "", settings->curve[i].input, true);
        append_number(buffer, ":", settings->curve[i].output, true);
    }
    return buffer;
}

const sr_value_type sr_flag_value = {parse_flag, format_flag, NULL};
const sr_value_type sr_text_value = {parse_text, format_text, NULL};
const sr_value_type sr_path_value = {parse_text, format_text, "a path"};
const sr_value_type sr_paths_value = {parse_paths, format_paths,
                                      "a file or a folder, up to 128 times"};
const sr_value_type sr_choice_value = {parse_choice, format_choice, NULL};
const sr_value_type sr_integer_value = {parse_integer, format_integer, "a whole number"};
const sr_value_type sr_float_value = {parse_float, format_float, "a number"};
const sr_value_type sr_double_value = {parse_double, format_double, "a number"};
const sr_value_type sr_bytes_value = {parse_bytes, format_bytes, "a size such as 500M or 8G"};
const sr_value_type sr_depth_value = {parse_depth, format_integer, NULL};
const sr_value_type sr_rect_value = {parse_rect, format_rect, "X,Y,W,H in whole pixels"};
const sr_value_type sr_shard_value = {parse_shard, format_shard, "I/N with I from 1 to N"};
const sr_value_type sr_device_value = {parse_device, format_device, "a number"};
const sr_value_type sr_moment_value = {parse_moment, format_moment, "M:SS or a number of seconds"};
const sr_value_type sr_balance_value = {parse_balance, format_balance,
                                        "KELVIN[,TINT] with TINT within 150 of 0 and KELVIN"};
const sr_value_type sr_exposure_value = {parse_exposure, format_exposure, "a number of stops"};
const sr_value_type sr_tone_value = {
    parse_tone, format_tone, "2 to 16 points IN:OUT,IN:OUT within 0 to 1 whose inputs rise"};
