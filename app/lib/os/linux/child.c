#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READING, WRITING };
enum { PIPE_BYTES = 1 << 20, LIFELINE = STDERR_FILENO + 1 };

/* Input and complaints are files in memory, so that the child can only ever wait for one reader. */
struct sr_child {
    pid_t id; /* also of its process group */
    int input, complaints, output[2], lifeline[2];
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void release(sr_child *child)
{
    const int cause = errno;
    close_end(&child->input);
    close_end(&child->complaints);
    for (int end = READING; end <= WRITING; end++) {
        close_end(&child->output[end]);
        close_end(&child->lifeline[end]);
    }
    free(child);
    errno = cause;
}

static bool spawn(sr_child *child, const char *const *words)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, child->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->output[WRITING], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->complaints, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, child->lifeline[READING], LIFELINE);
    posix_spawnattr_t manner;
    posix_spawnattr_init(&manner);
    posix_spawnattr_setflags(&manner, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    errno = posix_spawnp(&child->id, words[0], &files, &manner, (char *const *)words, environ);
    posix_spawnattr_destroy(&manner);
    posix_spawn_file_actions_destroy(&files);
    return errno == 0;
}

/* However this process ends, its end of the pipe closes, and the kernel signals the owner of the
 * other end: the child's group. */
static void tie_to_this_process(const sr_child *child)
{
    fcntl(child->lifeline[READING], F_SETOWN, -child->id);
    fcntl(child->lifeline[READING], F_SETSIG, SIGKILL);
    fcntl(child->lifeline[READING], F_SETFL, O_ASYNC);
}

sr_child *sr_child_start(const char *const *words, const void *input, size_t input_size)
{
    sr_child *child = malloc(sizeof *child);
    if (!child)
        return NULL;
    *child = (sr_child){.output = {-1, -1}, .lifeline = {-1, -1}};
    child->input = memfd_create("input", MFD_CLOEXEC);
    child->complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (child->input < 0 || child->complaints < 0 || pipe2(child->output, O_CLOEXEC) != 0 ||
        pipe2(child->lifeline, O_CLOEXEC) != 0 ||
        (input && pwrite(child->input, input, input_size, 0) != (ssize_t)input_size) ||
        !spawn(child, words)) {
        release(child);
        return NULL;
    }
    tie_to_this_process(child);
    fcntl(child->output[READING], F_SETPIPE_SZ, PIPE_BYTES);
    close_end(&child->input);
    close_end(&child->output[WRITING]);
    close_end(&child->lifeline[READING]);
    return child;
}

/* The child is not reaped, so that its number still names its group. */
static bool has_ended(const sr_child *child, bool *succeeded)
{
    siginfo_t fate = {0};
    /* A host that ignores SIGCHLD leaves no status to ask for. */
    const bool is_gone = waitid(P_PID, (id_t)child->id, &fate, WEXITED | WNOHANG | WNOWAIT) != 0;
    *succeeded = is_gone || (fate.si_pid && fate.si_code == CLD_EXITED && fate.si_status == 0);
    return is_gone || fate.si_pid;
}

int64_t sr_child_read(sr_child *child, void *to, size_t bytes, int wait_ms)
{
    struct pollfd output = {.fd = child->output[READING], .events = POLLIN};
    const ssize_t got = poll(&output, 1, wait_ms) > 0 ? read(output.fd, to, bytes) : -1;
    bool succeeded;
    for (int waited_ms = 0; got == 0 && !has_ended(child, &succeeded); waited_ms++) {
        if (waited_ms >= wait_ms)
            return -1;
        poll(NULL, 0, 1);
    }
    return got;
}

bool sr_child_end(sr_child *child, char *complaint, size_t size)
{
    bool succeeded;
    has_ended(child, &succeeded);
    kill(-child->id, SIGKILL);
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    const ssize_t length = pread(child->complaints, complaint, size - 1, 0);
    complaint[length > 0 ? length : 0] = '\0';
    release(child);
    return succeeded;
}
