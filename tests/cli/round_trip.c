#include "round_trip.h"

#include <string.h>

bool values_round_trip(const sr_options *options)
{
    sr_options defaults;
    sr_options_init(&defaults);
    for (const sr_option *option = sr_option_table; option->name; option++) {
        char buffers[3][SR_VALUE_SIZE];
        sr_options again = defaults;
        void *field = (char *)&again + option->offset;
        const char *usual = option->type->format(option, field, buffers[0]);
        const char *text =
            option->type->format(option, (const char *)options + option->offset, buffers[1]);
        if (!text || (usual && strcmp(text, usual) == 0))
            continue;
        if (!option->type->parse(option, text, field) ||
            strcmp(text, option->type->format(option, field, buffers[2])) != 0)
            return false;
    }
    return true;
}
