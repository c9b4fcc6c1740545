/* The output colour spaces, and CIE XYZ between them. */
#ifndef SR_COLOR_SPACES_H
#define SR_COLOR_SPACES_H

#include <superres/settings.h>

#include "color/matrix.h"
#include "kernels/color.h"

typedef struct {
    double x, y;
} sr_chromaticity;

/* `slope * v` below `threshold`, else `scale * v ^ exponent - (scale - 1)`. */
typedef struct {
    double threshold, slope, scale, exponent;
} sr_transfer_curve;

typedef struct {
    const char *name;
    sr_chromaticity primaries[3], white;
    sr_transfer_curve transfer;
} sr_color_space;

/* For camera colour only the name and the transfer curve mean anything. */
const sr_color_space *sr_space_of(superres_color color);

/* The kernel's form of a transfer curve. */
sr_encoder sr_encoder_for(sr_transfer_curve transfer);

/* Linear RGB to XYZ, the space's white staying what it is. */
sr_mat3 sr_space_to_xyz(superres_color color);

/* Linear RGB to XYZ, white becoming D50. */
sr_mat3 sr_space_to_d50(superres_color color);

/* The white of ICC profiles and of DNG's forward matrices. */
sr_chromaticity sr_d50(void);

/* With Y at 1. */
sr_vec3 sr_xyz_of(sr_chromaticity color);

/* Bradford's adaptation of XYZ. */
sr_mat3 sr_adapt_to_d50(sr_chromaticity white);

#endif
