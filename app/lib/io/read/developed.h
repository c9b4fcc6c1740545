/* What all but raw files have in common: their numbers become linear light by a profile. */
#ifndef SR_READ_DEVELOPED_H
#define SR_READ_DEVELOPED_H

#include "io/read/reader.h"

typedef enum { SR_CURVE_PLAIN, SR_CURVE_HLG, SR_CURVE_PQ } sr_curve;

/* How a file says what its numbers mean. All zero means sRGB. */
typedef struct {
    const void *icc;
    size_t icc_size;
    /* Without a profile: */
    double gamma;             /* light = number ^ gamma */
    sr_curve curve;           /* one of HDR, in place of that */
    double chromaticities[8]; /* x and y of white, red, green and blue */
} sr_color_claim;

/* Codes of ITU-T H.273. */
enum { SR_CICP_RGB = 0, SR_CICP_UNSPECIFIED = 2 };
sr_color_claim sr_cicp_claim(int primaries, int transfer);

/* ", HLG", ", PQ" or nothing, for the end of a frame's `encoding`. */
const char *sr_curve_remark(const sr_color_claim *claim);

/* Sets the levels and colour tags of a header whose size and channels are known. */
superres_status sr_describe_developed(const sr_color_claim *claim, sr_header *header,
                                      superres_error *error);

/* Turns a frame of numbers from 0 to 65535 into light, in place. */
superres_status sr_make_linear(const sr_color_claim *claim, const superres_frame_info *info,
                               uint16_t *samples, sr_watch *watch, superres_error *error);

/* The same for many frames. NULL for lack of memory. */
typedef struct sr_light sr_light;
sr_light *sr_light_create(const sr_color_claim *claim, int channels);
superres_status sr_light_apply(const sr_light *light, const superres_frame_info *info,
                               uint16_t *samples, sr_watch *watch, superres_error *error);
void sr_light_free(sr_light *light);

#endif
