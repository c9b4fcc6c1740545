#include "backend/cuda/ptx.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    int ptx_version, cuda_version, driver_branch;
} RELEASES[] = {
    {60, 9000, 384},  {61, 9010, 390},  {62, 9020, 396},  {63, 10000, 410}, {64, 10010, 418},
    {65, 10020, 440}, {70, 11000, 450}, {71, 11010, 455}, {72, 11020, 460}, {73, 11030, 465},
    {74, 11040, 470}, {75, 11050, 495}, {76, 11060, 510}, {77, 11070, 515}, {78, 11080, 520},
    {80, 12000, 525}, {81, 12010, 530}, {82, 12020, 535}, {83, 12030, 545}, {84, 12040, 550},
    {85, 12050, 555}, {86, 12070, 565}, {87, 12080, 570}, {88, 12090, 575}, {90, 13000, 580},
    {91, 13010, 590}, {92, 13020, 595}, {93, 13030, 610}, {94, 13040, 615}};

sr_ptx_needs sr_ptx_read_needs(const char *ptx)
{
    static const char VERSION[] = "\n.version ", TARGET[] = "\n.target sm_";
    const char *version = strstr(ptx, VERSION), *target = strstr(ptx, TARGET);
    sr_ptx_needs needs = {0};
    if (!version || !target)
        return needs;
    char *point;
    needs.version = 10 * (int)strtol(version + strlen(VERSION), &point, 10);
    needs.version += (int)strtol(point + 1, NULL, 10);
    needs.target = (int)strtol(target + strlen(TARGET), NULL, 10);
    /* A version past the table needs at least its last row; the driver judges the rest. */
    for (size_t i = 0; i < sizeof RELEASES / sizeof *RELEASES; i++) {
        if (RELEASES[i].ptx_version > needs.version)
            break;
        needs.cuda_version = RELEASES[i].cuda_version;
        needs.driver_branch = RELEASES[i].driver_branch;
    }
    return needs;
}
