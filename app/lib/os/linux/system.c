#include "os/system.h"

#include <stdio.h>
#include <sys/utsname.h>

const bool sr_is_windows = false;

sr_system_name sr_name_system(void)
{
    struct utsname facts = {0};
    uname(&facts);
    sr_system_name system;
    snprintf(system.name, sizeof system.name, "%s", facts.sysname);
    snprintf(system.architecture, sizeof system.architecture, "%s", facts.machine);
    return system;
}
