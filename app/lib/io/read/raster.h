/* Finding the blocks of a DNG's image, and decoding them all. */
#ifndef SR_READ_RASTER_H
#define SR_READ_RASTER_H

#include "io/read/block.h"
#include "io/read/directory.h"

/* Free the raster whatever the result. */
superres_status sr_raster_parse(const sr_directory *directory, sr_raster *raster,
                                superres_error *error);
void sr_raster_free(sr_raster *raster);

/* Where the active area lies, if it is stored as evenly spaced rows of 16-bit numbers. */
sr_stored_rows sr_raster_plain_rows(const sr_raster *raster);

uint64_t sr_raster_scratch_bytes(const sr_raster *raster);

/* Decodes the active area on all cores. Wide numbers are restated by `levels` on their way; others
 * arrive as they are stored. */
superres_status sr_raster_decode(const sr_raster *raster, const sr_file *file,
                                 const sr_levels *levels, uint16_t *samples, sr_watch *watch,
                                 superres_error *error);

#endif
