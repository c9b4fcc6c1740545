/* Which system this is, for messages and for the names of its files. */
#ifndef SR_OS_SYSTEM_H
#define SR_OS_SYSTEM_H

#include <stdbool.h>

extern const bool sr_is_windows;

typedef struct {
    char name[72], architecture[72]; /* such as "Linux" and "x86_64" */
} sr_system_name;

sr_system_name sr_name_system(void);

#endif
