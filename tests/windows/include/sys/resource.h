/* Windows has no such limits; see ../../posix.h. */
#ifndef TESTS_WINDOWS_SYS_RESOURCE_H
#define TESTS_WINDOWS_SYS_RESOURCE_H

struct rlimit {
    unsigned long long rlim_cur, rlim_max;
};

#define getrlimit(resource, limit) (skip(), *(limit) = (struct rlimit){0}, ({ -1; }))
#define setrlimit(resource, limit) getrlimit(resource, limit)

#endif
