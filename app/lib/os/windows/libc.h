/* The few functions of glibc that the project uses and MinGW lacks. The build includes this before
 * every source. None of them touches the system: for that, there are the headers of os/. */
#ifndef SR_OS_WINDOWS_LIBC_H
#define SR_OS_WINDOWS_LIBC_H

#define _POSIX_THREAD_SAFE_FUNCTIONS 200112L /* gmtime_r and localtime_r */

#include <limits.h>
#include <stdlib.h>
#include <time.h>

/* MinGW's 260 is a limit that the layer lifts. */
#undef PATH_MAX
#define PATH_MAX 4096
#define NAME_MAX 255
#define EDQUOT 10069 /* as in Winsock; the layer says ENOSPC */

/* To gcc, plain `printf` formats are Microsoft's here, but _GNU_SOURCE selects MinGW's own. */
#ifndef __clang__
#define __printf__ __gnu_printf__
#endif

#define timegm _mkgmtime

char *strndup(const char *text, size_t most);
void *memmem(const void *bytes, size_t size, const void *sought, size_t sought_size);
void *reallocarray(void *memory, size_t count, size_t size);
int strverscmp(const char *a, const char *b);
/* Knows %Y, %m, %d, %H, %M and %S. */
char *strptime(const char *text, const char *format, struct tm *time);

#endif
