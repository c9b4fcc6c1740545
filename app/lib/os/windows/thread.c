#include "os/thread.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "os/clock.h"
#include "os/windows/win32.h"

void sr_lock(sr_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void sr_unlock(sr_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void sr_condition_wait(sr_condition *condition, sr_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

bool sr_condition_wait_until(sr_condition *condition, sr_mutex *mutex, double deadline_ms)
{
    const double ms = fmin(ceil(deadline_ms - sr_now_ms()), INT32_MAX);
    if (ms > 0)
        SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, (DWORD)ms, 0);
    return sr_now_ms() < deadline_ms;
}

void sr_condition_wake_all(sr_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

typedef struct {
    void (*run)(void *user);
    void *user;
} errand;

static DWORD WINAPI enter(void *argument)
{
    const errand work = *(errand *)argument;
    free(argument);
    work.run(work.user);
    return 0;
}

/* An sr_os_thread is the thread's handle. */
sr_os_thread *sr_thread_start(void (*run)(void *user), void *user)
{
    errand *work = malloc(sizeof *work);
    if (!work)
        return NULL;
    *work = (errand){run, user};
    HANDLE thread =
        CreateThread(NULL, SR_STACK_BYTES, enter, work, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread)
        free(work);
    return thread;
}

void sr_thread_join(sr_os_thread *thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void sr_thread_yield(void)
{
    SwitchToThread();
}

void sr_thread_detach(sr_os_thread *thread)
{
    /* The thread outlives FreeLibrary, so its code must too. */
    static const wchar_t IN_THIS_MODULE[] = L"";
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       IN_THIS_MODULE, &module);
    CloseHandle(thread);
}

size_t sr_stack_room(void)
{
    ULONG_PTR lowest, highest;
    GetCurrentThreadStackLimits(&lowest, &highest);
    const size_t room = (uintptr_t)&lowest - lowest;
    return room < highest - lowest ? room : 0;
}

int sr_core_count(void)
{
    /* The masks are of one group of 64 at most, or empty. */
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != all ? __builtin_popcountll(allowed)
                          : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
