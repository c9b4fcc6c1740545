#include "pipeline/workspace.h"

int sr_frame_capacity(uint64_t device_budget, int width, int height)
{
    return (int)(device_budget / 2 / ((uint64_t)width * height * sizeof(uint16_t)));
}
