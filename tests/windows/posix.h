/* Included before every test on Windows: the POSIX calls with which tests set their scenes. A case
 * that needs what Windows lacks, such as a named pipe among files, is a visible skip. */
#ifndef TESTS_WINDOWS_POSIX_H
#define TESTS_WINDOWS_POSIX_H

#include <direct.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define mkdir(path, mode) _mkdir(path)
#define remove(path) (_unlink(path) == 0 ? 0 : _rmdir(path))
#define mkfifo(path, mode) (skip(), -1)
#define symlink(target, path) (skip(), -1)
#define setenv(name, value, overwrite) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")

static inline char *mkdtemp(char *pattern)
{
    char *tail = pattern + strlen(pattern) - 6;
    for (unsigned attempt = 0; attempt < 100; attempt++) {
        snprintf(tail, 7, "%04x%02u", _getpid() & 0xffff, attempt);
        if (_mkdir(pattern) == 0)
            return pattern;
    }
    return NULL;
}

static inline double erand48(unsigned short seed[3])
{
    unsigned long long state = 0;
    memcpy(&state, seed, 3 * sizeof *seed);
    state = (state * 0x5deece66d + 11) & 0xffffffffffff;
    memcpy(seed, &state, 3 * sizeof *seed);
    return (double)state / 0x1p48;
}

#endif
