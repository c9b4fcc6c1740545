/* Windows has no such limits; see ../../posix.h. */
#ifndef TESTS_WINDOWS_SYS_RESOURCE_H
#define TESTS_WINDOWS_SYS_RESOURCE_H

struct rlimit {
    unsigned long long rlim_cur, rlim_max;
};

#define getrlimit(resource, ...) (skip(), *(__VA_ARGS__) = (struct rlimit){0}, ({ -1; }))
#define setrlimit(resource, ...) getrlimit(resource, __VA_ARGS__)

#endif
