/* One 16-bit code for each sample of a frame, in memory or in a temporary file. */
#ifndef SR_CALIBRATE_MASTER_H
#define SR_CALIBRATE_MASTER_H

#include "io/read/reader.h"

/* A value is (code - ZERO) / ONE. Levels are shares of white, and reach below black. */
enum { SR_LEVEL_ZERO = 7000, SR_LEVEL_ONE = 58000, SR_RATIO_ONE = 16000 };

enum { SR_MASTER_SPAN = 4096 };

typedef struct {
    size_t count;    /* 0: there is none */
    uint16_t *codes; /* NULL once spilled */
    sr_file spill;
} sr_master;

superres_status sr_master_create(sr_master *master, size_t count, superres_error *error);
superres_status sr_master_spill(sr_master *master, superres_error *error);
void sr_master_free(sr_master *master);

/* Copies `count` codes from `first` on; without a master they are all `absent`. Thread-safe. */
superres_status sr_master_read(const sr_master *master, size_t first, int count, uint16_t absent,
                               uint16_t *codes, superres_error *error);

static inline uint16_t sr_code_of(float value)
{
    value = value > 0 ? value : 0;
    return (uint16_t)(value < UINT16_MAX ? value : UINT16_MAX);
}

#endif
