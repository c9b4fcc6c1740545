/* What JPEG, PNG and TIFF files have in common: their numbers become linear light by a profile. */
#ifndef SR_READ_DEVELOPED_H
#define SR_READ_DEVELOPED_H

#include "io/read/reader.h"

/* How a file says what its numbers mean. All zero means sRGB. */
typedef struct {
    const void *icc;
    size_t icc_size;
    /* Without a profile: */
    double gamma;             /* light = number ^ gamma */
    double chromaticities[8]; /* x and y of white, red, green and blue */
} sr_color_claim;

/* Sets the levels and colour tags of a header whose size and channels are known. */
superres_status sr_describe_developed(const sr_color_claim *claim, sr_header *header,
                                      superres_error *error);

/* Turns a frame of numbers from 0 to 65535 into light, in place. */
superres_status sr_make_linear(const sr_color_claim *claim, const superres_frame_info *info,
                               uint16_t *samples, sr_watch *watch, superres_error *error);

#endif
