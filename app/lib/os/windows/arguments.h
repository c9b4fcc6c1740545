#ifndef SR_OS_WINDOWS_ARGUMENTS_H
#define SR_OS_WINDOWS_ARGUMENTS_H

#include "os/folder.h"

/* The words of the command line in UTF-8. One with * or ? gives way to the paths that match it, in
 * name order, if there are any. The last word is followed by NULL. False if memory runs out. */
bool sr_read_arguments(sr_listing *words);

#endif
