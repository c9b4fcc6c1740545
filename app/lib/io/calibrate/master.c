#include "io/calibrate/master.h"

#include <string.h>

#include "os/memory.h"

superres_status sr_master_create(sr_master *master, size_t count, superres_error *error)
{
    *master = (sr_master){count, sr_large_alloc(count * sizeof(uint16_t)), .spill.descriptor = -1};
    return master->codes ? SUPERRES_OK : sr_no_memory(error);
}

superres_status sr_master_spill(sr_master *master, superres_error *error)
{
    SR_TRY(sr_spill_create(&master->spill, error));
    SR_TRY(
        sr_spill_write(&master->spill, 0, master->codes, master->count * sizeof(uint16_t), error));
    sr_large_free(master->codes);
    master->codes = NULL;
    return SUPERRES_OK;
}

void sr_master_free(sr_master *master)
{
    if (master->codes)
        sr_large_free(master->codes);
    if (master->count)
        sr_file_close(&master->spill);
    *master = (sr_master){0};
}

superres_status sr_master_read(const sr_master *master, size_t first, int count, uint16_t absent,
                               uint16_t *codes, superres_error *error)
{
    const size_t bytes = (size_t)count * sizeof *codes;
    if (master->codes)
        memcpy(codes, master->codes + first, bytes);
    else if (master->count)
        return sr_blame("the temporary file of stacked frames",
                        sr_file_read(&master->spill, first * sizeof *codes, codes, bytes, error),
                        error);
    else
        for (int i = 0; i < count; i++)
            codes[i] = absent;
    return SUPERRES_OK;
}
