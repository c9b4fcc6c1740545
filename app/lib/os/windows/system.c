#include "os/system.h"

const bool sr_is_windows = true;

sr_system_name sr_name_system(void)
{
#ifdef __aarch64__
    return (sr_system_name){"Windows", "aarch64"};
#else
    return (sr_system_name){"Windows", "x86_64"};
#endif
}
